package io.exclusiveschedule.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.spring.internal.observe.RunMeters;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.support.CronTrigger;

/** Schedules given at run time, and the handles of all jobs. The cluster starts half a second after a full minute. */
class ExclusiveSchedulerTest extends ClusterTest {
    private static final LockSpec REPORT = LockSpec.named("report");
    private static final CronTrigger EVERY_TEN_SECONDS = new CronTrigger("*/10 * * * * *");

    static class Jobs extends Worker {
        static final AtomicBoolean failing = new AtomicBoolean();

        @Scheduled(cron = "*/10 * * * * *")
        @ExclusiveSchedule(name = "billing")
        public void billing() {
            runs.note();
            if (failing.get()) {
                throw new IllegalStateException("no luck");
            }
        }

        @ExclusiveSchedule(name = "tenant-#{#id}")
        public void tenant(String id) {
            runs.note();
        }
    }

    @AfterEach
    void mend() {
        Jobs.failing.set(false);
    }

    @Test
    void aScheduleGivenOnTwoNodesRunsOncePerTickUntilBothHaveCancelledIt() {
        JobHandle one = scheduler(cluster.node()).schedule(REPORT, EVERY_TEN_SECONDS, runs::note);
        JobHandle two = scheduler(cluster.node()).schedule(REPORT, EVERY_TEN_SECONDS, runs::note);
        cluster.runFor(Duration.ofSeconds(20));
        one.cancel();
        cluster.runFor(Duration.ofSeconds(10));
        two.cancel();
        cluster.runFor(Duration.ofSeconds(30));

        assertThat(runs.ticks()).containsExactly(second(10), second(20), second(30));
        assertThat(one.status().isScheduled()).isFalse();
        assertThat(one.status().lastTick()).contains(second(30));
        assertThatThrownBy(one::runNow)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("cancelled");
    }

    @Test
    void theManualsScheduleRunsEachNight() {
        ExclusiveScheduler scheduler = scheduler(cluster.node());
        Runnable report = runs::note;

        LockSpec spec = LockSpec.named("report").withCatchUpWithin(Duration.ofHours(6));
        scheduler.schedule(spec, new CronTrigger("0 0 2 * * *", ZoneOffset.UTC), report);
        cluster.runFor(Duration.ofDays(2));

        assertThat(runs.ticks()).containsExactly(second(2 * 3_600), second(26 * 3_600));
    }

    @Test
    void theHandleOfAReplacedScheduleLeavesItsSuccessorAlone() {
        ExclusiveScheduler scheduler = scheduler(cluster.node());
        JobHandle old = scheduler.schedule(REPORT, EVERY_TEN_SECONDS, runs::note);
        scheduler.schedule(REPORT, new CronTrigger("15 * * * * *"), runs::note);

        old.cancel();
        cluster.runFor(Duration.ofSeconds(30));

        assertThat(runs.ticks()).containsExactly(second(15));
        assertThat(old.status().nextRun()).contains(second(75));
        scheduler.job("report").cancel();
        assertThatThrownBy(() -> scheduler.job("report"))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageStartingWith("There is no job \"report\"");
    }

    @Test
    void anAnnotatedJobIsCancelledOnOneNodeAndPausedOnAll() {
        JobHandle billing = scheduler(cluster.node(Jobs.class)).job("billing");
        JobHandle elsewhere = scheduler(cluster.node(Jobs.class)).job("billing");

        billing.cancel();
        cluster.runFor(Duration.ofSeconds(10));
        billing.pause();
        cluster.runFor(Duration.ofSeconds(10));
        assertThat(elsewhere.status().isPaused()).isTrue();
        assertThat(elsewhere.status().nextRun()).isEmpty();
        assertThat(billing.runNow().skipReason()).contains(SkipReason.PAUSED);
        billing.resume();
        cluster.runFor(Duration.ofSeconds(10));
        elsewhere.cancel();
        cluster.runFor(Duration.ofSeconds(10));

        assertThat(runs.ticks()).containsExactly(second(10), second(30));
    }

