package io.exclusiveschedule.internal.lease;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.internal.record.KeyCounts;
import io.exclusiveschedule.internal.record.Ledger;
import org.jspecify.annotations.Nullable;

/** Hears of each run on the thread that starts or ends it, so it must neither block nor throw. */
public interface RunObserver {

    void started(ActiveLease lease);

    /** The work is over, and the lock is about to be released. */
    default void releasing(ActiveLease lease) {}

    /** The run is over and its release has been sent. */
    void ended(ActiveLease lease, RunEnd end);

    /** A release that had failed, or that undoes a claim, has got through. */
    default void releasedLate(LockSpec lock) {}

    /**
     * How a run ended.
     *
     * @param failure what the work threw
     * @param keys for the round of a job with keys
     * @param ledger as the release left it; null for a run without a tick, and where that is not known
     */
    record RunEnd(
            Outcome outcome,
            @Nullable Throwable failure,
            @Nullable KeyCounts keys,
            @Nullable Ledger ledger) {}
}
