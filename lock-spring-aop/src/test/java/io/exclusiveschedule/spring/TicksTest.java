package io.exclusiveschedule.spring;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.ClockSkewException;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.spring.internal.trigger.CronTicks;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Lazy;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.config.CronTask;
import org.springframework.scheduling.config.ScheduledTask;
import org.springframework.scheduling.config.ScheduledTaskHolder;
import org.springframework.scheduling.support.CronTrigger;
import org.springframework.scheduling.support.SimpleTriggerContext;

class TicksTest extends ClusterTest {

    static class Cron extends Worker {
        @Scheduled(cron = "${cron:* * * * * *}", zone = "${zone:UTC}")
        @ExclusiveSchedule(name = "cron", condition = "${active:true}")
        void run() {
            runs.work(20);
        }
    }

    static class Rate extends Worker {
        @Scheduled(fixedRate = 3_000)
        @ExclusiveSchedule
        void run() {
            runs.work(20);
        }
    }

    static class Delay extends Worker {
        @Scheduled(fixedDelay = 3_000)
        @ExclusiveSchedule
        void run() {
            runs.work(500);
        }
    }

    private void threeSkewedNodesAThirdApart(Class<?> job) {
        for (long offset : new long[] {0, 400, -700}) {
            cluster.prepare(job).withClockOff(ofMillis(offset)).start();
            cluster.runFor(ofSeconds(1));
        }
    }

    @Test
    void promise2_threeNodesWithSkewedClocksRunEachCronTickOnce() {
        threeSkewedNodesAThirdApart(Cron.class);
        cluster.runFor(ofSeconds(97));
        assertThat(runs.ticks())
                .isEqualTo(IntStream.rangeClosed(1, 100)
                        .mapToObj(ClusterTest::second)
                        .toList());
    }

    @Test
    void promise2_aFixedRateRunsOncePerPeriod() {
        threeSkewedNodesAThirdApart(Rate.class);
        cluster.runFor(ofSeconds(57));
        assertThat(runs.gaps()).hasSize(20).containsOnly(ofSeconds(3));
    }

    @Test
    void promise2_aFixedDelayRunsOncePerDelay() {
        threeSkewedNodesAThirdApart(Delay.class);
        cluster.runFor(ofSeconds(67));
        assertThat(runs.gaps()).hasSize(20).containsOnly(ofMillis(3_500));
    }

    @Test
    void promise2_anIntervalJobGoesOnElsewhereWhenItsNodeStops() {
        TestCluster.Node first = cluster.node(Rate.class);
        cluster.runFor(ofSeconds(1));
        cluster.node(Rate.class);
        first.stop();
        cluster.runFor(ofSeconds(7));
        assertThat(runs.gaps()).containsExactly(ofSeconds(3), ofSeconds(3));
    }

    @Test
    void promise2_aNodeThatFiresFiveSecondsLateRepeatsNothing() {
        TestCluster.Node prompt =
                cluster.prepare(Cron.class).with("cron", "1 0 0 * * *").start();
        TestCluster.Node busy =
                cluster.prepare(Cron.class).with("cron", "1 0 0 * * *").start();
        cluster.time.set(second(1));
        prompt.scheduler.fireNext();
        cluster.pass(ofSeconds(5));
        busy.scheduler.fireNext();
        assertThat(runs.ticks()).containsExactly(second(1));
    }

    @Test
    void promise2_anEarlyFiringGetsItsOwnTick() {
        cluster.node(Cron.class).scheduler.fireNext();
        assertThat(runs.ticks()).containsExactly(second(1));
    }

    @Test
    void promise2_aWrappedTaskIsStillLockedAndRunsOncePerTick() {
        for (int i = 0; i < 2; i++) {
            cluster.node(Cron.class).scheduler.decorator =
                    task -> () -> CompletableFuture.runAsync(task).join();
        }
        cluster.runFor(ofSeconds(2));
        assertThat(runs.ticks()).containsExactly(second(1), second(2));
    }

