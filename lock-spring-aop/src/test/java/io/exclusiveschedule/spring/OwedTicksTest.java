package io.exclusiveschedule.spring;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.RunEvent;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.scheduling.annotation.Scheduled;

/** A tick that is owed runs, once, with no setting. */
class OwedTicksTest extends ScriptedTest {

    @BeforeEach
    void beginShortlyBeforeTwo() {
        cluster.time.set(TWO_AM.minusSeconds(30));
    }

    @Test
    void promise2_aTickInAnOutageRunsWhenTheStoreAnswers() {
        List<TestCluster.Node> nodes = List.of(node(), node());
        nodes.forEach(node -> schedule(node, JOB, NIGHTLY, runs::note));
        runUntil(ofSeconds(-2));
        nodes.forEach(node -> node.link.cut());
        runUntil(ofSeconds(12));
        nodes.forEach(node -> node.link.mend());

        runUntil(ofHours(2));

        assertThat(runs.ticks()).containsExactly(TWO_AM);
        assertThat(runs.all.get(0).at()).isBefore(TWO_AM.plusSeconds(20));
    }

    @Test
    void promise2_aTickThatIsOverAnHourLateIsGivenUpAloud() {
        TestCluster.Node node = node();
        schedule(node, JOB, NIGHTLY, runs::note);
        node.link.cut();
        runUntil(ofMinutes(61));

        try (CapturedLog log = new CapturedLog()) {
            node.link.mend();
            runUntil(ofHours(2));
            assertThat(log.lines).anyMatch(line -> line.startsWith("ERROR") && line.contains(TWO_AM.toString()));
        }

        assertThat(runs.all).isEmpty();
        assertThat(cluster.events(RunEvent.GaveUp.class))
                .extracting(RunEvent.GaveUp::tick, RunEvent.GaveUp::reason)
                .containsExactly(tuple(TWO_AM, RunEvent.GaveUp.Reason.TOO_LATE));
    }

    @Test
    void promise2_aTickBehindADeadHoldersLeaseRunsWhenThatLapses() {
        schedule(node(), JOB, NIGHTLY, runs::note);
        runUntil(ofSeconds(-5));
        cluster.bare.take(JOB, Firing.direct());

        runUntil(ofMinutes(1));

        assertThat(runs.ticks()).containsExactly(TWO_AM);
    }

    static class WithoutZone extends Worker {
        @Scheduled(cron = NIGHTLY)
        @ExclusiveSchedule(name = "job")
        void run() {
            runs.note();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"Europe/Berlin", "America/New_York", "Asia/Tokyo"})
    void promise2_nodesInDifferentDefaultZonesGiveOneRunANightAndAWarning(ZoneId other) {
        cluster.time.set(Instant.parse("2026-01-05T12:00:00Z"));
        try (CapturedLog log = new CapturedLog()) {
            for (ZoneId zone : List.of(ZoneOffset.UTC, other)) {
                TestCluster.Node node = prepare(WithoutZone.class);
                node.scheduler.zone = zone;
                node.start();
            }

            cluster.runFor(ofDays(4));

            assertThat(log.lines).anyMatch(line -> line.matches("WARN \"job\" last ran by the clocks of .*"));
        }
        assertThat(runs.gaps()).hasSize(3).containsOnly(ofDays(1));
    }

    @Test
    void promise2_givingSchedulesAgainJustAfterTheirTickLosesNone() {
        TestCluster.Node node = node();
        List<LockSpec> jobs =
                IntStream.range(0, 200).mapToObj(i -> LockSpec.named("r" + i)).toList();
        jobs.forEach(job -> schedule(node, job, NIGHTLY, runs::note));
        cluster.time.set(TWO_AM.plusMillis(500));
        IntStream.range(0, 44).forEach(unused -> node.scheduler.fireNext());

        jobs.forEach(job -> schedule(node, job, NIGHTLY, runs::note));
        runUntil(ofMinutes(1));

        assertThat(runs.all).extracting(Runs.Entry::name).hasSize(200).doesNotHaveDuplicates();
    }

    @Test
    void promise2_aTickThatWasOwedBeforeAPauseRunsAfterIt() {
        JobHandle job = schedule(node(), JOB, NIGHTLY, runs::note);
        runUntil(ofSeconds(-5));
        cluster.bare.take(JOB, Firing.direct());
        runUntil(ofSeconds(5));
        job.pause();
        runUntil(ofMinutes(5));
        assertThat(runs.all).isEmpty();

        job.resume();
        runUntil(ofMinutes(6));

        assertThat(runs.ticks()).containsExactly(TWO_AM);
    }

