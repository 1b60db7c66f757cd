package io.exclusiveschedule.internal.record;

import static java.time.temporal.ChronoUnit.MILLIS;
import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What orders make of a record, an operator's or a node's. Each is a {@link Records.Rule}, given its further arguments. */
public final class Orders {

    private static final List<Fact<Instant>> TIMES_OF_RUNS = List.of(
            Fact.TICK,
            Fact.SETTLED,
            Fact.SUCCEEDED,
            Fact.WINDOW,
            Fact.PASSED_OVER,
            Fact.STOPPED_THROUGH,
            Fact.TRIED_AT,
            Fact.LAST_LIST);

    private Orders() {}

    /** Refuses new runs. A lock that is paused already keeps its author. */
    public static Ledger pause(Ledger ledger, Instant now, @Nullable String by) {
        return ledger.record().paused()
                ? ledger
                : ledger.with(ledger.record().withPaused(true))
                        .with(ledger.state().with(Fact.PAUSED_AT, now).with(Fact.PAUSED_BY, by));
    }

    /**
     * Ends a pause, and skips the ticks that fell in it. One that was owed before it is still owed.
     *
     * @param timetable empty on a node that does not have the job's schedule, which must take any time to be a tick
     */
    public static Ledger resume(Ledger ledger, Instant now, Timetable timetable) {
        State state = ledger.state();
        if (!ledger.record().paused()) {
            return ledger;
        }
        if (state.has(Fact.SCHEDULE) && !state.has(Fact.EVERY_TICK_SINCE)) {
            Instant from = state.time(Fact.PAUSED_AT).minusMillis(1);
            state = state.withAtLeast(Fact.SETTLED, timetable.isEmpty() ? now : timetable.latestBetween(from, now));
        }
        return ledger.with(ledger.record().withPaused(false))
                .with(state.with(Fact.PAUSED_AT, null).with(Fact.PAUSED_BY, null));
    }

    /** Asks the holder to stop, if there is one. Its tick then gets no further attempt until somebody retries it. */
    public static Ledger stop(Ledger ledger, Instant now) {
        if (!ledger.record().isHeld(now)) {
            return ledger;
        }
        State state = ledger.state();
        if (ledger.leaseOfTick() != null) {
            state = state.withAtLeast(Fact.STOPPED_THROUGH, ledger.tick())
                    .with(Fact.STOP, ledger.isRound() ? nextOrder(state, now) : null)
                    .with(Fact.KEY_ASKED, null);
        }
        return ledger.with(ledger.record().withStopRequested(true)).with(state);
    }

    /** Stops the holder's tick, and notes that its lease is about to be taken away. */
    public static State release(Ledger held, Instant now) {
        return stop(held, now)
                .state()
                .withLatest(Fact.RELEASED, requireNonNull(held.record().lease()).token());
    }

    /** The number of the next order on this round: the time, or more if that would not be the highest. */
    public static Instant nextOrder(State round, Instant now) {
        return Stream.of(Fact.STOP, Fact.RETRY_ALL, Fact.REPEAT_ALL, Fact.KEY_ASKED)
                .map(order -> round.time(order).plusMillis(1))
                .reduce(now.truncatedTo(MILLIS), Times::later);
    }

    /** The first half of a key's retry: the order, on the key. */
    public static Ledger askKey(Ledger key, Ledger round, Instant now) {
        Instant order = Times.later(
                nextOrder(round.state(), now), key.state().time(Fact.ANSWERED).plusMillis(1));
        return key.with(key.state().with(Fact.ASKED, order).with(Fact.ASKED_FOR, round.tick()));
    }

    /** The second half: whichever node is alive opens the round for it, or looks at its keys again. */
    public static Ledger askRound(Ledger round, Instant now) {
        return round.with(round.state().with(Fact.KEY_ASKED, nextOrder(round.state(), now)));
    }

