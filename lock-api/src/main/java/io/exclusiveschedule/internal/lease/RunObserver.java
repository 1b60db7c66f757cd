package io.exclusiveschedule.internal.lease;

import io.exclusiveschedule.LockSpec;

/** Hears of each run on the thread that starts or ends it, so it must neither block nor throw. */
public interface RunObserver {

    void started(ActiveLease lease);

    /** The work is over, and the lock is about to be released. */
    default void releasing(ActiveLease lease) {}

    /** The run is over and its release has been sent. */
    void ended(ActiveLease lease, RunEnd end);

    /** A release that had failed, or that undoes a claim, has got through. */
    default void releasedLate(LockSpec lock) {}
}
