package io.exclusiveschedule.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.TestLease;
import io.exclusiveschedule.spring.internal.observe.JobWatch;
import io.exclusiveschedule.spring.internal.observe.RunMeters;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.scheduling.annotation.Scheduled;

class MetersTest {

    private static final double HOUR = 3600;

    private final TestCluster cluster = new TestCluster();
    private final BreakableStore store = new BreakableStore(cluster.store);

    static class Jobs {

        volatile boolean failing;

        /** The cluster starts on a Monday at midnight. */
        @Scheduled(cron = "0 0 2 * * MON-FRI", zone = "UTC")
        @ExclusiveSchedule(name = "billing")
        public void billing() {
            if (failing) {
                throw new IllegalStateException("no luck");
            }
        }

        public void fail() {
            failing = true;
        }

        @ExclusiveSchedule(name = "tenant-#{#id}", lockAtMostFor = "3s")
        public void tenant(String id, Runnable work) {
            work.run();
        }
    }

    static class Polling {

        @Scheduled(fixedDelayString = "1h")
        @ExclusiveSchedule(name = "poll")
        public void poll() {}
    }

    static class Registry {

        @Bean
        MeterRegistry registry() {
            return new SimpleMeterRegistry();
        }
    }

    static class RegistryThatCallsAJob {

        @Bean
        MeterRegistry registry(Jobs jobs) {
            jobs.billing();
            return new SimpleMeterRegistry();
        }
    }

    static class Hidden {

        @Bean
        @Lazy
        Object hidden() {
            return new Polling();
        }
    }

    @AfterEach
    void close() {
        cluster.close();
    }

    @Test
    void theMetersThatAJobCanHaveAreThereAtZeroBeforeAnythingHappens() {
        MeterRegistry meters = meters(node(Jobs.class));

        assertThat(meters.getMeters())
                .filteredOn(meter -> meter instanceof Counter || meter instanceof Timer)
                .hasSize(2 * (6 + 7 + 5 + 6)) // Outcomes, reasons, steps, and the meters without a further tag.
                .flatMap(meter -> List.of(meter.measure().iterator().next().getValue()))
                .containsOnly(0.0);
    }

    @Test
    void runsAndSkipsAreCountedWhereTheyHappen() {
        TestCluster.Node winner = node(Jobs.class);
        TestCluster.Node loser = node(Jobs.class);
        cluster.runFor(Duration.ofHours(3));
        winner.bean(Jobs.class).fail();
        assertThatThrownBy(winner.bean(Jobs.class)::billing).hasMessage("no luck");
        store.down = true;
        loser.bean(Jobs.class).billing();

        eventually(() -> count(winner, "runs", "outcome", "failed") == 1);
        eventually(() -> count(loser, "skips", "reason", "store_failure") == 1);
        assertThat(count(winner, "runs", "outcome", "succeeded")).isOne();
        assertThat(count(winner, "tick.delay")).isOne();
        assertThat(count(loser, "skips", "reason", "tick_served")).isOne();
        assertThat(count(loser, "store.failures", "step", "acquire")).isOne();
        assertThat(count(loser, "runs")).isZero();
    }

    @Test
    void renewalsAndALostLeaseAreCountedUnderTheDeclaredName() {
        TestCluster.Node node = node(Jobs.class);
        node.bean(Jobs.class).tenant("acme", () -> {
            cluster.runFor(Duration.ofSeconds(1));
            assertThat(count(node, "renewals")).isOne();
            cluster.store.delete("tenant-acme");
            cluster.runFor(Duration.ofSeconds(1));
        });

        eventually(() -> count(node, "runs", "outcome", "lost") == 1);
        assertThat(count(node, "leases.lost", RunMeters.JOB_TAG, "tenant-#{#id}"))
                .isOne();
        assertThat(jobTags(node)).containsExactlyInAnyOrder("billing", "tenant-#{#id}");
    }

