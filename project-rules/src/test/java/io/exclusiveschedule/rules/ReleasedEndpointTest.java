package io.exclusiveschedule.rules;

import static io.exclusiveschedule.rules.Application.eventually;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.rules.Application.Answer;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.scheduling.annotation.Scheduled;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The released routes, parameters, statuses and JSON fields, over HTTP. Further fields are allowed. */
class ReleasedEndpointTest {

    private static final String BILLING = "{'job': 'billing'}";
    private static final String TENANT_JOB = "?job=report-%23%7B%23p0%7D";
    private static final Duration HOUR = Duration.ofHours(1);

    /** A tick of the job's cron expression, since {@code run} takes no other. */
    private static final Instant CRON_TICK = Instant.parse("2024-02-29T02:00:00Z");

    private final Instant now = CRON_TICK.plusSeconds(600);

    private final InMemoryLockProvider records = new InMemoryLockProvider(() -> now);

    @Test
    void everyRouteAnswersAsReleased() {
        try (Application node = start(records)) {
            readsAndStopsARun(node);
            pausesAndRuns(node);
            readsAndPausesADynamicName(node);
            assertThat(node.get("").json().at("/jobs").values())
                    .map(job -> job.at("/job").asString())
                    .containsExactlyInAnyOrder("billing", "export", "report-#{#p0}");
            assertRefused(404, node.get("?job=unknown"));
            assertRefused(404, node.get(TENANT_JOB + "&name=report-unknown"));
            assertRefused(404, node.post("run", "{'job': 'export', 'method': 'jobs.unknown'}"));
            assertRefused(400, node.post("run", "{'job': 'export', 'tick': 'yesterday'}"));
            assertRefused(400, node.post("run", "{'job': 'export', 'tick': '" + now.plusSeconds(600) + "'}"));
        }
    }

    @Test
    void aStoreThatIsDownIsA503AndRunsNothing() {
        WatchedStore store = new WatchedStore();
        try (Application node = start(store)) {
            store.down = true;

            assertRefused(503, node.get("?job=billing"));
            assertThat(node.post("run", "{'job': 'export'}").status()).isEqualTo(503);
        }
    }

    private void readsAndStopsARun(Application node) {
        eventually().until(() -> !records.read(List.of("billing")).records().isEmpty());
        LockSpec billing = LockSpec.named("billing");
        Claim earlier = Claim.direct(LockRequest.of(billing, "first", "shop-1"));
        records.claim(List.of(earlier));
        records.release(List.of(Release.of(earlier.request(), Outcome.SUCCEEDED)));
        Instant tick = now.minus(HOUR);
        LockRecord seen =
                requireNonNull(records.read(List.of("billing")).records().get("billing"));
        Claim running =
                Claim.of(LockRequest.of(billing, "second", "shop-2"), seen, tick, 1, requireNonNull(seen.state()));
        long token = ((Acquisition.Granted) records.claim(List.of(running)).get(0)).token();
        assertHas(node.get("?job=billing"), """
                {'jobs': [{
                  'job': 'billing', 'methods': ['jobs.bill'], 'schedules': ['cron 0 0 2 29 2 * (UTC)'],
                  'storeTime': '%1$s', 'name': 'billing', 'state': 'HELD', 'paused': false,
                  'holder': 'shop-2', 'leaseEnd': '%2$s', 'stopRequested': false, 'lastSuccess': '%1$s',
                  'lastRun': {'node': 'shop-2', 'token': %3$d, 'startedAt': '%1$s', 'outcome': 'RUNNING'},
                  'lastTick': {'tick': '%4$s', 'node': 'shop-2', 'attempt': 1, 'abandoned': false}
                }]}""".formatted(now, now.plusSeconds(30), token, tick));
        assertHas(node.post("run", BILLING), "{'result': 'SKIPPED', 'job': 'billing', 'reason': 'HELD'}");
        assertHas(node.post("stop", BILLING), "{'result': 'STOP_REQUESTED', 'job': 'billing'}");
        assertHas(node.get("?job=billing"), "{'jobs': [{'stopRequested': true}]}");
        assertHas(node.post("release", BILLING), "{'result': 'RELEASED', 'job': 'billing'}");
        assertHas(
                node.get("?job=billing"),
                "{'jobs': [{'state': 'FREE', 'lastRun': {'outcome': 'FORCED', 'finishedAt': '" + now + "'}}]}");
        assertThat(node.post("stop", BILLING).result()).isEqualTo("200 NOT_HELD");
        assertThat(node.post("release?job=billing", "{}").result()).isEqualTo("200 NOT_HELD");
    }

