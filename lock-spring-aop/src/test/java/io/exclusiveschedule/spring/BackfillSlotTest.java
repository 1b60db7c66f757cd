package io.exclusiveschedule.spring;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.RunEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.Scheduled;
import tools.jackson.databind.JsonNode;

/** The lease that a backfill holds from start to end: whom it keeps out, and that it is always given back. */
class BackfillSlotTest extends HourlyJobsTest {

    private static final String SLOT = RecordNames.reserved("backfill", "job");
    private static volatile CompletableFuture<Void> uploaded;

    static class Limited {
        @Scheduled(cron = HOURLY, zone = "UTC")
        @ExclusiveSchedule(name = "job", forEach = "{'a', 'b'}", clusterParallelism = 1)
        public void job(String key) {
            work(key);
        }
    }

    static class Uploading {
        @Autowired
        Upload upload;

        @Scheduled(cron = HOURLY, zone = "UTC")
        @ExclusiveSchedule(name = "job")
        public void job() {
            work("job");
            var unused = upload.start(uploaded);
        }
    }

    static class Upload {
        @ExclusiveSchedule(name = "job", maxRunTime = "10s")
        public CompletableFuture<Void> start(CompletableFuture<Void> work) {
            return work;
        }
    }

    @EnableAsync
    static class Dropped {
        @Async("dropping")
        @Scheduled(cron = HOURLY, zone = "UTC")
        @ExclusiveSchedule(name = "job")
        public void job() {}
    }

    static class Named {
        @Scheduled(cron = HOURLY, zone = "UTC")
        @ExclusiveSchedule(name = "#{'computed'}")
        public void job() {
            work("computed");
        }
    }

    @ParameterizedTest
    @CsvSource({"Plain, job -3", "Keyed, a -3"})
    void aStopOnAnyNodeEndsABackfillWhoseRunsAreOverBeforeTheirFirstRenewal(String kind, String first) {
        Class<?> jobs = kind.equals("Plain") ? Plain.class : Keyed.class;
        JobHandle job = start(jobs);
        SimulatedEndpoint other = SimulatedEndpoint.start(cluster.prepare(jobs));
        List<String> answers = new ArrayList<>();
        duringRun = () -> answers.add(other.post("stop", "job"));

        try (CapturedLog log = new CapturedLog()) {
            job.backfill(hour(-3), hour(0));
            cluster.runFor(ofMinutes(1));
            assertThat(log.lines).anyMatch(line -> line.contains("because an operator has stopped it"));
        }

        assertThat(done).containsExactly(first);
        assertThat(answers).containsExactly("STOP_REQUESTED");
        assertThat(other.post("stop", "job")).isEqualTo("NOT_HELD");
        duringRun = () -> {};
        job.backfill(hour(-1), hour(0));
        cluster.runUntil(hour(1));
        assertThat(done).anyMatch(run -> run.endsWith(" 0")).anyMatch(run -> run.endsWith(" 1"));
    }

    @Test
    void aStopOfTheJobInterruptsTheKeyThatItsBackfillIsAt() {
        JobHandle job = start(Keyed.class);
        List<Boolean> interrupted = new ArrayList<>();
        duringRun = () -> {
            endpoint.post("stop", "job");
            cluster.runFor(Duration.ofSeconds(11));
            interrupted.add(Thread.interrupted());
        };

        job.backfill(hour(-3), hour(0));
        cluster.runFor(ofMinutes(1));

        assertThat(interrupted).containsExactly(true);
        assertThat(cluster.outcome(RecordNames.ofKey("job", "a"))).isEqualTo(Outcome.STOPPED);
    }

    @Test
    void aStopThatGivesTheJobAsAnEntryOfAnotherIsRefusedAndEndsNothing() {
        JobHandle job = start(Plain.class);
        scheduler().scheduleAll(LockSpec.named("reports"), Map::of, entry -> {});
        cluster.runUntil(hour(1));
        job.backfill(hour(0), hour(0));

        JsonNode answer = endpoint.act("stop", "reports", "name", "job");
        cluster.runFor(ofMinutes(1));

        assertThat(answer.path("error").asString()).contains("belongs to the job");
        assertThat(done).containsExactly("job 1", "job 0");
    }

    @Test
    void aBackfillThatIsAskedOfTwoNodesIsDoneOnceAndBothShowHowFarItIs() {
        JobHandle job = start(Keyed.class);
        SimulatedEndpoint other = SimulatedEndpoint.start(cluster.prepare(Keyed.class));
        String[] range = {"from", hour(-1).toString(), "to", hour(0).toString()};
        List<JsonNode> shown = new ArrayList<>();
        duringRun = () -> {
            cluster.runFor(Duration.ofSeconds(11));
            shown.add(other.job("job").path("backfill"));
        };

        job.backfill(hour(-1), hour(0));
        JsonNode second = other.act("backfill", "job", range);
        cluster.runFor(ofMinutes(1));

        assertThat(second.path("error").asString()).contains("is going on", "stop");
        assertThat(done).containsExactly("a -1", "b -1", "a 0", "b 0");
        assertThat(shown)
                .map(backfill -> backfill.at("/progress/done").asInt(-1))
                .containsExactly(0, 1, 2, 3);
        assertThat(shown.get(3).at("/progress/total").asInt()).isEqualTo(4);
        assertThat(shown.get(3).path("node").asString())
                .isEqualTo(endpoint.read().path("node").asString());
        assertThat(other.job("job").has("backfill")).isFalse();
    }

