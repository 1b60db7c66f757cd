package io.exclusiveschedule.spring;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.spring.internal.trigger.CronTicks;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.annotation.Scope;
import org.springframework.context.support.SimpleThreadScope;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.config.ScheduledTask;
import org.springframework.scheduling.config.ScheduledTaskHolder;
import org.springframework.scheduling.support.CronTrigger;
import org.springframework.scheduling.support.SimpleTriggerContext;
import reactor.core.publisher.Mono;

/** A schedule that moves, ends or is held back. */
class ScheduleChangesTest extends ClusterTest {

    private static final Instant TWO_AM = Instant.parse("2026-01-05T02:00:00Z");

    static class Nightly extends Worker {
        @Scheduled(cron = "${cron:0 0 2 * * *}", zone = "${zone:UTC}")
        @ExclusiveSchedule(name = "nightly", catchUpWithin = "6h", rerunAbandoned = true)
        void run() {
            runs.note();
        }
    }

    private TestCluster.Node nightlyAt(int hour) {
        return cluster.prepare(Nightly.class)
                .with("cron", "0 0 " + hour + " * * *")
                .start();
    }

    private void takeAndDie(String name, Firing firing) {
        cluster.bare.take(LockSpec.named(name).withLockAtMostFor(ofSeconds(1)), firing);
    }

    @Test
    void promise6_aJobThatIsMovedDoesNotRunAgainThatDay() {
        TestCluster.Node old = nightlyAt(2);
        cluster.runFor(ofHours(5));
        old.stop();

        nightlyAt(3);
        cluster.runFor(ofHours(23));

        assertThat(runs.ticks()).containsExactly(TWO_AM, TWO_AM.plus(ofHours(25)));
    }

    @Test
    void promise6_aScheduleThatComesBackDoesNotCatchUpWhatItMissedMeanwhile() {
        nightlyAt(2).stop();
        nightlyAt(23).stop();
        cluster.pass(ofHours(3));

        nightlyAt(2);
        cluster.runFor(ofHours(1));

        assertThat(runs.all).isEmpty();
    }

    @Test
    void promise6_aTickMissedInTheDeployThatFirstRecordsTheScheduleIsCaughtUp() {
        // As format 1 marked a job that had catchUpWithin.
        cluster.store.replace(
                null, new LockRecord("nightly", "nightly", null, null, false, false, TestCluster.START, null, null));
        cluster.pass(ofHours(3));

        nightlyAt(2);
        cluster.runFor(ofSeconds(1));

        assertThat(runs.ticks()).containsExactly(TWO_AM);
    }

    @Test
    void promise2_aResetAfterTheStoresClockSteppedBackCatchesNothingUp() {
        AtomicReference<Duration> behind = new AtomicReference<>(Duration.ZERO);
        TestCluster.Node node = cluster.prepare(Nightly.class)
                .withProvider(new InMemoryLockProvider(() -> cluster.time.get().minus(behind.get())))
                .start();
        cluster.runFor(ofMinutes(122));
        behind.set(ofMinutes(10));

        assertThat(node.bean(ExclusiveScheduler.class).job("nightly").reset()).isTrue();
        cluster.runFor(ofMinutes(20));

        assertThat(runs.ticks()).containsExactly(TWO_AM);
    }

    @Scope("refresh")
    static class Refreshed extends Nightly {}

    /** As Spring Cloud's: a refresh destroys the bean, and its next use makes another. */
    static final class RefreshScope extends SimpleThreadScope {
        private final Map<String, Runnable> destructions = new HashMap<>();

        @Override
        public void registerDestructionCallback(String name, Runnable callback) {
            destructions.put(name, callback);
        }

        void refresh() {
            destructions.forEach((name, destruction) -> {
                remove(name);
                destruction.run();
            });
        }
    }

    @ParameterizedTest
    @CsvSource({"0 0 3 * * *, 1", "-, 0"})
    void promise2_onlyTheNewScheduleOfARefreshedBeanFires(String cron, int expected) {
        RefreshScope scope = new RefreshScope();
        TestCluster.Node node = cluster.prepare(Refreshed.class);
        node.context.getBeanFactory().registerScope("refresh", scope);
        node.start().bean(Refreshed.class);

        node.with("cron", cron);
        scope.refresh();
        node.bean(Refreshed.class);
        cluster.runFor(ofHours(4));

        assertThat(runs.ticks()).hasSize(expected).doesNotContain(TWO_AM);
    }

    @Test
    void promise2_aTaskThatIsCancelledThroughSpringIsNeitherCaughtUpNorRerun() {
        nightlyAt(2).bean(ScheduledTaskHolder.class).getScheduledTasks().forEach(ScheduledTask::cancel);
        takeAndDie("nightly", Firing.cron(TestCluster.START));

        cluster.runFor(ofHours(3));

        assertThat(runs.all).isEmpty();
    }

    @Scope("prototype")
    static class Prototype extends Nightly {}

    @Test
    void aSecondInstanceOfAScheduledPrototypeIsRefused() {
        TestCluster.Node node = cluster.node(Prototype.class);
        node.bean(Prototype.class);

        assertThatThrownBy(() -> node.bean(Prototype.class))
                .rootCause()
                .hasMessageContainingAll("several instances", "\"nightly\"", "singleton");
        assertThat(node.bean(ScheduledTaskHolder.class).getScheduledTasks()).hasSize(1);
    }

    @EnableAsync
    static class Asynchronous extends Worker {
        @Async
        @Scheduled(cron = "2/5 * * * * *")
        @ExclusiveSchedule(name = "async", rerunAbandoned = true)
        public void run() {
            runs.note();
        }
    }

