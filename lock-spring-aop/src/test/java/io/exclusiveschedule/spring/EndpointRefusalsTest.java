package io.exclusiveschedule.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.Bean;

/** A request that cannot mean what it says is refused, and never reports success. */
class EndpointRefusalsTest {
    private static final String REPORTS = "report-#{#t}-daily";

    private static final InMemoryLockProvider records = new InMemoryLockProvider();
    private static final BreakableStore second = new BreakableStore(new InMemoryLockProvider());
    private static WebNode node;

    static class Jobs {
        @Bean(defaultCandidate = false)
        static LockProvider second() {
            return second.provider;
        }

        @ExclusiveSchedule(name = "billing", provider = "store")
        public void billing() {}

        @ExclusiveSchedule(name = "export", provider = "second")
        public void export() {}

        @ExclusiveSchedule(name = REPORTS, provider = "store")
        public void report(String t) {}
    }

    @BeforeAll
    static void start() {
        node = new WebNode(records, Jobs.class, WebNode.WRITES);
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    @AfterEach
    void forget() {
        second.down = false;
        records.delete("billing");
    }

    @ParameterizedTest
    @CsvSource({"pause, until", "run, Tick", "pause, action"})
    void anUnknownParameterIsNamed(String action, String parameter) {
        assertThat(node.post(action, Map.of("job", "billing", parameter, "resume"))
                        .summary())
                .startsWith("400 \"" + parameter + "\" is no parameter");
        assertThat(node.post(action + "?" + parameter + "=resume", "billing").status())
                .isEqualTo(400);
        assertThat(records.read(List.of("billing")).records()).isEmpty();
    }

    @Test
    void aReadIsHeldToTheSameRule() {
        assertThat(Map.of(
                        "?Job=billing", "\"Job\" is no parameter",
                        "?job=billing&job=export", "more than once",
                        "?recent=31", "from 0 to 30",
                        "?limit=ten", "from 1 to 500",
                        "?job=billing&cursor=a", "Leave it out",
                        "/keys?job=billing", "has no keys",
                        "/history?job=billing&outcome=BAD", "is no outcome"))
                .allSatisfy((query, cure) ->
                        assertThat(node.get(query).summary()).startsWith("400").contains(cure));
        assertThat(node.get("?_=1767578400").status()).isEqualTo(200);
        assertThat(node.get("/history?job=billing").summary()).startsWith("501").contains("history.enabled=true");
        assertThat(node.get("/ui").summary()).startsWith("404").contains("lock-dashboard");
        assertThat(node.get("/billing").summary()).startsWith("404").contains("?job=");
    }

    @ParameterizedTest
    @ValueSource(strings = {"acme", "report-acme", "acme-daily", "report-daily", "billing"})
    void aNameThatTheJobCannotHaveIsNotPaused(String name) {
        assertThat(node.post("pause", Map.of("job", REPORTS, "name", name)).summary())
                .startsWith("400")
                .contains(". Set ");
        assertThat(records.read(List.of(name)).records()).isEmpty();
    }

    @Test
    void aNameThatItCanHaveIsPausedAheadOfItsFirstRun() {
        assertThat(node.post("pause", Map.of("job", REPORTS, "name", "report-acme-daily"))
                        .summary())
                .isEqualTo("200 PAUSED");
    }

    @Test
    void theManualSaysThatParametersInTheQueryStillNeedTheContentType() throws IOException {
        assertThat(node.postBare("pause?job=billing").status()).isEqualTo(415);
        assertThat(node.postBare("pause?job=billing", "Content-Type", "application/json")
                        .summary())
                .isEqualTo("200 PAUSED");
        assertThat(Files.readString(Path.of("../docs/operations.md"))).contains("| 415 |");
    }

    @ParameterizedTest
    @ValueSource(strings = {"job", "name", "key", "method", "tick"})
    void aHugeValueIsNotEchoed(String parameter) {
        Map<String, String> body = new HashMap<>(Map.of("job", "billing"));
        body.put(parameter, "x".repeat(5_000_000));

        WebNode.Answer answer = node.post("run", body);

        assertThat(answer.status()).isIn(400, 404);
        assertThat(answer.body().length()).isLessThan(1_000);
    }

    @Test
    void aStoreThatIsDownHidesNoOtherStoresJobs() {
        second.down = true;

        WebNode.Answer all = node.get("");

        assertThat(all.status()).isEqualTo(200);
        assertThat(all.json().at("/jobs/0/state").asString()).isEqualTo("FREE");
        assertThat(all.json().at("/jobs/1/state").asString()).isEqualTo("UNKNOWN");
        assertThat(all.json().at("/jobs/1/error").asString()).contains("Connection refused");
        assertThat(node.get("?job=export").status()).isEqualTo(503);
    }
}
