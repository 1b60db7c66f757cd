package io.exclusiveschedule.internal.lease;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.LockSupport;
import java.util.random.RandomGenerator;

/** Real time, and daemon threads that start when first needed. */
final class SystemWorkers implements Workers {

    // More than one, so that a call which hangs on a dead connection does not hold up the retry.
    private static final int RENEWAL_THREADS = 4;

    private final ScheduledThreadPoolExecutor deadlines =
            new ScheduledThreadPoolExecutor(1, DaemonThreads.named("deadline"), new ThreadPoolExecutor.DiscardPolicy());
    private final ExecutorService renewals = DaemonThreads.pool("renewal", RENEWAL_THREADS);
    private final ExecutorService cleanUps = DaemonThreads.pool("clean-up", 1);
    private final ExecutorService cancellations = DaemonThreads.pool("cancel", 2);
    private final ExecutorService interrupts = Executors.newCachedThreadPool(DaemonThreads.named("interrupt"));
    private final List<ExecutorService> listeners = new CopyOnWriteArrayList<>();

    SystemWorkers() {
        deadlines.setRemoveOnCancelPolicy(true);
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public Instant instant() {
        return Instant.now();
    }

    @Override
    public RandomGenerator random() {
        return ThreadLocalRandom.current();
    }

    @Override
    public void linger() {
        LockSupport.parkNanos(1_000_000);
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
    public Executor interrupts() {
        return interrupts;
    }

    @Override
    public Executor newPool(String purpose, int size) {
        return DaemonThreads.pool(purpose, size);
    }

    @Override
    public Executor newListenerThread() {
        ExecutorService thread = DaemonThreads.pool("listener", 1);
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
}
