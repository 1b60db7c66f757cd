package io.exclusiveschedule.spring;

import static io.exclusiveschedule.Health.BEHIND;
import static io.exclusiveschedule.Health.BLOCKED;
import static io.exclusiveschedule.Health.FAILING;
import static io.exclusiveschedule.Health.HEALTHY;
import static io.exclusiveschedule.Health.LOST;
import static io.exclusiveschedule.Health.NOT_RUN;
import static io.exclusiveschedule.Health.OVERDUE;
import static io.exclusiveschedule.Health.OVERRUNNING;
import static io.exclusiveschedule.Health.PAUSED;
import static io.exclusiveschedule.Health.RETRYING;
import static io.exclusiveschedule.Health.RUNNING;
import static io.exclusiveschedule.Health.STOPPED;
import static io.exclusiveschedule.Health.STOPPING;
import static io.exclusiveschedule.Health.WAITING;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.Health;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.util.Assert;
import tools.jackson.databind.JsonNode;

/** The health of a job without keys or dynamic names. History is off, since health does not depend on it. */
class HealthTest extends WatchedTest {

    static class EveryTick extends Scripted {
        @Scheduled(cron = "0 0 2 * * *", zone = "UTC")
        @ExclusiveSchedule(name = "job", everyTick = true, catchUpWithin = "30d")
        public void job() throws Exception {
            script.work.run("");
        }
    }

    static class Follower extends Scripted {
        @Scheduled(cron = "0 0 2 * * *", zone = "UTC")
        @ExclusiveSchedule(name = "leader")
        public void leader() throws Exception {
            script.work.run("");
        }

        @ExclusiveSchedule(name = "job", after = "leader")
        public void job() {}
    }

    static class Unable {
        @Scheduled(cron = "0 0 2 * * *", zone = "UTC")
        @ExclusiveSchedule(name = "job", condition = "false")
        public void job() {}
    }

    record Row(String situation, Consumer<HealthTest> steps, Health health, boolean attention, String reason) {
        @Override
        public String toString() {
            return situation;
        }
    }

    static Stream<Row> table() {
        return Stream.of(
                new Row("new", it -> it.start(Nightly.class), NOT_RUN, false, ""),
                new Row("succeeded", it -> it.ran(Nightly.class, part -> {}), HEALTHY, false, ""),
                new Row(
                        "failed",
                        it -> it.failed(Nightly.class),
                        FAILING,
                        true,
                        "A scheduled run failed with IllegalStateException."),
                new Row(
                        "failed, with a retry to come",
                        it -> it.failed(Nightly.class, "retryAfter=1h"),
                        RETRYING,
                        true,
                        "failed with"),
                new Row(
                        "failed, with its retries spent",
                        it -> it.failed(Nightly.class, "retryAfter=1s"),
                        FAILING,
                        true,
                        "failed with"),
                new Row(
                        "failed, and succeeded the next night",
                        it -> it.failed(Nightly.class).mended().night(2),
                        HEALTHY,
                        false,
                        ""),
                new Row(
                        "failed, and succeeded only in a direct call",
                        it -> it.failed(Nightly.class).mended().call(),
                        FAILING,
                        true,
                        "A scheduled run failed"),
                new Row(
                        "paused",
                        it -> it.ran(Nightly.class, part -> {}).post("pause"),
                        PAUSED,
                        false,
                        "paused by alice at 2026-01-05T02:00:05Z"),
                new Row("failed and paused", it -> it.failed(Nightly.class).post("pause"), PAUSED, true, "failed with"),
                new Row("running", it -> it.held(ofHours(1)), RUNNING, false, ""),
                new Row("asked to stop", it -> it.held(ofHours(1)).post("stop"), STOPPING, false, "asked to stop"),
                new Row("stopped", it -> it.interruptedBy("stop"), STOPPED, true, "was stopped by an operator"),
                new Row(
                        "stopped, and running again",
                        it -> it.interruptedBy("stop").cluster.bare.take(JOB, Firing.direct()),
                        RUNNING,
                        false,
                        ""),
                new Row(
                        "released",
                        it -> it.interruptedBy("release"),
                        STOPPED,
                        true,
                        "had its lock released by an operator"),
                new Row(
                        "timed out",
                        it -> it.ran(Nightly.class, part -> it.sleep(ofSeconds(4)), "maxRunTime=3s"),
                        FAILING,
                        true,
                        "passed its time limit"),
                new Row("its holder died", it -> it.held(ofSeconds(1)), LOST, true, "doomed died"),
                new Row(
                        "its holder died, and the next run has begun",
                        HealthTest::takenOver,
                        LOST,
                        true,
                        "doomed died"),
                new Row("hung, and due every 10 s", HealthTest::hung, OVERRUNNING, true, "on doomed for 7 minutes"),
                new Row(
                        "run by no node",
                        it -> it.ran(Unable.class, part -> {}).runUntil(ofMinutes(5)),
                        OVERDUE,
                        true,
                        "due for 5 minutes"),
                new Row("held back", HealthTest::heldBack, BLOCKED, true, "Nothing runs before"),
                new Row(
                        "its leader has failed",
                        it -> it.failed(Follower.class),
                        WAITING,
                        false,
                        "waits for \"leader\" to succeed at " + TWO_AM),
                new Row("its leader has succeeded", it -> it.ran(Follower.class, part -> {}), HEALTHY, false, ""),
                new Row("every tick done", it -> it.ran(EveryTick.class, part -> {}), HEALTHY, false, ""),
                new Row(
                        "behind after failures",
                        it -> it.failed(EveryTick.class).night(3),
                        FAILING,
                        true,
                        "owes 3 ticks, from " + TWO_AM),
                new Row("behind in a pause", it -> it.pausedForNights(3), PAUSED, true, "owes 3 ticks"),
                new Row("behind, and catching up", HealthTest::catchingUp, BEHIND, true, "owes 2 ticks"),
                new Row("caught up", it -> it.failed(EveryTick.class).mended().night(2), HEALTHY, false, ""));
    }