    @Test
    void timersHoldTheTimesOfTheEvents() {
        TestCluster.Node node = node(Jobs.class);
        RunMeters listener = node.bean(RunMeters.class);
        Instant tick = TestCluster.START;
        try (TestLease lease = TestLease.install("billing")) {
            listener.onEvent(new RunEvent.Started("billing", lease, Firing.direct(), tick));
            lease.tick(tick);
            listener.onEvent(new RunEvent.Started("billing", lease, Firing.cron(tick), tick.plusSeconds(7)));
            listener.onEvent(new RunEvent.Started("billing", lease, Firing.cron(tick), tick.minusMillis(3)));
            listener.onEvent(new RunEvent.Finished("billing", lease, Outcome.SUCCEEDED, Duration.ofSeconds(9), null));
        }
        listener.onEvent(RunEvent.GaveUp.of("billing", RunEvent.GaveUp.Reason.ATTEMPTS_SPENT, tick, tick, 3));

        assertThat(count(node, "tick.delay")).isEqualTo(2);
        assertThat(seconds(node, "tick.delay")).isEqualTo(7);
        assertThat(seconds(node, "runs")).isEqualTo(9);
        assertThat(count(node, "ticks.given.up")).isOne();
    }

    @Test
    void madeUpNamesCannotFloodTheRegistry() {
        TestCluster.Node node = node(Jobs.class);
        for (int i = 0; i < RunMeters.UNDECLARED_LIMIT + 20; i++) {
            node.bean(ExclusiveRunner.class).run(LockSpec.named("order-" + i), () -> {});
        }
        node.bean(Jobs.class).billing();

        eventually(() -> count(node, "runs", RunMeters.JOB_TAG, "billing") == 1);
        assertThat(count(node, "runs", RunMeters.JOB_TAG, RunMeters.OTHER)).isEqualTo(20);
        assertThat(jobTags(node)).hasSize(2 + RunMeters.UNDECLARED_LIMIT + 1);
    }

    @Test
    void aRunFromBeforeTheRegistryExistedIsCounted() {
        TestCluster.Node node = cluster.node(Jobs.class, RegistryThatCallsAJob.class);
        eventually(() -> count(node, "runs", "outcome", "succeeded") == 1);
    }

    @Test
    void aLazyBeanBringsItsMetersWhenItIsMade() {
        TestCluster.Node node = node(Hidden.class);
        assertThat(jobTags(node)).isEmpty();
        node.context.getBean("hidden");
        assertThat(jobTags(node)).containsExactly("poll");
        assertThat(gauge(node, "overdue", "poll")).isZero();
    }

    @Test
    void aNodeKnowsOfASuccessElsewhereByTheStoresClock() {
        TestCluster.Node runner = node(Jobs.class);
        cluster.runFor(Duration.ofHours(5));
        runner.stop();

        TestCluster.Node other = node(Jobs.class);
        assertGauge(other, "last.success.age", 3 * HOUR);
        assertGauge(other, "overdue", 0);

        cluster.store.delete("billing");
        cluster.pass(Duration.ofHours(23));
        assertGauge(other, "last.success.age", 26 * HOUR);
        assertGauge(other, "overdue", 2 * HOUR);
    }

    @Test
    void aWeekdayJobIsNotOverdueAtTheWeekend() {
        TestCluster.Node node = node(Jobs.class);
        cluster.runFor(Duration.ofDays(7));
        assertGauge(node, "last.success.age", 70 * HOUR);
        assertGauge(node, "overdue", 0);
    }

    @Test
    void aTickThatAFastClockFinishedEarlyIsNotOverdue() {
        TestCluster.Node node = cluster.prepare(Jobs.class, Registry.class)
                .withClockOff(Duration.ofMillis(400))
                .start();
        cluster.runFor(Duration.ofHours(5));
        assertGauge(node, "overdue", 0);
    }

    @Test
    void anIntervalJobIsOverdueAnIntervalAfterItsSuccess() {
        TestCluster.Node node = node(Polling.class);
        cluster.runFor(Duration.ofMinutes(1));
        cluster.pass(Duration.ofMinutes(179));
        refresh(node);
        assertThat(gauge(node, "overdue", "poll")).isCloseTo(2 * HOUR, within(60.0));
    }

    @Test
    void aJobThatNeverSucceededAgesTooAndARestartDoesNotHideIt() {
        TestCluster.Node first = node(Jobs.class);
        cluster.pass(Duration.ofHours(2));
        assertGauge(first, "last.success.age", 2 * HOUR);

        first.bean(Jobs.class).fail();
        assertThatThrownBy(first.scheduler::fireNext).hasMessage("no luck");
        cluster.pass(Duration.ofHours(4));
        assertGauge(first, "overdue", 4 * HOUR);
        assertGauge(node(Jobs.class), "overdue", 4 * HOUR);
    }

