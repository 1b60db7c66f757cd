package io.exclusiveschedule.drills;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.exclusiveschedule.drills.node.Sabotage;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {

    @Test
    void takesOrdinarySpellings() {
        assertThat(Options.parse("Redis_Registry ", "--seed=-5", "--faults", "200", "--break", "FENCE", "--Mixed"))
                .isEqualTo(new Options(
                        Set.of(Backend.REDIS_REGISTRY), -5, 200, 1, Set.of(Variant.MIXED), Set.of(Sabotage.FENCE)));
        assertThat(Options.parse().backends()).hasSize(6).noneMatch(Backend::failsOver);
        assertThat(Options.parse("--mixed").backends()).contains(Backend.MONGO);
        assertThat(Options.parse("--clock-steps").backends()).hasSize(5).doesNotContain(Backend.MONGO);
    }

    @ParameterizedTest
    @CsvSource({
        "oracle, \"oracle\" is no backend or option: use postgresql|",
        "--seed, --seed needs a value",
        "--faults=many, --faults is \"many\": use a whole number",
        "--faults=-1, use 0 to 10000",
        "--break=all, use renewals|",
        "--clusters=0, use 1 to 8",
        "--mixed --tls, use --mixed or --tls",
        "--clock-steps mongo, drill it by itself"
    })
    void refusesABadWordWithTheCure(String word, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Options.parse(word.split(" ")))
                .withMessageContaining(message);
    }
}
