package io.exclusiveschedule.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Keeps the manual true to the code. */
class ManualTest {

    private static final String REFERENCE = Repository.text(Repository.ROOT.resolve("docs/reference.md"));
    private static final List<String> SOURCES = Repository.files(".java").stream()
            .map(Repository::text)
            .map(ManualTest::withoutBlanks)
            .toList();

    static List<Path> pages() {
        return Repository.files(".md");
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyJavaExampleIsCodeThatTheBuildCompiles(Path page) {
        assertThat(Repository.matches("(?s)```java\n(.*?)```", Repository.text(page)))
                .allMatch(
                        example -> SOURCES.stream().anyMatch(source -> source.contains(withoutBlanks(example))),
                        "appears in a source file");
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsSomewhere(Path page) {
        assertThat(Repository.matches("]\\((?!https?:)([^)]+)\\)", Repository.text(page)))
                .allSatisfy(link -> {
                    String[] parts = link.split("#", -1);
                    Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
                    assertThat(target).exists();
                    if (parts.length > 1) {
                        assertThat(Repository.matches("(?m)^#+ (.*)$", Repository.text(target)))
                                .map(heading -> heading.toLowerCase(Locale.ROOT)
                                        .replaceAll("[^\\w -]", "")
                                        .replace(' ', '-'))
                                .contains(parts[1]);
                    }
                });
    }

    @Test
    void theReferenceHasEveryAttribute() {
        assertThat(ExclusiveSchedule.class.getDeclaredMethods())
                .allSatisfy(attribute -> assertThat(REFERENCE).contains("| `" + attribute.getName() + "` |"));
    }

    @Test
    void theReferenceAndTheMetadataForIdesHaveTheSameProperties() {
        List<String> described = Repository.files("spring-configuration-metadata.json").stream()
                .flatMap(file ->
                        Repository.matches("\"name\": \"exclusive-schedule\\.([^\"]+)\"", Repository.text(file))
                                .stream())
                .filter(name -> !Set.of("jdbc", "redis", "fence").contains(name))
                .toList();
        String section = REFERENCE.substring(REFERENCE.indexOf("## Properties"), REFERENCE.indexOf("## Names"));
        assertThat(Repository.matches("(?m)^\\| `([^`]+)` \\|", section))
                .isNotEmpty()
                .hasSameElementsAs(described);
    }

    private static String withoutBlanks(String code) {
        return code.replaceAll("\\s+", "");
    }
}
