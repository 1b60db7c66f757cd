package io.exclusiveschedule.spring;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.RunEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.support.TaskUtils;

class RetriesTest extends ClusterTest {

    private static final Instant TWO_AM = Instant.parse("2026-01-05T02:00:00Z");

    static class Billing extends Worker {
        @Value("${succeedsAt:99}")
        int succeedsAt;

        @Value("${takes:0}")
        long takes;

        @Scheduled(cron = "${cron:0 0 2 * * *}", zone = "UTC")
        @ExclusiveSchedule(name = "billing", retryAfter = "${delays:1m, 10m,PT1H}")
        void run() {
            runs.work(Lease.current().attempt() > 1 ? takes : 0);
            if (Lease.current().tick().filter(TWO_AM::equals).isPresent()
                    && Lease.current().attempt() < succeedsAt) {
                throw new IllegalStateException("The bank is closed");
            }
        }
    }

    private TestCluster.Node node(String... properties) {
        TestCluster.Node node = cluster.prepare(Billing.class);
        for (int i = 0; i < properties.length; i += 2) {
            node.with(properties[i], properties[i + 1]);
        }
        node.scheduler.decorator = task -> TaskUtils.decorateTaskWithErrorHandler(task, failure -> {}, true);
        return node.start();
    }

    private void runUntil(Duration afterTwo) {
        cluster.runFor(Duration.between(cluster.time.get(), TWO_AM.plus(afterTwo)));
    }

    private List<Tuple> givenUp(TestCluster.Node... nodes) {
        Arrays.stream(nodes).forEach(TestCluster.Node::stop);
        return cluster.events(RunEvent.GaveUp.class).stream()
                .map(event -> tuple(event.tick(), event.attempts(), event.reason()))
                .toList();
    }

    @Test
    void promise6_aFailedTickIsRetriedAfterEachDelayAndThenGivenUp() {
        TestCluster.Node node = node();

        runUntil(ofHours(3));

        assertThat(runs.gaps()).containsExactly(ofMinutes(1), ofMinutes(10), ofHours(1));
        assertThat(runs.ticks()).containsOnly(TWO_AM);
        assertThat(runs.all).extracting(Runs.Entry::attempt).containsExactly(1, 2, 3, 4);
        assertThat(givenUp(node)).containsExactly(tuple(TWO_AM, 4, RunEvent.GaveUp.Reason.ATTEMPTS_SPENT));
    }

    @Test
    void promise6_aRetryOutlivesEveryNodeAndASuccessEndsThem() {
        TestCluster.Node first = node();
        runUntil(ofSeconds(10));
        first.stop();

        TestCluster.Node[] later = {node("succeedsAt", "2"), node("succeedsAt", "2")};
        runUntil(ofHours(2));

        assertThat(runs.gaps()).containsExactly(ofMinutes(1));
        assertThat(givenUp(later)).isEmpty();
    }

    @Test
    void promise6_aFailureWhileTheStoresClockIsBehindTheDeploymentIsRetried() {
        AtomicReference<Duration> behind = new AtomicReference<>(Duration.ZERO);
        cluster.time.set(TWO_AM.minusSeconds(30));
        TestCluster.Node node = cluster.prepare(Billing.class)
                .withProvider(new InMemoryLockProvider(() -> cluster.time.get().minus(behind.get())));
        node.scheduler.decorator = task -> TaskUtils.decorateTaskWithErrorHandler(task, failure -> {}, true);
        node.start();
        behind.set(ofMinutes(10));

        runUntil(ofMinutes(2));

        assertThat(runs.gaps()).containsExactly(ofMinutes(1));
    }

    @Test
    void aPauseHoldsARetry() {
        node("succeedsAt", "2");
        runUntil(ofSeconds(10));
        cluster.bare.pause("billing", "billing");
        runUntil(ofMinutes(30));
        assertThat(runs.all).hasSize(1);

        cluster.bare.resume("billing");
        cluster.runFor(ofSeconds(10));

        assertThat(runs.all).extracting(Runs.Entry::attempt).containsExactly(1, 2);
    }

    @Test
    void aDirectCallLeavesTheRetriesAlone() {
        TestCluster.Node node = node("succeedsAt", "2");
        runUntil(ofSeconds(10));

        node.bean(Billing.class).run();
        runUntil(ofHours(2));

        assertThat(runs.ticks()).containsExactly(TWO_AM, null, TWO_AM);
        assertThat(runs.all.get(2).at()).isEqualTo(TWO_AM.plus(ofMinutes(1)));
        assertThat(givenUp(node)).isEmpty();
    }

    @Test
    void aNewerTickEndsTheRetriesAndStartUpWarnsOfIt() {
        try (CapturedLog log = new CapturedLog()) {
            TestCluster.Node node = node("cron", "0 0/5 2 * * *");

            runUntil(ofMinutes(9));

            assertThat(runs.ticks()).containsExactly(TWO_AM, TWO_AM, TWO_AM.plus(ofMinutes(5)));
            assertThat(givenUp(node)).containsExactly(tuple(TWO_AM, 2, RunEvent.GaveUp.Reason.REPLACED));
            assertThat(log.lines)
                    .anyMatch(line -> line.matches("WARN The retryAfter of \"billing\".* outlasts the PT5M.*"));
        }
    }

    @Test
    void promise6_aTickThatFellInARetryRunsWhenThatEnds() {
        node(
                "cron",
                "0 0/2 2 * * *",
                "takes",
                "90000",
                "succeedsAt",
                "2",
                "delays",
                "1m",
                "exclusive-schedule.defaults.lock-at-most-for",
                "5m");

        runUntil(ofMinutes(3));

        assertThat(runs.ticks()).containsExactly(TWO_AM, TWO_AM, TWO_AM.plus(ofMinutes(2)));
    }

    @Test
    void aFailureFromBeforeRetriesWereDeployedIsLeft() {
        TestCluster.Node old = node("delays", "");
        runUntil(ofSeconds(10));
        old.stop();

        TestCluster.Node node = node();
        runUntil(ofHours(2));

        assertThat(runs.all).hasSize(1);
        assertThat(givenUp(node)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1m, soon|no duration",
                "1m,,2m|no duration",
                "1m 2m x|no duration",
                "-1m|is negative",
                "400d|at most 365d"
            })
    void aBadDelayStopsStartUp(String delays, String cure) {
        assertThatThrownBy(() -> node("delays", delays)).hasMessageContainingAll("Billing.run()", delays, cure);
    }

    @Test
    void moreThanAHundredDelaysStopStartUp() {
        assertThatThrownBy(() -> node("delays", "1s,".repeat(100) + "1s"))
                .hasMessageContainingAll("101 delays", "at most 100");
    }

    static class WithoutTicks {
        @ExclusiveSchedule(retryAfter = "1m")
        void run() {}
    }

    @Test
    void retriesNeedTicks() {
        assertThatThrownBy(() -> cluster.node(WithoutTicks.class))
                .hasMessageContaining("retryAfter = \"1m\" needs ticks");
    }
}
