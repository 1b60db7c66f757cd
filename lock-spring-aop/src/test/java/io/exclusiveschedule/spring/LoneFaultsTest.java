package io.exclusiveschedule.spring;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.RunEvent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.Scheduled;

/** A fault of one job, or of one record, stays there. */
class LoneFaultsTest extends ScriptedTest {

    private static final String MINUTELY = "0 * * * * *";
    private static final LockSpec OTHER = LockSpec.named("other");

    private List<Instant> ticksOf(String job) {
        return runs.all.stream()
                .filter(run -> run.name().equals(job))
                .map(Runs.Entry::tick)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void promise7_aStateThatCannotBeReadFailsItsJobAloneAndIsNeverOverwritten(boolean watched) {
        TestCluster.Node node = node();
        JobHandle job = schedule(node, JOB.withRerunAbandoned(watched), MINUTELY, runs::note);
        schedule(node, OTHER.withRerunAbandoned(watched), MINUTELY, runs::note);
        cluster.runUntil(second(70));
        setState("job", "tick=yesterday");
        LockRecord damaged = cluster.record("job");

        try (CapturedLog log = new CapturedLog()) {
            cluster.runUntil(second(190));
            assertThat(log.lines).anyMatch(line -> line.matches("ERROR .*\"job\".*tick=yesterday.*"));
        }
        assertThatThrownBy(job::pause).hasMessageContaining("tick=yesterday");
        assertThat(job.retry().started()).isFalse();
        assertThat(node.bean(ExclusiveRunner.class).run(JOB, runs::note).ran()).isFalse();
        schedule(node(), JOB, "30 * * * * *", runs::note);
        cluster.runUntil(second(220));

        assertThat(cluster.record("job").state()).isEqualTo(damaged.state());
        assertThat(ticksOf("job")).containsExactly(second(60));
        assertThat(runs.all)
                .filteredOn(run -> run.name().equals("other"))
                .extracting(Runs.Entry::at)
                .containsExactly(second(60), second(120), second(180));
        assertThat(cluster.events(RunEvent.StoreFailed.class))
                .extracting(RunEvent::job)
                .containsOnly("job");
    }

    @Test
    void aJobGoesOnOnceItsStateHasBeenCleared() {
        schedule(node(), JOB, MINUTELY, runs::note);
        cluster.runUntil(second(70));
        setState("job", "damaged");
        cluster.runUntil(second(130));

        setState("job", null);
        cluster.runUntil(second(190));

        assertThat(runs.ticks()).containsExactly(second(60), second(120), second(180));
    }

    @Test
    void factsOfALaterReleaseOutliveEveryKindOfWrite() {
        String later = "&colour=deep+blue%21&empty=";
        TestCluster.Node node = node();
        JobHandle job = schedule(node, JOB.withRetryAfter(ofSeconds(5)), MINUTELY, this::failAtFirst);
        setState("job", cluster.record("job").state() + later);

        cluster.runUntil(second(130));
        node.bean(ExclusiveRunner.class).run(JOB, () -> {});
        job.pause();
        job.resume();
        job.reset();
        schedule(node, JOB, NIGHTLY, runs::note);
        cluster.runFor(ofSeconds(1));

        assertThat(attempts()).containsExactly(1, 2, 1, 2);
        assertThat(cluster.record("job").state())
                .contains("tick=" + second(120).toEpochMilli())
                .endsWith(later);
    }

    @Test
    void anErrorDuringAClaimCostsNoTick() {
        TestCluster.Node node = node();
        schedule(node, JOB, MINUTELY, runs::note);
        node.link.beforeClaim = request -> {
            node.link.beforeClaim = next -> {};
            throw new NoClassDefFoundError("the driver");
        };

        cluster.runUntil(second(130));

        assertThat(runs.ticks()).containsExactly(second(60), second(120));
    }

    static class Conditional extends Worker {
        @Scheduled(cron = MINUTELY)
        @ExclusiveSchedule(name = "job", condition = "@broken.getAsBoolean()", rerunAbandoned = true)
        void run() {
            runs.note();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aConditionThatThrowsFailsOnlyItsJobAndOnlyThatTime(boolean error) {
        TestCluster.Node node = prepare(Conditional.class);
        node.context.registerBean("broken", BooleanSupplier.class, () -> () -> {
            if (cluster.time.get().isAfter(second(100))) {
                return true;
            }
            if (error) {
                throw new NoClassDefFoundError("the flags");
            }
            throw new IllegalStateException("no flags");
        });
        schedule(node.start(), OTHER, MINUTELY, runs::note);

        cluster.runUntil(second(130));

        assertThat(ticksOf("other")).containsExactly(second(60), second(120));
        assertThat(ticksOf("job")).endsWith(second(120));
        assertThat(cluster.events(RunEvent.StoreFailed.class)).isEmpty();
    }

    @EnableAsync
    static class Asynchronous extends Worker {
        @Async
        @Scheduled(cron = NIGHTLY, zone = "UTC")
        @ExclusiveSchedule(name = "job", catchUpWithin = "6h", rerunAbandoned = true)
        public void run() {
            runs.note();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anAsynchronousJobWhoseExecutorIsFullIsQueuedOnce(boolean refusesAtFirst) {
        cluster.time.set(TWO_AM.minusSeconds(30));
        List<Runnable> queue = new ArrayList<>();
        TestCluster.Node node = prepare(Asynchronous.class);
        node.context.registerBean("taskExecutor", Executor.class, () -> task -> {
            if (refusesAtFirst && cluster.time.get().isBefore(TWO_AM.plusSeconds(60))) {
                throw new RejectedExecutionException("full");
            }
            queue.add(task);
        });
        node.start();

        runUntil(ofMinutes(10));

        assertThat(queue).hasSize(1);
        queue.get(0).run();
        assertThat(runs.ticks()).containsExactly(TWO_AM);
    }
}
