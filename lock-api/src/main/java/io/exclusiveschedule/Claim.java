package io.exclusiveschedule;

import static java.time.temporal.ChronoUnit.MICROS;
import static java.time.temporal.ChronoUnit.MILLIS;
import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A request for a lock. A direct one expects nothing. One for a tick was worked out from a record, and the store checks
 * only that this record still stands.
 */
public final class Claim {

    private final LockRequest request;
    private final @Nullable LockRecord seen;
    private final @Nullable Instant tick;
    private final int attempt;
    private final @Nullable String state;
    private final @Nullable String stateIfUnused;

    private Claim(
            LockRequest request,
            @Nullable LockRecord seen,
            @Nullable Instant tick,
            int attempt,
            @Nullable String state,
            @Nullable String stateIfUnused) {
        this.request = request;
        this.seen = seen;
        this.tick = tick;
        this.attempt = attempt;
        this.state = state;
        this.stateIfUnused = stateIfUnused;
    }

    /** A claim that is granted whenever the lock is free. It leaves the schedule part and the state alone. */
    public static Claim direct(LockRequest request) {
        return new Claim(request, null, null, 0, null, null);
    }

    /**
     * A claim on this attempt at this tick.
     *
     * @param seen the record that it was worked out from, or null if there was none
     * @param state written with the grant
     */
    public static Claim of(LockRequest request, @Nullable LockRecord seen, Instant tick, int attempt, String state) {
        if (attempt < 1) {
            throw new IllegalArgumentException(
                    "Attempt " + attempt + " at \"" + request.name() + "\" is no attempt: count from 1");
        }
        return new Claim(request, seen, tick.truncatedTo(MILLIS), attempt, state, seen == null ? null : seen.state());
    }

    /** The same claim, whose {@link #undo} leaves this state in place of the one that was found. */
    public Claim withStateIfUnused(@Nullable String left) {
        return new Claim(request, seen, tick, attempt, state, left);
    }

    /** Who asks, and for how long. */
    public LockRequest request() {
        return request;
    }

    /** If so, none of the following six applies. */
    public boolean isDirect() {
        return tick == null;
    }

    /** The tick to record. */
    public Instant tick() {
        return requireNonNull(tick, "A direct claim has no tick");
    }

    /** The attempt to record. */
    public int attempt() {
        return attempt;
    }

    /** The state to record. */
    public String state() {
        return requireNonNull(state, "A direct claim has no state");
    }

    /** The token that the record must still have; 0 if it must never have been granted. */
    public long expectedToken() {
        return tokenOf(seen);
    }

    /** The outcome that the record must still have; null if it must have none. */
    public @Nullable Outcome expectedOutcome() {
        return outcomeOf(seen);
    }

    /** The state that the record must still have; null if it must have none. */
    public @Nullable String expectedState() {
        return seen == null ? null : seen.state();
    }

    /**
     * The record after this claim: granted if it is free and as expected, and otherwise unchanged.
     *
     * @param record {@linkplain LockRecord#blank blank} if the store has none
     * @param storeTime as finely as the store knows it, since the token comes from it
     */
    public LockRecord applyTo(LockRecord record, Instant storeTime) {
        boolean asExpected = isDirect()
                || (tokenOf(record) == expectedToken()
                        && outcomeOf(record) == expectedOutcome()
                        && Objects.equals(record.state(), expectedState()));
        return asExpected && record.obstacle(storeTime).isEmpty()
                ? grant(record, Math.max(tokenOf(record) + 1, MICROS.between(Instant.EPOCH, storeTime)), storeTime)
                : record;
    }

    /** What a grant with this token writes. Nothing is checked. */
    public LockRecord grant(LockRecord record, long token, Instant storeTime) {
        Instant now = storeTime.truncatedTo(MILLIS);
        LockRecord.LeasePart before = record.lease();
        var lease = new LockRecord.LeasePart(
                token,
                request.owner(),
                request.node(),
                now,
                now.plusMillis(request.spec().lockAtMostFor().toMillis()),
                now.plusMillis(request.spec().lockAtLeastFor().toMillis()),
                null,
                null,
                before == null ? null : before.succeededAt());
        LockRecord granted = tick == null
                ? record.withRuns(lease, record.schedule())
                : record.withRuns(lease, new LockRecord.SchedulePart(tick, token, request.node(), now, null, attempt))
                        .withState(state);
        return granted.withStopRequested(false);
    }

    /** The release that gives a grant back unused. */
    public Release undo() {
        Release unused = Release.of(request, Outcome.NOT_STARTED);
        return isDirect() ? unused : unused.withState(state, stateIfUnused);
    }

    private static long tokenOf(@Nullable LockRecord record) {
        LockRecord.LeasePart lease = record == null ? null : record.lease();
        return lease == null ? 0 : lease.token();
    }

    private static @Nullable Outcome outcomeOf(@Nullable LockRecord record) {
        LockRecord.LeasePart lease = record == null ? null : record.lease();
        return lease == null ? null : lease.outcome();
    }

    @Override
    public String toString() {
        return (isDirect() ? "a direct call" : "attempt " + attempt + " at tick " + tick) + " of " + request;
    }
}
