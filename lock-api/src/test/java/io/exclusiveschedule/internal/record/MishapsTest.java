package io.exclusiveschedule.internal.record;

import static io.exclusiveschedule.Outcome.FAILED;
import static io.exclusiveschedule.Outcome.LOST;
import static io.exclusiveschedule.Outcome.STOPPED;
import static io.exclusiveschedule.Outcome.SUCCEEDED;
import static io.exclusiveschedule.Outcome.TIMED_OUT;
import static io.exclusiveschedule.internal.record.Ledgers.BLANK;
import static io.exclusiveschedule.internal.record.Ledgers.JOB;
import static io.exclusiveschedule.internal.record.Ledgers.TICKS;
import static io.exclusiveschedule.internal.record.Ledgers.at;
import static io.exclusiveschedule.internal.record.Ledgers.called;
import static io.exclusiveschedule.internal.record.Ledgers.ended;
import static io.exclusiveschedule.internal.record.Ledgers.ran;
import static io.exclusiveschedule.internal.record.Ledgers.started;
import static io.exclusiveschedule.internal.record.Ledgers.with;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.Outcome;
import java.util.List;
import org.junit.jupiter.api.Test;

class MishapsTest {

    private static final Trouble THREW = new Trouble(FAILED, true, "java.lang.IllegalStateException", "node");
    private static final Ledger FAILED_TICK = endedWith(started(JOB, BLANK, 0, 0), FAILED, 1);

    @Test
    void aFailureStandsWithItsExceptionWhileTheNextRunHoldsTheLock() {
        assertThat(Mishaps.troubleIn(FAILED_TICK, at(2))).isEqualTo(THREW);
        assertThat(Mishaps.troubleIn(started(JOB, FAILED_TICK, 60, 60), at(61))).isEqualTo(THREW);
    }

    @Test
    void onlyATicksSuccessEndsATicksTrouble() {
        Ledger call = called(JOB, FAILED_TICK, 5);
        Ledger tick = started(JOB, FAILED_TICK, 60, 60);

        assertThat(Mishaps.troubleIn(endedWith(call, SUCCEEDED, 6), at(7))).isEqualTo(THREW);
        assertThat(Mishaps.troubleIn(endedWith(call, TIMED_OUT, 6), at(7))).isEqualTo(THREW);
        assertThat(ended(JOB, call, SUCCEEDED, 6).state().get(Fact.TROUBLE)).isEqualTo(THREW);
        assertThat(Mishaps.troubleIn(endedWith(tick, STOPPED, 61), at(62))).isEqualTo(THREW);
        assertThat(Mishaps.troubleIn(endedWith(tick, SUCCEEDED, 61), at(62))).isNull();
        assertThat(ended(JOB, tick, SUCCEEDED, 61).state().get(Fact.TROUBLE)).isNull();
    }

    @Test
    void aCallsTroubleStandsAfterAnEarlierTicksSuccessUntilAnyRunSucceeds() {
        Ledger failed = endedWith(called(JOB, ran(JOB, SUCCEEDED), 5), FAILED, 6);

        assertThat(Mishaps.troubleIn(failed, at(7))).isEqualTo(new Trouble(FAILED, false, THREW.exception(), "node"));
        assertThat(Mishaps.troubleIn(endedWith(called(JOB, failed, 8), SUCCEEDED, 9), at(10)))
                .isNull();
    }

    @Test
    void anotherOutcomeDoesNotInheritTheException() {
        Ledger timedOut = endedWith(started(JOB, FAILED_TICK, 60, 60), TIMED_OUT, 61);

        assertThat(Mishaps.troubleIn(timedOut, at(62))).isEqualTo(new Trouble(TIMED_OUT, true, "", "node"));
    }

    @Test
    void aHolderThatDiedIsTroubleOnceItsLeaseHasLapsed() {
        Ledger tick = started(JOB, BLANK, 0, 0);
        Ledger call = called(JOB, BLANK, 0);

        assertThat(Mishaps.troubleIn(tick, at(29))).isNull();
        assertThat(Mishaps.troubleIn(call, at(29))).isNull();
        assertThat(Mishaps.troubleIn(tick, at(30))).isEqualTo(new Trouble(LOST, true, "", "node"));
        assertThat(Mishaps.troubleIn(call, at(30))).isEqualTo(new Trouble(LOST, false, "", "node"));
        assertThat(started(JOB, tick, 60, 60).state().get(Fact.DIED))
                .containsExactly(tick.record().lease().token());
        assertThat(started(JOB, FAILED_TICK, 60, 60).state().get(Fact.DIED)).isNull();
    }

    @Test
    void aGapIsNotedOnlyWhereATickWasMissed() {
        Ledger first = ran(JOB, SUCCEEDED);

        assertThat(gaps(first, 180)).containsExactly(new Gap(at(0), at(180)));
        assertThat(gaps(first, 60)).isNull();
        assertThat(gaps(BLANK, 180)).isNull();
        assertThat(gaps(with(first, Fact.SCHEDULE_SINCE, at(170)), 180)).isNull();
    }

    @Test
    void troubleAndGapsAreReadAsTheyWereWritten() {
        State state = BLANK.state().with(Fact.GAPS, List.of(new Gap(at(0), at(180))));

        for (Trouble trouble : List.of(THREW, new Trouble(LOST, false, "", "a node with spaces"))) {
            State written = state.with(Fact.TROUBLE, trouble);
            assertThat(State.parse("job", written.text())).isEqualTo(written).hasSameHashCodeAs(written);
        }
    }

    @Test
    void progressBelongsToTheRunThatReportedIt() {
        LockRecord held = started(JOB, BLANK, 0, 0).record();
        long token = held.lease().token();

        assertThat(Progress.of(held.withProgress(new Progress(3, 10).text(token))))
                .contains(new Progress(3, 10));
        assertThat(Progress.of(held.withProgress(new Progress(-1, Long.MAX_VALUE).text(token))))
                .contains(new Progress(0, 999_999_999_999_999_999L));
        assertThat(Progress.of(held.withProgress(new Progress(3, 10).text(token - 1))))
                .isEmpty();
        assertThat(Progress.of(held)).isEmpty();
        assertThat(Progress.of(BLANK.record().withProgress("0 3/10"))).isEmpty();
    }

    private static List<Gap> gaps(Ledger before, long tick) {
        return Mishaps.withGap(before.state().with(Fact.TICK, at(tick)), before, TICKS)
                .get(Fact.GAPS);
    }

    private static Ledger endedWith(Ledger held, Outcome outcome, long now) {
        Ending ending = Ending.of(JOB, held, TICKS, outcome, at(now));
        Ledger free = ending.applyTo(held);
        return free.with(Mishaps.afterRun(free.state(), ending, "node", new IllegalStateException()));
    }
}
