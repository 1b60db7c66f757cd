package io.exclusiveschedule.internal.record;

import static io.exclusiveschedule.internal.record.Ledgers.BLANK;
import static io.exclusiveschedule.internal.record.Ledgers.EACH_MINUTE;
import static io.exclusiveschedule.internal.record.Ledgers.TICKS;
import static io.exclusiveschedule.internal.record.Ledgers.at;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimetableTest {

    private static final ZoneId UTC = ZoneId.of("UTC");
    private static final ZoneId NEW_YORK = ZoneId.of("America/New_York");
    private static final State RAN_AT_2 = BLANK.state().with(Fact.TICK, at(0));

    @Test
    void itKnowsItsTicks() {
        assertThat(TICKS.gives(at(60))).isTrue();
        assertThat(TICKS.gives(at(61))).isFalse();
    }

    @Test
    void theLatestTickIsFoundAmongSeveralInOneStep() {
        Schedule offset = Schedule.cron(
                "a second later", time -> TICKS.firstAfter(time.minusSeconds(1)).plusSeconds(1));

        assertThat(Timetable.of(List.of(EACH_MINUTE, offset)).latestBetween(at(-200), at(50)))
                .isEqualTo(at(1));
    }

    @Test
    void aTickCarriesTheWallClockThatGaveIt() {
        State state = Timetable.of(List.of(daily(3, UTC), daily(2, UTC))).withWallClock(RAN_AT_2);

        assertThat(state.get(Fact.CRON)).isEqualTo("daily at 2");
    }

    @Test
    void onlyTheSameExpressionInAnotherZoneCountsAsServed() {
        State inUtc = Timetable.of(List.of(daily(2, UTC))).withWallClock(RAN_AT_2);

        assertThat(Timetable.of(List.of(daily(2, NEW_YORK))).sameLocalTimeAs(inUtc))
                .isEqualTo(at(5 * 3600));
        assertThat(Timetable.of(List.of(daily(3, NEW_YORK))).sameLocalTimeAs(inUtc))
                .isNull();
        assertThat(Timetable.of(List.of(daily(2, NEW_YORK), daily(2, UTC))).sameLocalTimeAs(inUtc))
                .isNull();
    }

    private static Schedule daily(int hour, ZoneId zone) {
        return Schedule.cron(
                "daily",
                new WallClock(
                        "daily at " + hour,
                        () -> zone,
                        time -> time.minusHours(hour).toLocalDate().plusDays(1).atTime(hour, 0)));
    }
}
