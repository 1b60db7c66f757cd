package io.exclusiveschedule.rules;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.PackageMatcher;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModuleRulesTest {

    private static final String API = Published.ROOT_PACKAGE;
    private static final JavaClasses PUBLISHED = Published.CLASSES;

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "io.exclusiveschedule, ''",
        "~internal.., ''",
        "~spring.., org.springframework.. org.aopalliance.. org.aspectj.. org.reactivestreams reactor.. io.micrometer.. jakarta.ws.rs..",
        "~jdbc.., org.springframework.. com.zaxxer.hikari..",
        "~redis, ~redis.support ~redis.internal org.springframework..",
        "~redis.internal, ~redis.support org.springframework.. io.lettuce..",
        "~redis.support, ~redis org.springframework.util org.springframework.boot.. org.springframework.context.. org.springframework.core.. org.springframework.aot..",
        "~redis.registry, ~redis ~redis.support ~redis.internal org.springframework..",
        "~redisson, ~redis ~redis.support org.redisson.. org.springframework.boot.. org.springframework.context..",
        "~mongo, com.mongodb.. org.bson.. org.springframework..",
        "~dashboard, org.springframework.. jakarta.servlet.. reactor..",
        "~shedlock, net.javacrumbs.shedlock.core org.springframework.boot.. org.springframework.context.. org.springframework.beans..",
        "~test.., org.junit.. org.opentest4j org.testcontainers.. com.redis.. com.mongodb.. org.bson com.github.dockerjava.. org.h2.."
    })
    void aModuleUsesOnlyTheApiAndWhatItIsBuiltOn(String module, String builtOn) {
        String allowed =
                String.join(" ", module, API, "~internal.. java.. javax.. org.slf4j org.jspecify.annotations", builtOn);
        classes()
                .that()
                .resideInAPackage(module.replace("~", API + "."))
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(allowed.strip().replace("~", API + ".").split(" "))
                .check(PUBLISHED);
    }

    @Test
    void everyPackageOfAPublishedModuleIsUnderARule() throws NoSuchMethodException {
        List<PackageMatcher> rules = Stream.of(ModuleRulesTest.class
                        .getDeclaredMethod("aModuleUsesOnlyTheApiAndWhatItIsBuiltOn", String.class, String.class)
                        .getAnnotation(CsvSource.class)
                        .value())
                .map(row -> PackageMatcher.of(row.replaceFirst(",.*", "").replace("~", API + ".")))
                .toList();
        assertThat(Repository.files("package-info.java"))
                .filteredOn(file -> Repository.ROOT.relativize(file).toString().matches("lock-[^/]*/src/main/.*"))
                .map(file -> Repository.matches("package (\\S+);", Repository.text(file))
                        .get(0))
                .isNotEmpty()
                .allMatch(PUBLISHED::containPackage, "is in a dependency of project-rules")
                .allMatch(name -> rules.stream().anyMatch(rule -> rule.matches(name)), "has a row in the table above");
    }

    @Test
    void everyPublicTypeHasJavadocAndEveryPackageIsNullMarked() {
        List<Path> sources = Repository.files(".java").stream()
                .filter(file -> file.toString().replace('\\', '/').contains("/src/main/"))
                .toList();
        assertThat(sources).isNotEmpty().allSatisfy(source -> {
            assertThat(Repository.text(source.resolveSibling("package-info.java")))
                    .contains("@NullMarked");
            String text = Repository.text(source);
            if (Repository.ROOT.relativize(source).toString().startsWith("lock-") && text.contains("\npublic ")) {
                assertThat(text.substring(0, text.indexOf("\npublic "))).contains("\n/**");
            }
        });
    }
}
