package io.exclusiveschedule.internal.schedule;

import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.internal.record.Attempts;
import io.exclusiveschedule.internal.record.Due;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Firings;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Orders;
import io.exclusiveschedule.internal.record.Step;
import io.exclusiveschedule.internal.record.Times;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What an operator's wish to start a job makes of its record. Pure. */
public final class ByHand {

    private static final Step SERVED = new Step.Wait(SkipReason.TICK_SERVED, null);

    private ByHand() {}

    /**
     * Another attempt at the latest tick, unless there is none or it succeeded. Under {@code everyTick} it runs what is
     * owed. Of a round, only the keys run that have not succeeded.
     */
    public static Step retry(Plan plan, Situation situation) {
        Ledger ledger = situation.ledger();
        Instant tick = ledger.outcome(situation.now()) == Outcome.SUCCEEDED ? null : ledger.tick();
        if (plan.spec().everyTick()) {
            Instant oldest = OwedTicks.oldest(plan, situation);
            tick = oldest != null && plan.isKeyed() ? Planner.latestTick(plan, situation, oldest) : oldest;
        }
        return start(plan, situation, tick, Due.Cause.RETRY, Fact.RETRY_ALL);
    }

    /**
     * A round for all keys. It repeats the latest tick of a cron schedule or of a leader, also on a node that has the
     * job without its schedule. Where there is neither, its tick is the store's time.
     */
    public static Step allKeys(Plan plan, Situation situation) {
        Ledger ledger = situation.ledger();
        if (plan.leader() != null
                || (plan.schedules().isEmpty() && ledger.state().has(Fact.SCHEDULE))) {
            return start(plan, situation, ledger.tick(), Due.Cause.RETRY, Fact.REPEAT_ALL);
        }
        if (plan.timetable().isEmpty()) {
            return round(plan, situation, Firings.tickAt(ledger, situation.now()));
        }
        Instant latest = plan.timetable().latestBetween(Instant.EPOCH, situation.now());
        // The record's tick is the later one after a change of schedule, and where some node's clock is ahead.
        Instant tick = latest == null ? Firings.tickAt(ledger, situation.now()) : Times.later(latest, ledger.tick());
        return start(plan, situation, tick, ledger.hasServed(tick) ? Due.Cause.RETRY : Due.Cause.TICK, Fact.REPEAT_ALL);
    }

    /** A round for this tick, unless it or a later one has started. */
    public static Step round(Plan plan, Situation situation, Instant tick) {
        return start(plan, situation, situation.ledger().hasServed(tick) ? null : tick, Due.Cause.TICK, Fact.RETRY_ALL);
    }

    /** Opens the latest round again for the keys that were asked for, or takes it over if it was abandoned. */
    public static Step askedKeys(Plan plan, Situation situation) {
        Ledger round = situation.ledger();
        Instant now = situation.now();
        Instant tick = round.tick();
        boolean abandoned = Attempts.isAbandoned(round.outcome(now)) && !round.isStopped();
        return Firings.ifFree(
                round,
                now,
                () -> tick == null || !round.state().has(Fact.KEY_ASKED)
                        ? SERVED
                        : Planner.start(
                                plan, situation, new Due(now, tick, abandoned ? Due.Cause.RERUN : Due.Cause.ASKED)));
    }

    private static Step start(
            Plan plan, Situation situation, @Nullable Instant tick, Due.Cause cause, Fact<Instant> orderToKeys) {
        Instant now = situation.now();
        return Firings.ifFree(situation.ledger(), now, () -> {
            if (tick == null) {
                return SERVED;
            }
            Step.Start start = Planner.start(plan, situation, new Due(now, tick, cause));
            Instant order = Orders.nextOrder(situation.state(), now);
            return plan.isKeyed() ? start.with(round -> round.with(orderToKeys, order)) : start;
        });
    }
}
