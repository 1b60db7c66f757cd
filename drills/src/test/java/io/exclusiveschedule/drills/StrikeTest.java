package io.exclusiveschedule.drills;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.drills.history.Fault;
import org.junit.jupiter.api.Test;

class StrikeTest {

    @Test
    void theSeedDecidesThePlan() {
        assertThat(Strike.plan(1, 30, Backend.REDIS))
                .hasSize(30)
                .isEqualTo(Strike.plan(1, 30, Backend.REDIS))
                .isNotEqualTo(Strike.plan(2, 30, Backend.REDIS));
    }

    @Test
    void aRoundHasOneFaultOfEachKindAndOnlyRedisIsWiped() {
        assertThat(Strike.plan(1, 7, Backend.MARIADB)).map(Strike::fault).doesNotHaveDuplicates();
        assertThat(Strike.plan(1, 200, Backend.MARIADB)).map(Strike::fault).doesNotContain(Fault.WIPE);
        assertThat(Strike.plan(1, 200, Backend.REDIS)).map(Strike::fault).contains(Fault.values());
    }
}
