package io.exclusiveschedule.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import io.exclusiveschedule.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A program that follows the released manual still compiles and links. Each run leaves the names that today's manual shows
 * in {@code target/api.txt}: at a release, and only then, copy it over {@code released-api.txt}.
 */
class ReleasedApiTest {

    private static final Api RELEASED = Api.parse(Repository.text(Path.of("src/test/resources/released-api.txt")));

    @Test
    void nothingThatTheReleasedManualShowsIsRemovedOrChanged() throws IOException {
        Api today = Api.of(Published.CLASSES.stream()
                .filter(type -> !type.getPackageName().contains("internal"))
                .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC)
                        || type.getModifiers().contains(JavaModifier.PROTECTED))
                .<Class<?>>map(JavaClass::reflect)
                .filter(Api::isPromised));
        Files.writeString(
                Path.of("target/api.txt"),
                ShownNames.inManualAt(Repository.ROOT).of(today).toString());
        assertThat(RELEASED.entries()).isNotEmpty();
        assertThat(today.breachesOf(RELEASED)).isEmpty();
    }

    /** Stores keep the constant's name, and during a rolling deploy a released node could not read a new one. */
    @Test
    void thereIsNoNewOutcome() {
        assertThat(Outcome.values())
                .extracting(Outcome::name)
                .containsOnly(
                        "SUCCEEDED", "FAILED", "TIMED_OUT", "STOPPED", "FORCED", "LOST", "SHUT_DOWN", "NOT_STARTED");
    }

    @Test
    void whatTheManualShowsIsFrozenWithTheTypesThatItLeadsTo() {
        Api whole = Api.parse("""
                spring.Shop | class
                  new() | constructor
                  static open(): Till | method
                  close(): Safe | method
                Till | class
                  total(): int | method
                  reset(): void | method
                Safe | class
                  open(): void | method
                """);

        Api shown = new ShownNames("To close the Safe, call `total()`.\n```java\nShop.open();\n```").of(whole);

        assertThat(shown.entries())
                .containsOnlyKeys("spring.Shop", "spring.Shop#static open(): Till", "Till", "Till#total(): int");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "Moved, ''",
        "Removed, size(): int was removed or changed",
        "Retyped, size(): int was removed or changed",
        "Hidden, size(): int is no longer: public",
        "Frozen, size(): int is no longer: overridable",
        "Hollowed, size(): int is no longer: implemented",
        "Demanding, more(): void is new and abstract: give it a default"
    })
    void theComparisonTellsABreachFromAHarmlessChange(String variant, String breach) throws Exception {
        List<String> breaches = asIfNamedShape(Class.forName(ReleasedApiTest.class.getName() + "$" + variant))
                .breachesOf(asIfNamedShape(Original.class));
        assertThat(breaches).isEqualTo(breach.isEmpty() ? List.of() : List.of("shape#" + breach));
    }

    private static Api asIfNamedShape(Class<?> type) {
        return Api.parse(Api.of(Stream.of(type)).toString().replaceFirst("\\S+", "shape"));
    }

    public abstract static class Original {
        public int size() {
            return 0;
        }
    }

    public abstract static class Moved extends Original {
        public void more() {}
    }

    public abstract static class Removed {}

    public abstract static class Retyped {
        public long size() {
            return 0;
        }
    }

    public abstract static class Hidden {
        protected int size() {
            return 0;
        }
    }

    public abstract static class Frozen {
        public final int size() {
            return 0;
        }
    }

    public abstract static class Hollowed {
        public abstract int size();
    }

    public abstract static class Demanding extends Original {
        protected abstract void more();
    }
}
