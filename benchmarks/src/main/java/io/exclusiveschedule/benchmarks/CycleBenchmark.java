package io.exclusiveschedule.benchmarks;

import org.openjdk.jmh.annotations.Benchmark;

/** Takes a free lock, runs an empty job and releases. */
public class CycleBenchmark extends Turns<Guard> {

    private boolean ran;

    @Override
    Guard prepare(Contender contender, Clients clients) {
        return Guard.of(contender, clients);
    }

    @Benchmark
    public void acquireAndRelease() {
        ran = false;
        current.attempt(() -> ran = true);
        Checks.that(ran, "a free lock was not won");
    }
}
