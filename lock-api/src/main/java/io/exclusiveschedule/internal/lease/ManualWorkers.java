package io.exclusiveschedule.internal.lease;

import io.exclusiveschedule.internal.record.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.random.RandomGenerator;

/**
 * Time that a test turns by hand. Timers run in order on the thread that turns it, and other work is done at once by
 * whoever hands it in, so the same steps always give the same result.
 */
public class ManualWorkers implements Workers {

    // Close to overflow, since the monotonic clock may start anywhere.
    private static final long ORIGIN = Long.MAX_VALUE - Duration.ofSeconds(15).toNanos();

    private final Time time;
    private volatile boolean ended;

    public ManualWorkers(Instant start, long seed) {
        this.time = new Time(start, new Random(seed));
    }

    /** The workers of another node, on the same clock. Each node's end by themselves. */
    public ManualWorkers(ManualWorkers sameClock) {
        this.time = sameClock.time;
    }

    /** Runs every node's timers that come due in this time, each at its own. A timer's task may call this too. */
    public void advance(Duration duration) {
        Instant end = instant().plus(duration);
        boolean ran = true;
        while (ran) {
            ran = runNext(end);
        }
    }

    /** Runs the next timer if it is due by then. Otherwise it moves the clock there, and returns false. */
    public boolean runNext(Instant until) {
        Timer timer;
        synchronized (time) {
            timer = time.timers.peek();
            timer = timer == null || timer.at.isAfter(until) ? null : time.timers.remove();
            time.now = Times.later(time.now, timer == null ? until : timer.at);
        }
        if (timer != null && !timer.done.isCancelled() && !timer.owner.ended) {
            timer.task.run();
            timer.done.run();
        }
        return timer != null;
    }

    /** Time passes while no thread runs, as in a long garbage collection. */
    public void freeze(Duration duration) {
        synchronized (time) {
            time.now = time.now.plus(duration);
        }
    }

    @Override
    public Instant instant() {
        return time.now;
    }

    @Override
    public long nanoTime() {
        return ORIGIN + Duration.between(time.start, time.now).toNanos();
    }

    @Override
    public RandomGenerator random() {
        return time.random;
    }

    @Override
    public void linger() {}

    @Override
    public Future<?> schedule(Runnable task, long delayNanos) {
        synchronized (time) {
            Timer timer = new Timer(
                    time.now.plusNanos(Math.max(0, delayNanos)),
                    time.added++,
                    this,
                    task,
                    new FutureTask<>(() -> true));
            time.timers.add(timer);
            return timer.done;
        }
    }

    @Override
    public Executor newPool(String purpose, int size) {
        return task -> {
            if (!ended) {
                task.run();
            }
        };
    }

    /** None of this node's timers or tasks runs from now on, as if it had died. */
    @Override
    public void shutdown() {
        ended = true;
    }

    private static final class Time {

        final Instant start;
        final Random random;
        final Queue<Timer> timers =
                new PriorityQueue<>(Comparator.comparing(Timer::at).thenComparingLong(Timer::order));
        volatile Instant now;
        long added;

        Time(Instant start, Random random) {
            this.start = start;
            this.random = random;
            this.now = start;
        }
    }

    // A CompletableFuture would fill in a stack trace for each timer that is cancelled.
    private record Timer(Instant at, long order, ManualWorkers owner, Runnable task, FutureTask<Boolean> done) {}
}