    @Test
    void aScrapeNeverCallsTheStoreAndARefreshIsOneRead() {
        TestCluster.Node node = node(Jobs.class, Polling.class);
        store.calls.clear();
        meters(node)
                .getMeters()
                .forEach(meter -> meter.measure()
                        .forEach(value -> assertThat(value.getValue()).isNotNaN()));
        refresh(node);

        assertThat(store.calls)
                .filteredOn(call -> call.thread().equals(Thread.currentThread().getName()))
                .singleElement()
                .extracting(call -> Set.copyOf((Collection<?>) call.argument()))
                .isEqualTo(Set.of("billing", "poll", "tenant-#{#id}"));
    }

    @Test
    void inAnOutageTheAgeGrowsFailuresAreCountedAndTheLogHasTwoLines() {
        TestCluster.Node node = node(Jobs.class);
        cluster.runFor(Duration.ofHours(5));
        assertGauge(node, "last.success.age", 3 * HOUR);
        try (CapturedLog log = new CapturedLog()) {
            store.down = true;
            refresh(node);
            refresh(node);
            double before = gauge(node, "last.success.age", "billing");
            assertThat(before).isGreaterThanOrEqualTo(3 * HOUR);
            cluster.pass(Duration.ofSeconds(30));
            assertThat(gauge(node, "last.success.age", "billing")).isCloseTo(before + 30, within(0.001));
            eventually(() -> count(node, "store.failures", "step", "read", RunMeters.JOB_TAG, "billing") == 2);
            store.down = false;
            refresh(node);
            refresh(node);

            assertThat(log.lines)
                    .filteredOn(line -> line.matches("\\w+ (Cannot read|Reading) .*"))
                    .extracting(line -> line.substring(0, 4))
                    .containsExactly("WARN", "INFO");
        }
    }

    @Test
    void aBadRefreshIntervalStopsStartUp() {
        assertThatThrownBy(cluster.prepare(Jobs.class).with("exclusive-schedule.metrics.refresh-interval", "0")::start)
                .hasMessageContainingAll("metrics.refresh-interval is \"0\"", "100ms to 1h");
    }

    private TestCluster.Node node(Class<?>... jobs) {
        TestCluster.Node node = cluster.prepare(jobs)
                .withProvider(store.provider)
                .with("exclusive-schedule.metrics.refresh-interval", "1h");
        node.context.register(Registry.class);
        return node.start();
    }

    /** The gauges are read whenever they are started. */
    private static void refresh(TestCluster.Node node) {
        node.bean(JobWatch.class).start();
    }

    private static void assertGauge(TestCluster.Node node, String name, double seconds) {
        refresh(node);
        assertThat(gauge(node, name, "billing")).isCloseTo(seconds, within(60.0));
    }

    private static double gauge(TestCluster.Node node, String name, String job) {
        return meters(node)
                .get(RunMeters.PREFIX + name)
                .tag(RunMeters.JOB_TAG, job)
                .timeGauge()
                .value(TimeUnit.SECONDS);
    }

    private static double count(TestCluster.Node node, String name, String... tags) {
        return meters(node).get(RunMeters.PREFIX + name).tags(tags).meters().stream()
                .mapToDouble(meter -> meter instanceof Timer timer ? timer.count() : ((Counter) meter).count())
                .sum();
    }

    private static double seconds(TestCluster.Node node, String name) {
        return meters(node).get(RunMeters.PREFIX + name).timers().stream()
                .mapToDouble(timer -> timer.totalTime(TimeUnit.SECONDS))
                .sum();
    }

    private static Set<String> jobTags(TestCluster.Node node) {
        return meters(node).getMeters().stream()
                .map(Meter::getId)
                .map(id -> id.getTag(RunMeters.JOB_TAG))
                .collect(Collectors.toSet());
    }

    private static MeterRegistry meters(TestCluster.Node node) {
        return node.bean(MeterRegistry.class);
    }

    private static void eventually(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(10))
                .until(condition);
    }
}