    private void pausesAndRuns(Application node) {
        assertHas(node.post("pause", BILLING), "{'result': 'PAUSED', 'job': 'billing'}");
        assertHas(node.get("?job=billing"), "{'jobs': [{'paused': true}]}");
        assertThat(node.post("run", BILLING).result()).isEqualTo("200 SKIPPED PAUSED");
        assertHas(node.post("resume", BILLING), "{'result': 'RESUMED', 'job': 'billing'}");
        String withTick = "{'job': 'billing', 'method': 'jobs.bill', 'tick': '" + CRON_TICK + "'}";
        assertHas(node.post("run", withTick), "{'result': 'STARTED', 'job': 'billing'}");
        awaitSuccess(node, "billing");
        assertThat(node.post("run", withTick).result()).isEqualTo("200 SKIPPED TICK_SERVED");

        assertThat(node.post("run", "{'job': 'export'}").result()).isEqualTo("200 STARTED");
        awaitSuccess(node, "export");
        assertHas(node.get("?job=export"), "{'jobs': [{'schedules': [], 'notBefore': '" + now.plus(HOUR) + "'}]}");
        assertThat(node.post("run", "{'job': 'export'}").result()).isEqualTo("200 SKIPPED TOO_SOON");
    }

    private static void readsAndPausesADynamicName(Application node) {
        node.bean(Jobs.class).report("acme");
        assertThat(node.post("pause", "{'job': 'report-#{#p0}', 'name': 'report-acme'}")
                        .result())
                .isEqualTo("200 PAUSED");
        String expected = """
                {'jobs': [{'job': 'report-#{#p0}', 'moreNames': false, 'names': [
                  {'name': 'report-acme', 'state': 'FREE', 'paused': true, 'lastRun': {'outcome': 'SUCCEEDED'}}
                ]}]}""";
        assertHas(node.get(TENANT_JOB), expected);
        assertHas(node.get(TENANT_JOB + "&name=report-acme"), expected);
    }

    private static Application start(LockProvider store) {
        return new Application()
                .withStore(store)
                .withBean("jobs", Jobs.class, new Jobs())
                .withEndpoint()
                .start();
    }

    private static void awaitSuccess(Application node, String job) {
        eventually()
                .until(() ->
                        node.get("?job=" + job).text("/jobs/0/lastRun/outcome").equals("SUCCEEDED"));
    }

    private static void assertRefused(int status, Answer answer) {
        assertThat(answer.status()).as("%s", answer).isEqualTo(status);
        assertThat(answer.text("/error")).isNotBlank();
    }

    private static void assertHas(Answer answer, String expected) {
        assertThat(answer.status()).as("%s", answer).isEqualTo(200);
        assertHas(answer.json(), JsonMapper.shared().readTree(expected.replace('\'', '"')), "");
    }

    private static void assertHas(JsonNode actual, JsonNode expected, String path) {
        if (expected.isObject()) {
            expected.properties()
                    .forEach(field ->
                            assertHas(actual.path(field.getKey()), field.getValue(), path + "/" + field.getKey()));
        } else if (expected.isArray() && actual.isArray() && actual.size() == expected.size()) {
            for (int i = 0; i < expected.size(); i++) {
                assertHas(actual.get(i), expected.get(i), path + "/" + i);
            }
        } else {
            assertThat(actual.toString()).as(path).isEqualTo(expected.toString());
        }
    }

    static class Jobs {

        @Scheduled(cron = "0 0 2 29 2 *", zone = "UTC")
        @ExclusiveSchedule(name = "billing")
        void bill() {}

        @ExclusiveSchedule(name = "export", lockAtLeastFor = "1h")
        void export() {}

        @ExclusiveSchedule(name = "report-#{#p0}")
        void report(String tenant) {}
    }
}
