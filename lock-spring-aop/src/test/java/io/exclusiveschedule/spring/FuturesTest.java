package io.exclusiveschedule.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.Outcome;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.Scheduled;

class FuturesTest extends ClusterTest {

    static class Futures extends Worker {
        @ExclusiveSchedule(name = "future")
        CompletableFuture<String> future(CompletableFuture<String> work) {
            return work;
        }

        @ExclusiveSchedule(name = "future")
        CompletionStage<String> stage(CompletionStage<String> work) {
            return work;
        }

        @ExclusiveSchedule(name = "future")
        void around(Runnable body) {
            body.run();
        }
    }

    private final CompletableFuture<String> work = new CompletableFuture<>();

    @Test
    void theLockLastsUntilTheFutureIsDoneAndIsFreeWhenTheCallerHears() {
        CompletableFuture<String> copy =
                cluster.node(Futures.class).bean(Futures.class).future(work);
        assertThat(cluster.isHeld("future")).isTrue();
        work.complete("done");
        assertThat(copy.join()).isEqualTo("done");
        assertThat(cluster.outcome("future")).isEqualTo(Outcome.SUCCEEDED);
    }

    @Test
    void aFailedStageIsAFailedRun() {
        CompletionStage<String> copy =
                cluster.node(Futures.class).bean(Futures.class).stage(work.minimalCompletionStage());
        IOException failure = new IOException();
        work.completeExceptionally(failure);
        assertThatThrownBy(copy.toCompletableFuture()::join).cause().isSameAs(failure);
        assertThat(cluster.outcome("future")).isEqualTo(Outcome.FAILED);
    }

    @Test
    void cancellingTheCopyDoesNotFreeTheLock() {
        cluster.node(Futures.class).bean(Futures.class).future(work).cancel(true);
        assertThat(work).isNotDone();
        assertThat(cluster.isHeld("future")).isTrue();
        work.complete("done");
        await().until(() -> !cluster.isHeld("future"));
    }

    @Test
    void aNestedCallsFutureKeepsTheJoinedLease() {
        Futures futures = cluster.node(Futures.class).bean(Futures.class);
        futures.around(() -> assertThat(futures.future(work)).isNotDone());
        assertThat(cluster.isHeld("future")).isTrue();
        work.complete("done");
        await().until(() -> !cluster.isHeld("future"));
    }

    /** Holds asynchronous calls back until the test runs them on a thread of their own. */
    @EnableAsync
    static class Workers {
        final Queue<Runnable> queue = new LinkedBlockingQueue<>();

        @Bean
        Executor taskExecutor() {
            return queue::add;
        }

        Thread startNext() {
            Thread thread = new Thread(queue.remove(), "worker");
            thread.start();
            return thread;
        }
    }

    static class OnWorker extends Worker {
        @Async
        @Scheduled(cron = "* * * * * *")
        @ExclusiveSchedule(name = "async")
        void run() {
            runs.note();
        }

        @Async
        @ExclusiveSchedule(name = "async")
        Future<String> plain(Future<String> work) {
            runs.note();
            return work;
        }
    }

    @Test
    void promise2_anAsyncJobIsLockedOnItsWorkerOncePerTick() throws InterruptedException {
        List<TestCluster.Node> nodes =
                List.of(cluster.node(Workers.class, OnWorker.class), cluster.node(Workers.class, OnWorker.class));
        cluster.runFor(Duration.ofSeconds(1));
        assertThat(cluster.record("async").lease()).isNull();
        for (TestCluster.Node node : nodes) {
            node.bean(Workers.class).startNext().join();
        }
        assertThat(runs.ticks()).containsExactly(second(1));
        assertThat(runs.all.get(0).thread()).isEqualTo("worker");
    }

    @Test
    void anAsyncMethodsPlainFutureIsWaitedForThroughInterrupts() throws Exception {
        TestCluster.Node node = cluster.node(Workers.class, OnWorker.class);
        FutureTask<String> inner = new FutureTask<>(() -> "done");
        Future<String> result = node.bean(OnWorker.class).plain(inner);
        Thread worker = node.bean(Workers.class).startNext();
        await().until(() -> runs.all.size() == 1 && worker.getState() == Thread.State.WAITING);
        worker.interrupt();
        await().until(() -> !worker.isInterrupted() && worker.getState() == Thread.State.WAITING);
        assertThat(cluster.isHeld("async")).isTrue();
        inner.run();
        assertThat(result.get()).isEqualTo("done");
        assertThat(cluster.outcome("async")).isEqualTo(Outcome.SUCCEEDED);
    }
}
