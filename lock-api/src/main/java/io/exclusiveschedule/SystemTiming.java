package io.exclusiveschedule;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;

/** Real time, and a fixed number of daemon threads that start when first needed. */
final class SystemTiming implements Timing {

    // More than one, so that a call which hangs on a dead connection does not hold up the retry.
    private static final int RENEWAL_THREADS = 4;

    private final ScheduledThreadPoolExecutor deadlines =
            new ScheduledThreadPoolExecutor(1, threads("deadline"), new ThreadPoolExecutor.DiscardPolicy());
    private final ExecutorService renewals = pool("renewal", RENEWAL_THREADS);
    private final ExecutorService cleanUps = pool("clean-up", 1);
    private final ExecutorService cancellations = pool("cancel", 2);
    private final List<ExecutorService> listeners = new CopyOnWriteArrayList<>();

    SystemTiming() {
        deadlines.setRemoveOnCancelPolicy(true);
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public Future<?> schedule(Runnable task, long delayNanos) {
        return deadlines.schedule(task, delayNanos, NANOSECONDS);
    }

    @Override
    public Executor renewals() {
        return renewals;
    }

    @Override
    public Executor cleanUps() {
        return cleanUps;
    }

    @Override
    public Executor cancellations() {
        return cancellations;
    }

    @Override
    public Executor newListenerThread() {
        ExecutorService thread = pool("listener", 1);
        listeners.add(thread);
        return thread;
    }

    @Override
    public void shutdown() {
        deadlines.shutdownNow();
        renewals.shutdownNow();
        cleanUps.shutdown();
        cancellations.shutdown();
        listeners.forEach(ExecutorService::shutdown);
        long giveUpAt = nanoTime() + SECONDS.toNanos(1);
        try {
            for (ExecutorService listener : listeners) {
                listener.awaitTermination(giveUpAt - nanoTime(), NANOSECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static ExecutorService pool(String purpose, int size) {
        return new ThreadPoolExecutor(
                size,
                size,
                0,
                SECONDS,
                new LinkedBlockingQueue<>(),
                threads(purpose),
                new ThreadPoolExecutor.DiscardPolicy());
    }

    private static ThreadFactory threads(String purpose) {
        AtomicInteger count = new AtomicInteger();
        return task -> {
            // These threads are started from a job's, and must not inherit its tenant or security context.
            Thread thread = new Thread(null, task, "exclusive-" + purpose + "-" + count.incrementAndGet(), 0, false);
            thread.setDaemon(true);
            return thread;
        };
    }
}
