package io.exclusiveschedule.internal.schedule;

import static io.exclusiveschedule.Outcome.FAILED;
import static io.exclusiveschedule.Outcome.SUCCEEDED;
import static io.exclusiveschedule.internal.record.Ledgers.BLANK;
import static io.exclusiveschedule.internal.record.Ledgers.EACH_MINUTE;
import static io.exclusiveschedule.internal.record.Ledgers.EVERY_TICK;
import static io.exclusiveschedule.internal.record.Ledgers.JOB;
import static io.exclusiveschedule.internal.record.Ledgers.TICKS;
import static io.exclusiveschedule.internal.record.Ledgers.at;
import static io.exclusiveschedule.internal.record.Ledgers.called;
import static io.exclusiveschedule.internal.record.Ledgers.ended;
import static io.exclusiveschedule.internal.record.Ledgers.ran;
import static io.exclusiveschedule.internal.record.Ledgers.started;
import static io.exclusiveschedule.internal.record.Ledgers.with;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.internal.record.Due;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Orders;
import io.exclusiveschedule.internal.record.Schedule;
import io.exclusiveschedule.internal.record.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PlannerTest {

    private static final Schedule RATE = Schedule.fixedRate(Duration.ofSeconds(20));
    private static final Schedule DELAY = Schedule.fixedDelay(Duration.ofSeconds(20));
    private static final LockSpec RETRIED = JOB.withRetryAfter(Duration.ofSeconds(5));
    private static final Ledger DONE = scheduled(ran(JOB, SUCCEEDED));

    @Test
    void whatComesNextIsTheEarlierOfARetryAndATick() {
        Ledger failed = scheduled(ran(RETRIED, FAILED));

        assertThat(upcoming(RETRIED, Plan.Kind.WHOLE, failed)).contains(new Due(at(6), at(0), Due.Cause.RETRY));
        assertThat(upcoming(RETRIED, Plan.Kind.KEYED, failed)).contains(new Due(at(6), at(0), Due.Cause.RETRY));
        assertThat(upcoming(RETRIED, Plan.Kind.DYNAMIC, failed).map(Due::at)).contains(at(60));
        assertThat(upcoming(JOB, Plan.Kind.WHOLE, DONE)).contains(new Due(at(60), at(60), Due.Cause.TICK));
    }

    @Test
    void nothingComesInAPauseOrWithinLockAtLeastFor() {
        LockSpec spec = JOB.withLockAtLeastFor(Duration.ofMinutes(2));

        assertThat(upcoming(JOB, Plan.Kind.WHOLE, Orders.pause(DONE, at(1), null)))
                .isEmpty();
        assertThat(upcoming(spec, Plan.Kind.WHOLE, scheduled(ran(spec, SUCCEEDED)))
                        .map(Due::at))
                .contains(at(120));
    }

    @Test
    void aTickFromBeforeTheNodeWasUpRunsOnlyAsACatchUp() {
        Plan catchingUp = plan(JOB.withCatchUpWithin(Duration.ofHours(1)), EACH_MINUTE);

        assertThat(Planner.next(plan(JOB, EACH_MINUTE), Situation.of(DONE, at(70))))
                .isEqualTo(new Step.Wait(SkipReason.TICK_SERVED, null));
        assertThat(start(catchingUp, Situation.of(DONE, at(70))).cause()).isEqualTo(Due.Cause.CATCH_UP);
        assertThat(start(catchingUp, upSince0(DONE, at(70))).cause()).isEqualTo(Due.Cause.TICK);
    }

    @Test
    void aBacklogIsCaughtUpOldestFirstAndOnlyItsLastIsOnTime() {
        Plan plan = plan(EVERY_TICK, EACH_MINUTE);

        assertThat(start(plan, upSince0(DONE, at(130))).tick()).isEqualTo(at(60));
        assertThat(start(plan, upSince0(DONE, at(130))).cause()).isEqualTo(Due.Cause.CATCH_UP);
        assertThat(start(plan, upSince0(DONE, at(70))).cause()).isEqualTo(Due.Cause.TICK);
    }

    @Test
    void aRecordThatWasLostOwesFromItsReceipt() {
        Ledger anew = with(with(scheduled(BLANK), Fact.SCHEDULE_SINCE, at(600)), Fact.EVERY_TICK_SINCE, at(600));
        Ledger resumed = anew.with(Ledger.resumed(anew.state(), at(0), at(590)));
        Plan plan = plan(EVERY_TICK, EACH_MINUTE);

        assertThat(OwedTicks.oldest(plan, Situation.of(anew, at(610)))).isNull();
        assertThat(OwedTicks.oldest(plan, Situation.of(resumed, at(610)))).isEqualTo(at(60));
    }

    @Test
    void besideNodesThatKeepNoRecordOnlyAFiringIsOwed() {
        Plan plan = new Plan(JOB, Plan.Kind.WHOLE, List.of(EACH_MINUTE), null, false);

        assertThat(OwedTicks.latest(plan, upSince0(DONE, at(130)))).isNull();
        assertThat(OwedTicks.latest(plan, fired(DONE, 0, 130))).isNull();
        assertThat(OwedTicks.latest(plan, fired(DONE, 60, 130))).isEqualTo(at(60));
    }

    @Test
    void latenessCountsFromTheFiring() {
        Plan plan = plan(JOB.withCatchUpWithin(Duration.ofSeconds(5)), EACH_MINUTE);

        assertThat(start(plan, fired(DONE, 60, 90)).tick()).isEqualTo(at(60));
        assertThat(((Step.Note) Planner.next(plan, upSince0(DONE, at(90))))
                        .gaveUp()
                        .reason())
                .isEqualTo(RunEvent.GaveUp.Reason.TOO_LATE);
    }

    @Test
    void aRateKeepsItsRhythmThroughJitterButNotThroughADelay() {
        assertThat(tickOf(RATE, at(20).plusMillis(25))).isEqualTo(at(20));
        assertThat(tickOf(RATE, at(20).plusMillis(26))).isEqualTo(at(20).plusMillis(26));
        assertThat(tickOf(DELAY, at(21).plusMillis(5))).isEqualTo(at(21).plusMillis(5));
        assertThat(start(plan(JOB, RATE), upSince0(DONE, at(20))).firing()).isEqualTo(RATE.intervalFiring());
    }

    @Test
    void aShortRateAllowsATenthOfItselfAsJitter() {
        Schedule rate = Schedule.fixedRate(Duration.ofMillis(100));

        assertThat(Intervals.due(rate, upSince0(DONE, at(0).plusMillis(110))).tick())
                .isEqualTo(at(0).plusMillis(100));
        assertThat(Intervals.due(rate, upSince0(DONE, at(0).plusMillis(111))).tick())
                .isEqualTo(at(0).plusMillis(111));
    }

    @Test
    void aRateCountsFromALateStartButARoundFromItsTick() {
        Ledger late = ended(JOB, started(JOB, BLANK, 0, 5), SUCCEEDED, 6);
        Ledger round = with(late, Fact.ROUND, true);

        assertThat(Intervals.due(RATE, upSince0(late, at(7))).at()).isEqualTo(at(25));
        assertThat(Intervals.due(RATE, upSince0(round, at(7))).at()).isEqualTo(at(20));
        assertThat(Intervals.due(RATE, upSince0(with(round, Fact.FAILURES, 1), at(7)))
                        .at())
                .isEqualTo(at(25));
    }

    @Test
    void aDelayAfterADeadHolderCountsFromTheEndOfItsLease() {
        Ledger dead = started(JOB, BLANK, 0, 0);

        assertThat(Intervals.due(DELAY, upSince0(dead, at(31))).at()).isEqualTo(at(50));
        assertThat(Intervals.due(DELAY, upSince0(called(JOB, dead, 31), at(32))).at())
                .isEqualTo(at(20));
    }

    @Test
    void anIntervalLooksAtAHeldLockAgainInItsOwnTime() {
        Ledger held = started(JOB, BLANK, 0, 0);

        assertThat(lookAgainAt(DELAY, upSince0(held, at(5)))).isEqualTo(at(25));
        assertThat(lookAgainAt(RATE, upSince0(held, at(5)))).isEqualTo(at(20));
        assertThat(lookAgainAt(RATE, Situation.of(held, at(25))))
                .as("the lease's end")
                .isEqualTo(at(30));
        assertThat(lookAgainAt(RATE, upSince0(held, at(25))))
                .as("half an interval")
                .isEqualTo(at(35));
        assertThat(lookAgainAt(RATE, upSince0(Orders.pause(held, at(1), null), at(5))))
                .isNull();
    }

    @Test
    void aTickThatWaitsForAHolderLooksAgainUnlessTheJobIsWatched() {
        Ledger held = called(JOB, DONE, 50);

        assertThat(lookAgainAt(EACH_MINUTE, upSince0(held, at(55)))).isNull();
        assertThat(lookAgainAt(EACH_MINUTE, upSince0(held, at(61)))).isEqualTo(at(71));
        assertThat(Planner.next(plan(RETRIED, EACH_MINUTE), upSince0(held, at(61))))
                .isEqualTo(new Step.Wait(SkipReason.HELD, null));
    }

    @Test
    void aRoundMakesWayForATickOrARateButNotForADelay() {
        assertThat(Planner.isNextTickDue(plan(JOB, EACH_MINUTE), upSince0(DONE, at(59))))
                .isFalse();
        assertThat(Planner.isNextTickDue(plan(JOB, EACH_MINUTE), upSince0(DONE, at(60))))
                .isTrue();
        assertThat(Planner.isNextTickDue(plan(JOB, RATE), upSince0(DONE, at(19))))
                .isFalse();
        assertThat(Planner.isNextTickDue(plan(JOB, RATE), upSince0(DONE, at(20))))
                .isTrue();
        assertThat(Planner.isNextTickDue(plan(JOB, DELAY), upSince0(DONE, at(59))))
                .isFalse();
    }

    private static Instant lookAgainAt(Schedule schedule, Situation situation) {
        return ((Step.Wait) Planner.next(plan(JOB, schedule), situation)).until();
    }

    private static Instant tickOf(Schedule schedule, Instant now) {
        return start(plan(JOB, schedule), upSince0(DONE, now)).tick();
    }

    private static Step.Start start(Plan plan, Situation situation) {
        return (Step.Start) Planner.next(plan, situation);
    }

    private static Optional<Due> upcoming(LockSpec spec, Plan.Kind kind, Ledger ledger) {
        return Planner.upcoming(new Plan(spec, kind, List.of(EACH_MINUTE), null, true), Situation.of(ledger, at(2)));
    }

    private static Plan plan(LockSpec spec, Schedule schedule) {
        return new Plan(spec, Plan.Kind.WHOLE, List.of(schedule), null, true);
    }

    private static Ledger scheduled(Ledger ledger) {
        return with(ledger, Fact.SCHEDULE, TICKS.fingerprint());
    }

    private static Situation upSince0(Ledger ledger, Instant now) {
        return new Situation(ledger, null, now, at(0), at(0), at(0), null, at(0));
    }

    private static Situation fired(Ledger ledger, long tick, long now) {
        return new Situation(ledger, null, at(now), at(0), at(0), at(0), at(tick), at(now));
    }
}