    @Test
    void promise2_aStandbyNodeThatFiresFirstTakesNothing() {
        cluster.prepare(Cron.class)
                .with("active", "false")
                .withClockOff(ofMillis(300))
                .start();
        cluster.node(Cron.class);
        cluster.runFor(ofSeconds(1));
        assertThat(runs.all).singleElement().extracting(Runs.Entry::at).isEqualTo(second(1));
        await().untilAsserted(() ->
                assertThat(cluster.events).contains(new RunEvent.Skipped("cron", "cron", SkipReason.CONDITION)));
    }

    @Test
    void promise2_aNodeThatWasAYearAheadDoesNotSilenceTheJob() {
        TestCluster.Node wrong =
                cluster.prepare(Cron.class).withClockOff(Duration.ofDays(365)).start();
        cluster.runFor(ofSeconds(2));
        wrong.stop();
        // What it does run is owed by the store's clock.
        assertThat(runs.ticks()).isSubsetOf(second(1), second(2));
        runs.all.clear();
        assertThat(cluster.events(RunEvent.StoreFailed.class).get(0).cause())
                .hasMessageContainingAll("2027-01-05", "2026-01-05");

        cluster.node(Cron.class);
        cluster.runFor(ofSeconds(2));
        assertThat(runs.ticks()).containsExactly(second(3), second(4));
    }

    @Test
    void theLimitOnAClockThatIsAheadIsAProperty() {
        cluster.prepare(Cron.class)
                .with("cron", "5 0 0 * * *")
                .with("exclusive-schedule.max-clock-skew", "3s")
                .start()
                .scheduler
                .fireNext();

        assertThat(runs.all).isEmpty();
        assertThat(cluster.events(RunEvent.StoreFailed.class).get(0).cause()).isInstanceOf(ClockSkewException.class);
    }

    @ParameterizedTest
    @CsvSource({
        "2026-03-28T00:00:10Z, 2026-03-28T01:30:00Z, 2026-03-29T01:00:00Z, 2026-03-30T00:30:00Z",
        "2026-10-24T00:00:10Z, 2026-10-24T00:30:00Z, 2026-10-25T00:30:00Z, 2026-10-26T01:30:00Z"
    })
    void promise2_aTimeThatTheClocksSkipOrRepeatRunsOnce(
            Instant start, Instant before, Instant onTheNight, Instant after) {
        cluster.time.set(start);
        for (long offset : new long[] {0, 400, -700}) {
            cluster.prepare(Cron.class)
                    .with("cron", "0 30 2 * * *")
                    .with("zone", "Europe/Berlin")
                    .withClockOff(ofMillis(offset))
                    .start();
        }

        cluster.runFor(Duration.ofDays(3));

        assertThat(runs.ticks()).containsExactly(before, onTheNight, after);
    }

    @ParameterizedTest
    @CsvSource({"2026-03-28T00:00:10Z", "2026-10-24T00:00:10Z"})
    void promise2_overAChangeOfTheClocksAnHourlyJobFiresAsInPlainSpring(Instant start) {
        String cron = "0 0 * * * *";
        cluster.time.set(start);
        List<Instant> plain = new ArrayList<>();
        for (long offset : new long[] {0, 400, -700}) {
            TestCluster.Node node = cluster.prepare(Cron.class)
                    .with("cron", cron)
                    .with("zone", "Europe/Berlin")
                    .withClockOff(ofMillis(offset))
                    .start();
            if (offset == 0) {
                var unused = node.scheduler.schedule(
                        () -> plain.add(cluster.time.get().truncatedTo(ChronoUnit.SECONDS)),
                        new CronTrigger(cron, ZoneId.of("Europe/Berlin")));
            }
        }
        cluster.runFor(Duration.ofDays(3));
        assertThat(runs.ticks()).hasSizeGreaterThan(1).isEqualTo(plain);
    }

    static class Repeated extends Worker {
        @Scheduled(cron = "1 * * * * *")
        @Scheduled(cron = "3 * * * * *")
        @ExclusiveSchedule
        void run() {
            runs.note();
        }
    }

    @Test
    void promise2_eachOfRepeatedSchedulesHasItsOwnTicks() {
        cluster.node(Repeated.class);
        cluster.node(Repeated.class);
        cluster.runFor(ofSeconds(65));
        assertThat(runs.ticks()).containsExactly(second(1), second(3), second(61), second(63));
    }

