package io.exclusiveschedule.spring;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.Health;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.scheduling.support.CronTrigger;

/** A schedule for each entry of a map. The cluster starts half a second after midnight. */
class ScheduleAllTest extends ClusterTest {

    private static final LockSpec REPORTS = LockSpec.named("reports");
    private static final int MOST = 10_000;

    private final Map<String, Trigger> table = new ConcurrentHashMap<>();
    private final Set<String> failing = ConcurrentHashMap.newKeySet();
    private final AtomicInteger readings = new AtomicInteger();

    @Test
    void eachEntryRunsOnceOnTwoNodesAndANewOneIsFoundWithinThirtySeconds() {
        table.put("a", cron("0 * * * * *"));
        schedule(cluster.node(), REPORTS);
        schedule(cluster.node(), REPORTS);
        cluster.runUntil(second(61));
        table.put("b", cron("32 * * * * *"));
        cluster.runUntil(second(121));

        assertThat(runs.all)
                .extracting(Runs.Entry::name, Runs.Entry::tick)
                .containsExactly(
                        tuple("reports/a", second(60)),
                        tuple("reports/b", second(92)),
                        tuple("reports/a", second(120)));
    }

    @Test
    void anEntryThatWasJustDeletedOrMovedDoesNotFireAtItsOldTimeOnAnyNode() {
        table.putAll(Map.of("deleted", cron("10 * * * * *"), "moved", cron("10 * * * * *")));
        LockSpec catchingUp = REPORTS.withCatchUpWithin(ofDays(1));
        schedule(cluster.node(), catchingUp);
        schedule(cluster.node(), catchingUp);
        cluster.runUntil(second(9));
        table.remove("deleted");
        table.put("moved", cron("20 * * * * *"));
        cluster.runUntil(second(25));
        table.put("deleted", cron("10 * * * * *"));
        cluster.runUntil(second(65));

        assertThat(runs.all)
                .extracting(Runs.Entry::name, Runs.Entry::tick)
                .containsExactly(tuple("reports/moved", second(20)));
    }

    @Test
    void aBadEntryFailsAloneAndItsCureIsLoggedOnce() {
        table.putAll(Map.of(
                "good", cron("0 * * * * *"),
                "cron", cron("0 6 * * *"),
                "zone", ExclusiveScheduler.cron("0 * * * * *", "Mars/Olympus"),
                "kind", context -> Instant.EPOCH,
                "line\nfeed", cron("0 * * * * *")));
        try (CapturedLog log = new CapturedLog()) {
            schedule(cluster.node(), REPORTS);
            cluster.runUntil(second(121));

            assertThat(log.lines)
                    .filteredOn(line -> line.startsWith("ERROR"))
                    .satisfiesExactlyInAnyOrder(
                            line -> assertThat(line).contains("\"cron\"", "0 6 * * *", "Write six fields"),
                            line -> assertThat(line).contains("\"zone\"", "Mars/Olympus", "Europe/Berlin"),
                            line -> assertThat(line).contains("\"kind\"", "Use a CronTrigger"),
                            line -> assertThat(line).contains("\"line?feed\"", "control character"));
        }
        assertThat(runs.all).extracting(Runs.Entry::name).containsExactly("reports/good", "reports/good");
    }

    @Test
    void whileTheSourceThrowsTheLastListStands() {
        table.put("a", cron("0 * * * * *"));
        schedule(cluster.node(), REPORTS);
        failing.add("source");
        try (CapturedLog log = new CapturedLog()) {
            cluster.runUntil(second(121));
            assertThat(log.lines)
                    .filteredOn(line -> line.contains("the last list stands"))
                    .hasSize(1);
        }
        assertThat(runs.ticks()).containsExactly(second(60), second(120));
    }

