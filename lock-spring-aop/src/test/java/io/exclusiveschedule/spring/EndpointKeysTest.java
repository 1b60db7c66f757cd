package io.exclusiveschedule.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.spring.internal.observe.RunMeters;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.scheduling.annotation.Scheduled;
import tools.jackson.databind.JsonNode;

/** Keys, dynamic names and history over HTTP, on two nodes. */
class EndpointKeysTest {
    private static final String JOB = "invoices";
    private static final String NAMES = "tenant-#{#id}";

    private static final InMemoryLockProvider records = new InMemoryLockProvider();
    private static final List<Long> ran = new CopyOnWriteArrayList<>();
    private static final Set<Long> failing = ConcurrentHashMap.newKeySet();
    private static final Map<Long, Semaphore> stuck = new ConcurrentHashMap<>();
    private static WebNode one;
    private static WebNode two;

    static class Jobs {
        @Scheduled(cron = "0 0 0 29 2 *")
        @ExclusiveSchedule(name = JOB, forEach = "{1, 2, 3, 4, 5}", parallelism = 2, lockAtMostFor = "6s")
        public void invoice(long tenant) throws InterruptedException {
            ran.add(tenant);
            if (failing.contains(tenant)) {
                throw new IllegalStateException("no address for " + tenant);
            }
            stuck.getOrDefault(tenant, new Semaphore(1)).acquire();
        }

        @Scheduled(cron = "-")
        @ExclusiveSchedule(name = "unscheduled", forEach = "{'a', null}")
        public void unscheduled() {}

        @ExclusiveSchedule(name = NAMES)
        public void tenant(String id) {}
    }

    @BeforeAll
    static void start() {
        one = new WebNode(records, Jobs.class, WebNode.WRITES, "exclusive-schedule.history.enabled=true");
        two = new WebNode(records, Jobs.class, WebNode.WRITES, "exclusive-schedule.history.enabled=true");
    }

    @AfterAll
    static void stop() {
        one.close();
        two.close();
    }

    @AfterEach
    void forget() {
        ran.clear();
        failing.clear();
        stuck.clear();
    }

    @Test
    void failedKeysAreCountedFoundAndRetriedOneByOneOrAllAtOnce() {
        failing.addAll(List.of(2L, 4L, 5L));
        assertThat(one.post("run", JOB).summary()).isEqualTo("200 STARTED");
        awaitRound("FAILED");

        assertThat(two.job(JOB).get("keys").toString())
                .isEqualTo(
                        "{\"total\":5,\"done\":2,\"running\":0,\"failed\":3,\"waiting\":0,\"skipped\":0,\"paused\":0,\"behind\":0}");
        JsonNode first = keys("&outcome=failed&limit=2");
        JsonNode rest =
                keys("&outcome=failed&limit=2&cursor=" + first.get("nextCursor").asString());
        assertThat(first.get("keys").findValuesAsString("key")).containsExactly("2", "4");
        assertThat(rest.get("keys").findValuesAsString("key")).containsExactly("5");
        assertThat(rest.has("nextCursor")).isFalse();
        eventually(() -> keys("").at("/keys/1/error/message").asString("").equals("no address for 2"));

        int attempts = keys("").at("/keys/3/attempt").asInt();
        ran.clear();
        failing.clear();
        assertThat(two.post("retry", key("1")).json().get("message").asString()).contains("nothing to retry");
        assertThat(two.post("retry", key("04")).summary()).isEqualTo("200 STARTED");
        awaitRound("FAILED");
        assertThat(ran).containsExactly(4L);
        assertThat(keys("").at("/keys/3/attempt").asInt()).isEqualTo(attempts + 1);

        assertThat(one.post("retry", JOB).summary()).isEqualTo("200 STARTED");
        awaitRound("SUCCEEDED");
        assertThat(ran).containsExactlyInAnyOrder(4L, 2L, 5L);
        assertThat(keys("").get("tick")).isEqualTo(first.get("tick"));
        assertThat(one.post("retry", JOB).summary()).isEqualTo("200 SKIPPED TICK_SERVED");
        eventually(() -> two.get("/history?job=invoices&outcome=SUCCEEDED&limit=1")
                        .json()
                        .at("/runs/0/keys/done")
                        .asInt(0)
                == 5);
    }

    @Test
    void anOpenRoundTakesUpARetriedKeyAndOneKeyCanBeStopped() {
        failing.add(1L);
        stuck.put(2L, new Semaphore(0));
        one.post("run", JOB);
        eventually(() -> keys("").at("/counts/done").asInt() == 3
                && keys("").at("/counts/running").asInt() == 1);
        assertThat(one.post("run", JOB).summary()).isEqualTo("200 SKIPPED HELD");
        assertThat(one.post("retry", key("2")).summary()).isEqualTo("200 SKIPPED HELD");

        failing.clear();
        assertThat(two.post("retry", key("1")).summary()).isEqualTo("200 QUEUED");
        eventually(() -> keys("").at("/counts/done").asInt() == 4);
        assertThat(two.post("stop", key("2")).summary()).isEqualTo("200 STOP_REQUESTED");

        awaitRound("FAILED");
        assertThat(keys("").at("/keys/1/outcome").asString()).isEqualTo("STOPPED");
    }

