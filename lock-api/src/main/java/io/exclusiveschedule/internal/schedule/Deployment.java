package io.exclusiveschedule.internal.schedule;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.internal.record.Attempts;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.State;
import io.exclusiveschedule.internal.record.Step;
import io.exclusiveschedule.internal.record.Times;
import io.exclusiveschedule.internal.record.Timetable;
import java.time.Instant;

/**
 * Puts a job's schedule and options on record, so that nothing from before them is made up for. Pure.
 *
 * <p>A node does so once, as it gets the job. Old and new schedules live side by side in a rolling deploy, and would
 * otherwise keep overwriting each other. Later it only fills in what a store has lost.
 */
final class Deployment {

    private Deployment() {}

    /** The note has the ledger as it was if there is nothing to record. */
    static Step.Note of(Plan plan, Situation situation, boolean firstTime) {
        Instant since = firstTime ? situation.deployedAt() : situation.beforeFiring(situation.now());
        State before = situation.state();
        String fingerprint = plan.fingerprint();
        boolean changed = fingerprint != null
                && !fingerprint.equals(before.get(Fact.SCHEDULE))
                && (firstTime || !before.has(Fact.SCHEDULE));
        State state = withRetries(plan.spec(), situation);
        if (changed) {
            // Format 1 did not always record the schedule, and a deploy must not cost the tick that falls in it.
            Instant earliest = before.has(Fact.SCHEDULE) ? null : before.get(Fact.SETTLED);
            state = state.with(Fact.SCHEDULE, fingerprint).with(Fact.SCHEDULE_SINCE, Times.earlier(since, earliest));
            state = plan.leader() == null ? state : Following.fromNowOn(state, situation, since);
        }
        boolean everyTick = plan.spec().everyTick();
        if (everyTick && (changed || !before.has(Fact.EVERY_TICK_SINCE))) {
            boolean anew = !before.has(Fact.SCHEDULE) && !(firstTime && hasRun(situation.ledger()));
            state = state.with(Fact.EVERY_TICK_SINCE, since)
                    .withAtLeast(Fact.WRITTEN_ANEW, anew ? since : null)
                    .with(Fact.OLDEST_OWED, plan.timetable().firstAfter(since));
        } else if (!everyTick && firstTime) {
            state = state.with(Fact.EVERY_TICK_SINCE, null).with(Fact.OLDEST_OWED, null);
        }
        Ledger ledger = situation.ledger().with(state);
        if (changed && everyTick) {
            return givingUp(plan, ledger, before, before.time(Fact.SETTLED), since);
        }
        if (before.has(Fact.EVERY_TICK_SINCE) && !state.has(Fact.EVERY_TICK_SINCE)) {
            // Nodes without everyTick may have succeeded meanwhile, which does not move the oldest owed tick.
            Instant settled = ledger.settledThrough();
            return givingUp(
                    plan, ledger, before, settled, changed ? since : lastButOne(plan.timetable(), settled, since));
        }
        return new Step.Note(ledger, null);
    }

    /** Gives up what the job owed under {@code everyTick} between these times, if anything. */
    private static Step.Note givingUp(Plan plan, Ledger ledger, State before, Instant settled, Instant through) {
        Instant owed = before.get(Fact.OLDEST_OWED);
        return owed != null && owed.isAfter(settled) && !owed.isAfter(through)
                ? Step.Note.givingUp(plan.spec(), ledger, RunEvent.GaveUp.Reason.SCHEDULE_CHANGED, owed, through)
                : new Step.Note(ledger, null);
    }

    /** A grant that was given back leaves its tick in a record that has no past. */
    private static boolean hasRun(Ledger ledger) {
        return ledger.attempts() > 0
                || (ledger.tick() != null && ledger.settledThrough().isAfter(Instant.EPOCH));
    }

    /** The latest tick is still owed once {@code everyTick} is off. Gives the one before it, or else the settled time. */
    private static Instant lastButOne(Timetable timetable, Instant settled, Instant now) {
        Instant latest = Times.later(settled, timetable.latestBetween(settled, now));
        return Times.later(settled, timetable.latestBetween(settled, latest.minusMillis(1)));
    }

    // A tick that had ended before retryAfter was first deployed stays as it is.
    private static State withRetries(LockSpec spec, Situation situation) {
        State state = situation.state();
        if (spec.retryAfter().isEmpty() || state.has(Fact.RETRIES)) {
            return state;
        }
        Outcome outcome = situation.ledger().outcome(situation.now());
        boolean isOver = outcome != null
                && outcome != Outcome.SUCCEEDED
                && !Attempts.hasAnother(spec.withRetryAfter(), state, outcome);
        return (isOver ? state.with(Fact.GAVE_UP, true) : state).with(Fact.RETRIES, true);
    }
}