    /** Makes a round's retry due at once, for a key that it took for failed and that has been given back since. */
    public static Ledger retryRoundNow(LockSpec spec, Ledger round, Instant now) {
        State state = round.state();
        Outcome outcome = round.outcome(now);
        // A lapsed round may yet be released. A failure of its list keeps its delay, after which the key runs anyway.
        boolean wanted = outcome == null
                || outcome == Outcome.LOST
                || (outcome == Outcome.FAILED
                        && (state.has(Fact.WALKED) || !Attempts.hasAnother(spec, state, outcome)));
        return wanted && round.isRound() && !round.isStopped()
                ? round.with(
                        state.with(Fact.WALKED, true).with(Fact.RETRY_AT, now).with(Fact.GAVE_UP, false))
                : round;
    }

    /** Gives up the ticks up to this one, with their windows. A round is opened again for the ticks that they held up. */
    public static Ledger skip(Ledger ledger, Instant through, Instant now) {
        Ledger skipped =
                ledger.with(ledger.state().withAtLeast(Fact.SETTLED, through).withAtLeast(Fact.PASSED_OVER, through));
        return ledger.isRound() && !skipped.isSameAs(ledger) ? askRound(skipped, now) : skipped;
    }

    /**
     * Clears what keeps a job from running although nobody holds it: {@code lockAtLeastFor}, and times that are in the
     * future because some clock was wrong. The lease, the token and a pause stay.
     */
    public static Ledger reset(Ledger held, Instant now) {
        Ledger ledger = endWait(held, now);
        State state = ledger.state();
        if (state.time(Fact.TICK).isAfter(now) && !state.has(Fact.EVERY_TICK_SINCE)) {
            // A live firing may repeat a tick that ran early. Catching up must not: it may be the store that is behind.
            state = state.withAtLeast(Fact.SCHEDULE_SINCE, ledger.tick());
        }
        for (Fact<Instant> fact : TIMES_OF_RUNS) {
            state = state.with(fact, noLaterThan(now, state.get(fact)));
        }
        LockRecord.LeasePart lease = ledger.record().lease();
        LockRecord.SchedulePart last = ledger.record().schedule();
        return ledger.with(state)
                .with(ledger.record()
                        .withRuns(
                                lease == null ? null : noLaterThan(now, lease),
                                last == null ? null : noLaterThan(now, last)));
    }

    /** The part of {@link #reset} that ends {@code lockAtLeastFor}. It makes no tick that has run due again. */
    public static Ledger endWait(Ledger ledger, Instant now) {
        LockRecord record = ledger.record();
        LockRecord.LeasePart lease = record.lease();
        if (lease == null || !record.notBefore().isAfter(now)) {
            return ledger;
        }
        return ledger.with(record.withRuns(lease.withEnds(lease.lockedUntil(), lease.startedAt()), record.schedule()))
                .with(ledger.state()
                        .with(Fact.SETTLED, noLaterThan(now, ledger.state().get(Fact.SETTLED))));
    }

    /** Applies a nested call's {@code lockAtLeastFor} to the run that it joins, if that is still the owner. */
    public static Ledger holdAtLeast(Ledger ledger, String owner, Instant until) {
        LockRecord record = ledger.record();
        LockRecord.LeasePart lease = record.lease();
        return lease == null || !lease.owner().equals(owner) || !until.isAfter(lease.notBefore())
                ? ledger
                : ledger.with(record.withRuns(lease.withEnds(lease.lockedUntil(), until), record.schedule()));
    }

    private static LockRecord.LeasePart noLaterThan(Instant now, LockRecord.LeasePart lease) {
        return new LockRecord.LeasePart(
                lease.token(),
                lease.owner(),
                lease.node(),
                lease.startedAt(),
                lease.lockedUntil(),
                lease.notBefore(),
                lease.finishedAt(),
                lease.outcome(),
                noLaterThan(now, lease.succeededAt()));
    }

    private static LockRecord.SchedulePart noLaterThan(Instant now, LockRecord.SchedulePart last) {
        return new LockRecord.SchedulePart(
                Times.earlier(now, last.tick()),
                last.token(),
                last.node(),
                Times.earlier(now, last.startedAt()),
                noLaterThan(now, last.finishedAt()),
                last.attempt());
    }

    private static @Nullable Instant noLaterThan(Instant now, @Nullable Instant time) {
        return time == null ? null : Times.earlier(time, now);
    }
}
