package io.exclusiveschedule.spring;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.Health;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Window;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.support.CronTrigger;
import org.springframework.scheduling.support.PeriodicTrigger;
import tools.jackson.databind.JsonNode;

/** Run, backfill and skip. */
class ByHandTest extends HourlyJobsTest {

    static class Owing {
        @Scheduled(cron = HOURLY, zone = "UTC")
        @ExclusiveSchedule(name = "job", forEach = "{'a', 'b'}", everyTick = true, catchUpWithin = "30d")
        public void job(String key) {
            work(key);
        }
    }

    @Test
    void aBackfillRunsEachTickWithItsWindowAndLeavesTheScheduleAlone() {
        JobHandle job = start(Plain.class);
        cluster.runUntil(hour(1));
        LockRecord before = cluster.record("job");

        assertThat(job.backfill(hour(-1), hour(1).plusSeconds(1_800))).isEqualTo(3);
        cluster.runFor(ofMinutes(1));

        assertThat(cluster.record("job").schedule()).isEqualTo(before.schedule());
        assertThat(cluster.record("job").state()).isEqualTo(before.state());
        cluster.runUntil(hour(2));
        assertThat(done).containsExactly("job 1", "job -1", "job 0", "job 1", "job 2");
        assertThat(windows.subList(1, 5)).containsExactly(window(-2, -1), window(-1, 0), window(0, 1), window(1, 2));
    }

    @Test
    void aBackfillGoesTickByTickThroughAllKeysOrTheNamedOnes() {
        JobHandle job = start(Keyed.class);
        job.backfill(hour(-2), hour(-1));
        cluster.runFor(ofMinutes(1));
        job.backfill(hour(-5), hour(-5), "b");
        cluster.runFor(ofMinutes(1));

        assertThat(done).containsExactly("a -2", "b -2", "a -1", "b -1", "b -5");
    }

    @Test
    void aBackfillEndsAtAFailureAndTheLogNamesTheLastTickDone() {
        JobHandle job = start(Plain.class);
        failing.add("job -2");
        try (CapturedLog log = new CapturedLog()) {
            job.backfill(hour(-3), hour(0));
            cluster.runFor(ofMinutes(1));
            assertThat(log.lines).anyMatch(line -> line.endsWith("The last tick done is " + hour(-3)));
        }
        assertThat(done).containsExactly("job -3");
        assertThat(job.backfill(hour(-1), hour(0))).isEqualTo(2);
    }

    @Test
    void aLiveTickThatFallsInABackfillsRunIsNotLost() {
        JobHandle job = scheduler().schedule(LockSpec.named("given"), new CronTrigger(HOURLY), () -> {
            work("given");
            cluster.pass(done.size() == 1 ? Duration.ofSeconds(10) : Duration.ZERO);
        });
        cluster.runUntil(hour(1).minusSeconds(5));
        job.backfill(hour(-2), hour(-1));
        cluster.runFor(ofMinutes(1));

        assertThat(done).containsExactly("given -2", "given 1", "given -1");
    }

    @Test
    void aBadBackfillGetsItsCureAndStartsNothing() {
        JobHandle job = start(Owing.class);
        failing.add("b 1");
        cluster.runUntil(hour(2));
        done.clear();
        JobHandle interval = scheduler().schedule(LockSpec.named("interval"), new PeriodicTrigger(ofDays(1)), () -> {});

        Map.<String, Runnable>of(
                        "Swap them",
                        () -> job.backfill(hour(0), hour(-1)),
                        "over 10000 ticks",
                        () -> job.backfill(Instant.MIN, hour(0)),
                        "Go up to " + hour(-1),
                        () -> job.backfill(hour(-10_000), hour(0)),
                        "in the future",
                        () -> job.backfill(hour(0), Instant.MAX, "a"),
                        "Widen the range",
                        () -> job.backfill(hour(0).plusNanos(1), hour(1).minusNanos(1)),
                        "has no key \"c\"",
                        () -> job.backfill(hour(-1), hour(0), "a", "c"),
                        hour(1) + " of \"job\" is owed",
                        () -> job.backfill(hour(0), hour(2)),
                        hour(2) + " of \"job\" is owed",
                        () -> job.backfill(hour(2), hour(2), "b"),
                        "no cron expression",
                        () -> interval.backfill(hour(-1), hour(0)))
                .forEach((cure, call) -> assertThatThrownBy(call::run)
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContaining(cure));
        job.pause();
        assertThatThrownBy(() -> job.backfill(hour(-1), hour(0))).hasMessageContaining("Resume it first");
        job.resume();
        cluster.runFor(ofMinutes(1));
        assertThat(done).isEmpty();

        job.backfill(hour(2), hour(2), "a");
        assertThatThrownBy(() -> job.backfill(hour(2), hour(2), "a")).hasMessageContaining("is going on");
        cluster.runFor(ofMinutes(1));
        assertThat(done).containsExactly("a 2");
    }

    @Test
    void aTickThatAwaitsItsRetryCannotBeBackfilled() {
        JobHandle job = scheduler()
                .schedule(
                        LockSpec.named("given").withRetryAfter(ofMinutes(5)),
                        new CronTrigger(HOURLY),
                        () -> work("given"));
        failing.add("given 1");
        assertThatThrownBy(() -> cluster.runUntil(hour(1))).hasMessage("given 1 is broken");

        assertThatThrownBy(() -> job.backfill(hour(0), hour(1))).hasMessageContaining("is owed");
    }

