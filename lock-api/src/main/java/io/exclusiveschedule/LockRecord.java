package io.exclusiveschedule;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a store keeps for one name. Times are the store's, in whole milliseconds; null means that there is no value.
 *
 * @param name the lock
 * @param job the declared name that dynamic names share, as given at the first use
 * @param lease the latest run of any kind, or null before the first
 * @param schedule the latest scheduled run or rerun, or null before the first
 * @param paused whether new runs are refused
 * @param stopRequested whether an operator asked the latest run to stop; the next grant clears it
 * @param catchUpAfter only a later tick may be caught up; with null, none may
 */
public record LockRecord(
        String name,
        String job,
        @Nullable LeasePart lease,
        @Nullable SchedulePart schedule,
        boolean paused,
        boolean stopRequested,
        @Nullable Instant catchUpAfter) {

    /** Whether somebody has a valid lease at this time of the store's. */
    public boolean isHeld(Instant storeTime) {
        return lease != null && lease.outcome() == null && lease.lockedUntil().isAfter(storeTime);
    }

    /** Whether the latest tick's run has neither finished nor still holds the lease. */
    public boolean isAbandoned(Instant storeTime) {
        return schedule != null
                && schedule.finishedAt() == null
                && !(lease != null && lease.token() == schedule.token() && isHeld(storeTime));
    }

    /**
     * The part that every run writes.
     *
     * @param token the greater of the previous token plus one and the store's time in microseconds
     * @param owner unique to one acquisition
     * @param node unique to one process
     * @param startedAt the time of the grant
     * @param lockedUntil the end of the lease; a release brings it forward
     * @param notBefore no run starts sooner
     * @param finishedAt the time of the release
     * @param outcome null until the release
     * @param succeededAt the release of the latest run that succeeded
     */
    public record LeasePart(
            long token,
            String owner,
            String node,
            Instant startedAt,
            Instant lockedUntil,
            Instant notBefore,
            @Nullable Instant finishedAt,
            @Nullable Outcome outcome,
            @Nullable Instant succeededAt) {}

    /**
     * The part that direct calls leave alone.
     *
     * @param tick the nominal fire time, or for an interval job the time of the first attempt; it never falls
     * @param token of the latest attempt
     * @param node of the latest attempt
     * @param startedAt of the latest attempt
     * @param finishedAt null while the tick is running or abandoned
     * @param attempt how many runs of this tick started; 0 means that it is due again
     */
    public record SchedulePart(
            Instant tick,
            long token,
            String node,
            Instant startedAt,
            @Nullable Instant finishedAt,
            int attempt) {}
}