    @Test
    void anEntryIsRetriedAndCatchesUpAfterARestartButNotAfterAPause() {
        LockSpec spec = REPORTS.withRetryAfter(ofSeconds(5)).withCatchUpWithin(ofDays(1));
        table.put("a", cron("0 * * * * *"));
        TestCluster.Node first = cluster.node();
        schedule(first, spec);
        failing.add("a");
        assertThatThrownBy(() -> cluster.runUntil(second(61))).hasMessage("a is broken");
        failing.clear();
        cluster.runUntil(second(70));
        first.stop();
        cluster.time.set(second(130));
        JobHandle reports = schedule(cluster.node(), spec);
        cluster.runUntil(second(140));
        reports.pause();
        cluster.runUntil(second(190));
        reports.resume();
        cluster.runUntil(second(241));

        assertThat(runs.ticks()).containsExactly(second(60), second(60), second(120), second(240));
    }

    @Test
    void theEntriesAreOneJobWhichAFailingOneTroublesUntilItHasLeft() {
        table.putAll(Map.of("a", cron("0 * * * * *"), "b", cron("1 * * * * *")));
        SimulatedEndpoint endpoint = SimulatedEndpoint.start(cluster.prepare());
        JobHandle reports = schedule(endpoint.node(), REPORTS);
        failing.add("a");
        assertThatThrownBy(() -> cluster.runUntil(second(61))).hasMessage("a is broken");
        cluster.runUntil(second(65));

        assertThat(endpoint.read().path("jobs")).hasSize(1);
        assertThat(endpoint.job("reports", "search", "/B").path("names").findValuesAsString("name"))
                .containsExactly("reports/b");
        assertThat(reports.status().health()).isEqualTo(Health.FAILING);
        table.remove("a");
        cluster.runUntil(second(100));
        assertThat(reports.status().health()).isEqualTo(Health.HEALTHY);
    }

    @Test
    void oneEntryCanBePausedRunRetriedAndBackfilled() {
        table.putAll(Map.of("a", cron("0 * * * * *"), "b", cron("0 * * * * *")));
        SimulatedEndpoint endpoint = SimulatedEndpoint.start(cluster.prepare());
        JobHandle reports = schedule(endpoint.node(), REPORTS);
        assertThat(endpoint.post("pause", "reports", "name", "reports/b")).isEqualTo("PAUSED");
        failing.add("a");
        assertThatThrownBy(() -> cluster.runUntil(second(61))).hasMessage("a is broken");
        failing.clear();

        assertThat(endpoint.post("retry", "reports", "name", "reports/a")).isEqualTo("STARTED");
        await().until(() -> cluster.outcome("reports/a") == Outcome.SUCCEEDED);
        assertThat(endpoint.post("run", "reports", "name", "reports/a")).isEqualTo("STARTED");
        await().until(() -> runs.all.size() == 3 && !cluster.isHeld("reports/a"));
        assertThat(reports.backfill(second(-120), second(-60), "a")).isEqualTo(2);
        cluster.runUntil(second(70));

        assertThat(runs.ticks()).containsExactly(second(60), second(60), null, second(-120), second(-60));
        assertThat(runs.all).extracting(Runs.Entry::name).containsOnly("reports/a");
        assertThatThrownBy(reports::runNow).hasMessageContaining("Name one");
        assertThatThrownBy(() -> reports.backfill(second(-60), second(0), "c")).hasMessageContaining("has no entry");
    }

    @Test
    void theRecordsOfThoseThatLeftAreSweptAndIdleOnesThatAreListedStay() {
        table.putAll(
                Map.of("left", cron("0 1 0 5 1 *"), "yearly", cron("0 1 0 5 1 *"), "not yet", cron("0 0 0 1 12 *")));
        schedule(cluster.node(), REPORTS);
        cluster.runFor(ofMinutes(2));
        table.remove("left");
        cluster.pass(ofDays(6));
        cluster.runFor(ofMinutes(1));
        assertThat(cluster.record("reports/left")).isNotNull();

        cluster.pass(ofDays(2));
        cluster.runFor(ofMinutes(1));

        assertThat(cluster.record("reports/left")).isNull();
        assertThat(cluster.record("reports/yearly")).isNotNull();
        assertThat(cluster.record("reports/not yet")).isNotNull();
    }

