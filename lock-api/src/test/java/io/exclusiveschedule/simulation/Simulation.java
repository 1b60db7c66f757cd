package io.exclusiveschedule.simulation;

import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.internal.lease.ManualWorkers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Plays one seeded history: a few ticks under faults and operators' orders on up to three nodes, then calm ones. */
final class Simulation {

    private static final Duration TROUBLE = Duration.ofSeconds(170);
    private static final Duration CALM = Duration.ofSeconds(100);

    private final Random random;
    private final Story story;
    private final SimulatedStore store;
    private final List<SimulatedNode> nodes = new ArrayList<>();

    private Simulation(long seed, Function<Random, Options> options) {
        this.random = new Random(seed * 0x9E3779B97F4A7C15L);
        this.story = new Story(options.apply(random), new ManualWorkers(Story.START, seed));
        this.store = new SimulatedStore(new InMemoryLockProvider(story::now), story, random);
    }

    static Story play(long seed, Function<Random, Options> options) {
        return new Simulation(seed, options).play();
    }

    private Story play() {
        IntStream.rangeClosed(0, random.nextInt(3)).forEach(i -> startNode());
        inTrouble(random.nextInt(12), this::strike);
        if (story.options.billing()) {
            inTrouble(random.nextInt(4), this::loseRecords);
            // The longest fault has to end, and then the longest rest.
            story.time.advance(TROUBLE.plus(CALM.multipliedBy(2)));
            Audit.check(story, story.options.tickAt(story.now().minusSeconds(15)));
            return story;
        }
        Liveness liveness = new Liveness(story, store);
        for (long second = 0; second < TROUBLE.plus(CALM).toSeconds() && story.broken.isEmpty(); second += 4) {
            story.time.advance(Duration.ofSeconds(4));
            liveness.look(nodes);
        }
        return story;
    }

    private void inTrouble(int times, Runnable fault) {
        for (int i = 0; i < times; i++) {
            // Half of them strike near a cron tick, when most is going on.
            Instant at = Story.START.plusSeconds(3).plusMillis(random.nextLong(TROUBLE.toMillis()));
            Instant near = story.options.tickAt(at).plusMillis(random.nextInt(-1_000, 4_000));
            after(
                    Duration.between(
                            Story.START, random.nextBoolean() || near.isBefore(Story.START.plusSeconds(3)) ? at : near),
                    fault);
        }
    }

    /** All of them, as a Redis that comes back empty, or some, as a shard or an eviction would. */
    private void loseRecords() {
        boolean all = random.nextBoolean();
        for (String job : List.of(Options.JOB, Options.FOLLOWER)) {
            Stream.concat(Stream.of(job), story.options.allKeys().stream().map(key -> RecordNames.ofKey(job, key)))
                    .filter(name -> all || random.nextInt(3) == 0)
                    .forEach(store::lose);
        }
    }

    private void startNode() {
        nodes.add(new SimulatedNode(
                story,
                store,
                story.options.schedule(),
                random,
                () -> story.now().isAfter(Story.START.plus(TROUBLE))));
    }

    private void strike() {
        List<SimulatedNode> up =
                nodes.stream().filter(node -> !node.dead && !node.closing).toList();
        if (up.isEmpty()) {
            return;
        }
        SimulatedNode node = up.get(random.nextInt(up.size()));
        Duration length = Duration.ofMillis(random.nextInt(random.nextInt(4) == 0 ? 110_000 : 15_000));
        switch (random.nextInt(14)) {
            case 0, 1 -> {
                node.kill();
                after(length, this::startNode);
            }
            case 2 -> {
                node.shutDown();
                after(length, this::startNode);
            }
            case 3 -> setFor(length, "store down", down -> store.down = down);
            case 4 -> setFor(length.dividedBy(4), "replies are lost", lost -> store.lostReplies = lost ? 0.3 : 0);
            case 5 ->
                setFor(
                        length,
                        "condition false on " + node.leases.node(),
                        standBy -> node.conditionSince = standBy ? null : story.now());
            case 6, 7 -> setFor(length, "fence down", down -> store.fenceDown = down);
            default -> operate(node, length);
        }
    }

    private void operate(SimulatedNode node, Duration length) {
        if (store.down) {
            return;
        }
        int keys = story.options.keys();
        String key = keys > 0 && random.nextBoolean() ? "k" + random.nextInt(keys) : null;
        Operator operator = new Operator(story, store, node, key);
        switch (random.nextInt(11)) {
            case 0, 1 -> {
                operator.pause();
                after(length, () -> resume(key));
            }
            case 2, 3 -> {
                operator.stop();
                after(Duration.ofMillis(random.nextInt(5_000)), () -> {
                    if (random.nextBoolean() && !store.down && node.takesPart()) {
                        new Operator(story, store, node, keys > 0 && random.nextBoolean() ? "k0" : null).retry();
                    }
                });
            }
            case 4 -> operator.release();
            case 5, 6 -> operator.retry();
            case 7 -> operator.run();
            case 8 -> operator.skip();
            case 9 -> operator.backfill();
            default -> operator.call();
        }
    }

    private void resume(String key) {
        nodes.stream()
                .filter(node -> !node.dead && !node.closing && !store.down)
                .findFirst()
                .ifPresentOrElse(
                        node -> new Operator(story, store, node, key).resume(),
                        () -> after(Duration.ofSeconds(1), () -> resume(key)));
    }

    private void setFor(Duration length, String fault, Consumer<Boolean> setting) {
        story.note(fault);
        setting.accept(true);
        after(length, () -> {
            story.note("over:", fault);
            setting.accept(false);
        });
    }

    private void after(Duration delay, Runnable task) {
        var unused = story.time.schedule(task, delay.toNanos());
    }
}
