package io.exclusiveschedule.internal.lease;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Window;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.State;
import io.exclusiveschedule.internal.record.Step;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a lease was granted for.
 *
 * @param startedAt on the store's clock
 * @param stateText the record's state after the grant, which the release expects to find
 * @param ledger the record after the grant, for a run that is an attempt at its tick
 */
record Terms(
        Purpose purpose,
        long token,
        Instant startedAt,
        @Nullable Instant tick,
        Window window,
        @Nullable String stateText,
        State state,
        @Nullable Ledger ledger) {

    enum Purpose {
        /** An attempt at the record's latest tick. */
        TICK,
        /** A direct call. */
        CALL,
        /** A past tick that is run by hand. It changes no fact. */
        BACKFILL,
        /** A place among a job's running keys, or the one for its backfill. It is no run, so nobody hears of it. */
        SLOT
    }

    static Terms ofTick(Claim claim, Step.Start start, Acquisition.Granted grant) {
        State state = start.ledger().state();
        LockRecord record = claim.grant(start.ledger().record(), grant.token(), grant.startedAt());
        return new Terms(
                Purpose.TICK,
                grant.token(),
                grant.startedAt(),
                start.tick(),
                Window.of(windowStart(state), start.tick()),
                claim.state(),
                state,
                Ledger.written(record, state));
    }

    /** Under {@code everyTick} all time belongs to the ticks, so a call covers none. */
    static Terms ofCall(LockSpec spec, Acquisition.Granted grant) {
        State state = State.parse(spec.name(), grant.state());
        Instant now = grant.startedAt();
        boolean noLength = spec.everyTick() || state.has(Fact.EVERY_TICK_SINCE);
        Window window = Window.of(noLength ? now : windowStart(state), now);
        return new Terms(Purpose.CALL, grant.token(), now, null, window, grant.state(), state, null);
    }

    static Terms ofBackfill(LockSpec spec, Acquisition.Granted grant, Window window) {
        State state = State.parse(spec.name(), grant.state());
        return new Terms(
                Purpose.BACKFILL, grant.token(), grant.startedAt(), window.end(), window, grant.state(), state, null);
    }

    static Terms ofSlot(Acquisition.Granted grant) {
        Instant now = grant.startedAt();
        return new Terms(
                Purpose.SLOT, grant.token(), now, null, Window.of(now, now), null, State.parse("", null), null);
    }

    private static @Nullable Instant windowStart(State state) {
        return state.withAtLeast(Fact.WINDOW, state.get(Fact.PASSED_OVER)).get(Fact.WINDOW);
    }

    /** Null for a call that covers no time. */
    @Nullable
    Instant windowEnd() {
        return purpose == Purpose.CALL && window.start().equals(Optional.of(window.end())) ? null : window.end();
    }
}
