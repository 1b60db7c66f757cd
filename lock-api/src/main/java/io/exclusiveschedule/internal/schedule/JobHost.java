package io.exclusiveschedule.internal.schedule;

import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Schedule;
import java.time.Instant;

/** What a dispatcher needs of the framework that has the job. */
public interface JobHost {

    /**
     * Calls the job, which checks its condition and takes its lock through the attempt, perhaps on another thread. What
     * the job throws is passed on.
     */
    void call(Attempt attempt);

    /** Runs a task on the job's scheduler as soon as that has a thread. Returns false if it takes none just now. */
    boolean offer(Runnable task);

    /** False once the schedule has been cancelled, by whatever means. */
    boolean isLive(Schedule schedule);

    /** The store has shown the job's record. Must not block. */
    default void seen(Ledger ledger, Instant storeTime) {}

    /** The dispatcher will call nothing more. */
    default void cancelled() {}
}
