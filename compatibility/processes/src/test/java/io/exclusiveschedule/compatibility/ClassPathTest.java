package io.exclusiveschedule.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.SpringBootVersion;

class ClassPathTest {
    // Spring itself needs micrometer-observation and micrometer-commons.
    private static final String NEVER = "kotlin micrometer-core actuator aspectj spring-web spring-orm jedis shedlock"
            + " lock-test junit assertj awaitility mockito testcontainers spring-test";

    // Lettuce and Redisson bring Reactor themselves.
    @ParameterizedTest
    @CsvSource({
        "jdbc,           reactor reactive-streams redis lettuce",
        "redis,          jdbc HikariCP spring-integration redisson",
        "redis-registry, jdbc HikariCP redisson",
        "redisson,       jdbc HikariCP spring-integration spring-data lettuce"
    })
    void nothingOptionalIsDraggedIn(String backend, String unwantedHere) throws IOException {
        List<String> jars = Launch.on(backend).jars();

        assertThat(jars).anyMatch(jar -> jar.startsWith("lock-" + backend + "-"));
        assertThat(Stream.of((NEVER + " " + unwantedHere).split(" ")))
                .allSatisfy(unwanted -> assertThat(jars).noneMatch(jar -> jar.contains(unwanted)));
    }

    @Test
    void theApplicationsOwnVersionsWin() throws IOException {
        String boot = System.getProperty("boot.version", SpringBootVersion.getVersion());

        assertThat(Launch.on("jdbc", "redis", "redis-registry", "redisson").jars())
                .contains(boot.startsWith("3.") ? "redisson-3.50.0.jar" : "redisson-4.8.0.jar")
                .filteredOn(jar -> jar.startsWith("spring-boot-"))
                .isNotEmpty()
                .allMatch(jar -> jar.endsWith("-" + boot + ".jar"));
    }
}
