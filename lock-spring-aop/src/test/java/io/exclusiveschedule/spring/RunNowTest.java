package io.exclusiveschedule.spring;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.internal.schedule.Attempt;
import io.exclusiveschedule.spring.internal.operate.Refusal;
import io.exclusiveschedule.spring.internal.operate.RunNow;
import io.exclusiveschedule.spring.internal.trigger.KnownJob;
import io.exclusiveschedule.spring.internal.trigger.KnownJobs;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.Scheduled;

/** Which thread a run gets. The rest is tested over HTTP. */
class RunNowTest {

    private final TestCluster cluster = new TestCluster();
    private final BlockingQueue<Runnable> asyncQueue = new LinkedBlockingQueue<>();

    @EnableAsync
    static class Jobs {

        @Scheduled(cron = "0 0 2 * * *")
        @ExclusiveSchedule(name = "billing")
        public void billing() {}

        @Async
        @ExclusiveSchedule(name = "async")
        public void async() {}
    }

    @AfterEach
    void close() {
        cluster.close();
    }

    @Test
    void aScheduledJobRunsOnItsScheduler() throws Exception {
        TestCluster.Node node = node();
        var answer = CompletableFuture.supplyAsync(() -> start(node, "billing", Duration.ofHours(1)));
        await().atMost(Duration.ofSeconds(30))
                .until(() -> node.scheduler.next().orElseThrow().due().equals(cluster.time.get()));
        assertThat(cluster.record("billing").lease()).isNull();

        node.scheduler.fireNext();
        assertThat(answer.get(30, SECONDS)).isEmpty();
    }

    @Test
    void aRunThatWasGivenUpInAQueueNeverStarts() throws Exception {
        TestCluster.Node node = node();
        assertThatThrownBy(() -> start(node, "async", Duration.ofMillis(10)))
                .hasMessageContaining("was not started")
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.status()).isEqualTo(503));

        asyncQueue.poll(30, SECONDS).run();
        assertThat(cluster.record("async")).isNull();
    }

    private TestCluster.Node node() {
        TestCluster.Node node = cluster.prepare(Jobs.class);
        node.context.registerBean("taskExecutor", Executor.class, () -> asyncQueue::add);
        return node.start();
    }

    private static Optional<SkipReason> start(TestCluster.Node node, String job, Duration patience) {
        KnownJob known = node.bean(KnownJobs.class).named(job).get(0);
        return new RunNow(node.context.getClassLoader(), patience)
                .start(known.callable().get(0), Attempt.of(known.store().leases(), Firing.direct()));
    }
}