    @Test
    void skippingAKeysTickLetsItsLaterOnesRunAtOnceAndLeavesOtherKeysBehind() {
        JobHandle job = start(Owing.class);
        failing.addAll(List.of("a 1", "b 1"));
        cluster.runUntil(hour(3));

        assertThat(job.skip(hour(1), "b")).isOne();
        cluster.runFor(ofMinutes(1));
        assertThat(done).containsExactly("b 2", "b 3");
        assertThat(job.status().owedTicks()).isEqualTo(3);

        assertThat(job.skip(hour(2))).isEqualTo(2);
        cluster.runFor(ofMinutes(1));
        assertThat(done).containsExactly("b 2", "b 3", "a 3");
        assertThat(job.status().owedTicks()).isZero();
        assertThat(job.status().health()).isEqualTo(Health.HEALTHY);
        assertThat(job.skip(hour(3))).isZero();
    }

    @Test
    void aScheduleThatWasGivenAtRunTimeIsSkippedAndRunsWhatItOwesOldestFirst() {
        LockSpec spec = LockSpec.named("given").withEveryTick(true).withCatchUpWithin(ofDays(1));
        JobHandle job = scheduler().schedule(spec, new CronTrigger(HOURLY), () -> work("given"));
        failing.addAll(List.of("given 1", "given 2"));
        cluster.time.set(hour(3));
        assertThatThrownBy(() -> cluster.runFor(ofMinutes(1))).hasMessage("given 1 is broken");
        assertThat(job.skip(hour(1))).isOne();
        assertThatThrownBy(() -> cluster.runFor(ofMinutes(1))).hasMessage("given 2 is broken");
        failing.clear();

        assertThat(endpoint.post("run", "given", "tick", hour(3).toString())).isEqualTo("STARTED");
        await().until(() -> {
            cluster.runFor(Duration.ofMillis(10));
            return job.status().owedTicks() == 0;
        });

        assertThat(done).containsExactly("given 2", "given 3");
        assertThat(job.runNow().toString()).contains("backfill");
    }

    @Test
    void aBadSkipGetsItsCureAndChangesNothing() {
        JobHandle job = start(Owing.class);
        failing.add("a 1");
        cluster.runUntil(hour(1));
        JobHandle plain = scheduler().schedule(LockSpec.named("plain"), new CronTrigger(HOURLY), () -> {});

        assertThatThrownBy(() -> job.skip(hour(2))).hasMessageContaining("in the future");
        assertThatThrownBy(() -> job.skip(hour(1), "a", "c")).hasMessageContaining("has no key \"c\"");
        assertThatThrownBy(() -> plain.skip(hour(1))).hasMessageContaining("does not have everyTick");
        cluster.runFor(ofMinutes(1));
        assertThat(job.status().owedTicks()).isOne();
    }

    @Test
    void aPreviewCountsTheRunsAndChangesNothing() {
        JobHandle job = start(Owing.class);
        failing.addAll(List.of("a 1", "b 2"));
        cluster.runUntil(hour(3));
        done.clear();
        String from = hour(-2).toString();
        String to = hour(0).toString();
        String through = hour(3).toString();

        JsonNode backfill = endpoint.act("backfill", "job", "from", from, "to", to, "key", "a\nb", "preview", "true");
        JsonNode skip = endpoint.act("skip", "job", "through", through, "preview", "true");
        cluster.runFor(ofMinutes(1));

        assertThat(backfill.path("message").asString())
                .isEqualTo(
                        "This starts 6 runs, for the ticks from %s to %s. Work that was already done is repeated",
                        from, to);
        assertThat(List.of(skip.path("runs").asLong(), skip.path("ticks").asLong()))
                .containsExactly(5L, 3L);
        assertThat(done).isEmpty();
        assertThat(job.status().owedTicks()).isEqualTo(3);

        assertThat(error("run", "preview", "true")).startsWith("Only backfill and skip take preview");
        assertThat(error("backfill", "from", from)).startsWith("Set to");
        assertThat(error("skip", "through", through, "key", " ")).isNotEmpty();
        assertThat(endpoint.post("skip", "job", "through", through)).isEqualTo("GIVEN_UP");
        assertThat(endpoint.post("skip", "job", "through", through)).isEqualTo("NOTHING_OWED");
        assertThat(endpoint.post("backfill", "job", "from", through, "to", through, "key", "a"))
                .isEqualTo("STARTED");
        cluster.runFor(ofMinutes(1));
        assertThat(done).containsExactly("a 3");
        assertThat(job.status().owedTicks()).isZero();
    }

    @Test
    void runRepeatsTheLatestTickForAllKeysEvenOnANodeThatLacksTheSchedule() {
        JobHandle job = start(Keyed.class);
        TestCluster.Node web = cluster.prepare(Keyed.class).with("cron", "-").start();
        cluster.runUntil(hour(1).plusSeconds(60));

        job.runNow();
        cluster.runFor(ofMinutes(1));
        web.bean(ExclusiveScheduler.class).job("job").runNow();
        cluster.runFor(ofMinutes(1));

        assertThat(done.stream().collect(Collectors.groupingBy(run -> run, Collectors.counting())))
                .containsOnly(entry("a 1", 3L), entry("b 1", 3L));
    }

    @Test
    void runRefusesATickThatTheCronNeverGivesAndAnOlderOne() {
        start(Plain.class);
        cluster.runUntil(hour(2));

        assertThat(error("run", "tick", hour(1).plusSeconds(1).toString())).contains("is no time of", "" + hour(2));
        assertThat(error("run", "tick", hour(0).toString())).contains("is older than", "backfill");
        assertThat(done).containsExactly("job 1", "job 2");
    }

    private String error(String action, String... parameters) {
        return endpoint.act(action, "job", parameters).path("error").asString();
    }

    private static Window window(int from, int to) {
        return Window.of(hour(from), hour(to));
    }
}
