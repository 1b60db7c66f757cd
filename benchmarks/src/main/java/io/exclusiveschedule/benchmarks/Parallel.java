package io.exclusiveschedule.benchmarks;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Takes or returns many leases on a few threads, so that a store can share its disk writes between them. */
final class Parallel {

    private static final int THREADS = 8;

    private Parallel() {}

    /** Its threads have ended when it returns. */
    static <T> List<T> map(int from, int to, IntFunction<T> work) {
        return map(THREADS, from, to, work);
    }

    static <T> List<T> map(int threadCount, int from, int to, IntFunction<T> work) {
        ExecutorService threads = Executors.newFixedThreadPool(threadCount);
        try {
            List<CompletableFuture<T>> results = IntStream.range(from, to)
                    .mapToObj(index -> CompletableFuture.supplyAsync(() -> work.apply(index), threads))
                    .toList();
            return results.stream().map(CompletableFuture::join).toList();
        } finally {
            threads.shutdownNow();
            awaitEnd(threads);
        }
    }

    private static void awaitEnd(ExecutorService threads) {
        try {
            threads.awaitTermination(1, TimeUnit.MINUTES);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
