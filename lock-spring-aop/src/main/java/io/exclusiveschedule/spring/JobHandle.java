package io.exclusiveschedule.spring;

import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.spring.internal.operate.JobOperations;
import io.exclusiveschedule.spring.internal.operate.Refusal;
import io.exclusiveschedule.spring.internal.operate.Target;
import io.exclusiveschedule.spring.internal.trigger.KnownJob;
import io.exclusiveschedule.spring.internal.trigger.KnownJobs;
import java.util.function.Function;

/**
 * Steers one job. It is safe to keep and to share between threads.
 *
 * <p>All methods but {@link #name} and {@link #cancel} call the store. Where it fails, {@link #runNow} and
 * {@link #retry} answer {@link SkipReason#STORE_FAILURE}, and the others throw {@link LockStoreException}.
 */
public final class JobHandle {
    private static final String CALLER = "(application)";

    private final KnownJobs.Entry entry;
    private final JobOperations operations;

    JobHandle(KnownJobs.Entry entry, JobOperations operations) {
        this.entry = entry;
        this.operations = operations;
    }

    /** The job's declared name. */
    public String name() {
        return entry.job().name();
    }

    /**
     * Ends the job's schedule on this node, reruns and retries included. A run in progress goes on, and so do other
     * nodes. If the schedule has been replaced since this handle was made, its successor is left alone.
     */
    public void cancel() {
        operations.jobs().cancel(entry);
    }

    /** Refuses new runs on all nodes, across restarts, until {@link #resume}. A run in progress goes on. */
    public void pause() {
        ask(current -> {
            operations.control().pause(current, CALLER);
            return true;
        });
    }

    /** Ends a pause. Ticks that fell in it are not caught up. */
    public void resume() {
        ask(current -> {
            operations.control().resume(current);
            return true;
        });
    }

    /**
     * Starts the job on another thread of this node, if its lock and condition allow, and does not wait for its end. The
     * run has no tick, except that a job with keys repeats its schedule's latest tick for all of them.
     *
     * @throws IllegalStateException if the job takes arguments or shares its name among methods, its condition throws,
     *     its executor has no thread for it, or it was given to {@link ExclusiveScheduler} and has been cancelled
     */
    public StartResult runNow() {
        return new StartResult(ask(current -> operations.starter().run(current, null)));
    }

    /**
     * Starts another attempt at the latest tick, as {@link #runNow} starts a run. Of a job with keys, only those run
     * that have not succeeded. If that tick has succeeded or there is none, the answer is {@link SkipReason#TICK_SERVED}.
     *
     * @throws IllegalStateException as {@link #runNow} does, and for a job with dynamic names
     */
    public StartResult retry() {
        return new StartResult(ask(current -> operations.starter().retry(current)));
    }

    /**
     * Clears what {@link JobStatus#warning} names, and any {@code lockAtLeastFor} that the job is waiting for. A tick that
     * ran ahead of its time may then run again.
     *
     * @return false if there was nothing to clear
     */
    public boolean reset() {
        return ask(current -> operations.control().reset(current));
    }

    /** How the job stands now, across the cluster. */
    public JobStatus status() {
        return new JobStatus(ask(current -> operations.watch().read(current.job())));
    }

    @Override
    public String toString() {
        return name();
    }

    /** A job that was cancelled may have been scheduled again since, and then that one is meant. */
    private <T> T ask(Function<Target, T> operation) {
        KnownJob job = operations.jobs().find(entry.job().store(), name()).orElse(entry.job());
        try {
            return Refusal.ifStoreFails(job.store(), () -> operation.apply(Target.whole(job)));
        } catch (Refusal refusal) {
            throw refusal.forJava();
        }
    }
}
