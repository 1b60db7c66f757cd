package io.exclusiveschedule.internal.schedule;

import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.State;
import io.exclusiveschedule.internal.record.Times;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Which cron ticks a job owes. Pure. */
public final class OwedTicks {

    private OwedTicks() {}

    /** The schedule's latest tick, if it has neither started nor been skipped, and this node answers for it. */
    static @Nullable Instant latest(Plan plan, Situation situation) {
        Ledger ledger = situation.ledger();
        Instant fired = situation.fired();
        Instant after = Times.later(ledger.servedThrough(), settledThrough(plan, situation));
        Instant tick = plan.timetable().latestBetween(after, situation.cameThrough());
        if (tick == null) {
            return null;
        }
        if (!plan.recordsEveryTick()) {
            return fired != null && fired.isAfter(after) ? fired : null;
        }
        boolean inPause = ledger.record().paused()
                && !plan.spec().everyTick()
                && !tick.isBefore(situation.state().time(Fact.PAUSED_AT));
        boolean wasUp = tick.equals(fired) || tick.isAfter(situation.upSince());
        return !inPause && (wasUp || plan.spec().catchUpWithin().isPresent() || hasWaited(plan, ledger, tick))
                ? tick
                : null;
    }

    /** The delay counts from the firing, since a scheduler that is busy for long has always run its tasks in the end. */
    static boolean isTooLate(Plan plan, Situation situation, Instant tick) {
        Instant from = tick.equals(situation.fired()) ? Times.later(tick, situation.firedAt()) : tick;
        return from.plus(plan.longestDelay()).isBefore(situation.now()) && !hasWaited(plan, situation.ledger(), tick);
    }

    /** Under {@code everyTick}: the oldest tick that the job, or any of its keys, has yet to do, if that has come. */
    public static @Nullable Instant oldest(Plan plan, Situation situation) {
        Instant after = settledThrough(plan, situation);
        if (plan.isKeyed()) {
            after = Times.later(after, situation.state().time(Fact.OLDEST_OWED).minusMillis(1));
        }
        Instant tick = plan.timetable().firstAfter(after);
        return tick == null || tick.isAfter(situation.cameThrough()) ? null : tick;
    }

    private static Instant settledThrough(Plan plan, Situation situation) {
        State state = situation.state();
        // A node whose schedule is not the one on record answers only for the time that it has had it.
        Instant deployed = Objects.equals(plan.fingerprint(), state.get(Fact.SCHEDULE))
                ? state.time(Fact.SCHEDULE_SINCE)
                : Times.later(situation.deployedAt(), state.get(Fact.SCHEDULE_SINCE));
        if (plan.spec().everyTick()) {
            deployed = Times.later(deployed, state.get(Fact.EVERY_TICK_SINCE));
            deployed = plan.isKeyed() ? deployed : situation.ledger().owesAfter(deployed, state);
        }
        // A tick that has fired here is one of this schedule's, whatever the store's clock says.
        deployed = situation.beforeFiring(deployed);
        // A round can succeed while paused keys are still behind.
        Instant settled = plan.isKeyed() && plan.spec().everyTick()
                ? state.time(Fact.SETTLED)
                : situation.ledger().settledThrough();
        return Times.later(Times.later(deployed, settled), plan.timetable().sameLocalTimeAs(state));
    }

    /** Whether the tick came before the end of a rerun, retry or round, and had to wait for it. */
    private static boolean hasWaited(Plan plan, Ledger ledger, Instant tick) {
        if (ledger.isRound()
                && ledger.state().get(Fact.OUTCOME) == Outcome.TIMED_OUT
                && tick.equals(plan.timetable().firstAfter(ledger.state().time(Fact.TICK)))) {
            // The round made way for this tick, perhaps a moment early by the store's clock.
            return true;
        }
        Instant after = ledger.state().get(Fact.WAITING_AFTER);
        LockRecord.SchedulePart last = ledger.record().schedule();
        LockRecord.LeasePart lease = ledger.record().lease();
        return after != null
                && last != null
                && lease != null
                && tick.isAfter(after)
                && !tick.isAfter(requireNonNullElse(last.finishedAt(), lease.lockedUntil()));
    }
}
