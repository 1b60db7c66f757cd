package io.exclusiveschedule.spring.internal.trigger;

import io.exclusiveschedule.internal.record.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.config.CronTask;
import org.springframework.scheduling.config.FixedDelayTask;
import org.springframework.scheduling.config.FixedRateTask;
import org.springframework.scheduling.config.OneTimeTask;
import org.springframework.scheduling.config.ScheduledTask;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.scheduling.config.Task;
import org.springframework.scheduling.support.CronTrigger;

/** Hands the firings of exclusive jobs to their dispatchers, whichever scheduler ends up running their tasks. */
final class TickRegistrar extends ScheduledTaskRegistrar {

    // Spring passes only the task here, so the job comes from further up the same call.
    private static final ThreadLocal<@Nullable MethodJob> REGISTERING = new ThreadLocal<>();

    void register(MethodJob job, Runnable registration) {
        REGISTERING.set(job);
        try {
            registration.run();
        } finally {
            REGISTERING.remove();
        }
    }

    @Override
    public @Nullable ScheduledTask scheduleCronTask(CronTask task) {
        MethodJob job = takeJob();
        if (job == null) {
            return super.scheduleCronTask(task);
        }
        CronTicks cron = new CronTicks((CronTrigger) task.getTrigger());

        return schedule(
                job, task, cron.schedule(), cron::take, firing -> super.scheduleCronTask(new CronTask(firing, cron)));
    }

    @Override
    public @Nullable ScheduledTask scheduleFixedRateTask(FixedRateTask task) {
        MethodJob job = takeJob();
        if (job == null) {
            return super.scheduleFixedRateTask(task);
        }
        Duration period = task.getIntervalDuration();
        Schedule schedule = Schedule.fixedRate(period);
        return schedule(
                job,
                task,
                schedule,
                () -> null,
                firing ->
                        super.scheduleFixedRateTask(new FixedRateTask(firing, period, task.getInitialDelayDuration())));
    }

    @Override
    public @Nullable ScheduledTask scheduleFixedDelayTask(FixedDelayTask task) {
        MethodJob job = takeJob();
        if (job == null) {
            return super.scheduleFixedDelayTask(task);
        }
        Duration delay = task.getIntervalDuration();
        Schedule schedule = Schedule.fixedDelay(delay);
        return schedule(
                job,
                task,
                schedule,
                () -> null,
                firing -> super.scheduleFixedDelayTask(
                        new FixedDelayTask(firing, delay, task.getInitialDelayDuration())));
    }

    @Override
    public @Nullable ScheduledTask scheduleOneTimeTask(OneTimeTask task) {
        MethodJob job = takeJob();
        if (job == null || job.declaration().leader().isEmpty()) {
            return super.scheduleOneTimeTask(task);
        }
        job.callThrough(task.getRunnable());
        // Spring wants a task back. That of a registrar which is never started never fires.
        return new ScheduledTaskRegistrar().scheduleOneTimeTask(task);
    }

    // Taken, so that a bean which is made meanwhile, a lazy scheduler for one, cannot inherit it.
    private static @Nullable MethodJob takeJob() {
        MethodJob job = REGISTERING.get();
        REGISTERING.remove();
        return job;
    }

    private static @Nullable ScheduledTask schedule(
            MethodJob job,
            Task declared,
            Schedule schedule,
            Supplier<@Nullable Instant> ticks,
            Function<Runnable, @Nullable ScheduledTask> scheduling) {
        AtomicReference<@Nullable ScheduledTask> scheduled = new AtomicReference<>();
        job.callThrough(declared.getRunnable());
        scheduled.set(scheduling.apply(job.add(schedule, ticks, () -> SpringFields.timerOf(scheduled.get()))));
        return scheduled.get();
    }
}
