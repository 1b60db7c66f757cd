package io.exclusiveschedule.internal.record;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.SkipReason;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What is to be done next under one name. */
public sealed interface Step {

    /** Read the record, since what is known of it is not enough to decide. */
    record Read() implements Step {}

    /**
     * Start nothing now.
     *
     * @param reason what a firing is told
     * @param until when to look again; null if only a firing or a change of the record can alter things
     */
    record Wait(SkipReason reason, @Nullable Instant until) implements Step {}

    /**
     * Write these facts.
     *
     * @param gaveUp for the node whose write succeeds to report
     */
    record Note(Ledger ledger, RunEvent.@Nullable GaveUp gaveUp) implements Step {

        /**
         * Gives up the ticks that have grown older than {@code catchUpWithin}, if there are any.
         *
         * @param oldest the oldest tick that is owed under {@code everyTick}
         */
        public static Optional<Note> ofExpired(
                LockSpec spec, Ledger ledger, Timetable timetable, Instant oldest, Instant now) {
            Instant horizon = now.minus(spec.catchUpWithin().orElseThrow()).minusMillis(1);
            return Optional.ofNullable(timetable.latestBetween(oldest.minusMillis(1), horizon))
                    .map(last -> givingUp(
                            spec, Orders.skip(ledger, last, now), RunEvent.GaveUp.Reason.TOO_LATE, oldest, last));
        }

        /** Settles these ticks, and reports that. */
        public static Note givingUp(
                LockSpec spec, Ledger ledger, RunEvent.GaveUp.Reason reason, Instant first, Instant through) {
            int attempts = first.equals(ledger.tick()) ? ledger.attempts() : 0;
            return new Note(
                    ledger.with(ledger.state().withAtLeast(Fact.SETTLED, through)),
                    RunEvent.GaveUp.of(spec.job(), reason, first, through, attempts)
                            .withKeys(Attempts.keysOf(spec, ledger.state(), first)));
        }
    }

    /**
     * Claim an attempt.
     *
     * @param ledger as it was read, with the facts that the grant is to write
     * @param gaveUp to be reported with the grant
     * @param deadNode the holder of the attempt before, if that never released
     */
    record Start(
            Ledger ledger,
            Due.Cause cause,
            Firing firing,
            RunEvent.@Nullable GaveUp gaveUp,
            @Nullable String deadNode) implements Step {

        /** The next attempt at a tick, which is the first unless that is the ledger's own. The lock must be free. */
        public static Start of(LockSpec spec, Ledger ledger, Instant tick, Due.Cause cause, Instant now) {
            State before = Mishaps.beforeClaim(ledger, now);
            Outcome outcome = ledger.outcome(now);
            boolean again = tick.equals(ledger.tick()) && ledger.attempts() > 0;
            State state = again
                    ? before.after(Fact.Life.ATTEMPT)
                            .with(Fact.ATTEMPT, ledger.attempts() + 1)
                            .with(Fact.FAILURES, Attempts.failures(before, outcome))
                            .with(Fact.CRASHES, Attempts.crashes(before, outcome))
                            .with(Fact.WAITING_AFTER, now)
                    : before.after(Fact.Life.TICK).with(Fact.TICK, tick).with(Fact.ATTEMPT, 1);
            boolean replaces =
                    !again && !spec.everyTick() && spec.key().isEmpty() && Attempts.hasAnother(spec, before, outcome);
            LockRecord.SchedulePart last = ledger.record().schedule();
            return new Start(
                    ledger.with(Attempts.isStopped(state) ? state.with(Fact.STOPPED_THROUGH, null) : state),
                    cause,
                    Firing.cron(tick),
                    replaces ? Attempts.gaveUp(spec, before, RunEvent.GaveUp.Reason.REPLACED) : null,
                    last != null && outcome != null && !before.has(Fact.OUTCOME) ? last.node() : null);
        }

        public Instant tick() {
            return ledger.state().time(Fact.TICK);
        }

        /** The stored state, but for the note that a round has listed the key. The round relies on that once it is there. */
        public @Nullable String stateIfUnused() {
            String stored = ledger.record().state();
            if (!ledger.state().has(Fact.LISTED)) {
                return stored;
            }
            State left = State.parse(ledger.record().name(), stored);
            for (Fact<Instant> fact : List.of(Fact.LISTED, Fact.NEW_SINCE, Fact.SETTLED, Fact.PASSED_OVER)) {
                left = left.withAtLeast(fact, ledger.state().get(fact));
            }
            return left.text();
        }

        /** The same start with further facts. */
        public Start with(UnaryOperator<State> facts) {
            return new Start(ledger.with(facts.apply(ledger.state())), cause, firing, gaveUp, deadNode);
        }

        /** The same start as the firing of an interval. */
        public Start firedBy(Firing interval) {
            return new Start(ledger, cause, interval, gaveUp, deadNode);
        }
    }
}
