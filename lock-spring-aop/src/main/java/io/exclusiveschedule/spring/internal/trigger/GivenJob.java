package io.exclusiveschedule.spring.internal.trigger;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Run;
import io.exclusiveschedule.internal.record.Schedule;
import io.exclusiveschedule.internal.schedule.Dispatcher;
import io.exclusiveschedule.internal.schedule.Plan;
import io.exclusiveschedule.spring.internal.runtime.Store;
import io.exclusiveschedule.spring.internal.runtime.Tick;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.support.CronTrigger;
import org.springframework.scheduling.support.PeriodicTrigger;

/** The running job of a task that code has given a schedule. */
final class GivenJob extends GivenHost {

    private final Trigger trigger;
    private final Store store;
    private final BooleanSupplier condition;
    private final Runnable beforeRun;
    private final Runnable onFiring;
    private volatile LockSpec spec;
    private volatile Runnable task;
    private volatile @Nullable TaskScheduler scheduler;
    private volatile @Nullable Future<?> timer;

    /**
     * Refuses a trigger that has no ticks which all nodes would agree on.
     *
     * @param beforeRun may cancel this job, and the run that was due then does not start
     */
    GivenJob(LockSpec spec, Trigger text, Runnable task, Store store, BooleanSupplier condition, Runnable beforeRun) {
        Trigger given = CronText.parsed(text);
        this.beforeRun = beforeRun;
        this.spec = spec;
        this.task = task;
        this.store = store;
        this.condition = condition;
        if (spec.everyTick()
                && !(given instanceof CronTrigger && spec.catchUpWithin().isPresent())) {
            throw refusal("everyTick needs ticks at fixed times, and must know how long each stays owed. Use a"
                    + " CronTrigger and withCatchUpWithin, or leave it out");
        }
        if (given instanceof CronTrigger cron) {
            CronTicks ticks = new CronTicks(cron);
            this.trigger = ticks;
            this.onFiring = add(ticks.schedule(), ticks::take, () -> timer);
        } else if (given instanceof PeriodicTrigger periodic) {
            PeriodicTrigger copy = checkedCopy(periodic);
            Duration period = copy.getPeriodDuration();
            this.trigger = copy;
            this.onFiring = add(
                    copy.isFixedRate() ? Schedule.fixedRate(period) : Schedule.fixedDelay(period),
                    () -> null,
                    () -> timer);
        } else {
            throw refusal("its trigger is a " + given.getClass().getName()
                    + ", whose times the nodes might not agree on. Use a CronTrigger or a PeriodicTrigger");
        }
    }

    private PeriodicTrigger checkedCopy(PeriodicTrigger given) {
        Duration period = given.getPeriodDuration();
        if (period.compareTo(Duration.ofMillis(1)) < 0 || period.toDays() > 3650) {
            throw refusal("its period is " + period + ". Use one from 1ms to 3650d");
        }
        if (spec.catchUpWithin().isPresent()) {
            throw refusal("catchUpWithin needs ticks at fixed times. Use a CronTrigger, or leave it out");
        }
        PeriodicTrigger copy = new PeriodicTrigger(period);
        copy.setFixedRate(given.isFixedRate());
        Optional.ofNullable(given.getInitialDelayDuration()).ifPresent(copy::setInitialDelay);
        return copy;
    }

    private IllegalArgumentException refusal(String fault) {
        return new IllegalArgumentException("\"" + spec.name() + "\" cannot be scheduled: " + fault);
    }

    @Override
    void startOn(TaskScheduler taskScheduler) {
        ScheduleWarnings.of(this);
        scheduler = taskScheduler;
        Dispatcher dispatcher = dispatcher();
        timer = taskScheduler.schedule(onFiring, trigger);
        if (isLive()) {
            dispatcher.deploy();
        } else {
            cancel();
        }
    }

    @Override
    boolean absorb(GivenHost host) {
        if (!isLive() || !(host instanceof GivenJob other) || !trigger.equals(other.trigger)) {
            return false;
        }
        boolean changed = !spec.equals(other.spec);
        spec = other.spec;
        task = other.task;
        if (changed && scheduler != null) {
            dispatcher().redeploy(spec);
        }
        return true;
    }

    @Override
    public String name() {
        return spec.job();
    }

    @Override
    public Store store() {
        return store;
    }

    @Override
    public void deliver(Tick tick) {
        beforeRun.run();
        Run run = tick.admit(store, name(), condition, this::spec);
        if (run == null) {
            return;
        }
        Throwable failure = null;
        try {
            run.execute(() -> {
                task.run();
                return null;
            });
        } catch (Throwable thrown) {
            failure = thrown;
            throw thrown;
        } finally {
            run.finish(failure);
        }
    }

    @Override
    public LockSpec spec() {
        return spec;
    }

    @Override
    Plan.Kind kind() {
        return Plan.Kind.WHOLE;
    }

    @Override
    @Nullable
    TaskScheduler scheduler() {
        return scheduler;
    }

    @Override
    Runnable asOwnTask(Runnable work) {
        return new TickingTask(task, work);
    }

    @Override
    Dispatcher newDispatcher() {
        return store.scheduler().register(spec, kind(), null, this);
    }
}
