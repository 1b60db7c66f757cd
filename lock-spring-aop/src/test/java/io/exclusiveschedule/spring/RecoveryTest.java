package io.exclusiveschedule.spring;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.internal.schedule.Dispatcher;
import io.exclusiveschedule.spring.internal.runtime.Stores;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.Mockito;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.scheduling.annotation.Scheduled;

class RecoveryTest extends ClusterTest {

    private static final Instant TWO_AM = Instant.parse("2026-01-05T02:00:00Z");
    private static final Duration DAY = Duration.ofDays(1);

    static class Nightly extends Worker {
        @Scheduled(cron = "0 0 2 * * *", zone = "UTC")
        @ExclusiveSchedule(
                name = "nightly",
                rerunAbandoned = true,
                catchUpWithin = "${window:6h}",
                lockAtMostFor = "${lease:}")
        void run() {
            runs.note();
        }
    }

    static class NotOptedIn extends Worker {
        @Scheduled(cron = "0 0 2 * * *", zone = "UTC")
        @ExclusiveSchedule(name = "nightly")
        void run() {
            runs.note();
        }
    }

    private void crashIn(Firing firing) {
        cluster.bare.take(LockSpec.named("nightly"), firing);
        cluster.pass(ofSeconds(30));
    }

    private void lookAndRun(TestCluster.Node... nodes) {
        for (TestCluster.Node node : nodes) {
            node.bean(Stores.class).named("").scheduler().dispatchers().forEach(Dispatcher::refresh);
        }
        cluster.runFor(ofSeconds(1));
    }

    private void deployThenGoDownUntil(Instant time) {
        cluster.node(Nightly.class).stop();
        cluster.time.set(time);
    }

    private void abandonOneTickAndMissTheNext() {
        deployThenGoDownUntil(TWO_AM);
        crashIn(Firing.cron(TWO_AM));
        cluster.pass(DAY);
    }

    @Test
    void promise6_anAbandonedTickIsRunAgainOnceWhenItsLeaseHasLapsed() {
        cluster.time.set(TWO_AM.plusMillis(1));
        cluster.bare.take(LockSpec.named("nightly"), Firing.cron(TWO_AM));
        TestCluster.Node[] nodes = {cluster.node(Nightly.class), cluster.node(Nightly.class)};
        lookAndRun(nodes);
        assertThat(runs.all).isEmpty();
        cluster.pass(ofSeconds(30));
        lookAndRun(nodes);
        lookAndRun(nodes);
        assertThat(runs.all)
                .singleElement()
                .returns(TWO_AM, Runs.Entry::tick)
                .returns(2, Runs.Entry::attempt)
                .returns(Thread.currentThread().getName(), Runs.Entry::thread);
    }

    @Test
    void promise6_theWatcherLooksByItself() {
        cluster.time.set(TWO_AM);
        crashIn(Firing.cron(TWO_AM));
        cluster.prepare(Nightly.class).with("window", "300ms").start();
        await().until(() -> {
            cluster.runFor(Duration.ZERO);
            return runs.ticks().equals(List.of(TWO_AM));
        });
    }

    @Test
    void promise6_afterThreeAttemptsItStopsAndSaysSoOnce() {
        cluster.time.set(TWO_AM);
        List.of(Firing.cron(TWO_AM), Firing.cron(TWO_AM), Firing.cron(TWO_AM)).forEach(this::crashIn);
        TestCluster.Node node = cluster.node(Nightly.class);
        lookAndRun(node, node);
        node.stop();
        assertThat(runs.all).isEmpty();
        assertThat(cluster.events(RunEvent.GaveUp.class))
                .singleElement()
                .returns(TWO_AM, RunEvent.GaveUp::tick)
                .returns(3, RunEvent.GaveUp::attempts);
    }

