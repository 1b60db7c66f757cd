package io.exclusiveschedule.internal.record;

import static io.exclusiveschedule.Outcome.FAILED;
import static io.exclusiveschedule.Outcome.SUCCEEDED;
import static io.exclusiveschedule.internal.record.Ledgers.BLANK;
import static io.exclusiveschedule.internal.record.Ledgers.EVERY_TICK;
import static io.exclusiveschedule.internal.record.Ledgers.JOB;
import static io.exclusiveschedule.internal.record.Ledgers.TICKS;
import static io.exclusiveschedule.internal.record.Ledgers.at;
import static io.exclusiveschedule.internal.record.Ledgers.ended;
import static io.exclusiveschedule.internal.record.Ledgers.ran;
import static io.exclusiveschedule.internal.record.Ledgers.started;
import static io.exclusiveschedule.internal.record.Ledgers.with;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class OrdersTest {

    private static final LockSpec WITH_GAP = JOB.withLockAtLeastFor(Duration.ofMinutes(10));
    private static final Ledger SCHEDULED = with(BLANK, Fact.SCHEDULE, TICKS.fingerprint());

    @Test
    void aSecondPauseKeepsTheFirstAuthor() {
        Ledger paused = Orders.pause(BLANK, at(0), "operator");

        assertThat(Orders.pause(paused, at(1), "another").state().get(Fact.PAUSED_BY))
                .isEqualTo("operator");
    }

    @Test
    void aResumeSkipsTheTicksOfThePauseAndNoEarlierOne() {
        Ledger paused = Orders.pause(SCHEDULED, at(10), null);

        assertThat(Orders.resume(paused, at(50), TICKS).settledThrough()).isBefore(at(0));
        assertThat(Orders.resume(paused, at(130), TICKS).settledThrough()).isEqualTo(at(120));
        assertThat(Orders.resume(paused, at(130), Timetable.NONE).settledThrough())
                .isEqualTo(at(130));
        assertThat(Orders.resume(SCHEDULED, at(130), TICKS)).isSameAs(SCHEDULED);
    }

    @Test
    void aStopOfAFreeLockChangesNothing() {
        Ledger free = ran(JOB, FAILED);

        assertThat(Orders.stop(free, at(2))).isSameAs(free);
    }

    @Test
    void aStopOfARoundIsAnOrderToItsKeys() {
        Ledger held = started(JOB, BLANK, 0, 0);

        assertThat(Orders.stop(held, at(1)).state().get(Fact.STOP)).isNull();
        assertThat(Orders.stop(with(held, Fact.ROUND, true), at(1)).state().get(Fact.STOP))
                .isEqualTo(at(1));
    }

    @Test
    void eachOrderIsLaterThanTheOneBeforeWhateverTheClockSays() {
        assertThat(Orders.nextOrder(BLANK.state().with(Fact.STOP, at(9)), at(5)))
                .isEqualTo(at(9).plusMillis(1));
    }

    @Test
    void aSkipOpensARoundAgainOnlyIfItGaveSomethingUp() {
        Ledger skipped = Orders.skip(with(ran(JOB, FAILED), Fact.ROUND, true), at(0), at(5));
        Ledger seenTo = with(skipped, Fact.KEY_ASKED, null);

        assertThat(skipped.state().get(Fact.KEY_ASKED)).isEqualTo(at(5));
        assertThat(Orders.skip(seenTo, at(0), at(6)).isSameAs(seenTo)).isTrue();
        assertThat(Orders.skip(ran(JOB, FAILED), at(0), at(5)).state().get(Fact.KEY_ASKED))
                .isNull();
    }

    @Test
    void aResetBringsTheTimesOfAWrongClockBackAndKeepsTheToken() {
        Ledger ahead = ended(JOB, started(JOB, BLANK, 600, 600), SUCCEEDED, 601);

        Ledger reset = Orders.reset(ahead, at(5));

        long token = ahead.record().lease().token();
        assertThat(reset.record().schedule())
                .isEqualTo(new LockRecord.SchedulePart(at(5), token, "node", at(5), at(5), 1));
        assertThat(reset.record().lease().token()).isEqualTo(token);
        assertThat(reset.record().lease().succeededAt()).isEqualTo(at(5));
        assertThat(reset.servedThrough()).isEqualTo(at(5));
        assertThat(reset.settledThrough()).isEqualTo(at(5));
        assertThat(reset.state().get(Fact.WINDOW)).isEqualTo(at(5));
        assertThat(reset.state().get(Fact.SCHEDULE_SINCE))
                .as("so that nothing is caught up twice")
                .isEqualTo(at(600));
    }

    @Test
    void aResetUnderEveryTickLeavesTheTicksOwed() {
        Ledger ahead = with(started(EVERY_TICK, BLANK, 600, 600), Fact.EVERY_TICK_SINCE, at(0));

        assertThat(Orders.reset(ahead, at(5)).state().get(Fact.SCHEDULE_SINCE)).isNull();
    }

    @Test
    void aResetOfASoundRecordChangesNothing() {
        for (Ledger sound : List.of(BLANK, ran(JOB, SUCCEEDED), started(JOB, BLANK, 0, 0))) {
            assertThat(Orders.reset(sound, at(5)).isSameAs(sound)).isTrue();
        }
    }

    @Test
    void endingAWaitFreesTheLockAndTheTicksThatWereToFallInIt() {
        Ledger waiting = ran(WITH_GAP, SUCCEEDED);

        Ledger free = Orders.endWait(waiting, at(70));

        assertThat(waiting.settledThrough()).isEqualTo(at(540));
        assertThat(free.settledThrough()).isEqualTo(at(70));
        assertThat(free.record().obstacle(at(70))).isEmpty();
    }

    @Test
    void aNestedCallLengthensOnlyItsOwnRunsWait() {
        Ledger held = started(WITH_GAP, BLANK, 0, 0);

        assertThat(Orders.holdAtLeast(held, "owner", at(900)).record().notBefore())
                .isEqualTo(at(900));
        assertThat(Orders.holdAtLeast(held, "owner", at(300))).isSameAs(held);
        assertThat(Orders.holdAtLeast(held, "another", at(900))).isSameAs(held);
        assertThat(Orders.holdAtLeast(BLANK, "owner", at(900))).isSameAs(BLANK);
    }
}
