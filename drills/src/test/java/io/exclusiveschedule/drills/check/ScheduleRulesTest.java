package io.exclusiveschedule.drills.check;

import static io.exclusiveschedule.drills.history.Event.STORE;
import static io.exclusiveschedule.drills.history.Job.BEAT;
import static io.exclusiveschedule.drills.history.Job.BILL;
import static io.exclusiveschedule.drills.history.Job.CHARGE;
import static io.exclusiveschedule.drills.history.Job.IMPORT;
import static io.exclusiveschedule.drills.history.Job.INVOICE;
import static io.exclusiveschedule.drills.history.Job.TALLY;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.drills.history.Event;
import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.Fault;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.history.Lock;
import io.exclusiveschedule.drills.history.Order;
import io.exclusiveschedule.drills.history.Story;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** The checker's rules for attempts, orders, keys and periods. */
class ScheduleRulesTest {

    private final Story story = new Story();

    private void assertVerdicts(Verdict... expected) {
        assertThat(Checker.check(story.history())).map(Finding::verdict).containsExactly(expected);
    }

    @Nested
    class Retries {

        private Story firstAttemptFails() {
            return story.start(3_000, "a", CHARGE, 1, 3_000, 1).failed(3_200);
        }

        @Test
        void aFailureMustBeRetriedUntilTheDelaysAreUsedUp() {
            firstAttemptFails().until(12_000);
            assertVerdicts(Verdict.LOST_TICK);
            story.start(3_500, "b", CHARGE, 2, 3_000, 2).failed(3_700);
            assertVerdicts(Verdict.LOST_TICK);
            story.start(4_400, "a", CHARGE, 3, 3_000, 3).failed(4_600);
            assertVerdicts();
            story.start(6_000, "a", CHARGE, 4, 3_000, 4).released(6_200);
            assertVerdicts(Verdict.TICK_TWICE);
        }

        @Test
        void aRetryWaitsForItsDelay() {
            firstAttemptFails().start(3_490, "b", CHARGE, 2, 3_000, 2).released(3_700);
            assertVerdicts(Verdict.EARLY_RETRY);
        }

        @Test
        void aStoppedAttemptUsesUpNoDelay() {
            story.start(3_000, "a", CHARGE, 1, 3_000, 1).then(3_100, Kind.INTERRUPTED);
            story.add(new Event(3_150, "a", Kind.RECORD_FINISHED, "CHARGE", 1, 3_000, 1));
            story.order(3_200, Order.Action.RETRY, CHARGE)
                    .start(3_200, "b", CHARGE, 2, 3_000, 2)
                    .failed(3_400);
            story.start(3_700, "b", CHARGE, 3, 3_000, 3).released(3_900);
            assertVerdicts();
        }

        @Test
        void anOperatorsRetryThatWasGrantedAndNeverBeganIsRerun() {
            story.start(3_000, "a", CHARGE, 1, 3_000, 1).then(3_100, Kind.INTERRUPTED);
            story.add(new Event(3_150, "a", Kind.RECORD_FINISHED, "CHARGE", 1, 3_000, 1));
            story.add(new Event(3_210, "b", Kind.RECORD_OPEN, "CHARGE", 3_205_000, 3_000, 2));
            story.start(4_800, "a", CHARGE, 4_800_000, 3_000, 3).released(4_900);
            assertVerdicts(Verdict.TICK_TWICE);
            story.order(3_200, Order.Action.RETRY, CHARGE);
            assertVerdicts();
        }

        @Test
        void aRetryHasAHigherAttempt() {
            firstAttemptFails().start(3_500, "b", CHARGE, 2, 3_000, 1).released(3_700);
            assertVerdicts(Verdict.TICK_TWICE);
        }

        @Test
        void aSuccessEndsTheRetries() {
            firstAttemptFails().start(3_500, "b", CHARGE, 2, 3_000, 2).released(3_700);
            story.start(4_400, "a", CHARGE, 3, 3_000, 3).released(4_600);
            assertVerdicts(Verdict.TICK_TWICE);
        }

        @Test
        void aTickThatFellInARerunIsNotSkipped() {
            story.start(9_000, "a", INVOICE, 1, 0, 2).released(10_500).until(15_000);
            assertVerdicts(Verdict.LOST_TICK);
        }