    @Test
    void cancellingEndsAllEntriesAndTheReading() {
        table.put("a", cron("0 * * * * *"));
        schedule(cluster.node(), REPORTS).cancel();
        cluster.runFor(ofMinutes(2));

        assertThat(runs.all).isEmpty();
        assertThat(readings).hasValue(1);
    }

    @Test
    void refusesEveryTick() {
        assertThatThrownBy(() -> schedule(cluster.node(), REPORTS.withEveryTick(true)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("Lease.window()");
    }

    /** On real threads. The tick comes once both nodes have their entries. */
    @Test
    void tenThousandEntriesThatAreDueInOneSecondEachRunOnceWithNoMeterOrThreadOfTheirOwn() {
        IntStream.range(0, MOST).forEach(i -> table.put("" + i, cron("0 0 2 * * *")));
        AtomicIntegerArray counts = new AtomicIntegerArray(MOST);
        Set<String> threads = ConcurrentHashMap.newKeySet();
        List<HeldScheduler> schedulers = List.of(new HeldScheduler(), new HeldScheduler());
        List<MeterRegistry> meters = new ArrayList<>();
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        try (CapturedLog log = new CapturedLog()) {
            for (HeldScheduler scheduler : schedulers) {
                TestCluster.Node node = cluster.prepare(MetersTest.Registry.class)
                        .withScheduler(scheduler)
                        .start();
                meters.add(node.bean(MeterRegistry.class));
                node.bean(ExclusiveScheduler.class).scheduleAll(REPORTS, this::read, key -> {
                    threads.add(Thread.currentThread().getName());
                    counts.incrementAndGet(Integer.parseInt(key));
                });
            }
            await().until(() -> schedulers.stream().allMatch(scheduler -> scheduler.held.size() == MOST));
            table.put("one too many", cron("0 0 2 * * *"));
            cluster.time.set(second(7_200));
            schedulers.forEach(HeldScheduler::fireAll);
            await().atMost(ofMinutes(3))
                    .until(() -> schedulers.stream().allMatch(scheduler -> scheduler.held.isEmpty())
                            && IntStream.range(0, MOST).allMatch(i -> counts.get(i) > 0));
            await().until(() -> log.lines.stream().anyMatch(line -> line.contains("has its 10000 entries")));
        }

        assertThat(IntStream.range(0, MOST).map(counts::get).distinct()).containsExactly(1);
        assertThat(threads).hasSizeLessThanOrEqualTo(8);
        assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> !before.contains(thread))
                .hasSizeLessThan(50);
        assertThat(meters)
                .allSatisfy(registry -> assertThat(registry.getMeters()).hasSizeLessThan(50));
    }

    private JobHandle schedule(TestCluster.Node node, LockSpec spec) {
        return node.bean(ExclusiveScheduler.class).scheduleAll(spec, this::read, key -> {
            runs.note();
            failIfBroken(key);
        });
    }

    private Map<String, Trigger> read() {
        readings.incrementAndGet();
        failIfBroken("source");
        return table;
    }

    private void failIfBroken(String what) {
        if (failing.contains(what)) {
            throw new IllegalStateException(what + " is broken");
        }
    }

    private static Trigger cron(String expression) {
        return ExclusiveScheduler.cron(expression, "UTC");
    }

    /** Four threads on the cluster's clock, whose cron tasks wait until the test fires them. */
    @SuppressWarnings("serial")
    private final class HeldScheduler extends ThreadPoolTaskScheduler {

        final Set<Runnable> held = ConcurrentHashMap.newKeySet();

        HeldScheduler() {
            setPoolSize(4);
            setClock(((InstantSource) cluster.time::get).withZone(ZoneOffset.UTC));
        }

        @Override
        public ScheduledFuture<?> schedule(Runnable task, Trigger trigger) {
            ScheduledFuture<?> timer = super.schedule(task, trigger);
            if (trigger instanceof CronTrigger) {
                held.add(task);
            }
            return timer;
        }

        void fireAll() {
            held.forEach(task -> execute(() -> {
                task.run();
                held.remove(task);
            }));
        }
    }
}
