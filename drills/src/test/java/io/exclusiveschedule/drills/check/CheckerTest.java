package io.exclusiveschedule.drills.check;

import static io.exclusiveschedule.drills.history.Event.STORE;
import static io.exclusiveschedule.drills.history.Job.INVOICE;
import static io.exclusiveschedule.drills.history.Job.LEDGER;
import static io.exclusiveschedule.drills.history.Job.POLL;
import static io.exclusiveschedule.drills.history.Job.PULSE;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.drills.history.Event;
import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.Fault;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.history.Lock;
import io.exclusiveschedule.drills.history.Order;
import io.exclusiveschedule.drills.history.Story;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class CheckerTest {

    private final Story story = new Story();

    private void assertVerdicts(Verdict... expected) {
        assertThat(Checker.check(story.history())).map(Finding::verdict).containsExactly(expected);
    }

    @Test
    void sharesNoCodeWithTheLibrary() throws IOException {
        for (String part : List.of("check", "history")) {
            try (Stream<Path> sources = Files.list(Path.of("src/main/java/io/exclusiveschedule/drills", part))) {
                assertThat(sources)
                        .isNotEmpty()
                        .allSatisfy(source -> assertThat(Files.readString(source))
                                .doesNotContainPattern("io\\.exclusiveschedule\\.(?!drills\\.(check|history))"));
            }
        }
    }

    @Nested
    class OncePerTick {

        @Test
        void aCronTickOnTwoNodesIsAViolation() {
            story.start(1_000, "a", PULSE, 1, 1_000, 1).released(1_020);
            story.start(1_400, "b", PULSE, 2, 1_000, 1).released(1_420);
            assertVerdicts(Verdict.TICK_TWICE);
        }

        @Test
        void aRestartWithDataIsNoExcuseButAWipeIs() {
            aCronTickOnTwoNodesIsAViolation();
            story.fault(1_100, 1_150, STORE, Fault.RESTART);
            assertVerdicts(Verdict.TICK_TWICE);
            story.fault(1_200, 1_300, STORE, Fault.WIPE);
            assertVerdicts(Verdict.DATA_LOSS);
        }

        @Test
        void aWipeIsNoExcuseForGoingBackToAnOldTick() {
            story.start(1_000, "a", PULSE, 1, 1_000, 1).released(1_020);
            story.fault(12_000, 13_000, STORE, Fault.WIPE);
            story.start(13_100, "b", PULSE, 2, 1_000, 1).released(13_120);
            assertVerdicts(Verdict.TICK_TWICE);
        }

        @Test
        void butARoundThatWasOpenedInTimeAfterItMayBeFinishedLate() {
            Lock key = new Lock(Job.TALLY, "t0");
            story.start(4_100, "a", key, 4_050_000, 4_000, 1).released(4_500);
            story.fault(5_000, 7_000, STORE, Fault.WIPE);
            story.start(50_000, "b", key, 49_900_000, 4_000, 1).released(50_400);
            story.add(new Event(4_050, "a", Kind.RECORD_OPEN, "TALLY", 4_010_000, 4_000, 1));
            assertThat(Checker.check(story.history())).map(Finding::verdict).contains(Verdict.TICK_TWICE);

            story.add(new Event(49_000, "b", Kind.RECORD_OPEN, "TALLY", 9_000_000, 4_000, 1));
            assertThat(Checker.check(story.history())).map(Finding::verdict).doesNotContain(Verdict.TICK_TWICE);
        }

        @Test
        void anAttemptThatEndedBeforeAWipeIsNotItsNamesakeAfterIt() {
            story.start(3_100, "a", Job.CHARGE, 1, 3_000, 1).failed(3_500);
            story.fault(4_000, 5_000, STORE, Fault.WIPE);
            story.start(6_000, "a", Job.CHARGE, 2, 3_000, 1).killed(6_100);
            story.start(8_000, "b", Job.CHARGE, 3, 3_000, 2).released(8_400);
            assertThat(Checker.check(story.history())).map(Finding::verdict).doesNotContain(Verdict.TICK_TWICE);

            story.start(9_000, "b", Job.CHARGE, 4, 3_000, 3).released(9_400);
            assertThat(Checker.check(story.history())).map(Finding::verdict).contains(Verdict.TICK_TWICE);
        }

        @Test
        void aJobThatDidNotOptInIsNeverRerun() {
            story.start(1_000, "a", PULSE, 1, 1_000, 1).killed(1_010);
            story.start(2_600, "b", PULSE, 2, 1_000, 2).released(2_620);
            assertVerdicts(Verdict.TICK_TWICE);
        }

        @Test
        void aRerunIsALimitIfTheRunHadFinishedAndAViolationIfTheStoreKnew() {
            story.start(2_500, "b", INVOICE, 2, 0, 2).released(3_000);
            story.start(0, "a", INVOICE, 1, 0, 1).then(500, Kind.FINISH);
            assertVerdicts(Verdict.RELEASE_LOST);
            story.then(510, Kind.RELEASED);
            assertVerdicts(Verdict.TICK_TWICE);
        }

        @Test
        void aRerunNeedsAHigherAttempt() {
            story.start(0, "a", INVOICE, 1, 0, 2).then(100, Kind.INTERRUPTED);
            story.start(1_000, "a", INVOICE, 2, 0, 2).released(1_100);
            assertVerdicts(Verdict.TICK_TWICE);
        }

        @Test
        void threeDeathsEndTheReruns() {
            for (int attempt = 1; attempt <= 3; attempt++) {
                story.start(attempt * 200L, "a", INVOICE, attempt, 0, attempt)
                        .then(attempt * 200L + 100, Kind.INTERRUPTED);
            }
            story.start(2_000, "b", INVOICE, 4, 0, 4).released(2_100);
            assertVerdicts(Verdict.TICK_TWICE);
        }

        @Test
        void aDelayIsKeptAcrossNodes() {
            story.start(0, "a", POLL, 1, 0, 1).released(1_000);
            story.start(1_300, "b", POLL, 2, 1_300, 1).released(2_000);
            assertVerdicts();
            story.start(2_100, "a", POLL, 3, 2_100, 1).released(3_000);
            assertVerdicts(Verdict.TICK_TWICE);
        }
    }

    @Nested
    class OneAtATime {

        private void overlap(Job job, long millis) {
            story.start(0, "a", job, 1, 0, 1).then(3_000 + millis, Kind.INTERRUPTED);
            story.start(3_000, "b", job, 2, 3_000, 1).released(6_000);
        }

        @Test
        void stoppingAsTheSuccessorStartsIsInTime() {
            overlap(POLL, 0);
            assertVerdicts();
        }

        @Test
        void aMillisecondMoreIsAViolationAlsoBehindASilentLink() {
            overlap(POLL, 1);
            story.fault(1_000, 4_000, "a", Fault.SILENT_LINK);
            assertVerdicts(Verdict.OVERLAP);
            assertThat(new Figures(story.history()).leadsOfCutOffHolders()).containsExactly(-1L);
        }

        @Test
        void onlyTheStaleHoldersFreezeExcusesIt() {
            overlap(POLL, 1_000);
            story.fault(3_100, 4_000, "b", Fault.FREEZE);
            assertVerdicts(Verdict.OVERLAP);
            story.fault(1_000, 3_990, "a", Fault.FREEZE);
            assertVerdicts(Verdict.FROZEN_HOLDER);
        }

        @Test
        void aThawedHolderMustStopPromptly() {
            overlap(POLL, 2_000);
            story.fault(1_000, 3_500, "a", Fault.FREEZE);
            assertVerdicts(Verdict.OVERLAP);
        }

        @Test
        void aStallExcusesItOnlyIfItFellWhenTheHolderWasToBeTold() {
            overlap(POLL, 50);
            story.event(2_000, "a", Kind.STALL, "", 300);
            assertVerdicts(Verdict.OVERLAP);
            story.event(3_040, "a", Kind.STALL, "", 300);
            assertVerdicts(Verdict.STALLED_HOLDER);
        }

        @Test
        void aLongStallExcusesItWhileTheHolderIsStillReacting() {
            overlap(POLL, 50);
            story.event(2_700, "a", Kind.STALL, "", 100);
            assertVerdicts(Verdict.OVERLAP);
            story.event(2_700, "a", Kind.STALL, "", 1_500);
            assertVerdicts(Verdict.STALLED_HOLDER);
        }

        @Test
        void aWipeExcusesIt() {
            overlap(POLL, 400);
            story.fault(2_500, 2_900, STORE, Fault.WIPE);
            assertVerdicts(Verdict.DATA_LOSS);
        }

        @Test
        void aHolderMustHearOfAWipeWithinALease() {
            overlap(POLL, 400);
            story.fault(500, 1_000, STORE, Fault.WIPE);
            assertVerdicts(Verdict.OVERLAP);
        }

        @Test
        void theFencedJobIsJudgedByItsCommits() {
            overlap(LEDGER, 1_000);
            story.add(new Event(3_010, "b", Kind.LEDGER_SEEN, "LEDGER", 2, 0, 5));
            story.add(new Event(6_000, STORE, Kind.LEDGER_FINAL, "LEDGER", 1, 0, 5));
            story.add(new Event(6_000, STORE, Kind.LEDGER_FINAL, "LEDGER", 2, 0, 9));
            assertVerdicts(Verdict.FENCED_OVERLAP);
        }

        @Test
        void aCommitAfterTheSuccessorsStartIsAViolationEvenIfFrozen() {
            story.fault(1_000, 4_000, "a", Fault.FREEZE);
            story.add(new Event(3_010, "b", Kind.LEDGER_SEEN, "LEDGER", 2, 0, 5));
            story.add(new Event(6_000, STORE, Kind.LEDGER_FINAL, "LEDGER", 1, 0, 6));
            assertVerdicts(Verdict.STALE_COMMIT);
        }
    }

    @Nested
    class RisingToken {

        private void secondRunWith(long token) {
            story.start(2_000, "a", PULSE, 5, 2_000, 1).released(2_020);
            story.start(3_000, "b", PULSE, token, 1_000, 1).released(3_020);
        }

        @Test
        void aLowerTokenIsAViolationEvenAfterAWipe() {
            secondRunWith(4);
            story.fault(2_100, 2_900, STORE, Fault.WIPE);
            assertVerdicts(Verdict.FALLING_TOKEN);
        }

        @Test
        void onlyAWipeAndAClockStepTogetherExcuseIt() {
            secondRunWith(4);
            story.fault(2_500, 2_600, STORE, Fault.CLOCK_STEP);
            assertThat(Checker.check(story.history())).map(Finding::verdict).contains(Verdict.FALLING_TOKEN);
            story.fault(2_100, 2_400, STORE, Fault.WIPE);
            assertThat(Checker.check(story.history()))
                    .map(Finding::verdict)
                    .contains(Verdict.DATA_LOSS)
                    .doesNotContain(Verdict.FALLING_TOKEN);
        }

        @Test
        void aHolderFrozenBeforeItsFirstStatementStartsWithAnOldToken() {
            secondRunWith(4);
            story.fault(1_000, 2_990, "b", Fault.FREEZE);
            assertVerdicts(Verdict.FROZEN_HOLDER);
        }

        @Test
        void aStallExplainsALateStartOnlyIfItFellInTheLeaseThatWasLost() {
            story.start(3_000, "a", PULSE, 5, 2_000, 1).released(3_200);
            story.start(3_080, "b", PULSE, 4, 1_000, 1).then(3_080, Kind.INTERRUPTED);
            story.event(1_400, "b", Kind.STALL, "", 750);
            assertVerdicts(Verdict.OVERLAP, Verdict.FALLING_TOKEN);
            story.event(2_800, "b", Kind.STALL, "", 750);
            assertVerdicts(Verdict.STALLED_HOLDER, Verdict.STALLED_HOLDER);
        }

        @Test
        void theSameTokenIsAlwaysAViolation() {
            secondRunWith(5);
            story.fault(1_000, 2_990, "b", Fault.FREEZE);
            assertVerdicts(Verdict.FALLING_TOKEN);
        }
    }

    @Nested
    class LostTick {

        private void abandonedTick() {
            story.start(0, "a", INVOICE, 1, 0, 1).killed(500).until(12_000);
            story.start(10_000, "b", INVOICE, 9, 10_000, 1).released(11_000);
        }

        private void missedTick() {
            story.start(0, "a", INVOICE, 1, 0, 1).released(500).event(500, "a", Kind.DOWN, "", 0);
            story.fault(9_000, 11_000, STORE, Fault.RESTART).until(16_000);
        }

        @Test
        void anAbandonedTickMustBeRerun() {
            abandonedTick();
            assertVerdicts(Verdict.LOST_TICK);
            story.start(2_500, "b", INVOICE, 2, 0, 2).released(3_500);
            assertVerdicts();
            assertThat(new Figures(story.history()).rerunDelaysAfterKill()).containsExactly(2_000L);
        }

        @Test
        void theNextTickNeverExcusesARerun() {
            abandonedTick();
            story.fault(600, 9_900, STORE, Fault.LONG_OUTAGE);
            assertVerdicts(Verdict.LOST_TICK);
        }

        @Test
        void itExcusesAFirstAttemptOnlyIfNoNodeHadTheTime() {
            story.start(0, "a", INVOICE, 1, 0, 1).released(500).event(500, "a", Kind.DOWN, "", 0);
            story.fault(9_000, 14_000, STORE, Fault.LONG_OUTAGE);
            story.start(20_000, "b", INVOICE, 2, 20_000, 1).released(20_500);
            assertThat(lostTicks()).containsExactly(Verdict.LOST_TICK);
            story.event(17_500, "b", Kind.TROUBLE, "read", 500);
            assertThat(lostTicks()).containsExactly(Verdict.SUPERSEDED);
        }

        @Test
        void withoutCatchingUpOnlyANodeThatWasUpOwesTheTick() {
            story.start(6_000, "a", Job.IMPORT, 1, 6_000, 1).released(7_000).event(7_000, "a", Kind.DOWN, "", 0);
            story.fault(15_000, 18_000, STORE, Fault.LONG_OUTAGE).event(17_000, "c", Kind.UP, "", 0);
            story.event(25_000, "c", Kind.DOWN, "", 0);
            assertThat(lostTicks()).containsExactly(Verdict.LOST_TICK);
            story.event(15_500, "b", Kind.DOWN, "", 0);
            assertThat(lostTicks()).isEmpty();
        }

        private Stream<Verdict> lostTicks() {
            return Checker.check(story.history()).stream()
                    .map(Finding::verdict)
                    .filter(verdict -> verdict == Verdict.LOST_TICK || verdict == Verdict.SUPERSEDED);
        }

        @Test
        void grantsThatNeverStartedUseUpAttempts() {
            abandonedTick();
            story.add(new Event(2_500, "b", Kind.RECORD_OPEN, "INVOICE", 2, 0, 2));
            assertVerdicts(Verdict.LOST_TICK);
            story.add(new Event(4_500, "b", Kind.RECORD_OPEN, "INVOICE", 3, 0, 3));
            assertVerdicts(Verdict.ATTEMPTS_USED_UP);
        }

        @Test
        void aWipeExcusesItOnlyIfItCameFirst() {
            abandonedTick();
            story.fault(8_000, 9_000, STORE, Fault.WIPE);
            assertVerdicts(Verdict.LOST_TICK);
            story.fault(1_000, 2_000, STORE, Fault.WIPE);
            assertVerdicts(Verdict.DATA_LOSS);
        }

        @Test
        void aTickMissedInAnOutageMustBeCaughtUp() {
            missedTick();
            assertVerdicts(Verdict.LOST_TICK);
            story.start(12_000, "b", INVOICE, 2, 10_000, 1).released(13_000);
            assertVerdicts();
            assertThat(new Figures(story.history()).ticksCaughtUp()).isEqualTo(1);
        }

        @Test
        void anEmptiedStoreDoesNotCatchUp() {
            missedTick();
            story.fault(3_000, 4_000, STORE, Fault.WIPE);
            assertVerdicts(Verdict.DATA_LOSS);
        }

        @Test
        void aTickThatFellInThePreviousRunIsSkipped() {
            story.start(9_000, "a", INVOICE, 1, 0, 1).released(10_500).until(15_000);
            assertVerdicts(Verdict.STILL_RUNNING);
        }

        @Test
        void soIsThatOfAnEntry() {
            story.start(6_900, "a", new Lock(Job.REMIND, "t0"), 1, 2_000, 1)
                    .released(7_100)
                    .until(11_500);
            assertVerdicts(Verdict.STILL_RUNNING);
        }

        @Test
        void aTickThatTheDrillEndedOnIsNotJudged() {
            story.start(0, "a", INVOICE, 1, 0, 1).killed(500).until(2_000);
            assertVerdicts();
        }
    }

    @Nested
    class Progress {

        private Stream<String> stuck() {
            return Checker.check(story.history()).stream()
                    .filter(finding -> finding.verdict() == Verdict.NO_PROGRESS)
                    .map(Finding::evidence);
        }

        @Test
        void aJobThatStopsRunningIsAViolation() {
            story.start(1_000, "a", PULSE, 1, 1_000, 1).released(1_020).until(20_000);
            assertThat(stuck()).contains("PULSE did not start for 19000 ms");
        }

        @Test
        void aPauseExcusesOnlyItsOwnTime() {
            story.start(1_000, "a", PULSE, 1, 1_000, 1).released(1_020);
            story.order(1_500, Order.Action.PAUSE, PULSE)
                    .order(29_990, Order.Action.RESUME, PULSE)
                    .until(40_000);
            assertThat(stuck()).noneMatch(evidence -> evidence.startsWith("PULSE"));
            story.until(50_000);
            assertThat(stuck()).contains("PULSE did not start for 20000 ms");
        }

        @Test
        void aNodeThatNeverGetsBackToTheStoreIsAViolation() {
            story.event(10_000, "a", Kind.ANSWER, "POLL", 0)
                    .event(10_000, "b", Kind.TROUBLE, "claim", 10_000)
                    .until(20_000);
            assertThat(stuck())
                    .contains("b had no answer for POLL for 20000 ms")
                    .noneMatch(evidence -> evidence.startsWith("a had no answer for POLL"));
        }

        @Test
        void aNodeThatWasShortOfAProcessorIsCountedApart() {
            story.until(20_000);
            for (long time = 1_000; time < 10_000; time += 3_000) {
                story.event(time, "a", Kind.STALL, "", 50);
            }
            assertThat(Checker.check(story.history()))
                    .filteredOn(finding -> finding.evidence().contains("no answer for POLL"))
                    .map(Finding::verdict)
                    .containsExactly(Verdict.STARVED, Verdict.NO_PROGRESS);
        }

        @Test
        void outagesAndStallsDoNotCount() {
            story.fault(2_000, 6_000, STORE, Fault.RESTART).until(25_000);
            assertThat(stuck()).isNotEmpty();
            story.event(20_000, "a", Kind.STALL, "", 6_000).event(20_000, "b", Kind.STALL, "", 6_000);
            assertThat(stuck()).isEmpty();
        }
    }
}