    @Test
    void promise6_aReleaseThatComesLateDoesNotSwallowTheTickBeforeIt() {
        TestCluster.Node node = node();
        schedule(node, JOB.withCatchUpWithin(ofHours(6)), "0 0,1 2 * * *", () -> {
            runs.note();
            if (runs.all.size() == 1) {
                node.link.cut();
            }
        });
        runUntil(ofSeconds(70));

        node.link.mend();
        runUntil(ofMinutes(3));

        assertThat(runs.ticks()).containsExactly(TWO_AM, TWO_AM.plusSeconds(60));
    }

    @Test
    void promise6_aDeployThatShortensTheLeaseStillCatchesUp() {
        LockSpec catchingUp = JOB.withCatchUpWithin(ofHours(6));
        TestCluster.Node old = node();
        schedule(old, catchingUp.withLockAtMostFor(ofMinutes(10)), NIGHTLY, runs::note);
        cluster.bare.take(catchingUp.withLockAtMostFor(ofMinutes(10)), Firing.direct());
        old.stop();
        runUntil(ofMinutes(20));

        schedule(node(), catchingUp.withLockAtMostFor(ofSeconds(30)), NIGHTLY, runs::note);
        runUntil(ofMinutes(21));

        assertThat(runs.ticks()).containsExactly(TWO_AM);
    }

    @Test
    void promise6_aJobThatIsGivenInAnOutageHasItsCatchUpAndRetries() {
        LockSpec spec = JOB.withCatchUpWithin(ofHours(6)).withRetryAfter(ofMinutes(1));
        TestCluster.Node first = node();
        first.link.cut();
        schedule(first, spec, NIGHTLY, this::failAtFirst);
        runUntil(ofSeconds(-20));
        first.link.mend();
        runUntil(ofSeconds(-1));
        first.stop();
        runUntil(ofHours(3));

        schedule(node(), spec, NIGHTLY, this::failAtFirst);
        cluster.runFor(ofMinutes(5));

        assertThat(runs.ticks()).containsExactly(TWO_AM, TWO_AM);
    }

    @Test
    void promise6_aJobWhoseFirstContactWithTheStoreIsAfterItsTickRunsAndRetriesThat() {
        TestCluster.Node node = node();
        node.link.cut();
        schedule(node, JOB.withRetryAfter(ofMinutes(1)), NIGHTLY, this::failAtFirst);
        runUntil(ofMinutes(1));

        node.link.mend();
        runUntil(ofMinutes(5));

        assertThat(runs.ticks()).containsExactly(TWO_AM, TWO_AM);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPlainCronJobCostsEachNodeOneCallATickAndItsWinnerARelease(boolean rivalsFindItRunning) {
        List<TestCluster.Node> nodes = List.of(node(), node(), node());
        for (TestCluster.Node node : nodes) {
            schedule(node, JOB, "0 * * * * *", () -> {
                runs.note();
                if (rivalsFindItRunning) {
                    cluster.runFor(ofSeconds(1));
                }
            });
        }
        runUntil(ofSeconds(30));
        runs.all.clear();
        List<String> calls = new ArrayList<>();
        nodes.forEach(node -> node.link.before = calls::add);

        // Every ten minutes a node also reads all its jobs at once, to check the store's clock.
        cluster.runFor(ofMinutes(8));

        assertThat(runs.all).hasSize(8);
        assertThat(calls.stream().collect(groupingBy(call -> call, counting())))
                .isEqualTo(Map.of("claim", 24L, "release", 8L));
    }

    static class Regional extends Worker {
        @Scheduled(fixedRate = 60_000)
        @ExclusiveSchedule(name = "sync-#{@environment.getProperty('region')}")
        void run() {
            runs.note();
        }
    }

    @Test
    void promise2_anIntervalIsKeptUnderEachDynamicNameAcrossNodesAndRestarts() {
        TestCluster.Node first = prepare(Regional.class).with("region", "eu").start();
        for (String region : List.of("us", "eu")) {
            cluster.runFor(ofSeconds(20));
            prepare(Regional.class).with("region", region).start();
        }
        cluster.runFor(ofSeconds(100));
        first.stop();
        cluster.runFor(ofSeconds(170));

        Instant start = TWO_AM.minusSeconds(30);
        assertThat(runs.all)
                .filteredOn(run -> run.name().equals("sync-eu"))
                .extracting(run -> Duration.between(start, run.at()).toSeconds())
                .containsExactly(0L, 60L, 120L, 180L, 240L, 300L);
        assertThat(runs.all).filteredOn(run -> run.name().equals("sync-us")).hasSize(5);
    }
}
