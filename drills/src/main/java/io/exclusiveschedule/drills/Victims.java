package io.exclusiveschedule.drills;

import io.exclusiveschedule.drills.history.Event;
import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.Job;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Picks the node that a fault strikes, at the moment that it aims for. No node is struck by two faults at once. */
final class Victims {

    private static final long BEFORE_TICK = 400;
    private static final Duration LONGEST_AIMING = Duration.ofSeconds(5);

    private final Cluster cluster;
    private final Journal journal;
    private final Set<Node> struck = ConcurrentHashMap.newKeySet();

    Victims(Cluster cluster, Journal journal) {
        this.cluster = cluster;
        this.journal = journal;
    }

    Node aim(Strike strike) throws InterruptedException {
        cluster.awaitUp(2);
        List<Job> jobs = strike.aim().jobs;
        if (strike.aim() == Strike.Aim.JUST_COMMITTED) {
            Optional<Event> commit = journal.next(LONGEST_AIMING, event -> event.kind() == Kind.COMMITTED);
            return take(commit.map(Event::node), strike);
        }
        if (strike.aim() == Strike.Aim.NEXT_TICK) {
            long soonest = journal.now() + BEFORE_TICK;
            long tick =
                    jobs.stream().mapToLong(job -> job.tickAfter(soonest)).min().orElseThrow();
            Thread.sleep(tick - soonest + strike.delay());
            return take(Optional.empty(), strike);
        }
        Node holder = holderOf(jobs, strike);
        Thread.sleep(strike.delay());
        return holder;
    }

    /** Waits a while for one of these jobs to run, and then takes any node. */
    Node holderOf(List<Job> jobs, Strike strike) throws InterruptedException {
        Pace.within(LONGEST_AIMING, () -> running(jobs).isPresent());
        return take(running(jobs).flatMap(journal::holderOf), strike);
    }

    Optional<Job> running(List<Job> jobs) {
        return jobs.stream().filter(job -> journal.holderOf(job).isPresent()).findFirst();
    }

    /** A node on today's jars, which alone take orders. */
    Node operator(int pick) throws InterruptedException {
        return take(node -> !node.runsReleasedJars, Optional.empty(), pick);
    }

    /** The node may be picked again. */
    void spare(Node node) {
        struck.remove(node);
    }

    private Node take(Optional<String> wanted, Strike strike) throws InterruptedException {
        return take(node -> true, wanted, strike.lane());
    }

    private Node take(Predicate<Node> fit, Optional<String> wanted, int pick) throws InterruptedException {
        List<Node> taken = new ArrayList<>();
        Pace.await("a node that is up", () -> {
            List<Node> free = cluster.up().stream()
                    .filter(node -> fit.test(node) && !struck.contains(node))
                    .toList();
            if (!free.isEmpty()) {
                Node node = free.stream()
                        .filter(any -> wanted.equals(Optional.of(any.name)))
                        .findAny()
                        .orElse(free.get(pick % free.size()));
                return struck.add(node) && taken.add(node);
            }
            return false;
        });
        return taken.get(0);
    }
}
