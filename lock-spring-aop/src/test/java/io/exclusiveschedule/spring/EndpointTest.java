package io.exclusiveschedule.spring;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.spring.internal.operate.ExclusiveSchedulesEndpoint;
import io.exclusiveschedule.spring.internal.runtime.Stores;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.annotation.ReflectiveRuntimeHintsRegistrar;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.Scheduled;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/** Two nodes on one store, over HTTP. The store's clock is a day behind theirs. */
class EndpointTest {

    private static final String YEARLY = "0 0 0 29 2 *";
    private static final String ODD = "a/b.c {x} 請求 100%+;?";
    private static final String TENANTS = "tenant-#{#id}";
    private static final String TICK = "2020-02-29T00:00:00Z";
    private static final Duration LONG = Duration.ofSeconds(30);

    private static final InMemoryLockProvider records =
            new InMemoryLockProvider(() -> Instant.now().minus(Duration.ofDays(1)));
    private static final BreakableStore store = new BreakableStore(records);
    private static final List<String> ran = new CopyOnWriteArrayList<>();
    private static final Semaphore mayEnd = new Semaphore(0);
    private static WebNode one;
    private static WebNode two;

    static class Jobs {

        @Scheduled(cron = YEARLY, zone = "UTC")
        @ExclusiveSchedule(name = "billing")
        public void billing() {
            ran.add(Thread.currentThread().getName());
        }

        @ExclusiveSchedule(name = "plain")
        void plain() {
            ran.add("plain " + Lease.current().tick().orElse(null));
        }

        @ExclusiveSchedule(name = ODD)
        public void odd() {
            ran.add("odd");
        }

        @Async
        @ExclusiveSchedule(name = "async")
        public CompletableFuture<Void> async() {
            ran.add("async " + Lease.current().tick().orElse(null));
            return CompletableFuture.completedFuture(null);
        }

        @ExclusiveSchedule(name = "reactive")
        public Mono<Boolean> reactive() {
            return Mono.deferContextual(context -> Mono.just(
                    ran.add("reactive " + context.get(Lease.class).tick().orElse(null))));
        }

        @Scheduled(cron = YEARLY, zone = "UTC")
        @ExclusiveSchedule(name = "scheduled-reactive")
        public Mono<Boolean> scheduledReactive() {
            return Mono.deferContextual(context -> Mono.just(ran.add(
                    "scheduled-reactive " + context.get(Lease.class).tick().orElse(null))));
        }

        @Scheduled(cron = YEARLY, zone = "UTC")
        @ExclusiveSchedule(name = "slow", lockAtMostFor = "4s")
        public void slow() {
            try {
                mayEnd.acquire();
            } catch (InterruptedException e) {
                ran.add("told");
                mayEnd.acquireUninterruptibly();
            }
        }

        @ExclusiveSchedule(name = "failing")
        public void failing() {
            throw new IllegalStateException("no luck");
        }

        @ExclusiveSchedule(name = "standby", condition = "false")
        public void standby() {}

        @ExclusiveSchedule(name = "broken-condition", condition = "1 / 0 > 0")
        public void brokenCondition() {}

        @ExclusiveSchedule(name = TENANTS)
        public void tenant(String id) {
            ran.add(id);
        }

        @ExclusiveSchedule(name = "shared")
        public void first() {
            ran.add("first");
        }

        @ExclusiveSchedule(name = "shared")
        public void second() {
            ran.add("second");
        }
    }

    @BeforeAll
    static void start() {
        one = new WebNode(store.provider, Jobs.class, WebNode.WRITES);
        two = new WebNode(store.provider, Jobs.class, WebNode.WRITES);
    }

    @AfterAll
    static void stop() {
        one.close();
        two.close();
    }

    @AfterEach
    void reset() {
        store.down = false;
        for (JsonNode job : one.get("").json().get("jobs")) {
            awaitFree(job.get("job").asString());
            records.delete(job.get("job").asString());
        }
        ran.clear();
    }

