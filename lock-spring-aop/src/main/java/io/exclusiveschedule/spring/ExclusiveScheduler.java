package io.exclusiveschedule.spring;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.spring.internal.operate.JobOperations;
import io.exclusiveschedule.spring.internal.operate.Refusal;
import io.exclusiveschedule.spring.internal.operate.Target;
import io.exclusiveschedule.spring.internal.trigger.GivenSchedules;
import io.exclusiveschedule.spring.internal.trigger.KnownJobs;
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
