package io.exclusiveschedule.internal.schedule;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.internal.record.Attempts;
import io.exclusiveschedule.internal.record.Due;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Mishaps;
import io.exclusiveschedule.internal.record.Schedule;
import io.exclusiveschedule.internal.record.State;
import io.exclusiveschedule.internal.record.Step;
import io.exclusiveschedule.internal.record.Times;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a job should do next, as a pure function of its plan and its record. In order:
 *
 * <ol>
 *   <li>what can no longer run is given up;
 *   <li>an abandoned tick is run again, because the record has room for only one;
 *   <li>the tick that is owed runs, which ends the retries of an older one;
 *   <li>a failed tick is retried when its delay has passed;
 *   <li>a round is opened again for keys that an operator has asked for.
 * </ol>
 */
public final class Planner {

    private Planner() {}

    static Step next(Plan plan, Situation situation) {
        LockRecord record = situation.ledger().record();
        Instant now = situation.now();
        SkipReason obstacle = record.obstacle(now).orElse(null);
        Step.Note givingUp = record.isHeld(now) ? null : givingUp(plan, situation);
        if (givingUp != null) {
            return givingUp;
        }
        Due due = due(plan, situation).orElse(null);
        if (obstacle == SkipReason.PAUSED || obstacle == SkipReason.HELD) {
            return new Step.Wait(obstacle, lookAgainAt(plan, situation, due));
        }
        if (obstacle == null && due != null && !due.at().isAfter(now)) {
            return start(plan, situation, due);
        }
        return new Step.Wait(
                obstacle == null ? SkipReason.TICK_SERVED : obstacle,
                due == null ? null : Times.later(due.at(), record.notBefore()));
    }

    /** The run that comes next if nothing changes, cron ticks that have yet to fire included. */
    public static Optional<Due> upcoming(Plan plan, Situation situation) {
        Ledger ledger = situation.ledger();
        if (ledger.record().paused()) {
            return Optional.empty();
        }
        Instant free = Times.later(situation.now(), ledger.record().notBefore());
        Instant after = Stream.of(situation.now(), free.minusMillis(1), ledger.servedThrough())
                .reduce(ledger.settledThrough(), Times::later);
        Stream<Due> tick =
                Stream.ofNullable(plan.timetable().firstAfter(after)).map(time -> new Due(time, time, Due.Cause.TICK));
        boolean counted = plan.kind() == Plan.Kind.WHOLE || plan.isKeyed();
        return Stream.concat(due(plan, situation).filter(due -> counted).stream(), tick)
                .map(due -> new Due(Times.later(free, due.at()), due.tick(), due.cause()))
                .min(Comparator.comparing(Due::at));
    }

    /** Whether a round that is still open stands in the way of the next tick. A fixed delay never is in a hurry. */
    static boolean isNextTickDue(Plan plan, Situation situation) {
        return OwedTicks.latest(plan, situation) != null
                || Following.due(situation).isPresent()
                || plan.intervals()
                        .filter(schedule -> schedule.kind() == Firing.Kind.FIXED_RATE)
                        .anyMatch(schedule ->
                                !Intervals.due(schedule, situation).at().isAfter(situation.now()));
    }

    private static Step.@Nullable Note givingUp(Plan plan, Situation situation) {
        LockSpec spec = plan.spec();
        Ledger ledger = situation.ledger();
        if (spec.everyTick()) {
            return Optional.ofNullable(OwedTicks.oldest(plan, situation))
                    .flatMap(oldest -> Step.Note.ofExpired(spec, ledger, plan.timetable(), oldest, situation.now()))
                    .orElse(null);
        }
        RunEvent.GaveUp spent = Attempts.spent(spec, ledger.state(), ledger.outcome(situation.now()));
        if (spent != null) {
            return new Step.Note(ledger.with(ledger.state().with(Fact.GAVE_UP, true)), spent);
        }
        Instant tick = OwedTicks.latest(plan, situation);
        return tick != null && OwedTicks.isTooLate(plan, situation, tick)
                ? Step.Note.givingUp(spec, ledger, RunEvent.GaveUp.Reason.TOO_LATE, tick, tick)
                : null;
    }