    @ParameterizedTest
    @MethodSource("table")
    void everyNodeAndEveryDoorSaysTheSame(Row row) {
        row.steps.accept(this);

        assertHealth(row.health, row.attention, row.reason);
    }

    @Test
    void aJobThatAlwaysFailsStillNeedsAttentionWhileItRunsAgain() {
        failed(Nightly.class);
        List<JsonNode> seen = new ArrayList<>();
        script.work = part -> seen.add(assertHealth(FAILING, true, "IllegalStateException"));

        night(2);

        assertThat(seen).singleElement().matches(job -> job.get("running").asBoolean());
    }

    @Test
    void aRunThatLostItsStoreSaysSo() {
        TestCluster.Node cutOff = node();
        schedule(cutOff, JOB, NIGHTLY, () -> {
            cutOff.link.cut();
            cluster.runFor(ofMinutes(1));
            throw new IllegalStateException(new InterruptedException());
        });
        start(Unable.class);

        night(1);

        JsonNode job = assertHealth(LOST, true, "could not reach the store");
        assertThat(job.at("/failure/node").asString())
                .isEqualTo(cluster.record("job").lease().node());
        assertThat(countedByAll("holder.lost")).isEqualTo(2);
    }

    @Test
    void aRunThatWasHandedOverAtAShutdownNeedsNoAttention() {
        start(Nightly.class, "retryAfter=1h");
        LockRequest leaving = takenBy(ofHours(1));
        cluster.bare.release(leaving, Outcome.SHUT_DOWN);

        JsonNode job = endpoint().job("job");

        assertThat(job.get("health").asString()).isEqualTo("WAITING");
        assertThat(job.get("attention").asBoolean()).isFalse();
    }

    @Test
    void aDamagedRecordIsUnknownAndHidesNoOtherJob() {
        ran(Follower.class, part -> {});
        setState("job", "tick=soon");
        cluster.runFor(Duration.ofMinutes(11));
        assertThat(meter(endpoint(), "attention")).isOne();

        JsonNode overview = endpoint().read();

        assertThat(overview.findValuesAsString("health")).containsExactly("UNKNOWN", "HEALTHY");
        assertThat(overview.at("/counts/attention").asInt()).isOne();
    }

    @Test
    void aDamagedRecordStillShowsItsPauseEverywhere() {
        ran(Nightly.class, part -> {});
        post("pause");
        setState("job", "tick=soon");

        assertHealth(Health.UNKNOWN, true, "tick=soon");
        assertThat(meter(endpoint(), "paused")).isOne();
    }

    @Test
    void aFollowerSaysThatItsLeadersRecordIsDamaged() {
        ran(Follower.class, part -> {});
        setState("leader", "tick=soon");

        assertHealth(Health.UNKNOWN, true, "\"leader\"", "tick=soon");
    }

    @Test
    void progressShowsOnOtherNodesWhileTheRunLasts() {
        List<JsonNode> seen = new ArrayList<>();

        ran(Nightly.class, part -> {
            Lease.current().progress(25, 100);
            sleep(ofSeconds(11));
            seen.add(endpoint().job("job").get("progress"));
        });

        assertThat(seen).singleElement().hasToString("{\"done\":25,\"total\":100,\"remainingMillis\":29000}");
        assertThat(endpoint().job("job").has("progress")).isFalse();
    }

    private HealthTest ran(Class<?> job, Work work, String... properties) {
        start(job, properties);
        script.work = work;
        night(1);
        return this;
    }

    private HealthTest failed(Class<?> job, String... properties) {
        return ran(job, part -> Assert.state(false, "The bank is closed"), properties);
    }

    private HealthTest mended() {
        failFor(part -> false);
        return this;
    }

    private HealthTest held(Duration lease) {
        start(Nightly.class);
        takenBy(lease);
        return this;
    }

    private HealthTest interruptedBy(String order) {
        return ran(Nightly.class, part -> {
            post(order);
            sleep(ofSeconds(15));
        });
    }

    private void takenOver() {
        held(ofSeconds(1)).night(1);
        cluster.bare.take(JOB, Firing.cron(TWO_AM));
    }

    private void hung() {
        start(Nightly.class, "cron=*/10 * 2 * * *");
        takenBy(ofHours(1));
        runUntil(ofMinutes(7));
    }

    private void heldBack() {
        start(Nightly.class);
        cluster.bare.release(cluster.bare.take(JOB.withLockAtLeastFor(ofHours(9)), Firing.direct()), Outcome.SUCCEEDED);
    }

    private void pausedForNights(int nights) {
        start(EveryTick.class);
        post("pause");
        night(nights);
    }

    private void catchingUp() {
        pausedForNights(2);
        cluster.bare.resume("job");
        cluster.bare.take(JOB.withLockAtMostFor(ofHours(1)), Firing.direct());
    }
}