        @Test
        void aGrantThatWasGivenBackUsesUpNoAttempt() {
            story.start(0, "a", INVOICE, 1, 0, 2).killed(500).until(9_000);
            story.add(new Event(2_500, "b", Kind.RECORD_OPEN, "INVOICE", 2, 0, 3));
            story.add(new Event(2_600, "b", Kind.RECORD_OPEN, "INVOICE", 2, 0, 2));
            assertVerdicts(Verdict.LOST_TICK);
        }

        @Test
        void retryAfterAloneRerunsACrash() {
            story.start(6_000, "a", IMPORT, 1, 6_000, 1).killed(6_100).until(15_000);
            assertVerdicts(Verdict.LOST_TICK);
        }

        @Test
        void crashesAreCountedApartFromFailures() {
            story.start(3_000, "a", CHARGE, 1, 3_000, 1).then(3_100, Kind.INTERRUPTED);
            story.start(3_200, "a", CHARGE, 2, 3_000, 2).then(3_300, Kind.INTERRUPTED);
            story.start(3_400, "a", CHARGE, 3, 3_000, 3).failed(3_500).until(12_000);
            assertVerdicts(Verdict.LOST_TICK);
            story.start(3_800, "a", CHARGE, 4, 3_000, 4).released(3_900);
            assertVerdicts();
        }

        @Test
        void aHandOverUsesUpNothing() {
            story.start(0, "a", INVOICE, 1, 0, 3).then(100, Kind.INTERRUPTED).until(9_000);
            story.add(new Event(0, "a", Kind.RECORD_OPEN, "INVOICE", 1, 0, 3));
            assertVerdicts(Verdict.ATTEMPTS_USED_UP);
            story.then(110, Kind.HANDED_OVER);
            assertVerdicts(Verdict.LOST_TICK);
        }

        @Test
        void besideReleasedNodesOnlyASuccessMustNotRunAgain() {
            firstAttemptFails()
                    .onReleasedJars("a")
                    .start(3_300, "b", CHARGE, 2, 3_000, 1)
                    .released(3_400);
            assertVerdicts();
            story.start(4_000, "a", CHARGE, 3, 3_000, 2).released(4_100);
            assertVerdicts(Verdict.TICK_TWICE);
        }
    }

    @Nested
    class Orders {

        private Story startAt(long time, Job job, long tick, int attempt) {
            return story.start(time, "a", job, time * 1_000, tick, attempt);
        }

        private void pauseFrom4To6(Job job) {
            story.order(4_000, Order.Action.PAUSE, job).order(6_000, Order.Action.RESUME, job);
        }

        @Test
        void nothingIsGrantedInAPauseEvenOnTheReleasedJars() {
            pauseFrom4To6(Job.PULSE);
            story.onReleasedJars("a")
                    .start(4_500, "a", Job.PULSE, 3_999_000, 3_000, 1)
                    .released(4_520);
            assertVerdicts();
            startAt(5_000, Job.PULSE, 5_000, 1).released(5_020);
            assertVerdicts(Verdict.ORDER_IGNORED);
        }

        @Test
        void aTickThatFellInAPauseIsNotMadeUpFor() {
            pauseFrom4To6(Job.REPORT);
            startAt(6_100, Job.REPORT, 5_000, 1).released(6_900);
            assertVerdicts(Verdict.ORDER_IGNORED);
        }

        @Test
        void aStopHoldsUntilTheRetry() {
            startAt(3_000, CHARGE, 3_000, 1)
                    .failed(3_400)
                    .order(3_100, Order.Action.STOP, CHARGE)
                    .until(12_000);
            assertVerdicts();
            story.start(6_005, "b", CHARGE, 6_005_000, 3_000, 2).released(6_400);
            assertVerdicts(Verdict.ORDER_IGNORED);
            story.order(6_000, Order.Action.RETRY, CHARGE);
            assertVerdicts();
        }
    }

    @Nested
    class Keys {

        /** All keys but the first run side by side, with equal tokens. Returns the first. */
        private Lock allButOneKeyRun(Job job) {
            long tick = job.tickAfter(0);
            story.until(tick + 7_000);
            job.keys().stream()
                    .skip(1)
                    .forEach(key -> story.start(tick, "b", new Lock(job, key), 1, tick, 1)
                            .released(tick + 400));
            return new Lock(job, job.keys().get(0));
        }

        @Test
        void eachKeyRunsOnceInATick() {
            Lock key = allButOneKeyRun(BILL);
            assertVerdicts(Verdict.LOST_TICK);
            story.start(8_000, "a", key, 1, 8_000, 1).released(8_400);
            assertVerdicts();
            story.start(9_000, "b", key, 2, 8_000, 2).released(9_400);
            assertVerdicts(Verdict.TICK_TWICE);
        }

