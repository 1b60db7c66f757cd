package io.exclusiveschedule.internal.schedule;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.internal.record.RecordRules;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a job should do next, as a pure function of its plan and its record. In order:
 *
 * <ol>
 *   <li>an abandoned tick is run again, because the record has room for only one;
 *   <li>the latest cron tick that is still unserved runs, which ends the retries of an older one;
 *   <li>the next interval run or the next retry, whichever is due first.
 * </ol>
 */
public final class Planner {

    private Planner() {}

    public static Step next(Plan plan, Situation situation) {
        LockRecord record = situation.record();
        Instant now = situation.now();
        SkipReason obstacle = RecordRules.obstacle(record, now);
        if (obstacle == SkipReason.PAUSED) {
            return new Step.Wait(obstacle, null);
        }
        if (obstacle == SkipReason.HELD) {
            return new Step.Wait(
                    obstacle,
                    intervals(plan)
                            .map(schedule -> Intervals.lookAgainAt(schedule, plan, situation))
                            .min(Comparator.naturalOrder())
                            .orElse(null));
        }
        Due due = due(plan, situation).orElse(null);
        if (due != null && obstacle == null && !due.at.isAfter(now)) {
            return due.start;
        }
        return new Step.Wait(
                obstacle == null ? SkipReason.TICK_SERVED : obstacle,
                due == null ? null : Collections.max(List.of(due.at, RecordRules.notBefore(record))));
    }

    /**
     * The cron tick that a node keeps in mind. One that comes while the latest tick may yet need a rerun, or is a round,
     * is not skipped but waits. It is dropped if that tick then finishes at its first attempt, as an ordinary long run.
     */
    public static @Nullable Instant owed(Plan plan, Situation situation) {
        LockRecord record = situation.record();
        LockRecord.SchedulePart last = record.schedule();
        if (last == null || record.paused()) {
            return null;
        }
        boolean open = last.finishedAt() == null;
        boolean special = plan.keyed() || last.attempt() != 1;
        boolean mustWait = open && (special || plan.spec().rerunAbandoned());
        Stream<@Nullable Instant> ticks = Stream.of(
                open || special ? situation.owed() : null,
                mustWait ? situation.fired() : null,
                // The rerun's finish moves catchUpAfter, which will hide this one.
                mustWait ? MissedTicks.toCatchUp(plan, situation).orElse(null) : null);
        return latestUnserved(record, ticks).orElse(null);
    }

    /**
     * The time after which cron ticks wait for this start to end, if they do. The claim has to carry it, since that end
     * moves {@code catchUpAfter} past them.
     */
    static Optional<Instant> ticksWaitAfter(Plan plan, Situation situation, Step.Start start) {
        // This node may not know yet since when the schedule is deployed. The one that runs the tick will.
        Plan unbounded = plan.withSince(Deployed.ALWAYS);
        Stream<@Nullable Instant> ticks = Stream.of(
                MissedTicks.toCatchUp(unbounded, situation).orElse(null),
                MissedTicks.behindAttempt(unbounded, situation).orElse(null),
                owed(plan, situation));
        return latestUnserved(situation.record(), ticks)
                .filter(tick -> tick.isAfter(start.tick()))
                .map(tick -> tick.minusMillis(1))
                // One may come while the claim is on its way.
                .or(() -> start.attempt() > 1 ? Optional.of(situation.now()) : Optional.empty());
    }

    /** The run that comes next if nothing changes, cron ticks that have yet to fire included. */
    public static Optional<Due> upcoming(Plan plan, Situation situation) {
        if (situation.record().paused()) {
            return Optional.empty();
        }
        LockRecord.SchedulePart last = situation.record().schedule();
        Instant now = situation.now();
        Instant free = RecordRules.notBefore(situation.record());
        Instant after = Collections.max(List.of(now, free.minusMillis(1), last == null ? now : last.tick()));
        Stream<Due> ticks = plan.schedules().stream()
                .filter(Schedule::isCron)
                .flatMap(schedule -> schedule.dueAfter(after).stream())
                .map(tick -> new Due(tick, new Step.Start(Step.Cause.TICK, Firing.cron(tick), tick, 1)));
        return Stream.concat(due(plan, situation).stream(), ticks)
                .map(due -> new Due(Collections.max(List.of(due.at, now, free)), due.start))
                .min(Comparator.comparing(Due::at));
    }

