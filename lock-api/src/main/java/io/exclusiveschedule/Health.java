package io.exclusiveschedule;

/**
 * How a job stands, in one word. It comes from the job's records, so it is the same on every node. Where several would
 * fit, it is the first of them here. Later releases may add values.
 */
public enum Health {
    /** Its record cannot be read. */
    UNKNOWN(true),
    /** Something that it did not ask for holds it back, such as a wrong clock. */
    BLOCKED(true),
    /** An operator has paused it. */
    PAUSED(false),
    /** It runs, and has been asked to stop. */
    STOPPING(false),
    /** It still runs more than a minute after its next run was due. */
    OVERRUNNING(true),
    /** Its last run was stopped, released, or cut off by a shutdown. */
    STOPPED(true),
    /** Its holder died or lost the store, and no run has succeeded since. */
    LOST(true),
    /** It has failed, and a retry is due or running. */
    RETRYING(true),
    /** It has failed or timed out, or some of its keys or names have, and has not succeeded since. */
    FAILING(true),
    /** It owes ticks under {@code everyTick}. */
    BEHIND(true),
    /** Some of its keys or names are paused. */
    PARTLY_PAUSED(true),
    /** A run has been due for more than a minute. */
    OVERDUE(true),
    /** It runs. */
    RUNNING(false),
    /** It is about to start, or waits for the job that it follows. */
    WAITING(false),
    /** It has never run. */
    NOT_RUN(false),
    /** None of the above. */
    HEALTHY(false);

    private final boolean needsAttention;

    Health(boolean needsAttention) {
        this.needsAttention = needsAttention;
    }

    /** Whether somebody should look at the job. */
    public boolean needsAttention() {
        return needsAttention;
    }
}