    @Test
    void promise6_anAsynchronousJobRunsAnAbandonedTickAndThenTheNext() {
        takeAndDie("async", Firing.cron(second(0)));
        Deque<Runnable> workers = new ArrayDeque<>();
        TestCluster.Node node = cluster.prepare(Asynchronous.class);
        // The later hand-over gets a thread first.
        node.context.registerBean("taskExecutor", Executor.class, () -> workers::push);
        node.start();

        cluster.runFor(ofSeconds(2));
        while (!workers.isEmpty()) {
            workers.pop().run();
            cluster.runFor(Duration.ZERO);
        }

        assertThat(runs.ticks()).containsExactly(second(0), second(2));
    }

    static class Delayed extends Worker {
        @Scheduled(fixedDelayString = "${delay:8s}")
        @ExclusiveSchedule(name = "delayed", rerunAbandoned = true, lockAtMostFor = "3s")
        void run() {
            runs.note();
        }
    }

    @Test
    void promise2_aRerunStartsTheDelayAnew() {
        takeAndDie("delayed", Firing.fixedDelay(ofSeconds(8)));
        cluster.node(Delayed.class);

        cluster.runFor(ofSeconds(20));

        assertThat(runs.all).extracting(Runs.Entry::attempt).containsExactly(2, 1, 1);
        assertThat(runs.gaps()).containsOnly(ofSeconds(8));
    }

    static class SixHourly extends Worker {
        @Scheduled(fixedRateString = "${rate:6h}")
        @ExclusiveSchedule(name = "rated")
        void run() {
            runs.note();
        }
    }

    @Test
    void promise2_aRestartDoesNotStretchADelay() {
        TestCluster.Node first = cluster.node(Delayed.class);
        cluster.runFor(ofSeconds(4));
        first.stop();

        cluster.node(Delayed.class);
        cluster.runFor(ofSeconds(13));

        assertThat(runs.gaps()).containsExactly(ofSeconds(8), ofSeconds(8));
    }

    @Test
    void promise2_aSixHourJobWithDailyDeploysRunsEverySixHours() {
        for (int day = 0; day < 4; day++) {
            TestCluster.Node node = cluster.node(SixHourly.class);
            cluster.runFor(ofHours(23).plusMinutes(17));
            node.stop();
        }

        assertThat(runs.gaps()).hasSize(15).containsOnly(ofHours(6));
    }

    @Test
    void promise2_aBacklogOfFiringsGivesOneRunAnInterval() {
        cluster.prepare(SixHourly.class).with("rate", "1s").start();
        cluster.runFor(ofSeconds(1));
        cluster.pass(ofSeconds(25));
        runs.all.clear();

        cluster.runFor(ofSeconds(3));

        assertThat(runs.gaps()).hasSize(3).containsOnly(ofSeconds(1));
    }

    static class Unfinished {
        @Scheduled(fixedRate = 1_000)
        @ExclusiveSchedule(name = "unfinished")
        Mono<Void> run() {
            return Mono.never();
        }
    }

    @Test
    void anIntervalThatANodesOwnRunOutlastsCountsAsSkipped() {
        cluster.node(Unfinished.class);
        cluster.runFor(Duration.ZERO);
        await().until(() -> cluster.isHeld("unfinished"));

        await().until(() -> {
            cluster.runFor(ofMillis(100));
            return cluster.events.contains(new RunEvent.Skipped("unfinished", "unfinished", SkipReason.HELD));
        });
    }

    @Test
    void promise2_aStepBackOfTheStoresClockCostsOneIntervalAtMost() {
        AtomicReference<Duration> offset = new AtomicReference<>(Duration.ZERO);
        InMemoryLockProvider store =
                new InMemoryLockProvider(() -> cluster.time.get().minus(offset.get()));
        TestCluster.Node first = cluster.prepare(SixHourly.class)
                .with("rate", "5s")
                .withProvider(store)
                .start();
        cluster.runFor(ofSeconds(6));
        first.stop();

        offset.set(ofMinutes(10));
        cluster.prepare(SixHourly.class).with("rate", "5s").withProvider(store).start();
        cluster.runFor(ofSeconds(16));

        assertThat(runs.gaps()).containsExactly(ofSeconds(5), ofSeconds(6), ofSeconds(5), ofSeconds(5));
    }

    @ParameterizedTest
    @ValueSource(classes = {TicksTest.Rate.class, TicksTest.Delay.class})
    void anIntervalJobCostsEachNodeAtMostThreeCallsAnInterval(Class<?> job) {
        List<CountingStore> links =
                Stream.generate(() -> new CountingStore(cluster.store)).limit(3).toList();
        for (CountingStore link : links) {
            cluster.prepare(job).withProvider(link).start();
            cluster.runFor(ofSeconds(1));
        }
        links.forEach(link -> link.calls.set(0));
        runs.all.clear();

        cluster.runFor(ofSeconds(105));

        assertThat(links).allSatisfy(link -> assertThat(link.calls.get()).isLessThanOrEqualTo(3 * runs.all.size()));
    }

    @Test
    void promise2_afterDroppedRunsAnEarlyOneStillGetsItsOwnTick() {
        CronTicks ticks = new CronTicks(new CronTrigger("* * * * * *"));
        SimpleTriggerContext context = new SimpleTriggerContext(new ManualScheduler(cluster.time::get).getClock());
        for (int i = 1; i <= 4; i++) {
            context.update(ticks.nextExecution(context), second(i), second(i));
        }
        cluster.time.set(second(3));
        assertThat(ticks.take()).isEqualTo(second(3));

        cluster.time.set(second(4).minusMillis(100));

        assertThat(ticks.take()).isEqualTo(second(4));
    }
}