    @Test
    void everyNodeSaysWhetherAndWhereAJobRan() {
        assertThat(two.job("billing").propertyNames())
                .containsExactlyInAnyOrder(
                        "job",
                        "methods",
                        "schedules",
                        "health",
                        "attention",
                        "running",
                        "storeTime",
                        "name",
                        "state",
                        "paused",
                        "overdueMillis",
                        "nextRun",
                        "nextRunKind",
                        "actions");

        assertThat(one.post("run", Map.of("job", "billing", "tick", TICK)).summary())
                .isEqualTo("200 STARTED");
        awaitFree("billing");

        JsonNode job = two.job("billing");
        assertThat(job.at("/schedules/0").asString()).isEqualTo("cron " + YEARLY + " (UTC)");
        assertThat(job.at("/lastRun/node").asString()).isEqualTo(nodeName(one));
        assertThat(job.at("/lastRun/outcome").asString()).isEqualTo("SUCCEEDED");
        assertThat(job.at("/lastTick/tick").asString()).isEqualTo(TICK);
        assertThat(job.get("lastSuccess").asString())
                .isEqualTo(record("billing").lease().succeededAt().toString());
        assertThat(withoutStoreTime(one)).isEqualTo(withoutStoreTime(two));
    }

    @Test
    void aPauseOnOneNodeHoldsOnTheOtherUntilItIsResumed() {
        assertThat(one.post("pause", ODD).summary()).isEqualTo("200 PAUSED");
        assertThat(two.job(ODD).get("paused").asBoolean()).isTrue();
        assertThat(two.post("run", ODD).summary()).isEqualTo("200 SKIPPED PAUSED");

        assertThat(two.post("RESUME?job=" + WebNode.encoded(" " + ODD), Map.of())
                        .summary())
                .isEqualTo("200 RESUMED");
        assertThat(one.post("run", ODD).summary()).isEqualTo("200 STARTED");
        await().atMost(LONG).until(() -> ran.equals(List.of("odd")));
    }

    @Test
    void aStoppedRunKeepsItsLockUntilItHasEnded() {
        assertThat(two.post("stop", "slow").summary()).isEqualTo("200 NOT_HELD");
        assertThat(one.post("run", "slow").summary()).isEqualTo("200 STARTED");
        assertThat(two.post("stop", "slow").summary()).isEqualTo("200 STOP_REQUESTED");
        await().atMost(LONG).until(() -> ran.contains("told"));

        JsonNode job = two.job("slow");
        assertThat(job.get("holder").asString()).isEqualTo(nodeName(one));
        assertThat(job.get("stopRequested").asBoolean()).isTrue();
        assertThat(Instant.parse(job.get("leaseEnd").asString()))
                .isAfter(Instant.parse(job.get("storeTime").asString()));
        assertThat(two.post("run", "slow").summary()).isEqualTo("200 SKIPPED HELD");

        mayEnd.release();
        awaitFree("slow");
        assertThat(two.job("slow").at("/lastRun/outcome").asString()).isEqualTo("STOPPED");
    }

