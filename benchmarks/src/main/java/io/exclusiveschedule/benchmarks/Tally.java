package io.exclusiveschedule.benchmarks;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;

/** Which keys of one tick have run, on which nodes, and when the last one did. */
final class Tally {

    final int keys;

    private final AtomicIntegerArray byKey;
    private final AtomicIntegerArray byNode;
    private final AtomicInteger runs = new AtomicInteger();
    private volatile Instant lastAt = Instant.MAX;

    Tally(int keys, int nodes) {
        this.keys = keys;
        this.byKey = new AtomicIntegerArray(keys);
        this.byNode = new AtomicIntegerArray(nodes);
    }

    void ran(int key, int node) {
        byKey.incrementAndGet(key);
        byNode.incrementAndGet(node);
        if (runs.incrementAndGet() == keys) {
            lastAt = Instant.now();
        }
    }

    boolean hasBegun() {
        return runs.get() > 0;
    }

    void awaitRuns(int count) throws InterruptedException {
        Checks.await(() -> runs.get() >= count, "the keys did not all run");
    }

    /** To be asked once the nodes have stopped, so that a second run of any key would show. */
    double secondsSince(Instant start) {
        Checks.that(IntStream.range(0, keys).allMatch(key -> byKey.get(key) == 1), "a key did not run exactly once");
        return Duration.between(start, lastAt).toNanos() / 1e9;
    }

    /** How many keys each node ran. */
    String shares() {
        return byNode.toString();
    }
}