    @Test
    void aFailedTickIsRetriedUnderItsOwnTimeUntilThereIsNothingToRetry() {
        TestCluster.Node first = cluster.node(Jobs.class);
        assertThat(scheduler(first).job("billing").retry().toString()).startsWith("There is nothing to retry");
        Jobs.failing.set(true);
        assertThatThrownBy(() -> cluster.runFor(Duration.ofSeconds(10))).hasMessage("no luck");
        first.stop();
        Jobs.failing.set(false);
        cluster.pass(Duration.ofSeconds(5));
        JobHandle billing = scheduler(cluster.node(Jobs.class)).job("billing");
        assertThat(billing.status().lastOutcome()).contains(Outcome.FAILED);
        assertThat(billing.status().overdue()).isGreaterThanOrEqualTo(Duration.ofSeconds(5));

        assertThat(billing.retry().started()).isTrue();

        await().until(() -> billing.status().lastSuccess().isPresent());
        assertThat(runs.all)
                .extracting(Runs.Entry::tick, Runs.Entry::attempt)
                .containsExactly(tuple(second(10), 1), tuple(second(10), 2));
        assertThat(billing.status().attempts()).isEqualTo(2);
        assertThat(billing.status().overdue()).isZero();
        assertThat(billing.retry().skipReason()).contains(SkipReason.TICK_SERVED);
    }

    @Test
    void runNowAnswersBeforeTheRunEndsAndSaysWhyASecondDoesNotStart() {
        Semaphore mayEnd = new Semaphore(0);
        JobHandle report =
                scheduler(cluster.node()).schedule(REPORT, EVERY_TEN_SECONDS, mayEnd::acquireUninterruptibly);

        assertThat(report.runNow().started()).isTrue();
        assertThat(report.status().isRunning()).isTrue();
        assertThat(report.runNow().skipReason()).contains(SkipReason.HELD);
        mayEnd.release();

        await().until(() -> report.status().lastOutcome().equals(Optional.of(Outcome.SUCCEEDED)));
        assertThat(report.status().lastTick()).isEmpty();
    }

    @Test
    void aPauseOfAJobWithDynamicNamesHoldsHereAtOnceAndElsewhereWithinAPoll() {
        TestCluster.Node here = cluster.node(Jobs.class);
        TestCluster.Node there = cluster.node(Jobs.class);
        JobHandle tenants = scheduler(here).job("tenant-#{#id}");

        tenants.pause();
        here.bean(Jobs.class).tenant("a");
        cluster.runFor(Duration.ofSeconds(6));
        there.bean(Jobs.class).tenant("b");
        tenants.resume();
        here.bean(Jobs.class).tenant("c");

        assertThat(runs.all).extracting(Runs.Entry::name).containsExactly("tenant-c");
        assertThatThrownBy(tenants::runNow).hasMessageContaining("takes arguments");
    }

    @Test
    void aStoreThatFailsSaysSo() {
        BreakableStore store = new BreakableStore(cluster.store);
        JobHandle billing = scheduler(
                        cluster.prepare(Jobs.class).withProvider(store.provider).start())
                .job("billing");

        store.down = true;
        assertThatThrownBy(billing::pause)
                .isInstanceOf(LockStoreException.class)
                .hasMessageContaining("refused");
        assertThat(billing.runNow().skipReason()).contains(SkipReason.STORE_FAILURE);
    }

    @Test
    void aThousandSchedulesHaveAllMetersShareOneReadAndLeaveFewBehind() {
        BreakableStore store = new BreakableStore(cluster.store);
        TestCluster.Node node = cluster.prepare(MetersTest.Registry.class)
                .withProvider(store.provider)
                .start();
        MeterRegistry meters = node.bean(MeterRegistry.class);
        List<JobHandle> handles = IntStream.range(0, 1_000)
                .mapToObj(i -> scheduler(node).schedule(LockSpec.named("r" + i), new CronTrigger("@daily"), () -> {}))
                .toList();
        handles.get(999).pause();
        store.calls.clear();

        cluster.runFor(Duration.ofSeconds(15));

        assertThat(store.calls).hasSize(1);
        assertThat(meters.find("exclusive.schedule.overdue").timeGauges()).hasSize(1_000);
        assertThat(meters.find("exclusive.schedule.leases.lost").counters()).hasSize(1_000);
        assertThat(meters.find("exclusive.schedule.paused").gauges())
                .filteredOn(gauge -> gauge.value() == 1)
                .extracting(gauge -> gauge.getId().getTag(RunMeters.JOB_TAG))
                .containsExactly("r999");
        handles.forEach(JobHandle::cancel);
        assertThat(meters.getMeters()).noneMatch(meter -> meter instanceof Gauge);
        assertThat(meters.find("exclusive.schedule.leases.lost").counters()).hasSize(RunMeters.RETIRED_LIMIT);
    }

    private static ExclusiveScheduler scheduler(TestCluster.Node node) {
        return node.bean(ExclusiveScheduler.class);
    }
}
