package io.exclusiveschedule.spring;

import io.exclusiveschedule.internal.lease.Workers;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.random.RandomGenerator;

/** A schedule's clock and threads in a test's time: its timers are a scheduler's tasks, and its work is done at once. */
final class SimulatedWorkers implements Workers {

    private final RandomGenerator random = new Random(1);
    private final InstantSource time;
    private final ManualScheduler timers;

    SimulatedWorkers(InstantSource time, ManualScheduler timers) {
        this.time = time;
        this.timers = timers;
    }

    @Override
    public long nanoTime() {
        return Duration.between(TestCluster.START, time.instant()).toNanos();
    }

    @Override
    public Instant instant() {
        return time.instant();
    }

    @Override
    public RandomGenerator random() {
        return random;
    }

    @Override
    public void linger() {}

    @Override
    public Future<?> schedule(Runnable task, long delayNanos) {
        return timers.schedule(task, time.instant().plusNanos(delayNanos));
    }

    @Override
    public Executor newPool(String purpose, int size) {
        return Runnable::run;
    }

    @Override
    public Executor renewals() {
        return Runnable::run;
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
    public Executor newListenerThread() {
        return Runnable::run;
    }

    @Override
    public void shutdown() {
        timers.clear();
    }
}
