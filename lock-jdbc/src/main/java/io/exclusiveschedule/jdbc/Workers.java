package io.exclusiveschedule.jdbc;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** A fixed number of daemon threads, which start when needed and end when idle. */
final class Workers {
    private static final int IDLE_SECONDS = 30;

    private final ThreadPoolExecutor threads;

    Workers(String purpose, int count) {
        AtomicInteger started = new AtomicInteger();
        // Not that of whichever request happens to start a thread, which would then keep it alive.
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        threads = new ThreadPoolExecutor(
                count, count, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), task -> {
                    // It is started from a job's thread, and must not inherit the tenant by which a DataSource may
                    // route.
                    Thread thread =
                            new Thread(null, task, "exclusive-" + purpose + "-" + started.incrementAndGet(), 0, false);
                    thread.setContextClassLoader(loader);
                    thread.setDaemon(true);
                    return thread;
                });
        threads.allowCoreThreadTimeOut(true);
    }

    void execute(Runnable work) {
        threads.execute(work);
    }

    /**
     * Waits for the work, even on an interrupted thread: that must not cost a job its release. Work that has not begun
     * at the limit is dropped, so the queue is never longer than the line of waiting callers.
     *
     * @throws CompletionException with the work's failure, or with a {@code TimeoutException}
     */
    <T> T await(Supplier<T> work, Duration limit) {
        AtomicReference<Runnable> queued = new AtomicReference<>();
        CompletableFuture<T> answer = CompletableFuture.supplyAsync(work, task -> {
            queued.set(task);
            threads.execute(task);
        });
        try {
            awaitEnd(answer, System.nanoTime() + limit.toNanos());
            return answer.join();
        } catch (CompletionException e) {
            threads.remove(queued.get());
            throw e;
        }
    }

    // orTimeout would wake a third thread for every call.
    private static void awaitEnd(CompletableFuture<?> answer, long deadline) {
        try {
            answer.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            awaitEnd(answer, deadline);
            Thread.currentThread().interrupt();
        } catch (TimeoutException | ExecutionException e) {
            answer.completeExceptionally(e);
        }
    }
}
