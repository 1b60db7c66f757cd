package io.exclusiveschedule.spring.test;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.internal.record.Schedule;
import io.exclusiveschedule.internal.record.Timetable;
import io.exclusiveschedule.internal.schedule.Dispatcher;
import io.exclusiveschedule.spring.internal.runtime.ManualScheduler;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.support.TaskUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Lets time pass for the application's schedule. It is a bean under {@link AutoConfigureTestSchedule}.
 *
 * <p>Jobs run one at a time, through their proxies, and take no time on the manual clock. Where the test has a
 * transaction open, as {@code @DataJpaTest} does, they join it: they see its rows, and neither commit nor roll back.
 */
public final class TestSchedule {

    private static final int MOST_RUNS = 1_000_000;
    private static final int MOST_FAILED_CALLS = 10_000;
    private static final Duration LONGEST_STEP = Duration.ofDays(36_500);

    private static final long MOMENT = Duration.ofMillis(1).toNanos();

    private final VirtualTime time;
    private final ManualScheduler scheduler;
    private final SingletonSupplier<TestNode> node;
    private final AtomicBoolean advancing = new AtomicBoolean();
    private final AtomicLong firings = new AtomicLong();
    private final AtomicLong runs = new AtomicLong();
    private final AtomicLong failedCalls = new AtomicLong();
    private volatile RunEvent.@Nullable StoreFailed lastFailure;
    private volatile @Nullable Watchdog watchdog;
    private volatile Duration patience = Duration.ofSeconds(30);

    TestSchedule(VirtualTime time, ApplicationContext context) {
        this.time = time;
        this.scheduler = new ManualScheduler(time, time.clock()) {
            @Override
            protected void execute(Runnable task) {
                firings.incrementAndGet();
                TaskUtils.decorateTaskWithErrorHandler(task, null, true).run();
            }
        };
        this.node = SingletonSupplier.of(() -> new TestNode(time, scheduler, context, this::countRun));
    }

    /**
     * Runs all that comes due in this time, its last instant included, and returns when that is done. What a job throws
     * is in {@link #runs}.
     *
     * @throws IllegalArgumentException if the duration is negative
     * @throws AssertionError if it would take over a million runs, a job has not ended after 30 seconds of real time, or
     *     the fence or a record keeps failing
     */
    public void advance(Duration duration) {
        Instant end = time.instant().plus(checked(duration));
        TestNode running = node.obtain();
        running.dispatchers().forEach(job -> refuseTooManyTicks(job, end));
        if (advancing.getAndSet(true)) {
            throw new IllegalStateException("Time is passing already. Call advance from the test, and not from a job");
        }
        Watchdog watching = new Watchdog(
                patience,
                () -> running.busyJobs()
                        .findFirst()
                        .map(job -> "The job \"" + job + "\"")
                        .orElse("A @Scheduled method"));
        watchdog = watching;
        firings.set(0);
        runs.set(0);
        failedCalls.set(0);
        try {
            watching.run(() -> pass(running, end, watching));
        } finally {
            advancing.set(false);
        }
    }

    /** As {@link #advance}, up to this time. */
    public void advanceTo(Instant end) {
        if (end.isBefore(time.instant())) {
            throw new IllegalArgumentException("Time cannot go back from " + time.instant() + " to " + end
                    + ". Give a later time, or an earlier start");
        }
        advance(Duration.between(time.instant(), end));
    }

    /** Lets this time pass with the application down, and starts it again. The next advance runs what it then owes. */
    public void outage(Duration duration) {
        checked(duration);
        // So that a schedule which the test has just put in a table is on record before the outage.
        node.obtain().poll();
        node.obtain().die();
        time.freeze(duration);
        node.obtain().restartIfDead();
    }

    /**
     * The job's next run, or that of its next key, does its work, and its node dies before the release. The application
     * is back at once as a new node, and finds the lock held until the lease has lapsed.
     *
     * @throws IllegalArgumentException if there is no such job
     * @throws IllegalStateException for a fenced job inside the test's transaction, where it could leave no receipt
     */
    public void crashNextRun(String job) {
        if (specsOf(job).stream().anyMatch(LockSpec::fenced) && Watchdog.isInTestTransaction()) {
            throw new IllegalStateException("\"" + job + "\" would join the test's transaction, so it would commit"
                    + " nothing before its crash. Put @Transactional(propagation = NOT_SUPPORTED) on the test");
        }
        node.obtain().crashNextRun(job);
    }

