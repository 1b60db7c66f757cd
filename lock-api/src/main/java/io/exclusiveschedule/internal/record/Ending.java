package io.exclusiveschedule.internal.record;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.RunEvent;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a run ended, and what that makes of its record's facts. The holder works this out, so a release that comes late
 * still says what was true when the work ended.
 *
 * @param ofTick false for a direct call, which leaves the latest tick alone
 * @param timetable the job's cron ticks, as far as this node knows them
 * @param endedAt by the store's clock, and never ahead of it
 * @param windowEnd null if the run covered no time
 */
public record Ending(
        LockSpec spec,
        boolean ofTick,
        Timetable timetable,
        Instant startedAt,
        Instant endedAt,
        Outcome outcome,
        @Nullable Instant windowEnd) {

    /** The ending of the ledger's lease, as another node imagines it or an operator decrees it. */
    public static Ending of(LockSpec spec, Ledger held, Timetable timetable, Outcome outcome, Instant now) {
        LockRecord.LeasePart lease = requireNonNull(held.record().lease());
        boolean ofTick = held.leaseOfTick() != null;
        return new Ending(
                spec, ofTick, timetable, lease.startedAt(), now, outcome, ofTick ? held.tick() : lease.startedAt());
    }

    /** The ledger that this ending's release makes of the one that is held. */
    public Ledger applyTo(Ledger held) {
        State state = applyTo(held.state());
        return Ledger.written(releaseOf(held, state).applyTo(held.record(), endedAt), state);
    }

    /** The release of the ledger's lease, whoever holds it, with these facts. */
    public Release releaseOf(Ledger held, State facts) {
        LockRecord.LeasePart lease = requireNonNull(held.record().lease());
        return Release.of(LockRequest.of(spec, lease.owner(), lease.node()), outcome)
                .withState(held.record().state(), facts.text());
    }

    public State applyTo(State before) {
        if (outcome == Outcome.NOT_STARTED) {
            return ofTick ? givenBack(before) : before;
        }
        State state = before.withAtLeast(Fact.SETTLED, latestSkipped(before));
        if (outcome == Outcome.SUCCEEDED) {
            state = state.withAtLeast(Fact.WINDOW, windowEnd);
            state = Trouble.replaces(state.get(Fact.TROUBLE), ofTick) ? state.with(Fact.TROUBLE, null) : state;
        }
        if (!ofTick) {
            return state;
        }
        state = state.with(Fact.OUTCOME, outcome);
        if (outcome == Outcome.SUCCEEDED) {
            Instant tick = state.time(Fact.TICK);
            state = state.withAtLeast(Fact.SUCCEEDED, tick);
            if (!spec.everyTick()) {
                // The last node that had everyTick may have put it back on record during a rolling deploy.
                state = state.with(Fact.EVERY_TICK_SINCE, null).with(Fact.OLDEST_OWED, null);
            } else if (!state.has(Fact.ROUND)) {
                state = state.with(Fact.OLDEST_OWED, timetable.firstAfter(tick));
            }
        }
        return gaveUp(before) == null ? state : state.with(Fact.GAVE_UP, true);
    }

    /** What the holder reports once its release has got through. A key leaves that to its round. */
    public RunEvent.@Nullable GaveUp gaveUp(State before) {
        return ofTick && spec.key().isEmpty() ? Attempts.spent(spec, before, outcome) : null;
    }

    /** The latest tick that came during an ordinary run which ended, and is therefore skipped. */
    public @Nullable Instant overrun(State before) {
        // An operator who releases a call cannot tell it from a backfill, to which no tick may be lost.
        boolean ordinary = ofTick ? !before.has(Fact.WAITING_AFTER) : outcome != Outcome.FORCED;
        return ordinary && outcome.finishesTick() && skipsTicks(before)
                ? timetable.latestBetween(Times.later(startedAt, ofTick ? before.get(Fact.TICK) : null), endedAt)
                : null;
    }

    private @Nullable Instant latestSkipped(State before) {
        Instant gapEnd = startedAt.plus(spec.lockAtLeastFor()).minusMillis(1);
        // A tick that waits for this attempt waits for its lockAtLeastFor too.
        Instant inGap = skipsTicks(before) ? timetable.latestBetween(Times.later(startedAt, endedAt), gapEnd) : null;
        return inGap != null ? inGap : overrun(before);
    }

    private boolean skipsTicks(State before) {
        return !spec.everyTick() && !before.has(Fact.EVERY_TICK_SINCE);
    }

    // Like a hand-over, it uses up nothing. If it comes late, another node may have taken the grant for the last crash.
    private static State givenBack(State state) {
        return state.with(Fact.ATTEMPT, state.count(Fact.ATTEMPT) - 1)
                .with(Fact.OUTCOME, Outcome.SHUT_DOWN)
                .with(Fact.GAVE_UP, false);
    }
}