    @Test
    void promise6_aRunThatThrewOrThatAnOperatorStoppedIsNotRunAgain() {
        cluster.time.set(TWO_AM);
        cluster.bare.release(cluster.bare.take(LockSpec.named("nightly"), Firing.cron(TWO_AM)), Outcome.FAILED);
        TestCluster.Node node = cluster.node(Nightly.class);
        lookAndRun(node);
        cluster.bare.take(LockSpec.named("nightly"), Firing.cron(TWO_AM.plusSeconds(1)));
        cluster.bare.stop("nightly");
        cluster.pass(ofMinutes(1));
        lookAndRun(node);
        assertThat(runs.all).isEmpty();
    }

    @Test
    void promise6_onlyTheLatestMissedTickIsCaughtUpOnce() {
        deployThenGoDownUntil(TWO_AM.plus(DAY.multipliedBy(3)).plus(ofHours(1)));
        TestCluster.Node[] nodes = {
            cluster.prepare(Nightly.class).with("window", "7d").start(), cluster.node(Nightly.class)
        };
        lookAndRun(nodes);
        lookAndRun(nodes);
        assertThat(runs.ticks()).containsExactly(TWO_AM.plus(DAY.multipliedBy(3)));
    }

    @Test
    void promise6_aTickOlderThanTheWindowIsLeft() {
        deployThenGoDownUntil(TWO_AM.plus(ofHours(6)).plusSeconds(1));
        lookAndRun(cluster.node(Nightly.class));
        assertThat(runs.all).isEmpty();
    }

    @Test
    void promise6_aFirstDeploymentCatchesNothingUp() {
        cluster.time.set(TWO_AM.plus(ofHours(1)));
        lookAndRun(cluster.node(Nightly.class));
        assertThat(runs.all).isEmpty();
    }

    @Test
    void promise6_aTickThatFellInAPauseIsLeft() {
        TestCluster.Node node = cluster.node(Nightly.class);
        cluster.bare.pause("nightly", "nightly");
        cluster.runFor(ofHours(3));
        lookAndRun(node);
        cluster.bare.resume("nightly");
        lookAndRun(node);
        assertThat(runs.all).isEmpty();
    }