        @Test
        void anAbandonedKeyIsRerunWhereTheJobOptedIn() {
            Lock key = allButOneKeyRun(BILL);
            story.start(8_000, "a", key, 1, 8_000, 1).killed(8_200);
            assertVerdicts(Verdict.LOST_TICK);
            story.start(10_000, "b", key, 2, 8_000, 2).released(10_400);
            assertVerdicts();
        }

        @Test
        void elsewhereItRunsAtMostOnce() {
            Lock key = allButOneKeyRun(TALLY);
            assertVerdicts(Verdict.LOST_TICK);
            story.start(4_000, "a", key, 1, 4_000, 1).killed(4_200);
            assertVerdicts(Verdict.NOT_RERUN);
            story.start(6_000, "b", key, 2, 4_000, 2).released(6_400);
            assertVerdicts(Verdict.TICK_TWICE);
        }

        @Test
        void aKeyThatIsGivenBackMustRunEvenIfItsLeaseHadLapsed() {
            String key = allButOneKeyRun(TALLY).toString();
            story.add(new Event(4_100, "a", Kind.RECORD_OPEN, key, 4_000_000, 4_000, 1));
            story.add(new Event(5_500, "b", Kind.RECORD_OPEN, key, 4_000_000, 4_000, 1));
            story.add(new Event(6_000, "a", Kind.RECORD_OPEN, key, 4_000_000, 4_000, 0));
            assertVerdicts(Verdict.LOST_TICK);
        }

        @Test
        void oneKeyNeverRunsOnTwoNodesAtOnce() {
            Lock key = allButOneKeyRun(BILL);
            story.start(8_000, "a", key, 1, 8_000, 1).then(10_001, Kind.INTERRUPTED);
            story.start(10_000, "b", key, 2, 8_000, 2).released(10_400);
            assertVerdicts(Verdict.OVERLAP);
        }
    }

    @Nested
    class Periods {

        private void secondRunAfter(long gap) {
            story.start(1_000, "a", BEAT, 1, 1_000, 1).released(1_050);
            story.start(1_000 + gap, "b", BEAT, 3, 1_000 + gap, 1).released(1_050 + gap);
        }

        @Test
        void aPeriodIsNeverShorterEvenAfterAnOutage() {
            secondRunAfter(1_990);
            story.fault(1_100, 2_500, STORE, Fault.RESTART);
            assertVerdicts(Verdict.TICK_TWICE);
        }

        @Test
        void aSecondOverIsInTime() {
            secondRunAfter(3_000);
            assertVerdicts();
        }

        @Test
        void theEndOfANodeIsNoExcuseForMoreButAnOutageIs() {
            secondRunAfter(3_001);
            story.fault(1_500, 1_500, "a", Fault.KILL).event(1_500, "a", Kind.DOWN, "", 0);
            assertVerdicts(Verdict.LATE_INTERVAL);
            story.fault(2_500, 3_500, STORE, Fault.HELD_WRITES);
            assertVerdicts();
        }

        @Test
        void soIsAGrantWhoseJobNeverStarted() {
            secondRunAfter(4_000);
            story.add(new Event(3_100, "b", Kind.RECORD_OPEN, "BEAT", 2, 3_000, 1));
            assertVerdicts();
        }
    }

    @Nested
    class FaultsThatStay {

        private Stream<String> stuck() {
            return Checker.check(story.history()).stream()
                    .filter(finding -> finding.verdict() == Verdict.NO_PROGRESS)
                    .map(Finding::evidence);
        }

        @Test
        void aNodeGetsPastItsStrandedConnections() {
            String evidence = "a kept to its stranded connections";
            story.fault(1_000, 21_000, "a", Fault.STRANDED);
            story.event(1_500, "a", Kind.ANSWER, "PULSE", 0).event(9_000, "b", Kind.ANSWER, "PULSE", 0);
            assertThat(stuck()).contains(evidence);
            story.event(20_000, "a", Kind.ANSWER, "PULSE", 0);
            assertThat(stuck()).doesNotContain(evidence);
        }

        @Test
        void jobsGoOnWhileTheStoresClockIsBehind() {
            story.fault(1_000, 12_000, STORE, Fault.CLOCK_STEP);
            story.start(5_000, "a", Job.POLL, 1, 0, 1).released(8_000);
            assertThat(stuck())
                    .containsExactly(
                            "PULSE did not start while the store's clock was behind",
                            "BEAT did not start while the store's clock was behind");
        }
    }
}