    static class Qualified extends Worker {
        @Scheduled(cron = "* * * * * *", scheduler = "other")
        @ExclusiveSchedule
        void run() {
            runs.note();
        }
    }

    @Test
    void aNamedSchedulerIsUsed() {
        ManualScheduler other = new ManualScheduler(cluster.time::get);
        TestCluster.Node node = cluster.prepare(Qualified.class);
        node.context.registerBean("other", TaskScheduler.class, () -> other);
        node.start();
        assertThat(node.scheduler.next()).isEmpty();
        other.fireNext();
        assertThat(runs.ticks()).containsExactly(second(1));
    }

    @Test
    void aConfigurerThatReplacesTheSchedulerKeepsTheTicks() {
        ManualScheduler other = new ManualScheduler(cluster.time::get);
        TestCluster.Node node = cluster.prepare(Cron.class);
        node.context.registerBean(
                "other", SchedulingConfigurer.class, () -> registrar -> registrar.setScheduler(other));
        node.start();
        other.fireNext();
        assertThat(runs.ticks()).containsExactly(second(1));
    }

    static class Caller extends Worker {
        @Autowired
        Cron other;

        @Scheduled(cron = "* * * * * *")
        @ExclusiveSchedule(name = "caller")
        void run() {
            other.run();
            runs.note();
        }
    }

    @Test
    void aTickBelongsToTheScheduledMethodAlone() {
        cluster.prepare(Caller.class, Cron.class)
                .with("cron", "-")
                .start()
                .scheduler
                .fireNext();
        assertThat(runs.ticks()).containsExactly(null, second(1));
    }

    @Test
    void aDirectCallAlwaysRunsAndTakesNoTick() {
        TestCluster.Node node = cluster.node(Cron.class);
        node.bean(Cron.class).run();
        node.bean(Cron.class).run();
        cluster.runFor(ofSeconds(1));
        assertThat(runs.ticks()).containsExactly(null, null, second(1));
    }

    static class EveryFiring extends Worker {
        @Scheduled(cron = "1 * * * * *")
        @ExclusiveSchedule(name = "shared", oncePerTick = false)
        void recurring() {
            runs.note();
        }

        @Scheduled(initialDelay = 2_000)
        @ExclusiveSchedule
        void once() {
            runs.note();
        }
    }

    @Test
    void withoutOncePerTickAndForOneTimeTasksEveryNodesFiringCounts() {
        cluster.node(EveryFiring.class);
        cluster.node(EveryFiring.class);
        cluster.runFor(ofSeconds(5));
        assertThat(runs.ticks()).hasSize(4).containsOnlyNulls();
    }

    @Lazy
    static class LazyCron extends Cron {}

    @Test
    void aLazyBeanGetsTicksOnceItIsMade() {
        cluster.node(LazyCron.class).bean(LazyCron.class);
        cluster.node(LazyCron.class).bean(LazyCron.class);
        cluster.runFor(ofSeconds(1));
        assertThat(runs.ticks()).containsExactly(second(1));
    }

    @Test
    void springStillReportsTheTaskAsDeclared() {
        assertThat(cluster.node(Cron.class).bean(ScheduledTaskHolder.class).getScheduledTasks())
                .singleElement()
                .extracting(ScheduledTask::getTask)
                .isInstanceOfSatisfying(
                        CronTask.class, task -> assertThat(task.getExpression()).isEqualTo("* * * * * *"))
                .hasToString(Cron.class.getName() + ".run");
    }

    @Test
    void aDroppedHandOffDoesNotShiftLaterTicksAndALateOneTakesNoFutureTick() {
        CronTicks ticks = new CronTicks(new CronTrigger("* * * * * *"));
        SimpleTriggerContext context = new SimpleTriggerContext(new ManualScheduler(cluster.time::get).getClock());
        for (int i = 1; i <= 3; i++) {
            assertThat(ticks.nextExecution(context)).isEqualTo(second(i));
            context.update(second(i), second(i), second(i));
        }
        cluster.time.set(second(2));
        assertThat(ticks.take()).isEqualTo(second(2));
        assertThat(ticks.take()).isEqualTo(second(2));
        cluster.time.set(second(3));
        assertThat(ticks.take()).isEqualTo(second(3));
    }
}
