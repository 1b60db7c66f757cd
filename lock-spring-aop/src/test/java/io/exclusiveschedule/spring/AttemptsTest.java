package io.exclusiveschedule.spring;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.spring.internal.runtime.Stores;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.util.Assert;

/** Nothing but a newer tick ends a tick's attempts, and nothing but a retry undoes a stop. */
class AttemptsTest extends ScriptedTest {

    @BeforeEach
    void beginShortlyBeforeTwo() {
        cluster.time.set(TWO_AM.minusSeconds(30));
    }

    /** A node that dies in its first run, after which the others have the job. */
    private void dieInTheFirstAttempt(LockSpec spec) {
        TestCluster.Node doomed = node();
        schedule(doomed, spec, NIGHTLY, () -> {
            runs.note();
            doomed.link.cut();
        });
        runUntil(ofSeconds(1));
    }

    @Test
    void promise6_aRunByHandLeavesAFailedTickItsRetryAndItsOverdueTime() {
        JobHandle job = schedule(node(), JOB.withRetryAfter(ofMinutes(10)), NIGHTLY, this::failAtFirstTick);
        runUntil(ofMinutes(1));

        assertThat(job.runNow().started()).isTrue();
        await().until(() -> cluster.events(RunEvent.Finished.class).size() == 2);

        assertThat(job.status().overdue()).isEqualTo(ofMinutes(1));
        runUntil(ofMinutes(20));
        assertThat(runs.ticks()).containsExactly(TWO_AM, null, TWO_AM);
    }

    @Test
    void aTickThatFailedCanBeRetriedByHandAfterADirectCall() {
        TestCluster.Node node = node();
        JobHandle job = schedule(node, JOB, NIGHTLY, this::failAtFirstTick);
        runUntil(ofMinutes(1));
        node.bean(ExclusiveRunner.class).run(JOB, runs::note);

        assertThat(job.retry().started()).isTrue();

        await().untilAsserted(() -> assertThat(runs.ticks()).containsExactly(TWO_AM, null, TWO_AM));
    }

    private void failAtFirstTick() {
        if (Lease.current().tick().isPresent()) {
            failAtFirst();
        } else {
            runs.note();
        }
    }

    @Test
    void promise6_aCrashUsesUpNoDelayOfRetryAfter() {
        LockSpec spec = JOB.withRerunAbandoned(true).withRetryAfter(ofSeconds(1));
        dieInTheFirstAttempt(spec);

        schedule(node(), spec, NIGHTLY, () -> {
            runs.note();
            Assert.state(Lease.current().attempt() == 3, "The bank is closed");
        });
        runUntil(ofMinutes(5));

        assertThat(attempts()).containsExactly(1, 2, 3);
        assertThat(runs.gaps()).last().isEqualTo(ofSeconds(1));
    }

    @Test
    void promise6_retryAfterAloneCoversANodeThatDies() {
        LockSpec spec = JOB.withRetryAfter(ofHours(1));
        dieInTheFirstAttempt(spec);

        schedule(node(), spec, NIGHTLY, runs::note);
        runUntil(ofMinutes(1));

        assertThat(attempts()).containsExactly(1, 2);
        assertThat(cluster.events(RunEvent.TookOver.class)).hasSize(1);
    }

    @Test
    void promise6_gracefulRestartsInALongRunUseUpNothing() {
        LockSpec spec = JOB.withRerunAbandoned(true);
        for (int restart = 1; restart <= 4; restart++) {
            TestCluster.Node leaving = node();
            schedule(leaving, spec, NIGHTLY, () -> {
                runs.note();
                leaving.bean(Stores.class).beginShutdown();
                cluster.runFor(ofSeconds(1));
                Assert.state(!Thread.interrupted(), "Interrupted");
            });
            runUntil(ofMinutes(restart));
            leaving.stop();
            assertThat(cluster.outcome("job")).isEqualTo(Outcome.SHUT_DOWN);
        }

        schedule(node(), spec, NIGHTLY, runs::note);
        cluster.runFor(ofMinutes(1));

        assertThat(attempts()).containsExactly(1, 2, 3, 4, 5);
        assertThat(cluster.outcome("job")).isEqualTo(Outcome.SUCCEEDED);
        assertThat(cluster.events(RunEvent.GaveUp.class)).isEmpty();
    }

    @Test
    void aStoppedTickStaysStoppedAfterADirectCallUntilItIsRetried() {
        LockSpec spec = JOB.withRerunAbandoned(true);
        dieInTheFirstAttempt(spec);
        cluster.bare.stop("job");
        runUntil(ofMinutes(1));
        TestCluster.Node node = node();
        node.bean(ExclusiveRunner.class).run(JOB, runs::note);

        JobHandle job = schedule(node, spec, NIGHTLY, runs::note);
        runUntil(ofMinutes(10));

        assertThat(runs.ticks()).containsExactly(TWO_AM, null);
        assertThat(job.retry().started()).isTrue();
        await().untilAsserted(() -> assertThat(runs.ticks()).containsExactly(TWO_AM, null, TWO_AM));
    }

    static class Tenants extends Worker {
        @ExclusiveSchedule(name = "tenant-#{#id}")
        void run(String id) {
            runs.note();
        }
    }

    @Test
    void aNodeThatHasJustStartedKnowsThatAJobWithDynamicNamesIsPaused() {
        TestCluster.Node first = node(Tenants.class);
        first.bean(ExclusiveScheduler.class).job("tenant-#{#id}").pause();
        first.stop();

        node(Tenants.class).bean(Tenants.class).run("a");

        assertThat(runs.all).isEmpty();
        assertThat(cluster.events(RunEvent.Skipped.class))
                .extracting(RunEvent.Skipped::reason)
                .containsExactly(SkipReason.PAUSED);
    }
}
