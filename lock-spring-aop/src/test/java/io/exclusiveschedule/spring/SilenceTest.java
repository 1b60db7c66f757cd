package io.exclusiveschedule.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.InMemoryLockProvider;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.scheduling.annotation.Scheduled;

/** A job is never silent without a word and a way out. */
class SilenceTest extends ClusterTest {
    private final CapturedLog log = new CapturedLog();

    static class Minutely extends Worker {
        @Scheduled(cron = "0 * * * * *", zone = "UTC")
        @ExclusiveSchedule(name = "job", lockAtLeastFor = "${gap:0}")
        public void job() {
            runs.note();
        }
    }

    static class Interval extends Worker {
        @Scheduled(fixedDelayString = "1m")
        @ExclusiveSchedule(name = "job", lockAtLeastFor = "${gap:0}")
        public void job() {
            runs.note();
        }
    }

    static class Named extends Worker {
        @ExclusiveSchedule(name = "tenant-#{#id}", lockAtLeastFor = "${gap:0}")
        public void tenant(String id) {
            runs.note();
        }
    }

    static class Keyed extends Worker {
        @Scheduled(cron = "-")
        @ExclusiveSchedule(name = "job", forEach = "{'acme'}", lockAtLeastFor = "${gap:0}")
        public void job() {
            runs.note();
        }
    }

    @AfterEach
    void closeLog() {
        log.close();
    }

    @Test
    void aFastNodesTickIsWarnedOfMakesTheJobOverdueAndCanBeReset() {
        SimulatedEndpoint honest = SimulatedEndpoint.start(cluster.prepare(Minutely.class, MetersTest.Registry.class));
        TestCluster.Node fast = cluster.prepare(Minutely.class)
                .withClockOff(Duration.ofSeconds(630))
                .start();
        cluster.runFor(Duration.ofSeconds(40));
        fast.stop();
        cluster.runFor(Duration.ofMinutes(5));

        assertThat(runs.ticks()).containsExactly(second(660));
        assertThat(warnings()).singleElement().asString().contains("The tick " + second(660), "is ahead", "reset");
        assertThat(honest.job("job").get("warning").asString()).contains("every tick up to it is skipped");
        MeterRegistry meters = honest.node().bean(MeterRegistry.class);
        assertThat(meters.get("exclusive.schedule.overdue").timeGauge().value(TimeUnit.SECONDS))
                .isGreaterThan(270);

        assertResetBringsBack(honest);
    }

    @Test
    void withoutMetersTheReadOfTheClockFindsItAndIsTheOnlyRead() {
        TestCluster.Node fast = cluster.prepare(Minutely.class)
                .withClockOff(Duration.ofMinutes(30))
                .start();
        BreakableStore store = new BreakableStore(cluster.store);
        cluster.prepare(Minutely.class).withProvider(store.provider).start();
        cluster.runFor(Duration.ofSeconds(70));
        fast.stop();
        store.calls.clear();

        cluster.runFor(Duration.ofMinutes(10));
        assertThat(warnings()).hasSize(1);
        assertThat(store.calls).as("one for each tick, and one read").hasSize(10 + 1);
        cluster.runFor(Duration.ofMinutes(30));

        assertThat(warnings()).hasSize(1);
        assertThat(log.lines).containsOnlyOnce("INFO \"job\" is no longer held back");
    }

    @ParameterizedTest
    @ValueSource(classes = {Minutely.class, Interval.class})
    void aLockAtLeastForThatWasTakenOutIsWarnedOfAtTheNextFiringAndCanBeReset(Class<?> job) {
        TestCluster.Node mistaken = cluster.prepare(job).with("gap", "30d").start();
        SimulatedEndpoint mended = SimulatedEndpoint.start(cluster.prepare(job));
        cluster.runFor(Duration.ofSeconds(61));
        mistaken.stop();
        cluster.runFor(Duration.ofMinutes(3));

        await().until(() -> !warnings().isEmpty());
        assertThat(warnings()).singleElement().asString().contains("Nothing runs before 2026-02-04", "lockAtLeastFor");
        assertThat(runs.all).hasSize(1);

        assertResetBringsBack(mended);
    }

