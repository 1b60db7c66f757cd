package io.exclusiveschedule.simulation;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.InMemoryLockProvider;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Plays one seeded history: a job with random options on up to three nodes, and random faults. */
final class Simulation {

    private static final long LENGTH = 60_000;

    private final World world;
    private final Story story;
    private final InMemoryLockProvider store;
    private final World.SimulatedThread fate = new World.SimulatedThread(() -> true);
    private final SimulatedNode[] nodes;
    private final boolean asynchronous;
    private int started;
    private long phase;

    private Simulation(long seed) {
        world = new World(seed);
        Firing.Kind kind = List.of(Firing.Kind.CRON, Firing.Kind.CRON, Firing.Kind.FIXED_RATE, Firing.Kind.FIXED_DELAY)
                .get(world.random.nextInt(4));
        List<Long> delays = world.chance(50) ? List.of() : List.of(world.between(0, 1_500), world.between(500, 3_000));
        story = new Story(
                kind,
                1_000 * world.between(1, 8),
                world.chance(60),
                kind == Firing.Kind.CRON && world.chance(60),
                delays);
        store = new InMemoryLockProvider(world::instant);
        nodes = new SimulatedNode[(int) world.between(1, 3)];
        asynchronous = world.chance(50);
    }

    static Story play(long seed) {
        return new Simulation(seed).play();
    }

    private Story play() {
        for (int place = 0; place < nodes.length; place++) {
            startAfter(world.between(0, 2_000), place);
        }
        for (long faults = world.between(0, 8); faults > 0; faults--) {
            at(world.between(2_000, LENGTH), world.chance(50) ? this::strike : this::strikeInARun);
        }
        if (world.chance(25)) {
            redeployEvery(world.between(1_000, 5_000));
        }
        world.runUntil(LENGTH);
        story.end = world.now();
        return story;
    }

    private void at(long delay, Runnable action) {
        var unused = world.post(fate, delay, action);
    }

    private void startAfter(long delay, int place) {
        nodes[place] = null;
        at(delay, () -> {
            nodes[place] = new SimulatedNode(++started, world, story, store, asynchronous);
            nodes[place].deploy(phase);
        });
    }

    /** As an application does that reads its schedules from a table. A node forgets all that it knew of the job. */
    private void redeployEvery(long pause) {
        at(pause, () -> {
            running().forEach(each -> each.deploy(phase));
            redeployEvery(pause);
        });
    }

    // Most runs are short, and a fault at a random time would seldom abandon one.
    private void strikeInARun() {
        if (story.runs.stream().anyMatch(run -> run.end == Story.NEVER)) {
            strike();
        } else {
            at(100, this::strikeInARun);
        }
    }

    private void strike() {
        int place = world.random.nextInt(nodes.length);
        SimulatedNode node = nodes[place];
        long now = world.now();
        long length = world.between(100, 9_000);
        if (node == null) {
            return;
        }
        switch (world.random.nextInt(9)) {
            case 0, 1 -> {
                node.kill();
                startAfter(length, place);
            }
            case 2 -> {
                node.shutDown();
                startAfter(length / 3, place);
            }
            case 3 -> node.repliesToLose++;
            case 4 -> {
                boolean forAll = world.chance(60);
                running().filter(each -> forAll || each.equals(node)).forEach(each -> each.silentUntil = now + length);
                story.disturbances.add(new Story.Span(Story.Cause.SILENCE, now, now + length + 3 * Story.LEASE));
            }
            case 5 -> {
                node.scheduler.busyUntil = Math.max(node.scheduler.busyUntil, now + length / 2);
                story.disturbances.add(new Story.Span(Story.Cause.BUSY_SCHEDULER, now, now + length / 2));
            }
            case 6 -> {
                phase = 100 * world.between(0, story.interval / 100 - 1);
                running().forEach(each -> each.deploy(phase));
            }
            case 7 -> node.cancel();
            default -> node.callDirectly();
        }
    }

    private Stream<SimulatedNode> running() {
        return Arrays.stream(nodes).filter(Objects::nonNull);
    }
}