    static class Slow extends Worker {
        @Scheduled(cron = "${cron}", zone = "UTC")
        @ExclusiveSchedule(name = "nightly", rerunAbandoned = true, catchUpWithin = "6h", lockAtMostFor = "1d")
        void run() {
            runs.work(ofHours(3).toMillis());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void promise6_aTickSkippedBehindALongRunIsLeft(boolean scheduled) {
        String cron = scheduled ? "0 0 1,2 * * *" : "0 0 2 * * *";
        TestCluster.Node node = cluster.prepare(Slow.class).with("cron", cron).start();
        if (scheduled) {
            cluster.runFor(ofHours(1));
        } else {
            node.bean(Slow.class).run();
        }

        lookAndRun(node, cluster.prepare(Slow.class).with("cron", cron).start());

        assertThat(runs.ticks()).hasSize(1).doesNotContain(TWO_AM);
        assertThat(cluster.events(RunEvent.Overran.class))
                .extracting(RunEvent.Overran::skippedTick)
                .containsExactly(TWO_AM);
    }

    @Test
    void promise6_anAbandonedTickAndALaterMissedOneBothRunInOrder() {
        abandonOneTickAndMissTheNext();
        TestCluster.Node node = cluster.node(Nightly.class);
        for (int round = 0; round < 3; round++) {
            lookAndRun(node);
        }
        assertThat(runs.ticks()).containsExactly(TWO_AM, TWO_AM.plus(DAY));
    }

    static class LeavesAfterOneRun extends Worker {
        @Autowired
        ObjectProvider<Stores> stores;

        @Scheduled(cron = "0 0 2 * * *", zone = "UTC")
        @ExclusiveSchedule(name = "nightly", rerunAbandoned = true, catchUpWithin = "6h")
        void run() {
            runs.note();
            List.copyOf(stores.getObject().named("").scheduler().dispatchers()).forEach(Dispatcher::cancel);
        }
    }

    @Test
    void promise6_aMissedTickOutlastsTheNodeThatReranTheOneBefore() {
        abandonOneTickAndMissTheNext();
        TestCluster.Node leaving = cluster.node(LeavesAfterOneRun.class);
        lookAndRun(leaving);
        leaving.stop();
        assertThat(runs.ticks()).containsExactly(TWO_AM);

        lookAndRun(cluster.node(Nightly.class));

        assertThat(runs.ticks()).containsExactly(TWO_AM, TWO_AM.plus(DAY));
    }

    @Test
    void promise2_aTickThatWasCaughtUpAfterARerunDoesNotRunAgainWhenTheRecordIsLost() {
        abandonOneTickAndMissTheNext();
        TestCluster.Node node = cluster.node(Nightly.class);
        for (int round = 0; round < 3; round++) {
            lookAndRun(node);
        }
        cluster.store.delete("nightly");
        lookAndRun(node, node);
        assertThat(runs.ticks()).containsOnlyOnce(TWO_AM.plus(DAY));
    }

    @Test
    void promise6_theNextFiringRunsAnAbandonedTickFirstInsteadOfReplacingIt() {
        cluster.time.set(TWO_AM.minusSeconds(40));
        Instant abandoned = cluster.time.get();
        crashIn(Firing.cron(abandoned));
        cluster.node(Nightly.class);
        cluster.runFor(ofSeconds(10));
        assertThat(runs.ticks()).containsExactly(abandoned, TWO_AM);
    }

    @Test
    void promise6_aTickThatFellInARunWhichWasLaterKilledIsCaughtUp() {
        deployThenGoDownUntil(TWO_AM.minusSeconds(10));
        LockRequest slow = cluster.bare.take(LockSpec.named("nightly"), Firing.direct());
        cluster.pass(ofSeconds(20));
        cluster.store.renew(List.of(slow));
        cluster.pass(ofMinutes(1));
        lookAndRun(cluster.node(Nightly.class));
        assertThat(runs.ticks()).containsExactly(TWO_AM);
    }

    @Test
    void withoutOptingInAnAbandonedTickIsVisibleButNotRun() {
        cluster.time.set(TWO_AM);
        crashIn(Firing.cron(TWO_AM));
        lookAndRun(cluster.node(NotOptedIn.class));
        assertThat(runs.all).isEmpty();
        assertThat(cluster.bare.outcomeOfTick("nightly")).isEqualTo(Outcome.LOST);
    }

    static class Hourly extends Worker {
        @Scheduled(fixedRate = 3_600_000, initialDelay = 3_600_000)
        @ExclusiveSchedule(name = "hourly", rerunAbandoned = true)
        void run() {
            runs.note();
        }
    }

    @Test
    void oneLookIsOneReadForAllJobsThatOptedIn() {
        InMemoryLockProvider store = Mockito.spy(cluster.store);
        cluster.prepare(Nightly.class, Hourly.class, TicksTest.Delay.class)
                .withProvider(store)
                .start();
        cluster.runFor(ofSeconds(1));
        Mockito.clearInvocations(store);
        cluster.runFor(ofSeconds(30));
        List<Set<Object>> reads = Mockito.mockingDetails(store).getInvocations().stream()
                .filter(call -> call.getMethod().getName().equals("read"))
                .map(call -> Set.<Object>copyOf(call.<Collection<?>>getArgument(0)))
                .filter(names -> !names.isEmpty())
                .toList();
        assertThat(reads).isNotEmpty().containsOnly(Set.of("nightly", "hourly"));
    }

    @Test
    void promise6_anIntervalJobsRerunHasTheTickOfItsFirstAttempt() {
        cluster.bare.take(LockSpec.named("hourly"), Firing.fixedRate(ofHours(1)));
        cluster.pass(ofMinutes(1));
        lookAndRun(cluster.node(Hourly.class));
        assertThat(runs.ticks()).containsExactly(TestCluster.START);
    }
}