    private static Optional<Due> due(Plan plan, Situation situation) {
        Ledger ledger = situation.ledger();
        Instant now = situation.now();
        if (plan.spec().everyTick() && !plan.isKeyed()) {
            return Optional.ofNullable(OwedTicks.oldest(plan, situation))
                    .flatMap(oldest -> Due.ofOldest(
                            plan.spec(),
                            ledger,
                            oldest,
                            latestTick(plan, situation, oldest),
                            now,
                            situation.firstSeen()));
        }
        Optional<Due> next = Stream.of(cronTick(plan, situation), Following.due(situation))
                .flatMap(Optional::stream)
                .findFirst()
                .or(() -> plan.intervals()
                        .map(schedule -> Intervals.due(schedule, situation))
                        .min(Comparator.comparing(Due::at)));
        Due newer = next.filter(due -> !due.at().isAfter(now)).orElse(null);
        return Stream.of(
                        Due.ofLatest(plan.spec(), ledger, newer, now, situation.firstSeen()),
                        keysAsked(plan, situation),
                        next)
                .flatMap(Optional::stream)
                // Of those that are overdue, the first is taken.
                .min(Comparator.comparing(due -> Times.later(now, due.at())));
    }

    private static Optional<Due> cronTick(Plan plan, Situation situation) {
        return Optional.ofNullable(OwedTicks.latest(plan, situation))
                .filter(tick -> !OwedTicks.isTooLate(plan, situation, tick))
                .map(tick -> new Due(
                        situation.now(),
                        tick,
                        tick.isAfter(situation.upSince()) || tick.equals(situation.fired())
                                ? Due.Cause.TICK
                                : Due.Cause.CATCH_UP));
    }

    private static Optional<Due> keysAsked(Plan plan, Situation situation) {
        return Optional.ofNullable(situation.ledger().tick())
                .filter(tick -> plan.isKeyed() && situation.state().has(Fact.KEY_ASKED))
                .map(tick -> new Due(situation.now(), tick, Due.Cause.ASKED));
    }

    /** The latest tick that has come, given one that has. */
    static Instant latestTick(Plan plan, Situation situation, Instant known) {
        return Times.later(known, plan.timetable().latestBetween(known, situation.cameThrough()));
    }

    static Step.Start start(Plan plan, Situation situation, Due due) {
        Step.Start start = Step.Start.of(plan.spec(), situation.ledger(), due.tick(), due.cause(), situation.now());
        State state = plan.timetable().withWallClock(start.ledger().state());
        state = Mishaps.withGap(state, situation.ledger(), plan.timetable());
        if (plan.isKeyed()) {
            state = asRound(state, situation, due);
        } else if (plan.spec().everyTick()) {
            state = state.with(Fact.TRIED_AT, latestTick(plan, situation, due.tick()));
        }
        Instant owed = state.has(Fact.WAITING_AFTER) ? OwedTicks.latest(plan, situation) : null;
        if (owed != null && owed.isAfter(due.tick()) && !OwedTicks.isTooLate(plan, situation, owed)) {
            state = state.with(Fact.WAITING_AFTER, Times.earlier(situation.now(), owed.minusMillis(1)));
        }
        Ledger leader = situation.leader();
        if (leader != null && due.cause() == Due.Cause.TICK) {
            state = Following.upToDate(state, leader);
        }
        State facts = state;
        Firing firing = plan.intervals()
                .filter(schedule -> due.cause() == Due.Cause.TICK
                        && Intervals.due(schedule, situation).equals(due))
                .map(Schedule::intervalFiring)
                .findFirst()
                .orElse(start.firing());
        return start.with(unused -> facts).firedBy(firing);
    }

    private static State asRound(State state, Situation situation, Due due) {
        State before = situation.state();
        // A round that failed on its list may have come to no key. The asked ones alone would make a success of that.
        boolean allAreOwed = before.get(Fact.OUTCOME) == Outcome.FAILED
                && !before.has(Fact.WALKED)
                && !situation.ledger().isStopped();
        boolean onlyAsked = (due.cause() == Due.Cause.ASKED && !allAreOwed)
                || (due.cause() == Due.Cause.RERUN && before.has(Fact.ONLY_ASKED));
        State round = state.with(Fact.ROUND, true)
                .with(Fact.ONLY_ASKED, onlyAsked)
                .with(Fact.WAITING_AFTER, Times.earlier(due.tick(), situation.now()));
        // A key's retry leaves the stop of the others in force.
        return onlyAsked ? round.with(Fact.STOPPED_THROUGH, before.get(Fact.STOPPED_THROUGH)) : round;
    }

    /** A watched job is read anyway. Any other has to look by itself while it waits for a holder or a pause. */
    private static @Nullable Instant lookAgainAt(Plan plan, Situation situation, @Nullable Due due) {
        boolean owes = due != null && !plan.needsWatching() && OwedTicks.latest(plan, situation) != null;
        Stream<Instant> forTick = owes ? Stream.of(situation.now().plus(plan.pollInterval())) : Stream.empty();
        Stream<Instant> forIntervals = plan.intervals()
                .filter(schedule -> !situation.ledger().record().paused())
                .map(schedule -> Intervals.lookAgainAt(schedule, situation));
        return Stream.concat(forTick, forIntervals)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }
}
