package io.exclusiveschedule.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.exclusiveschedule.InMemoryLockProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.scheduling.annotation.Scheduled;

/** Ties the published rules and the manual to what an application exports as soon as it has started. */
class AlertRulesTest {

    private static final Path RULES = Path.of("../docs/prometheus-alerts.yml");
    private static final Path MANUAL = Path.of("../docs/operations.md");
    private static final Path CASES = Path.of("src/test/resources/alert-cases.yml");

    private static List<String> exported;

    @TempDir
    Path folder;

    static class Jobs {

        @ExclusiveSchedule(name = "billing")
        public void billing() {}

        @Scheduled(cron = "-")
        @ExclusiveSchedule(name = "invoices", forEach = "{1, 2}", retryAfter = "1m")
        public void invoice(int tenant) {}
    }

    @BeforeAll
    static void scrape() {
        try (WebNode node =
                new WebNode(new InMemoryLockProvider(), Jobs.class, "exclusive-schedule.history.enabled=true")) {
            exported = matches("(?m)^exclusive_schedule_[^ ]+", node.scrape());
        }
    }

    @Test
    void everySeriesOfTheCasesIsExported() throws IOException {
        List<String> fedIn = matches("(?<=series: ').+(?=,job=)", Files.readString(CASES));
        assertThat(fedIn).isNotEmpty().allSatisfy(series -> assertThat(exported).contains(series + "}"));
    }

    @Test
    void theManualListsExactlyTheExportedMeters() throws IOException {
        List<String> documented = matches("(?m)(?<=^\\| `)exclusive\\.schedule\\.[a-z.]+", Files.readString(MANUAL));
        assertThat(exported.stream()
                        .map(series -> series.replaceAll("(_seconds(_count|_sum|_max)?|_total)?(\\{.*)?$", ""))
                        .map(name -> name.replace('_', '.'))
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(documented);
    }

    @Test
    void promtoolAcceptsTheRulesAndSeesEachOneFire() throws Exception {
        Files.copy(RULES, folder.resolve(RULES.getFileName()));
        Files.copy(CASES, folder.resolve(CASES.getFileName()));
        String documented = matches("(?s)(?<=```yaml\n)groups:.*?(?=```)", Files.readString(MANUAL))
                .get(0);
        Files.writeString(folder.resolve("documented.yml"), documented);

        assertThat(promtool("check", "rules", "prometheus-alerts.yml")).contains("8 rules found");
        assertThat(promtool("test", "rules", "alert-cases.yml")).contains("SUCCESS");
    }

    private String promtool(String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of("promtool"));
        command.addAll(List.of(arguments));
        Process process;
        try {
            process = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException missing) {
            String cure = "promtool is not on the PATH: run scripts/test, which installs it";
            assumeTrue(Boolean.parseBoolean(System.getenv("CI")), cure);
            throw new AssertionError(cure, missing);
        }
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    private static List<String> matches(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .toList();
    }
}
