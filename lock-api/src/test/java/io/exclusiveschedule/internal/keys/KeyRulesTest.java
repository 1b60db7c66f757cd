package io.exclusiveschedule.internal.keys;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Schedule;
import io.exclusiveschedule.internal.record.State;
import io.exclusiveschedule.internal.record.Step;
import io.exclusiveschedule.internal.record.Timetable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a key owes under {@code everyTick} at tick 11. */
class KeyRulesTest {

    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    private static final State NOTHING = State.parse("billing", null);
    private static final State DONE_THROUGH_3 =
            NOTHING.with(Fact.SUCCEEDED, tick(3)).with(Fact.LISTED, tick(3)).with(Fact.TICK, tick(3));

    private final KeyRules rules = rulesOfRound(11);

    @Test
    void aKeyThatWasLeftOutOwesOnlyWhatCameSince() {
        assertThat(rules.oldestOwed(ledger(DONE_THROUGH_3))).isEqualTo(tick(11));
    }

    @Test
    void aKeyWhoseGrantWasGivenBackStillOwesThatTick() {
        Ledger givenBack = givenBackInRound(10, DONE_THROUGH_3.with(Fact.LISTED, tick(9)));

        assertThat(givenBack.state().get(Fact.LISTED)).isEqualTo(tick(10));
        assertThat(rules.oldestOwed(givenBack)).isEqualTo(tick(4));
    }

    @Test
    void aNewKeyWhoseGrantWasGivenBackOwesNothingBeforeThatTick() {
        assertThat(rules.oldestOwed(givenBackInRound(10, NOTHING))).isEqualTo(tick(10));
    }

    @Test
    void aKeyWithNoRecordOwesFromItsReceiptUnlessThatIsOldEnoughToHaveBeenSwept() {
        long round = Duration.ofDays(8).toSeconds();
        long week = Duration.ofDays(7).toSeconds();
        State claimed = givenBackInRound(round, NOTHING).state();
        KeyRules later = rulesOfRound(round);

        assertThat(later.oldestOwed(ledger(Ledger.resumed(claimed, tick(round - week + 1)))))
                .isEqualTo(tick(round - week + 2));
        assertThat(later.oldestOwed(ledger(Ledger.resumed(claimed, tick(round - week)))))
                .isEqualTo(tick(round));
    }

    @Test
    void ticksThatWereGivenUpStaySoWhenAKeyResumesFromItsReceipt() {
        long round = Duration.ofDays(8).toSeconds();
        State skipped = givenBackInRound(round, NOTHING).state().with(Fact.PASSED_OVER, tick(round - 5));

        assertThat(rulesOfRound(round).oldestOwed(ledger(Ledger.resumed(skipped, tick(round - 8)))))
                .isEqualTo(tick(round - 4));
    }

    @Test
    void aRecordWrittenAnewCutsNoBacklogButALaterDeployDoes() {
        State anew = NOTHING.with(Fact.TICK, tick(11))
                .with(Fact.WRITTEN_ANEW, tick(8))
                .with(Fact.EVERY_TICK_SINCE, tick(8));

        assertThat(rulesOf(anew).oldestOwed(ledger(DONE_THROUGH_3))).isEqualTo(tick(4));
        assertThat(rulesOf(anew).oldestOwed(ledger(NOTHING))).isEqualTo(tick(9));
        assertThat(rulesOf(anew.with(Fact.EVERY_TICK_SINCE, tick(9))).oldestOwed(ledger(DONE_THROUGH_3)))
                .isEqualTo(tick(10));
    }

    @Test
    void aReceiptFromBeforeTheJobsRecordCountsOnlyIfTheLastRoundFoundThatKeyBehind() {
        State round = NOTHING.with(Fact.TICK, tick(11))
                .with(Fact.WRITTEN_ANEW, tick(8))
                .with(Fact.EVERY_TICK_SINCE, tick(8))
                .with(Fact.LAST_LIST, tick(10));

        assertThat(owedAfterReceipt(round.with(Fact.FAILED_KEYS, List.of("a")), 4))
                .isEqualTo(tick(5));
        assertThat(owedAfterReceipt(round.with(Fact.FAILED_KEYS, List.of("b")), 4))
                .isEqualTo(tick(11));
        assertThat(owedAfterReceipt(round, 9)).isEqualTo(tick(10));
    }

    @Test
    void aKeyThatIsLostWithAReceiptFromBeforeARealDeployOwesTheTicksSinceThat() {
        State round = NOTHING.with(Fact.TICK, tick(11))
                .with(Fact.WRITTEN_ANEW, tick(1))
                .with(Fact.EVERY_TICK_SINCE, tick(8))
                .with(Fact.LAST_LIST, tick(10));

        assertThat(owedAfterReceipt(round, 3)).isEqualTo(tick(9));
    }

    private static Instant owedAfterReceipt(State round, long receipt) {
        State claimed = givenBack(rulesOf(round), 11, NOTHING).state();
        return rulesOf(round).oldestOwed(ledger(Ledger.resumed(claimed, tick(receipt))));
    }

    private static Ledger givenBackInRound(long round, State key) {
        return givenBack(rulesOfRound(round), round, key);
    }

    private static Ledger givenBack(KeyRules rules, long round, State key) {
        Step step = rules.standing("a", ledger(key), null, tick(round)).step();
        return ledger(State.parse("billing", ((Step.Start) step).stateIfUnused()));
    }

    private static KeyRules rulesOfRound(long round) {
        return rulesOf(NOTHING.with(Fact.TICK, tick(round)).with(Fact.LAST_LIST, tick(round - 1)));
    }

    private static KeyRules rulesOf(State round) {
        return new KeyRules(
                LockSpec.named("billing").withEveryTick(true).withCatchUpWithin(Duration.ofDays(1)),
                Timetable.of(List.of(
                        Schedule.cron("each second", time -> Instant.ofEpochSecond(time.getEpochSecond() + 1)))),
                ledger(round));
    }

    private static Instant tick(long number) {
        return START.plusSeconds(number);
    }

    private static Ledger ledger(State state) {
        return Ledger.written(
                LockRecord.blank(RecordNames.ofKey("billing", "a"), "billing").withState(state.text()), state);
    }
}
