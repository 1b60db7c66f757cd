package io.exclusiveschedule.spring;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.spring.internal.operate.JobOperations;
import io.exclusiveschedule.spring.internal.operate.Refusal;
import io.exclusiveschedule.spring.internal.operate.Target;
import io.exclusiveschedule.spring.internal.trigger.CronText;
import io.exclusiveschedule.spring.internal.trigger.GivenSchedules;
import io.exclusiveschedule.spring.internal.trigger.KnownJobs;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.Trigger;

/**
 * Schedules jobs at run time, and hands out the handle of any job. It is a bean wherever {@link ExclusiveSchedule} is
 * switched on.
 */
public final class ExclusiveScheduler {
    private final GivenSchedules schedules;
    private final JobOperations operations;

    ExclusiveScheduler(GivenSchedules schedules, JobOperations operations) {
        this.schedules = schedules;
        this.operations = operations;
    }

    /**
     * Runs the task once per tick across all nodes that schedule this name, on the scheduler of the application's
     * {@code @Scheduled} methods and the only or primary store. It replaces any schedule that this node has under the
     * name; with the same trigger, a tick that is due stays due. Schedules are not stored: each node must make this call, and again after a restart.
     *
     * @param trigger a {@code CronTrigger} or a {@code PeriodicTrigger}
     * @throws IllegalArgumentException with the cure, for another trigger, a name that an annotated job has, or a spec
     *     that the store cannot serve. Nothing has then changed.
     */
    public JobHandle schedule(LockSpec spec, Trigger trigger, Runnable task) {
        requireNonNull(spec, "The spec is null: give LockSpec.named(...)");
        return new JobHandle(schedules.schedule(spec, trigger, task), operations);
    }

    /**
     * Gives each entry of a map a schedule, as {@link #schedule} would, and keeps up with the map. Every node makes this
     * call. An entry's lock is named {@code <job>/<key>}, and has the spec's retries and catching up. The entries are one
     * job to the meters and the page, and there may be 10,000.
     *
     * <p>The source is read on a thread of the library's: every 30 seconds, and before a run if the last reading is
     * over a second old. If it throws or takes over 10 seconds, the last list stands. An entry whose key or trigger is bad
     * is left out, with an error in the log; see {@link #cron}. The record of one that has left is removed after it has been
     * idle for 7 days.
     *
     * @param task is given the entry's key
     * @throws IllegalArgumentException as {@link #schedule} does, and for {@code everyTick}
     */
    public JobHandle scheduleAll(LockSpec spec, Supplier<Map<String, Trigger>> source, Consumer<String> task) {
        requireNonNull(spec, "The spec is null: give LockSpec.named(...)");
        return new JobHandle(schedules.scheduleAll(spec, source, task), operations);
    }

    /**
     * A cron trigger for the source of {@link #scheduleAll}. It never throws: a bad expression or zone fails its own
     * entry, where {@code new CronTrigger} would fail the whole reading.
     */
    public static Trigger cron(@Nullable String expression, @Nullable String zone) {
        return new CronText(expression, zone);
    }

    /**
     * The handle of a job that is annotated in this application, or scheduled on this node.
     *
     * @param name the declared name, such as {@code report-#{#tenant}} for a job with dynamic names
     * @throws IllegalArgumentException if there is no such job, or the name is used on several stores
     */
    public JobHandle job(String name) {
        requireNonNull(name, "The name is null: give a job's declared name");
        try {
            return new JobHandle(
                    KnownJobs.Entry.of(
                            Target.find(operations.jobs(), name, null).job()),
                    operations);
        } catch (Refusal refusal) {
            throw new IllegalArgumentException(refusal.getMessage());
        }
    }
}
