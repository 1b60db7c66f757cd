package io.exclusiveschedule.spring;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.spring.internal.operate.Backfills;
import io.exclusiveschedule.spring.internal.operate.JobOperations;
import io.exclusiveschedule.spring.internal.operate.Refusal;
import io.exclusiveschedule.spring.internal.operate.Skips;
import io.exclusiveschedule.spring.internal.operate.Target;
import io.exclusiveschedule.spring.internal.trigger.KnownJob;
import io.exclusiveschedule.spring.internal.trigger.KnownJobs;
import java.time.Instant;
import java.util.List;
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
     * Starts the job on another thread of this node, if its lock and condition allow, and does not wait for its end. It
     * never invents a cron tick. With {@code everyTick} it runs what is owed. A job with keys repeats its schedule's latest
     * tick, for each key that has no receipt for it. Any other run has no tick.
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
     * Runs each cron tick from {@code from} to {@code to} inclusive, oldest first, each with the window since the tick
     * before. <b>It repeats work that was done</b>, also in a job that otherwise commits exactly once.
     *
     * <p>It returns at once. The runs are made one at a time on this node, until one fails or is stopped, the job is
     * paused, or the node dies. The log names the last tick done.
     *
     * @param keys none for all that are on the list now. For a job of {@link ExclusiveScheduler#scheduleAll}, that of
     *     one entry
     * @return how many runs that makes
     * @throws IllegalArgumentException if the job has no cron expression or no such key, or the range is reversed, has
     *     no tick or over 10,000, or one that is owed or in the future. Nothing has then started.
     * @throws IllegalStateException if the job or a key is paused, its condition is false, or another backfill of it
     *     is going on, on any node
     */
    public long backfill(Instant from, Instant to, String... keys) {
        requireNonNull(from, "from is null: give the time of the first tick, or an earlier one");
        requireNonNull(to, "to is null: give the time of the last tick, or a later one");
        return ask(current -> Backfills.start(current, from, to, List.of(keys), false), Refusal::forJavaArguments)
                .runs();
    }

    /**
     * Gives up the ticks that a job with {@code everyTick} owes, up to and including this time. The later ones that they
     * held up then run. A run in progress goes on.
     *
     * @param keys none for all
     * @return how many runs were given up
     * @throws IllegalArgumentException if the job lacks {@code everyTick} or has no such key, or a tick up to then is in
     *     the future. Nothing has then changed.
     */
    public long skip(Instant through, String... keys) {
        requireNonNull(through, "through is null: give the last tick to give up");
        return ask(current -> Skips.skip(current, through, List.of(keys), false), Refusal::forJavaArguments)
                .runs();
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

    private <T> T ask(Function<Target, T> operation) {
        return ask(operation, Refusal::forJava);
    }

    /** A job that was cancelled may have been scheduled again since, and then that one is meant. */
    private <T> T ask(Function<Target, T> operation, Function<Refusal, RuntimeException> forJava) {
        KnownJob job = operations.jobs().find(entry.job().store(), name()).orElse(entry.job());
        try {
            return Refusal.ifStoreFails(job.store(), () -> operation.apply(Target.whole(job)));
        } catch (Refusal refusal) {
            throw forJava.apply(refusal);
        }
    }
}
