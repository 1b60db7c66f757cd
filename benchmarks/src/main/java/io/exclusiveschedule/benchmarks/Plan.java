package io.exclusiveschedule.benchmarks;

import java.time.Duration;
import java.util.List;

/**
 * How thorough a run is. In a round, each contender has one turn.
 *
 * @param forked whether each measurement has a JVM of its own
 * @param renewed the numbers of leases to renew
 * @param mostLeases where the search for a backend's limit gives up
 */
record Plan(
        String name,
        boolean forked,
        Duration turn,
        int warmUpRounds,
        int rounds,
        List<Integer> renewed,
        int held,
        Duration lease,
        Duration holdFor,
        int mostLeases) {

    static final Plan FULL = new Plan(
            "full",
            true,
            Duration.ofMillis(150),
            // On two cores the JIT needs this long for ShedLock's longer path. Less would flatter ours.
            33,
            12,
            List.of(10_000),
            10_000,
            Duration.ofSeconds(10),
            Duration.ofSeconds(30),
            160_000);

    static final Plan QUICK = new Plan(
            "quick",
            true,
            Duration.ofMillis(150),
            4,
            6,
            List.of(1_000),
            10_000,
            Duration.ofSeconds(10),
            Duration.ofSeconds(10),
            0);

    /**
     * The same for every measured JVM, so that the heap's size and its collector are no part of a comparison. Without the
     * last, a full collection may leave megabytes of garbage in place, which would count as live.
     */
    static final List<String> JVM_OPTIONS = List.of("-Xms1g", "-Xmx1g", "-XX:+UseSerialGC", "-XX:MarkSweepDeadRatio=0");

    /** How many keys a tick has, and how many ticks a backlog. */
    int many() {
        return equals(QUICK) ? held / 10 : held;
    }

    /** How often a tick is timed, after a first one that creates the records and warms up. */
    int ticks() {
        return equals(FULL) ? 3 : 1;
    }

    /** One renewal is thousands of calls. */
    int renewalWarmUpRounds(Store store, int leases) {
        return isSlow(store, leases) ? 2 : warmUpRounds / 4;
    }

    /** Three are the fewest that give an error bar. */
    int renewalRounds(Store store, int leases) {
        return isSlow(store, leases) ? 3 : Math.max(3, store == Store.REDIS ? rounds : rounds / 3);
    }

    // Except on Redis, a shot takes ShedLock a commit for every lease.
    private static boolean isSlow(Store store, int leases) {
        return leases > 1_000 && store != Store.REDIS;
    }
}