    @Test
    void aJobsOwnLockAtLeastForIsNoWarningButALongerOneIs() {
        TestCluster.Node mistaken =
                cluster.prepare(Minutely.class).with("gap", "30d").start();
        cluster.runFor(Duration.ofMinutes(21));
        assertThat(mistaken.bean(ExclusiveScheduler.class).job("job").status().warning())
                .isEmpty();
        mistaken.stop();
        assertThat(warnings()).isEmpty();

        SimulatedEndpoint mended =
                SimulatedEndpoint.start(cluster.prepare(Minutely.class).with("gap", "30m"));

        assertThat(warnings()).hasSize(1);
        assertResetBringsBack(mended);
    }

    @ParameterizedTest
    @ValueSource(classes = {Minutely.class, Interval.class})
    void whenTheStoresClockStepsBackTheJobGoesOnAndAWarningNamesTheClock(Class<?> job) {
        AtomicReference<Duration> step = new AtomicReference<>(Duration.ZERO);
        InMemoryLockProvider store =
                new InMemoryLockProvider(() -> cluster.time.get().minus(step.get()));
        SimulatedEndpoint node = SimulatedEndpoint.start(
                cluster.prepare(job, MetersTest.Registry.class).withProvider(store));
        cluster.runFor(Duration.ofSeconds(70));

        step.set(Duration.ofMinutes(10));
        cluster.runFor(Duration.ofSeconds(20));

        assertThat(warnings()).singleElement().asString().contains("The store's clock has stepped back");
        assertThat(node.job("job").get("warning").asString()).startsWith("The store's clock");
        runs.all.clear();
        cluster.runFor(Duration.ofMinutes(3));
        assertThat(runs.all).hasSizeGreaterThanOrEqualTo(2);
        assertResetBringsBack(node);
    }

    @Test
    void aDynamicNameThatIsHeldBackIsWarnedOfAndResetWithItsJob() {
        cluster.prepare(Named.class)
                .with("gap", "30d")
                .start()
                .bean(Named.class)
                .tenant("acme");
        SimulatedEndpoint mended = SimulatedEndpoint.start(cluster.prepare(Named.class));
        mended.node().bean(Named.class).tenant("acme");

        awaitWarningOf("tenant-acme");
        assertThat(mended.job("tenant-#{#id}").at("/names/0/warning").asString())
                .contains("lockAtLeastFor");
        assertThat(mended.post("reset", "tenant-#{#id}")).isEqualTo("RESET");
        mended.node().bean(Named.class).tenant("acme");
        assertThat(runs.all).hasSize(2);
    }

    @Test
    void soIsAKey() {
        runRound(cluster.prepare(Keyed.class).with("gap", "30d").start());
        SimulatedEndpoint mended = SimulatedEndpoint.start(cluster.prepare(Keyed.class));
        runRound(mended.node());

        awaitWarningOf("key:job/acme");
        assertThat(mended.job("job").get("warning").asString()).startsWith("Key \"acme\": Nothing runs before");
        assertThat(mended.node().bean(ExclusiveScheduler.class).job("job").reset())
                .isTrue();
        runRound(mended.node());
        assertThat(runs.all).hasSize(2);
    }

    private void awaitWarningOf(String lock) {
        await().until(() -> {
            cluster.runFor(Duration.ofSeconds(1));
            return warnings().stream().anyMatch(line -> line.startsWith("WARN \"" + lock + "\""));
        });
    }

    private void runRound(TestCluster.Node node) {
        cluster.pass(Duration.ofSeconds(1));
        assertThat(node.bean(ExclusiveScheduler.class).job("job").runNow().started())
                .isTrue();
        await().until(() -> !cluster.isHeld("job"));
    }

    private void assertResetBringsBack(SimulatedEndpoint endpoint) {
        runs.all.clear();
        assertThat(endpoint.post("reset", "job")).isEqualTo("RESET");
        assertThat(endpoint.job("job").has("warning")).isFalse();
        assertThat(log.lines).contains("INFO \"job\" is no longer held back");
        assertThat(endpoint.post("reset", "job")).isEqualTo("NOTHING_TO_RESET");
        cluster.runFor(Duration.ofSeconds(61));
        assertThat(runs.all).isNotEmpty();
    }

    private List<String> warnings() {
        return log.lines.stream()
                .filter(line -> line.contains("\" is held back"))
                .toList();
    }
}