    @Test
    void aPausedKeyIsSkippedAndMetersCountRoundsApartFromKeys() {
        double rounds = succeeded("runs");
        double keyRuns = succeeded("key.runs");
        assertThat(one.post("pause", key("3")).summary()).isEqualTo("200 PAUSED");

        one.post("run", JOB);
        awaitRound("SUCCEEDED");

        assertThat(ran).containsExactlyInAnyOrder(1L, 2L, 4L, 5L);
        JsonNode skipped = keys("&outcome=SKIPPED").get("keys");
        assertThat(skipped.findValuesAsString("key")).containsExactly("3");
        assertThat(skipped.at("/0/health").asString()).isEqualTo("PAUSED");
        assertThat(skipped.at("/0").propertyNames()).contains("paused", "pausedAt");
        assertThat(one.post("retry", key("3")).summary()).isEqualTo("200 SKIPPED PAUSED");
        eventually(() -> succeeded("runs") == rounds + 1 && succeeded("key.runs") == keyRuns + 4);
        assertThat(one.scrape()).doesNotContain("key_runs_seconds_count{exclusive_job=\"tenant");
        assertThat(two.post("resume", key("3")).summary()).isEqualTo("200 RESUMED");
    }

    @Test
    void aKeyThatTheJobDoesNotHaveIsRefused() {
        assertThat(List.of("pause", "resume", "stop", "release", "retry", "reset"))
                .allSatisfy(action -> assertThat(one.post(action, key("6")).summary())
                        .startsWith("404 \"invoices\" has no key \"6\""));
        assertThat(one.post("pause", key("acme")).summary()).startsWith("400").contains("does not fit");
        assertThat(one.post("run", key("1")).summary()).startsWith("400").contains("Leave key out");
        assertThat(one.get("/keys?job=invoices&cursor=x").status()).isEqualTo(400);
        assertThat(one.get("/history?job=invoices&cursor=x").status()).isEqualTo(400);
    }

    @Test
    void aJobWhoseScheduleIsOffCanBeRunForATickAndNamesItsInvalidKeys() {
        Map<String, String> withTick = Map.of("job", "unscheduled", "tick", "2020-01-05T02:00:00Z");
        assertThat(one.post("run", withTick).summary()).isEqualTo("200 STARTED");
        eventually(
                () -> two.job("unscheduled").at("/lastTick/outcome").asString().equals("FAILED"));

        JsonNode keys = two.get("/keys?job=unscheduled").json();

        assertThat(keys.at("/keys/0/state").asString()).isEqualTo("DONE");
        assertThat(keys.at("/counts/failed").asInt()).isOne();
        assertThat(keys.at("/invalid/0").asString()).startsWith("Element 2");
        assertThat(two.post("run", withTick).summary()).isEqualTo("200 SKIPPED TICK_SERVED");
    }

    @Test
    void dynamicNamesArePagedAndTheJobsOwnPauseIsNotAmongThem() {
        List.of("a", "b", "c").forEach(one.context.getBean(Jobs.class)::tenant);
        assertThat(one.post("pause", NAMES).summary()).isEqualTo("200 PAUSED");

        String query = "?limit=2&job=" + WebNode.encoded(NAMES);
        JsonNode first = two.get(query).json().at("/jobs/0");
        JsonNode rest = two.get(query + "&cursor="
                        + WebNode.encoded(first.get("nextCursor").asString()))
                .json()
                .at("/jobs/0");

        assertThat(first.get("paused").asBoolean()).isTrue();
        assertThat(first.get("names").findValuesAsString("name")).containsExactly("tenant-a", "tenant-b");
        assertThat(rest.get("names").findValuesAsString("name")).containsExactly("tenant-c");
        assertThat(rest.get("moreNames").asBoolean()).isFalse();
    }

    private static Map<String, String> key(String key) {
        return Map.of("job", JOB, "key", key);
    }

    private static JsonNode keys(String query) {
        return two.get("/keys?job=" + JOB + query).json();
    }

    private static double succeeded(String timer) {
        return Stream.of(one, two)
                .mapToLong(node -> node.context
                        .getBean(MeterRegistry.class)
                        .get(RunMeters.PREFIX + timer)
                        .tags(RunMeters.JOB_TAG, JOB, "outcome", "succeeded")
                        .timer()
                        .count())
                .sum();
    }

    private static void awaitRound(String outcome) {
        eventually(() -> two.job(JOB).at("/lastTick/outcome").asString("").equals(outcome));
    }

    private static void eventually(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(30))
                .until(condition);
    }
}