    /**
     * The job's runs in this test so far, direct calls included, in the order in which they ended. A job with keys has
     * one for each key.
     *
     * @param job the declared name
     * @throws IllegalArgumentException if there is no such job
     */
    public List<TestRun> runs(String job) {
        specsOf(job);
        return node.obtain().book.of(job);
    }

    /** The manual clock, for the application's own code. It has the JVM's default zone. */
    public Clock clock() {
        return time.clock();
    }

    TaskScheduler scheduler() {
        return scheduler;
    }

    void startAfresh(Instant start) {
        node.obtain().startAfresh(start);
    }

    void onEvent(RunEvent event) {
        if (event instanceof RunEvent.StoreFailed failure) {
            lastFailure = failure;
            failedCalls.incrementAndGet();
        }
    }

    void giveUpAfter(Duration realTime) {
        patience = realTime;
    }

    private void pass(TestNode running, Instant end, Watchdog watching) {
        // The first poll finds what the test has changed, and the second brings the gauges up to date.
        running.poll();
        passUntil(running, end, watching);
        running.poll();
        passUntil(running, end, watching);
    }

    private void passUntil(TestNode running, Instant end, Watchdog watching) {
        while (!watching.hasGivenUp()) {
            running.restartIfDead();
            // Work on other threads, such as a future's, is waited for before the clock moves.
            boolean busy = running.busyJobs().findAny().isPresent();
            if (time.runNext(busy ? time.instant() : end)) {
                watching.stepped();
                refuseBeyondLimit(Math.max(firings.get(), runs.get()), "the schedule");
                refuseEndlessFailures();
            } else if (busy) {
                LockSupport.parkNanos(MOMENT);
            } else {
                return;
            }
        }
    }

    // One timer may run thousands of keys or owed ticks, and each of them is progress.
    private void countRun() {
        runs.incrementAndGet();
        Optional.ofNullable(watchdog).ifPresent(Watchdog::stepped);
    }

    /** A job whose fence is down makes no run, and would ask it again every second of the advance. */
    private void refuseEndlessFailures() {
        RunEvent.StoreFailed failure = lastFailure;
        if (failure != null && failedCalls.get() > MOST_FAILED_CALLS) {
            throw new AssertionError(
                    "\"" + failure.job() + "\" cannot start: " + MOST_FAILED_CALLS + " calls have failed, the last at "
                            + failure.step(),
                    failure.cause());
        }
    }

    /** Spares the minutes that a million runs would take. */
    private void refuseTooManyTicks(Dispatcher job, Instant end) {
        Duration duration = Duration.between(time.instant(), end);
        for (Schedule schedule : job.schedules()) {
            long ticks = schedule.isCron()
                    ? Timetable.of(List.of(schedule))
                            .between(time.instant(), end)
                            .limit(MOST_RUNS + 1)
                            .count()
                    : duration.dividedBy(schedule.interval());
            refuseBeyondLimit(ticks, "\"" + job.spec().job() + "\", with " + schedule + ",");
        }
    }

    private static void refuseBeyondLimit(long count, String subject) {
        if (count > MOST_RUNS) {
            throw new AssertionError("In this advance " + subject + " would make over a million runs. Advance by"
                    + " less, or give frequent jobs a slower schedule in the test");
        }
    }

    private List<LockSpec> specsOf(String job) {
        TestNode running = node.obtain();
        List<LockSpec> specs =
                running.specs().filter(spec -> spec.job().equals(job)).toList();
        if (specs.isEmpty() && !running.book.knows(job)) {
            throw new IllegalArgumentException("There is no job \"" + job + "\". Use one of "
                    + running.specs().map(LockSpec::job).distinct().sorted().toList());
        }
        return specs;
    }

    private static Duration checked(Duration duration) {
        if (duration.isNegative() || duration.compareTo(LONGEST_STEP) > 0) {
            throw new IllegalArgumentException(
                    "Time cannot pass by " + duration + ". Give from zero to a hundred years");
        }
        return duration;
    }
}
