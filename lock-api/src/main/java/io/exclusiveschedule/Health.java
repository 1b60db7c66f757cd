package io.exclusiveschedule;

/**
 * How a job stands, in one word. It comes from the job's records, so it is the same on every node. Where several would
 * fit, it is the first of them here. Later releases may add values.
 */
public enum Health {
    /** Its record cannot be read. */
    UNKNOWN,
    /** Something that it did not ask for holds it back, such as a wrong clock. */
    BLOCKED,
    /** An operator has paused it. */
    PAUSED,
    /** It runs, and has been asked to stop. */
    STOPPING,
    /** It still runs more than a minute after its next run was due. */
    OVERRUNNING,
    /** Its last run was stopped, released, or cut off by a shutdown. */
    STOPPED,
    /** Its holder died or lost the store, and no run has succeeded since. */
    LOST,
    /** It has failed, and a retry is due or running. */
    RETRYING,
    /** It has failed or timed out, or some of its keys or names have, and has not succeeded since. */
    FAILING,
    /** It owes ticks under {@code everyTick}. */
    BEHIND,
    /** Some of its keys or names are paused. */
    PARTLY_PAUSED,
    /** A run has been due for more than a minute. */
    OVERDUE,
    /** It runs. */
    RUNNING,
    /** It is about to start, or waits for the job that it follows. */
    WAITING,
    /** It has never run. Not said of a job with dynamic names. */
    NOT_RUN,
    /** None of the above. */
    HEALTHY
}
