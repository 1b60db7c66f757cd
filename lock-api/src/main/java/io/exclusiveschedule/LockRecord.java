package io.exclusiveschedule;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a store keeps for one name. Times are the store's, in whole milliseconds; null means that there is no value.
 * Later releases add to {@code state}, and never a field.
 *
 * @param name the lock
 * @param job the declared name that keys and dynamic names share, as given at the first use
 * @param lease the latest run of any kind, or null before the first
 * @param schedule the latest run that had a tick, or null before the first
 * @param paused whether new runs are refused
 * @param stopRequested whether an operator asked the latest run to stop; the next grant clears it
 * @param catchUpAfter no tick up to this time is owed; only format 1 wrote it
 * @param state what is done and what is owed: ASCII text that only the library reads, never empty, and under 32,000
 *     characters
 * @param progress how far a run has come: up to 100 characters of ASCII, never empty, which only renewals write
 */
public record LockRecord(
        String name,
        String job,
        @Nullable LeasePart lease,
        @Nullable SchedulePart schedule,
        boolean paused,
        boolean stopRequested,
        @Nullable Instant catchUpAfter,
        @Nullable String state,
        @Nullable String progress) {

    /** What a name that was never used counts as. */
    public static LockRecord blank(String name, String job) {
        return new LockRecord(name, job, null, null, false, false, null, null, null);
    }

    /** Whether somebody has a valid lease at this time of the store's. */
    public boolean isHeld(Instant storeTime) {
        return lease != null && lease.outcome() == null && lease.lockedUntil().isAfter(storeTime);
    }

    /** Whether this owner has. */
    public boolean isHeldBy(String owner, Instant storeTime) {
        return lease != null && isHeld(storeTime) && lease.owner().equals(owner);
    }

    /** The end of {@code lockAtLeastFor}. A run that asked for none binds nobody, even if the clock has stepped back. */
    public Instant notBefore() {
        return lease == null || lease.notBefore().equals(lease.startedAt()) ? Instant.EPOCH : lease.notBefore();
    }

    /** Why nobody may take the lock now; empty if it is free. */
    public Optional<SkipReason> obstacle(Instant storeTime) {
        if (paused) {
            return Optional.of(SkipReason.PAUSED);
        }
        if (isHeld(storeTime)) {
            return Optional.of(SkipReason.HELD);
        }
        return notBefore().isAfter(storeTime) ? Optional.of(SkipReason.TOO_SOON) : Optional.empty();
    }

    /** The same record with other runs. */
    public LockRecord withRuns(@Nullable LeasePart lease, @Nullable SchedulePart schedule) {
        return new LockRecord(name, job, lease, schedule, paused, stopRequested, catchUpAfter, state, progress);
    }

    /** The same record, paused or not. */
    public LockRecord withPaused(boolean paused) {
        return new LockRecord(name, job, lease, schedule, paused, stopRequested, catchUpAfter, state, progress);
    }

    /** The same record, with or without a request to stop. */
    public LockRecord withStopRequested(boolean stopRequested) {
        return new LockRecord(name, job, lease, schedule, paused, stopRequested, catchUpAfter, state, progress);
    }

    /** The same record with another state. */
    public LockRecord withState(@Nullable String state) {
        return new LockRecord(name, job, lease, schedule, paused, stopRequested, catchUpAfter, state, progress);
    }

    /** The same record with other progress. */
    public LockRecord withProgress(@Nullable String progress) {
        return new LockRecord(name, job, lease, schedule, paused, stopRequested, catchUpAfter, state, progress);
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
            @Nullable Instant succeededAt) {

        /** The same lease, with other ends for itself and for {@code lockAtLeastFor}. */
        public LeasePart withEnds(Instant lockedUntil, Instant notBefore) {
            return new LeasePart(
                    token, owner, node, startedAt, lockedUntil, notBefore, finishedAt, outcome, succeededAt);
        }
    }

    /**
     * The part that direct calls leave alone.
     *
     * @param tick the nominal fire time, or for an interval job the time of the first attempt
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
