package io.exclusiveschedule;

/** How a run ended. Stores keep the constant's name. */
public enum Outcome {
    /** The job returned normally. */
    SUCCEEDED,
    /** The job threw, or its subscriber cancelled it. */
    FAILED,
    /** The job passed its {@code maxRunTime}. */
    TIMED_OUT,
    /** An operator asked the job to stop. */
    STOPPED,
    /** An operator took the lock away. */
    FORCED,
    /** The lease ended before the job did. The tick is abandoned. */
    LOST,
    /** Shutdown interrupted the job. The tick is abandoned. */
    SHUT_DOWN,
    /** The lock was granted but the job never began. The attempt and {@code lockAtLeastFor} do not count. */
    NOT_STARTED;

    /** Whether the run came to an end of its own or an operator's, so that its tick is not abandoned. */
    public boolean finishesTick() {
        return this != LOST && this != SHUT_DOWN && this != NOT_STARTED;
    }
}