    @Test
    void aForcedReleaseFreesTheLockAtOnceAndTheHolderIsTold() {
        one.post("run", "slow");
        assertThat(two.post("release", "slow").summary()).isEqualTo("200 RELEASED");
        assertThat(two.job("slow").get("state").asString()).isEqualTo("FREE");
        assertThat(two.job("slow").at("/lastRun/outcome").asString()).isEqualTo("FORCED");
        assertThat(two.post("release", "slow").summary()).isEqualTo("200 NOT_HELD");
        await().atMost(LONG).until(() -> ran.contains("told"));
        mayEnd.release();
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "async", "reactive", "scheduled-reactive"})
    void promise2_retriesWithOneTickGiveOneRun(String job) {
        List<CompletableFuture<String>> calls = IntStream.range(0, 4)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> (i % 2 == 0 ? one : two)
                                .post("run", Map.of("job", job, "tick", TICK))
                                .summary(),
                        task -> new Thread(task).start()))
                .toList();
        assertThat(calls.stream().map(CompletableFuture::join))
                .containsOnlyOnce("200 STARTED")
                .isSubsetOf("200 STARTED", "200 SKIPPED HELD", "200 SKIPPED TICK_SERVED");
        awaitFree(job);

        assertThat(two.post("run", Map.of("job", job, "tick", "2020-02-29 01:00+01:00"))
                        .summary())
                .isEqualTo("200 SKIPPED TICK_SERVED");
        assertThat(ran).containsExactly(job + " " + TICK);
    }

    @Test
    void withoutATickEveryCallRunsAndTheScheduleIsLeftAlone() {
        for (int i = 0; i < 2; i++) {
            assertThat(one.post("run", "plain").summary()).isEqualTo("200 STARTED");
            awaitFree("plain");
        }
        assertThat(ran).containsExactly("plain null", "plain null");
        assertThat(record("plain").schedule()).isNull();
    }

    @Test
    void aBusySchedulerNeitherDelaysARunNorRepeatsItLater() throws Exception {
        TaskScheduler scheduler = one.context.getBean(TaskScheduler.class);
        var busy = scheduler.schedule(mayEnd::acquireUninterruptibly, Instant.EPOCH);
        await().atMost(LONG).until(mayEnd::hasQueuedThreads);

        assertThat(one.post("run", "billing").summary()).isEqualTo("200 STARTED");
        awaitFree("billing");
        mayEnd.release();
        busy.get(30, SECONDS);
        scheduler.schedule(() -> {}, Instant.now()).get(30, SECONDS);

        assertThat(ran).singleElement().asString().startsWith("exclusive-run-now-");
    }

    @Test
    void aTickThatIsInTheFutureForTheStoreIsRefused() {
        String anHourAgo = Instant.now().minusSeconds(3600).toString();
        assertThat(one.post("run", Map.of("job", "plain", "tick", anHourAgo)).summary())
                .startsWith("400 tick = \"" + anHourAgo + "\" is in the future");
        assertThat(record("plain")).isNull();
    }

    @Test
    void theAnswerIsAboutTheStartAndTheOutcomeIsOnRecord() {
        try (CapturedLog log = new CapturedLog()) {
            assertThat(one.post("run", "failing").summary()).isEqualTo("200 STARTED");
            await().atMost(LONG)
                    .until(() -> log.lines.stream().anyMatch(line -> line.startsWith("ERROR \"failing\" failed")));
            assertThat(log.lines).anyMatch(line -> line.startsWith("INFO Somebody asked through the endpoint for RUN"));
        }
        assertThat(two.job("failing").at("/lastRun/outcome").asString()).isEqualTo("FAILED");
        assertThat(one.post("run", "standby").summary()).isEqualTo("200 SKIPPED CONDITION");
        assertThat(one.post("run", "broken-condition").summary()).startsWith("500 The job was not started");
    }

    @Test
    void aSharedNameNeedsTheMethod() {
        assertThat(one.post("run", "shared").summary()).startsWith("400").contains("Jobs.first", "Jobs.second");
        String second = one.job("shared").at("/methods/1").asString();
        assertThat(one.post("run", Map.of("job", "shared", "method", second)).summary())
                .isEqualTo("200 STARTED");
        await().atMost(LONG).until(() -> ran.equals(List.of("second")));
    }

    @Test
    void dynamicNamesAreListedUpToTheLimitAndSteeredOneByOne() {
        Jobs jobs = one.context.getBean(Jobs.class);
        assertThat(two.post("pause", Map.of("job", TENANTS, "name", "tenant-é/1"))
                        .summary())
                .isEqualTo("200 PAUSED");
        jobs.tenant("é/1");
        IntStream.range(1, 100).forEach(i -> jobs.tenant("n" + i));
        assertThat(ran).hasSize(99).doesNotContain("é/1");
        assertThat(two.job(TENANTS).get("moreNames").asBoolean()).isFalse();

        jobs.tenant("z");
        assertThat(two.job(TENANTS).get("names").findValuesAsString("name"))
                .as("the paused one, which sorts last, ahead of a full page")
                .startsWith("tenant-é/1")
                .hasSize(1 + 100);
        assertThat(two.job(TENANTS).get("moreNames").asBoolean()).isTrue();
        JsonNode names = two.get("?job=" + WebNode.encoded(TENANTS) + "&name=" + WebNode.encoded("tenant-é/1"))
                .json()
                .at("/jobs/0/names");
        assertThat(names.size()).isOne();
        assertThat(names.at("/0/paused").asBoolean()).isTrue();
    }

    @Test
    void whatDoesNotExistIsA404() {
        assertThat(one.get("?job=Billing").summary()).startsWith("404").contains("billing");
        for (String action : List.of("pause", "resume", "stop", "release", "run")) {
            assertThat(one.post(action, "nope").summary()).startsWith("404 There is no job \"nope\"");
        }
        assertThat(record("nope")).isNull();
        assertThat(one.post("stop", Map.of("job", TENANTS, "name", "tenant-nope"))
                        .status())
                .isEqualTo(404);
        assertThat(one.post("run", Map.of("job", "plain", "method", "nope")).status())
                .isEqualTo(404);
    }

    @Test
    void aBadRequestIsA400WithTheCure() {
        one.post("pause", "plain");
        assertThat(Map.of(
                        "Use pause, resume", one.post("kill", "plain"),
                        "Set job", one.post("pause", Map.of()),
                        "Set name", one.post("stop", TENANTS),
                        "takes arguments", one.post("run", TENANTS),
                        "Only run takes a tick", one.post("stop", Map.of("job", "plain", "tick", TICK)),
                        "is no time", one.post("run", Map.of("job", "plain", "tick", "")),
                        "ambiguous", one.post("run", Map.of("job", "plain", "tick", "2020-01-05T02:00")),
                        "no dynamic names", one.post("pause", Map.of("job", "plain", "name", "other")),
                        "control character", one.post("pause", Map.of("job", TENANTS, "name", "a\nb")),
                        "belongs to the job", one.post("resume", Map.of("job", TENANTS, "name", "plain"))))
                .allSatisfy((cure, answer) ->
                        assertThat(answer.summary()).startsWith("400").contains(cure));
        assertThat(ran).isEmpty();
    }

    @Test
    void promise7_aStoreFailureIsA503AndARetryWorks() {
        store.down = true;
        Map<String, String> withTick = Map.of("job", "plain", "tick", TICK);
        assertThat(List.of(one.get(""), one.post("pause", "plain"), one.post("run", withTick)))
                .allSatisfy(
                        answer -> assertThat(answer.summary()).startsWith("503").contains("Connection refused"));
        assertThat(one.post("run", "plain").summary()).isEqualTo("503 SKIPPED STORE_FAILURE");

        store.down = false;
        assertThat(one.post("run", withTick).summary()).isEqualTo("200 STARTED");
    }

    @Test
    void aNodeThatIsShuttingDownSendsTheCallerElsewhere() {
        try (WebNode leaving = new WebNode(records, Jobs.class, WebNode.WRITES)) {
            leaving.context.getBean(Stores.class).beginShutdown();
            assertThat(leaving.post("run", "billing").summary()).isEqualTo("503 SKIPPED SHUTTING_DOWN");
        }
    }

    @Test
    void writesAreOffUntilEnabled() {
        try (WebNode readOnly = new WebNode(records, Jobs.class)) {
            assertThat(readOnly.get("").status()).isEqualTo(200);
            assertThat(readOnly.post("pause", "plain").status()).isEqualTo(405);
            assertThat(record("plain")).isNull();
        }
    }

    @Test
    void theOperationsHaveRuntimeHints() {
        RuntimeHints hints = new RuntimeHints();
        new ReflectiveRuntimeHintsRegistrar().registerRuntimeHints(hints, ExclusiveSchedulesEndpoint.class);
        for (String operation : List.of("read", "view", "act")) {
            assertThat(RuntimeHintsPredicates.reflection()
                            .onMethodInvocation(ExclusiveSchedulesEndpoint.class, operation))
                    .accepts(hints);
        }
    }

    private static LockRecord record(String name) {
        return records.read(List.of(name)).records().get(name);
    }

    private static void awaitFree(String name) {
        await().atMost(LONG)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .until(() -> record(name) == null
                        || record(name).lease() == null
                        || record(name).lease().outcome() != null);
    }

    private static String nodeName(WebNode node) {
        return node.context.getBean(ExclusiveRunner.class).node();
    }

    private static String withoutStoreTime(WebNode node) {
        return node.get("").body().replaceFirst("\"node\":\"[^\"]+\"", "").replaceAll("\"storeTime\":\"[^\"]+\"", "");
    }
}
