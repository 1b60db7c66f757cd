package io.exclusiveschedule.internal.lease;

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
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.random.RandomGenerator;

/** Real time, and daemon threads that start when first needed. */
final class SystemWorkers implements Workers {

    private final ScheduledThreadPoolExecutor deadlines =
            new ScheduledThreadPoolExecutor(1, DaemonThreads.named("deadline"), new ThreadPoolExecutor.DiscardPolicy());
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
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    }

    @Override
    public Future<?> schedule(Runnable task, long delayNanos) {
        return deadlines.schedule(task, delayNanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public Executor newPool(String purpose, int size) {
        ExecutorService pool = size == UNLIMITED
                ? Executors.newCachedThreadPool(DaemonThreads.named(purpose))
                : DaemonThreads.pool(purpose, size);
        if (purpose.equals(LISTENER)) {
            listeners.add(pool);
        }
        return pool;
    }

    @Override
    public void shutdown() {
        deadlines.shutdownNow();
        listeners.forEach(ExecutorService::shutdown);
        long giveUpAt = nanoTime() + TimeUnit.SECONDS.toNanos(1);
        try {
            for (ExecutorService listener : listeners) {
                listener.awaitTermination(giveUpAt - nanoTime(), TimeUnit.NANOSECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
