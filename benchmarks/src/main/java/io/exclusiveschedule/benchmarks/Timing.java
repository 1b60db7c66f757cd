package io.exclusiveschedule.benchmarks;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One contender's time for one operation.
 *
 * @param leases how many one operation renews, or 0
 * @param micros the mean over its turns
 * @param error half of the mean's 95% confidence interval
 * @param bytes allocated in the JVM, by all threads
 * @param wonShare the part of the attempts that won the lock, under contention
 * @param turns the time in each turn
 */
record Timing(
        Workload workload,
        int leases,
        Store store,
        Contender contender,
        double micros,
        double error,
        double bytes,
        @Nullable Double wonShare,
        List<Double> turns) {

    String heading() {
        return switch (workload) {
            case CYCLE -> "Acquire and release";
            case REFUSAL -> "A refused attempt";
            case CONTENTION -> ContentionBenchmark.THREADS + " threads on one name, per attempt";
            case RENEWAL -> "Renewing " + Figures.count(leases) + " leases";
            default -> "The aspect alone";
        };
    }
}