    /** Whether a round that is still open stands in the way of the next tick. A fixed delay never is in a hurry. */
    static boolean isNextTickDue(Plan plan, Situation situation) {
        return owed(plan, situation) != null
                || intervals(plan)
                        .filter(schedule -> schedule.kind() == Firing.Kind.FIXED_RATE)
                        .anyMatch(schedule ->
                                !Intervals.dueAt(schedule, plan, situation).isAfter(situation.now()));
    }

    private static Optional<Due> due(Plan plan, Situation situation) {
        return again(plan, situation)
                .or(() -> cronTick(plan, situation))
                .map(start -> new Due(situation.now(), start))
                .or(() -> Stream.concat(
                                intervals(plan).map(schedule -> intervalRun(schedule, plan, situation)),
                                retry(plan, situation).stream())
                        // Of two that are both overdue the first is taken, which is the newer tick.
                        .min(Comparator.comparing(due -> Collections.max(List.of(due.at, situation.now())))));
    }

    private static Optional<Step.Start> again(Plan plan, Situation situation) {
        LockRecord record = situation.record();
        LockRecord.SchedulePart last = record.schedule();
        if (last == null
                || !Attempts.isAbandoned(record, situation.now())
                || (last.attempt() == 0 && !plan.recordsEveryTick())) {
            return Optional.empty();
        }
        LockSpec spec = plan.spec();
        boolean givenBack = last.attempt() == 0 || Attempts.wasGivenBack(record);
        boolean retryIsStillDue =
                Attempts.wasGivenBack(record) && !spec.retryAfter().isEmpty();
        boolean round = plan.keyed() && RecordRules.isRound(record);
        if (!round && !retryIsStillDue && !Attempts.mayRerun(spec, record)) {
            return Optional.empty();
        }
        // Handing a round over uses up no attempt.
        int attempt = last.attempt() + ((round && !givenBack) ? 0 : 1);
        return Optional.of(new Step.Start(Step.Cause.RERUN, Firing.rerun(last.tick()), last.tick(), attempt));
    }

    private static Optional<Step.Start> cronTick(Plan plan, Situation situation) {
        Instant missed = MissedTicks.toCatchUp(plan, situation).orElse(null);
        Instant behind = MissedTicks.behindAttempt(plan, situation).orElse(null);
        // A firing does not wait for lockAtLeastFor: it is skipped.
        Instant fired = RecordRules.notBefore(situation.record()).isAfter(situation.now()) ? null : situation.fired();
        return latestUnserved(situation.record(), Stream.of(fired, situation.owed(), behind, missed))
                .map(tick -> tick.equals(missed) && !tick.equals(fired)
                        ? new Step.Start(Step.Cause.CATCH_UP, Firing.catchUp(tick), tick, 1)
                        : new Step.Start(Step.Cause.TICK, Firing.cron(tick), tick, 1));
    }

    private static Due intervalRun(Schedule schedule, Plan plan, Situation situation) {
        Instant at = Intervals.dueAt(schedule, plan, situation);
        return new Due(
                at,
                new Step.Start(
                        Step.Cause.TICK, schedule.intervalFiring(), Intervals.tickOf(schedule, at, situation), 1));
    }

    private static Optional<Due> retry(Plan plan, Situation situation) {
        return Attempts.retryAt(plan.spec(), situation, plan.since().retries()).map(at -> {
            LockRecord.SchedulePart last = requireNonNull(situation.record().schedule());
            return new Due(
                    at, new Step.Start(Step.Cause.RETRY, Firing.rerun(last.tick()), last.tick(), last.attempt() + 1));
        });
    }

    private static Stream<Schedule> intervals(Plan plan) {
        return plan.schedules().stream().filter(schedule -> !schedule.isCron());
    }

    private static Optional<Instant> latestUnserved(LockRecord record, Stream<@Nullable Instant> ticks) {
        return ticks.filter(Objects::nonNull)
                .filter(tick -> RecordRules.isUnserved(record, tick))
                .max(Comparator.naturalOrder());
    }

    /** A run, and from when it may start. */
    public record Due(Instant at, Step.Start start) {}
}
