package io.exclusiveschedule;

import static java.time.temporal.ChronoUnit.MILLIS;

import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The end of a lease, perhaps with a new state for its record. */
public final class Release {

    private final LockRequest request;
    private final Outcome outcome;
    private final boolean changesState;
    private final @Nullable String expectedState;
    private final @Nullable String state;

    private Release(
            LockRequest request,
            Outcome outcome,
            boolean changesState,
            @Nullable String expectedState,
            @Nullable String state) {
        this.request = request;
        this.outcome = outcome;
        this.changesState = changesState;
        this.expectedState = expectedState;
        this.state = state;
    }

    /** A release that neither compares nor writes the state. */
    public static Release of(LockRequest request, Outcome outcome) {
        return new Release(request, outcome, false, null, null);
    }

    /** The same release, which applies only if the record has the expected state, and replaces it. Null is none. */
    public Release withState(@Nullable String expected, @Nullable String replacement) {
        return new Release(request, outcome, true, expected, replacement);
    }

    /** The request that was granted. */
    public LockRequest request() {
        return request;
    }

    /** How the run ended. */
    public Outcome outcome() {
        return outcome;
    }

    /** See {@link #withState}. */
    public boolean changesState() {
        return changesState;
    }

    /** See {@link #withState}. */
    public @Nullable String expectedState() {
        return expectedState;
    }

    /** See {@link #withState}. */
    public @Nullable String state() {
        return state;
    }

    /**
     * The record after this release. It applies even if the lease has expired, unless the record has another owner, an
     * outcome already, or an unexpected state.
     */
    public LockRecord applyTo(LockRecord record, Instant storeTime) {
        LockRecord.LeasePart lease = record.lease();
        if (lease == null
                || lease.outcome() != null
                || !lease.owner().equals(request.owner())
                || (changesState && !Objects.equals(record.state(), expectedState))) {
            return record;
        }
        Instant now = storeTime.truncatedTo(MILLIS);
        boolean unused = outcome == Outcome.NOT_STARTED;
        var ended = new LockRecord.LeasePart(
                lease.token(),
                lease.owner(),
                lease.node(),
                lease.startedAt(),
                lease.lockedUntil().isAfter(now) ? now : lease.lockedUntil(),
                unused ? lease.startedAt() : lease.notBefore(),
                now,
                outcome,
                outcome == Outcome.SUCCEEDED ? now : lease.succeededAt());
        LockRecord.SchedulePart last = record.schedule();
        if (last != null && last.token() == lease.token()) {
            last = new LockRecord.SchedulePart(
                    last.tick(),
                    last.token(),
                    last.node(),
                    last.startedAt(),
                    outcome.finishesTick() ? now : null,
                    last.attempt() - (unused ? 1 : 0));
        }
        return record.withRuns(ended, last).withState(changesState ? state : record.state());
    }

    /** Whether the record has this owner and outcome. So a release that a client repeats is answered as before. */
    public boolean isShownBy(LockRecord record) {
        LockRecord.LeasePart lease = record.lease();
        return lease != null && lease.outcome() == outcome && lease.owner().equals(request.owner());
    }

    @Override
    public String toString() {
        return request + " as " + outcome;
    }
}