    @Test
    void aNodeThatShutsDownLeavesTheNextBackfillNothingToWaitFor() {
        start(Plain.class).backfill(hour(-1), hour(0));
        endpoint.node().stop();
        assertThat(cluster.outcome(SLOT)).isEqualTo(Outcome.SUCCEEDED);

        start(Plain.class).backfill(hour(0), hour(0));
        cluster.runFor(ofMinutes(1));

        assertThat(done).containsExactly("job 0");
    }

    @Test
    void aBackfillWhoseLeaseHasLapsedEndsSinceAnotherMayHaveBegun() {
        JobHandle job = start(Plain.class);

        try (CapturedLog log = new CapturedLog()) {
            job.backfill(hour(-1), hour(0));
            cluster.pass(ofMinutes(1));
            cluster.runFor(ofMinutes(1));
            assertThat(log.lines).anyMatch(line -> line.endsWith("because its lease is lost. No tick is done"));
        }

        assertThat(done).isEmpty();
        assertThat(cluster.events(RunEvent.LeaseLost.class)).isEmpty();
    }

    @Test
    void aStopThatIsHeardWhileARunIsBeingClaimedKeepsItsMethodFromBeingCalled() {
        TestCluster.Node node = cluster.prepare(Keyed.class);
        endpoint = SimulatedEndpoint.start(node.withProvider(node.link));
        node.link.afterClaim = request -> {
            if (request.spec().key().isPresent()) {
                endpoint.post("stop", "job");
                cluster.runFor(Duration.ofSeconds(11));
            }
        };

        scheduler().job("job").backfill(hour(-1), hour(0));
        cluster.runFor(ofMinutes(1));

        assertThat(done).isEmpty();
        assertThat(cluster.outcome(RecordNames.ofKey("job", "a"))).isEqualTo(Outcome.STOPPED);
    }

    @Test
    void aRunThatEndsInANestedCallLetsTheNextOneStart() {
        uploaded = new CompletableFuture<>();
        endpoint = SimulatedEndpoint.start(cluster.prepare(Uploading.class, Upload.class));
        scheduler().job("job").backfill(hour(-1), hour(0));
        cluster.runFor(Duration.ofSeconds(5));
        assertThat(done).containsExactly("job -1");

        uploaded.complete(null);

        await().untilAsserted(() -> {
            cluster.runFor(Duration.ofMillis(1));
            assertThat(done).containsExactly("job -1", "job 0");
        });
    }

    @Test
    void aRunThatNeverEndsKeepsNoLaterBackfillOut() {
        uploaded = new CompletableFuture<>();
        endpoint = SimulatedEndpoint.start(cluster.prepare(Uploading.class, Upload.class));
        scheduler().job("job").backfill(hour(-1), hour(0));
        cluster.runFor(ofMinutes(2));

        scheduler().job("job").backfill(hour(-5), hour(-5));
        cluster.runFor(ofMinutes(2));

        assertThat(done).containsExactly("job -1", "job -5");
    }

    @Test
    void aBackfillWhoseCallNeverReachesTheLockEndsWithItsJob() {
        TestCluster.Node node = cluster.prepare(Dropped.class);
        node.context.registerBean("dropping", Executor.class, () -> task -> {});
        endpoint = SimulatedEndpoint.start(node);
        scheduler().job("job").backfill(hour(-1), hour(0));
        cluster.runFor(ofMinutes(1));
        assertThat(cluster.isHeld(SLOT)).isTrue();

        scheduler().job("job").cancel();

        assertThat(cluster.isHeld(SLOT)).isFalse();
    }

    @Test
    void aShortOutageOnlyDelaysABackfillThatNeedsAPlaceInTheCluster() {
        TestCluster.Node node = cluster.prepare(Limited.class);
        endpoint = SimulatedEndpoint.start(node.withProvider(node.link));
        scheduler().job("job").backfill(hour(0), hour(0));

        node.link.cut();
        cluster.runFor(Duration.ofSeconds(5));
        node.link.mend();
        cluster.runFor(ofMinutes(1));

        assertThat(done).containsExactly("a 0", "b 0");
    }

    @Test
    void aBackfillOfAJobWithDynamicNamesIsStoppedAsAWholeAndIsNotAmongThem() {
        endpoint = SimulatedEndpoint.start(cluster.prepare(Named.class));
        List<String> answers = new ArrayList<>();
        duringRun = () -> answers.add(
                done.size() == 1
                        ? endpoint.post("stop", "#{'computed'}", "name", "computed")
                        : endpoint.post("stop", "#{'computed'}"));

        scheduler().job("#{'computed'}").backfill(hour(-2), hour(0));
        cluster.runFor(ofMinutes(1));

        assertThat(answers).containsExactly("STOP_REQUESTED", "STOP_REQUESTED");
        assertThat(done).containsExactly("computed -2", "computed -1");
        assertThat(endpoint.job("#{'computed'}").path("names").findValuesAsString("name"))
                .containsExactly("computed");
    }
}
