package io.exclusiveschedule;

/** Why a job did not run. The first four are a store's refusals, in the order in which it looks for them. */
public enum SkipReason {
    /** An operator paused the lock. */
    PAUSED,
    /** Another run holds the lock. */
    HELD,
    /** {@code lockAtLeastFor} has not passed since the last start. */
    TOO_SOON,
    /** The {@link Firing} is not due, usually because another node served it. */
    TICK_SERVED,
    /** The job's condition is false on this node. */
    CONDITION,
    /** This node is shutting down. */
    SHUTTING_DOWN,
    /** The store or the fence failed or answered too late. A fault, not contention. */
    STORE_FAILURE
}
