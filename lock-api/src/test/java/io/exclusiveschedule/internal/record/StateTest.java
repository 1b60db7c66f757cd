package io.exclusiveschedule.internal.record;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.exclusiveschedule.Outcome;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StateTest {

    private static final State NONE = State.parse("job", null);

    @Test
    void theStoredTextNeverChanges() {
        State state = NONE.with(Fact.PAUSED_BY, "Zoë & co=1")
                .with(Fact.ATTEMPT, 2)
                .with(Fact.TICK, Instant.parse("2026-01-05T02:00:00Z"))
                .with(Fact.OUTCOME, Outcome.FAILED)
                .with(Fact.GAVE_UP, true)
                .with(Fact.FAILED_KEYS, List.of("a b", "c"));

        assertThat(state.text())
                .isEqualTo("tick=1767578400000&attempt=2&outcome=FAILED&gave-up=1&paused-by=Zo%C3%AB+%26+co%3D1"
                        + "&failed-keys=a+b%0Ac");
        assertThat(State.parse("job", state.text())).isEqualTo(state);
    }

    @Test
    void noTwoFactsShareAName() {
        assertThat(Fact.ALL.stream().map(Fact::toString)).doesNotHaveDuplicates();
    }

    @Test
    void factsOfALaterReleaseOutlastEveryChange() {
        State state = State.parse("job", "future=a%2Fb&tick=5&attempt=1");

        assertThat(state.after(Fact.Life.TICK).with(Fact.RETRIES, true).text()).isEqualTo("retries=1&future=a%2Fb");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "{\"tick\":5}", "tick=soon", "tick=5&", "attempt=-1", "outcome=FINE", "zone=Mars", "cron=%"})
    void aDamagedStateIsRefusedWithTheCure(String text) {
        assertThatThrownBy(() -> State.parse("billing", text))
                .isInstanceOf(UnreadableStateException.class)
                .hasMessageContainingAll("\"billing\"", "set it to null");
    }
}
