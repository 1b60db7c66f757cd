package io.exclusiveschedule.drills;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.drills.history.Fault;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StrikeTest {

    @Test
    void theSeedDecidesThePlan() {
        assertThat(Strike.plan(1, 30, Backend.REDIS, Set.of()))
                .hasSize(30)
                .isEqualTo(Strike.plan(1, 30, Backend.REDIS, Set.of()))
                .isNotEqualTo(Strike.plan(2, 30, Backend.REDIS, Set.of()));
    }

    @Test
    void aRoundHasOneFaultOfEachKindAndOnlyRedisIsWiped() {
        assertThat(Strike.plan(1, 12, Backend.MARIADB, Set.of()))
                .map(Strike::fault)
                .doesNotHaveDuplicates();
        assertThat(Strike.plan(1, 200, Backend.MARIADB, Set.of()))
                .map(Strike::fault)
                .doesNotContain(Fault.WIPE, Fault.CLOCK_STEP);
        assertThat(Strike.plan(1, 200, Backend.REDIS, Set.of(Variant.CLOCK_STEPS)))
                .map(Strike::fault)
                .contains(Fault.WIPE, Fault.CLOCK_STEP);
    }

    @Test
    void aGroupOfServersFailsOverAndTheFirstKillFollowsACommit() {
        List<Strike> plan = Strike.plan(1, 9, Backend.MONGO_SET, Set.of());
        assertThat(plan)
                .map(Strike::fault)
                .contains(Fault.STEP_DOWN, Fault.FAILOVER)
                .doesNotContain(Fault.RESTART);
        assertThat(plan)
                .filteredOn(strike -> strike.fault() == Fault.KILL)
                .map(Strike::aim)
                .containsExactly(Strike.Aim.JUST_COMMITTED);
    }
}
