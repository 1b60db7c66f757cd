package io.exclusiveschedule.internal.schedule;

import static io.exclusiveschedule.Outcome.FAILED;
import static io.exclusiveschedule.Outcome.LOST;
import static io.exclusiveschedule.Outcome.SUCCEEDED;
import static io.exclusiveschedule.Outcome.TIMED_OUT;
import static io.exclusiveschedule.internal.record.Ledgers.BLANK;
import static io.exclusiveschedule.internal.record.Ledgers.EACH_MINUTE;
import static io.exclusiveschedule.internal.record.Ledgers.EVERY_TICK;
import static io.exclusiveschedule.internal.record.Ledgers.JOB;
import static io.exclusiveschedule.internal.record.Ledgers.TICKS;
import static io.exclusiveschedule.internal.record.Ledgers.at;
import static io.exclusiveschedule.internal.record.Ledgers.called;
import static io.exclusiveschedule.internal.record.Ledgers.ended;
import static io.exclusiveschedule.internal.record.Ledgers.granted;
import static io.exclusiveschedule.internal.record.Ledgers.ran;
import static io.exclusiveschedule.internal.record.Ledgers.started;
import static io.exclusiveschedule.internal.record.Ledgers.with;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.internal.record.Due;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Orders;
import io.exclusiveschedule.internal.record.Schedule;
import io.exclusiveschedule.internal.record.State;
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
        State withReceipt = Ledger.resumed(anew.state(), at(0));
        Ledger resumed = anew.with(withReceipt.with(Fact.WRITTEN_ANEW, at(600)));
        Plan plan = plan(EVERY_TICK, EACH_MINUTE);

        assertThat(OwedTicks.oldest(plan, Situation.of(anew, at(610)))).isNull();
        assertThat(OwedTicks.oldest(plan, Situation.of(resumed, at(610)))).isEqualTo(at(60));
        assertThat(OwedTicks.oldest(plan, Situation.of(anew.with(withReceipt), at(610))))
                .as("after a real deploy")
                .isNull();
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
    void aTickInAPauseIsOwedOnlyUnderEveryTick() {
        Ledger pausedBefore = Orders.pause(DONE, at(59), null);

        assertThat(OwedTicks.latest(plan(JOB, EACH_MINUTE), upSince0(pausedBefore, at(70))))
                .isNull();
        assertThat(OwedTicks.latest(plan(EVERY_TICK, EACH_MINUTE), upSince0(pausedBefore, at(70))))
                .isEqualTo(at(60));
        assertThat(OwedTicks.latest(plan(JOB, EACH_MINUTE), upSince0(Orders.pause(DONE, at(61), null), at(70))))
                .isEqualTo(at(60));
    }

    @Test
    void aRoundThatSucceededStillOwesWhatItsKeysDo() {
        Plan keyed = new Plan(EVERY_TICK, Plan.Kind.KEYED, List.of(EACH_MINUTE), null, true);
        Ledger behind = with(DONE, Fact.OLDEST_OWED, at(-60));

        assertThat(OwedTicks.oldest(keyed, upSince0(behind, at(10)))).isEqualTo(at(-60));
        assertThat(OwedTicks.oldest(plan(EVERY_TICK, EACH_MINUTE), upSince0(behind, at(10))))
                .isNull();
    }

    @Test
    void aTickThatWaitedForARetryIsOwedByANodeThatCameLater() {
        Ledger retry = started(RETRIED, scheduled(ran(RETRIED, FAILED)), 0, 50);
        Ledger lateRetry = started(RETRIED, scheduled(ran(RETRIED, FAILED)), 0, 65);

        assertThat(owedByNewNode(ended(RETRIED, retry, SUCCEEDED, 70))).isEqualTo(at(60));
        assertThat(owedByNewNode(ended(RETRIED, retry, SUCCEEDED, 55))).isNull();
        assertThat(owedByNewNode(ended(RETRIED, lateRetry, SUCCEEDED, 70))).isNull();
    }

    @Test
    void soIsTheTickThatARoundMadeWayFor() {
        Ledger round = with(started(JOB, scheduled(BLANK), 0, 0), Fact.ROUND, true);

        assertThat(owedByNewNode(ended(JOB, round, TIMED_OUT, 59))).isEqualTo(at(60));
        assertThat(owedByNewNode(ended(JOB, round, FAILED, 59))).isNull();
    }

    @Test
    void aRerunKeepsATickWaitingThatWasOwedBeforeItBegan() {
        Step.Start rerun = start(plan(RETRIED, EACH_MINUTE), upSince0(scheduled(ran(RETRIED, LOST)), at(70)));

        assertThat(rerun.tick()).isEqualTo(at(0));
        assertThat(rerun.ledger().state().get(Fact.WAITING_AFTER)).isEqualTo(at(60).minusMillis(1));
    }

    @Test
    void whatCanNoLongerRunIsGivenUpFirst() {
        Plan twoMinutes = plan(EVERY_TICK.withCatchUpWithin(Duration.ofMinutes(2)), EACH_MINUTE);
        Ledger thirdCrash = with(scheduled(started(RETRIED, BLANK, 0, 0)), Fact.CRASHES, 2);

        assertThat(((Step.Note) Planner.next(twoMinutes, upSince0(DONE, at(250))))
                        .gaveUp()
                        .through())
                .isEqualTo(at(120));
        assertThat(((Step.Note) Planner.next(plan(RETRIED, EACH_MINUTE), upSince0(thirdCrash, at(40))))
                        .gaveUp()
                        .attempts())
                .isEqualTo(1);
    }

    @Test
    void aTickThatIsTooLateIsNotWhatComesNext() {
        Plan plan = plan(JOB.withCatchUpWithin(Duration.ofSeconds(5)), EACH_MINUTE);

        assertThat(Planner.upcoming(plan, Situation.of(DONE, at(90))).map(Due::tick))
                .contains(at(120));
    }

    @Test
    void aKeysRetryLeavesTheStopOfItsRoundInForce() {
        Plan keyed = new Plan(JOB, Plan.Kind.KEYED, List.of(EACH_MINUTE), null, true);
        Ledger stopped = with(with(scheduled(ran(JOB, FAILED)), Fact.ROUND, true), Fact.STOPPED_THROUGH, at(0));

        assertThat(start(keyed, upSince0(Orders.askRound(stopped, at(5)), at(6)))
                        .ledger()
                        .isStopped())
                .isTrue();
    }

    @Test
    void aRetryIsNoFiringOfItsInterval() {
        assertThat(start(plan(RETRIED, RATE), upSince0(ran(RETRIED, FAILED), at(7)))
                        .firing()
                        .kind())
                .isEqualTo(Firing.Kind.CRON);
    }

    @Test
    void aRateCountsFromTheTickOfAStartThatWasOnTime() {
        Ledger onTime = granted(JOB, Step.Start.of(JOB, BLANK, at(0), Due.Cause.TICK, at(0)), at(0).plusMillis(10));

        assertThat(Intervals.due(RATE, upSince0(onTime, at(7))).at()).isEqualTo(at(20));
    }

    @Test
    void aFollowerIsDueAgainWhenMoreKeysOfTheSameTickSucceed() {
        Ledger leader = with(with(BLANK, Fact.KEYS_SUCCEEDED, at(0)), Fact.GOOD_ROUNDS, 1);
        Ledger follower = DONE.with(Following.upToDate(DONE.state(), leader));

        assertThat(Following.due(following(follower, leader))).isEmpty();
        assertThat(Following.due(following(follower, with(leader, Fact.GOOD_ROUNDS, 2)))
                        .map(Due::tick))
                .contains(at(0));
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

    private static Situation following(Ledger follower, Ledger leader) {
        return new Situation(follower, leader, at(9), at(0), at(0), at(0), null, at(0));
    }

    private static Instant owedByNewNode(Ledger ledger) {
        return OwedTicks.latest(plan(RETRIED, EACH_MINUTE), Situation.of(ledger, at(80)));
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
