package io.exclusiveschedule.internal.record;

import static io.exclusiveschedule.internal.record.Ledgers.BLANK;
import static io.exclusiveschedule.internal.record.Ledgers.at;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class KeyCountsTest {

    private static final State ROUND = BLANK.state().with(Fact.TICK, at(0));
    private static final State TWO_OF_THREE = new KeyCounts(2, 0, 1, 0, 0).writeTo(ROUND);

    @Test
    void theyAreReadAsTheyWereWritten() {
        KeyCounts counts = new KeyCounts(1, 2, 4, 8, 16);

        assertThat(KeyCounts.in(counts.writeTo(ROUND))).isEqualTo(counts);
        assertThat(counts.total()).isEqualTo(31);
    }

    @Test
    void followersHearOnlyOfNewSuccesses() {
        assertThat(goodRounds(0, ROUND)).isZero();
        assertThat(goodRounds(2, TWO_OF_THREE)).isEqualTo(1);
        assertThat(goodRounds(3, TWO_OF_THREE)).isEqualTo(2);
        assertThat(goodRounds(1, TWO_OF_THREE.with(Fact.TICK, at(60)))).isEqualTo(2);
    }

    @Test
    void aRepeatMayHideANewSuccessUnlessAllWereDone() {
        State allDone = new KeyCounts(3, 0, 0, 0, 0).writeTo(ROUND);

        assertThat(goodRounds(2, TWO_OF_THREE.with(Fact.REPEAT_ALL, at(5)))).isEqualTo(2);
        assertThat(goodRounds(3, allDone.with(Fact.REPEAT_ALL, at(5)))).isEqualTo(1);
    }

    private static int goodRounds(int doneOfThree, State before) {
        return new KeyCounts(doneOfThree, 0, 3 - doneOfThree, 0, 0)
                .writeTo(before)
                .count(Fact.GOOD_ROUNDS);
    }
}
