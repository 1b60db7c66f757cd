package io.exclusiveschedule;

import io.exclusiveschedule.internal.lease.Workers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Time that a test turns by hand. Work is done at once on the calling thread, unless renewals are set to hang. */
public final class ManualWorkers implements Workers {

    // Close to overflow, since the monotonic clock may start anywhere.
    private static final long ORIGIN = Long.MAX_VALUE - Duration.ofSeconds(15).toNanos();

    final List<Runnable> hungRenewals = new ArrayList<>();
    boolean renewalsHang;

    private final Queue<Timer> timers = new PriorityQueue<>(Comparator.comparingLong(Timer::at));
    private long elapsed;

    Instant instant() {
        return Instant.parse("2026-01-01T00:00:00Z").plusNanos(elapsed);
    }

    void advance(Duration time) {
        long end = elapsed + time.toNanos();
        while (!timers.isEmpty() && timers.peek().at <= end) {
            Timer timer = timers.remove();
            elapsed = Math.max(elapsed, timer.at);
            timer.task.run();
        }
        elapsed = Math.max(elapsed, end);
    }

    /** Time passes while no thread runs, as in a long garbage collection. */
    void freeze(Duration time) {
        elapsed += time.toNanos();
    }

    @Override
    public long nanoTime() {
        return ORIGIN + elapsed;
    }

    @Override
    public Future<?> schedule(Runnable task, long delayNanos) {
        FutureTask<?> future = new FutureTask<>(task, null) {
            @Override
            protected void setException(Throwable failure) {
                throw new AssertionError(failure);
            }
        };
        timers.add(new Timer(elapsed + delayNanos, future));
        return future;
    }

    @Override
    public Executor renewals() {
        return renewalsHang ? hungRenewals::add : Runnable::run;
    }

    @Override
    public Executor cleanUps() {
        return Runnable::run;
    }

    @Override
    public Executor cancellations() {
        return Runnable::run;
    }

    @Override
    public Executor interrupts() {
        return Runnable::run;
    }

    @Override
    public Executor newPool(String purpose, int size) {
        return Runnable::run;
    }

    @Override
    public Executor newListenerThread() {
        return Runnable::run;
    }

    @Override
    public void shutdown() {
        timers.clear();
    }

    private record Timer(long at, Runnable task) {}
}
