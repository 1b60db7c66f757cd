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
        Instant since = firstTime ? situation.deployedAt() : situation.now();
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
            // A grant that was given back leaves its tick in a record that has no past.
            boolean hasRun = situation.ledger().attempts() > 0 || before.has(Fact.SUCCEEDED);
            boolean anew = !before.has(Fact.SCHEDULE) && !(firstTime && hasRun);
            state = state.with(Fact.EVERY_TICK_SINCE, since)
                    .with(Fact.WRITTEN_ANEW, anew ? since : null)
                    .with(Fact.OLDEST_OWED, plan.timetable().firstAfter(since));
        } else if (!everyTick && firstTime) {
            state = state.with(Fact.EVERY_TICK_SINCE, null).with(Fact.OLDEST_OWED, null);
        }
        Ledger ledger = situation.ledger().with(state);
        Instant owed = before.get(Fact.OLDEST_OWED);
        return changed && everyTick && owed != null && !owed.isAfter(since) && owed.isAfter(before.time(Fact.SETTLED))
                ? Step.Note.givingUp(plan.spec(), ledger, RunEvent.GaveUp.Reason.SCHEDULE_CHANGED, owed, since)
                : new Step.Note(ledger, null);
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
