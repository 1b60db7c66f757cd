package io.exclusiveschedule.internal.keys;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Schedule;
import io.exclusiveschedule.internal.record.State;
import io.exclusiveschedule.internal.record.Timetable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a key owes under {@code everyTick} at tick 11, when its record has no note of being listed at tick 10. */
class KeyRulesTest {

    private static final State NOTHING = State.parse("billing", null);
    private static final State DONE_THROUGH_3 =
            NOTHING.with(Fact.SUCCEEDED, tick(3)).with(Fact.LISTED, tick(3)).with(Fact.TICK, tick(3));

    private final KeyRules rules = new KeyRules(
            LockSpec.named("billing").withEveryTick(true).withCatchUpWithin(Duration.ofDays(1)),
            Timetable.of(List.of(Schedule.cron("each second", time -> tick(time.getEpochSecond() + 1)))),
            ledger(NOTHING.with(Fact.TICK, tick(11)).with(Fact.LAST_LIST, tick(10))));

    @Test
    void aKeyThatWasLeftOutOwesOnlyWhatCameSince() {
        assertThat(rules.oldestOwed(ledger(DONE_THROUGH_3))).isEqualTo(tick(11));
    }

    @Test
    void aKeyWhoseGrantWasGivenBackStillOwesThatTick() {
        assertThat(rules.oldestOwed(ledger(DONE_THROUGH_3.with(Fact.TICK, tick(4)))))
                .isEqualTo(tick(4));
    }

    @Test
    void aNewKeyWhoseGrantWasGivenBackOwesNothingBeforeThatTick() {
        assertThat(rules.oldestOwed(ledger(NOTHING.with(Fact.TICK, tick(10))))).isEqualTo(tick(10));
    }

    private static Instant tick(long number) {
        return Instant.ofEpochSecond(number);
    }

    private static Ledger ledger(State state) {
        return Ledger.written(LockRecord.blank("billing", "billing"), state);
    }
}
