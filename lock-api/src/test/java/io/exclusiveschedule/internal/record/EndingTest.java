package io.exclusiveschedule.internal.record;

import static io.exclusiveschedule.Outcome.FAILED;
import static io.exclusiveschedule.Outcome.FORCED;
import static io.exclusiveschedule.Outcome.LOST;
import static io.exclusiveschedule.Outcome.NOT_STARTED;
import static io.exclusiveschedule.Outcome.SHUT_DOWN;
import static io.exclusiveschedule.Outcome.STOPPED;
import static io.exclusiveschedule.Outcome.SUCCEEDED;
import static io.exclusiveschedule.internal.record.Ledgers.BLANK;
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
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RunEvent;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class EndingTest {

    private static final LockSpec RETRIED = JOB.withRetryAfter(Duration.ofSeconds(5));

    @Test
    void aRunThatEndsSkipsTheTicksInItAndOneThatIsCutOffDoesNot() {
        Ledger held = started(JOB, BLANK, 0, 0);

        assertThat(ended(JOB, held, FAILED, 130).settledThrough()).isEqualTo(at(120));
        assertThat(ended(JOB, held, SHUT_DOWN, 130).settledThrough()).isBefore(at(0));
        assertThat(ended(EVERY_TICK, held, FAILED, 130).settledThrough()).isBefore(at(0));
    }

    @Test
    void aDirectCallSkipsTicksUnlessItIsReleasedByForce() {
        Ledger held = called(JOB, BLANK, 10);

        assertThat(ended(JOB, held, SUCCEEDED, 70).settledThrough()).isEqualTo(at(60));
        assertThat(ended(JOB, held, FORCED, 70).settledThrough()).isBefore(at(0));
    }

    @Test
    void aTickCoversTimeUpToItselfAndACallUpToItsStart() {
        assertThat(ended(JOB, started(JOB, BLANK, 0, 7), SUCCEEDED, 9).state().get(Fact.WINDOW))
                .isEqualTo(at(0));
        assertThat(ended(JOB, called(JOB, BLANK, 7), SUCCEEDED, 9).state().get(Fact.WINDOW))
                .isEqualTo(at(7));
        assertThat(ran(JOB, FAILED).state().get(Fact.WINDOW)).isNull();
    }

    @Test
    void aSuccessUnderEveryTickMovesWhatIsOwedUnlessKeysDecideThat() {
        Ledger round = with(started(EVERY_TICK, BLANK, 0, 0), Fact.ROUND, true);

        assertThat(ran(EVERY_TICK, SUCCEEDED).state().get(Fact.OLDEST_OWED)).isEqualTo(at(60));
        assertThat(ended(EVERY_TICK, round, SUCCEEDED, 1).state().get(Fact.OLDEST_OWED))
                .isNull();
        assertThat(ran(JOB, SUCCEEDED).state().get(Fact.OLDEST_OWED)).isNull();
    }

    @Test
    void aGrantThatIsGivenBackUsesUpNothing() {
        Ledger failed = ran(RETRIED, FAILED);

        Ledger tick = ended(RETRIED, started(RETRIED, failed, 0, 6), NOT_STARTED, 6);
        Ledger call = ended(RETRIED, called(RETRIED, failed, 2), NOT_STARTED, 2);

        assertThat(tick.attempts()).isEqualTo(1);
        assertThat(Due.ofLatest(RETRIED, tick, null, at(7), at(7)).map(Due::at)).contains(at(7));
        assertThat(call.state()).isEqualTo(failed.state());
    }

    @Test
    void aGiveBackThatComesAfterTheGrantWasTakenForTheLastCrashRevivesTheTick() {
        Ledger third = with(started(RETRIED, ran(RETRIED, FAILED), 0, 6), Fact.CRASHES, 2);
        assertThat(Attempts.spent(RETRIED, third.state(), Outcome.LOST)).isNotNull();
        Ledger givenUp = with(third, Fact.GAVE_UP, true);

        Ledger givenBack = ended(RETRIED, givenUp, NOT_STARTED, 50);

        assertThat(Due.ofLatest(RETRIED, givenBack, null, at(51), at(51)).map(Due::tick))
                .contains(at(0));
    }

    @Test
    void theLastFailureIsReportedAsSpentAndAStopAsStopped() {
        Ledger first = started(RETRIED, BLANK, 0, 0);
        Ledger second = started(RETRIED, ran(RETRIED, FAILED), 0, 6);

        assertThat(gaveUp(RETRIED, first, FAILED)).isNull();
        assertThat(gaveUp(RETRIED, second, FAILED).reason()).isEqualTo(RunEvent.GaveUp.Reason.ATTEMPTS_SPENT);
        assertThat(gaveUp(RETRIED, first, STOPPED).reason()).isEqualTo(RunEvent.GaveUp.Reason.STOPPED);
        assertThat(gaveUp(RETRIED.withKey("a"), second, FAILED))
                .as("left to its round")
                .isNull();
        assertThat(gaveUp(JOB, first, FAILED)).as("it never was to be retried").isNull();
    }

    @Test
    void theThirdCrashEndsTheReruns() {
        LockSpec spec = JOB.withRerunAbandoned(true);
        Ledger second = started(spec, started(spec, BLANK, 0, 0), 0, 31);
        Ledger third = started(spec, second, 0, 62);

        assertThat(gaveUp(spec, second, LOST)).isNull();
        assertThat(gaveUp(spec, third, LOST).attempts()).isEqualTo(3);
        assertThat(gaveUp(spec, third, SHUT_DOWN)).isNull();
        assertThat(gaveUp(spec, third, FAILED)).isNull();
        assertThat(gaveUp(spec, Orders.stop(third, at(63)), LOST)).isNull();
    }

    @Test
    void aStoppedRoundGoesOnOnlyForAskedKeysThatWereCutOff() {
        State stopped = started(JOB, BLANK, 0, 0).state().with(Fact.ROUND, true).with(Fact.STOPPED_THROUGH, at(0));
        State asked = stopped.with(Fact.ONLY_ASKED, true);

        assertThat(Attempts.hasAnother(RETRIED, stopped, LOST)).isFalse();
        assertThat(Attempts.hasAnother(RETRIED, asked, LOST)).isTrue();
        assertThat(Attempts.hasAnother(RETRIED, asked, FAILED)).isFalse();
    }

    @Test
    void aNewerTickGoesBeforeARetryButAfterARerun() {
        Due newer = new Due(at(60), at(60), Due.Cause.TICK);

        assertThat(Due.ofLatest(RETRIED, ran(RETRIED, FAILED), newer, at(60), at(60)))
                .contains(newer);
        assertThat(Due.ofLatest(RETRIED, ran(RETRIED, LOST), newer, at(60), at(60))
                        .map(Due::tick))
                .contains(at(0));
    }

    @Test
    void aNewTickReportsTheRetriesThatItEnds() {
        Ledger failed = ran(RETRIED, FAILED);

        assertThat(start(RETRIED, failed, 60).gaveUp().reason()).isEqualTo(RunEvent.GaveUp.Reason.REPLACED);
        assertThat(start(RETRIED, failed, 0).gaveUp()).isNull();
        assertThat(start(RETRIED.withKey("a"), failed, 60).gaveUp()).isNull();
        assertThat(start(JOB, failed, 60).gaveUp()).isNull();
    }

    @Test
    void aStartNamesTheNodeThatNeverReleased() {
        assertThat(start(JOB, started(JOB, BLANK, 0, 0), 60).deadNode()).isEqualTo("node");
        assertThat(start(JOB, ran(JOB, LOST), 60).deadNode()).isNull();
        assertThat(start(JOB, BLANK, 60).deadNode()).isNull();
    }

    @Test
    void whatIsGivenUpNamesItsKeysAndItsAttempts() {
        Ledger round = with(with(ran(JOB, FAILED), Fact.KEYS_TICK, at(0)), Fact.FAILED_KEYS, List.of("a", "b"));

        assertThat(tooLate(JOB, round, 0).keys()).containsExactly("a", "b");
        assertThat(tooLate(JOB, round, 0).attempts()).isEqualTo(1);
        assertThat(tooLate(JOB, round, 60).keys()).isEmpty();
        assertThat(tooLate(JOB, round, 60).attempts()).isZero();
        assertThat(tooLate(JOB.withKey("c"), round, 60).keys()).containsExactly("c");
    }

    private static RunEvent.GaveUp tooLate(LockSpec spec, Ledger ledger, long tick) {
        return Step.Note.givingUp(spec, ledger, RunEvent.GaveUp.Reason.TOO_LATE, at(tick), at(tick))
                .gaveUp();
    }

    private static Step.Start start(LockSpec spec, Ledger ledger, long tick) {
        return Step.Start.of(spec, ledger, at(tick), Due.Cause.TICK, at(60));
    }

    private static RunEvent.GaveUp gaveUp(LockSpec spec, Ledger held, Outcome outcome) {
        return Ending.of(spec, held, TICKS, outcome, at(63)).gaveUp(held.state());
    }
}
