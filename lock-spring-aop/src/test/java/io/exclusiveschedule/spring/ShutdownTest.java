package io.exclusiveschedule.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.SkipReason;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

class ShutdownTest extends ClusterTest {

    static class Slow {
        final CountDownLatch started = new CountDownLatch(1);
        final CountDownLatch mayEnd = new CountDownLatch(1);

        @Scheduled(fixedRate = 3_600_000)
        @ExclusiveSchedule(name = "slow", lockAtMostFor = "${lease:}")
        void run() throws InterruptedException {
            started.countDown();
            mayEnd.await();
        }

        @ExclusiveSchedule(name = "other")
        String other() {
            return "ran";
        }
    }

    /** Stops in the phase of Spring Data Redis's connection factory. */
    static class StoreClient implements SmartLifecycle {
        volatile Runnable onStop;
        private volatile boolean running;

        @Override
        public void start() {
            running = true;
        }

        @Override
        public void stop() {
            running = false;
            if (onStop != null) {
                onStop.run();
            }
        }

        @Override
        public boolean isRunning() {
            return running;
        }

        @Override
        public int getPhase() {
            return 0;
        }
    }

    /** Stops in the first phase, where a web server or a message listener drains its last requests. */
    static class RequestSource extends StoreClient {
        @Override
        public int getPhase() {
            return DEFAULT_PHASE;
        }
    }

    private static TaskScheduler scheduler(String mode) {
        if (mode.equals("thread per run")) {
            return new SimpleAsyncTaskScheduler();
        }
        ThreadPoolTaskScheduler pool = new ThreadPoolTaskScheduler();
        pool.setWaitForTasksToCompleteOnShutdown(mode.equals("awaiting pool"));
        return pool;
    }

    private static Slow awaitRunning(TestCluster.Node node) throws InterruptedException {
        Slow slow = (Slow) AopProxyUtils.getSingletonTarget(node.bean(Slow.class));
        slow.started.await();
        return slow;
    }

    @ParameterizedTest
    @ValueSource(strings = {"pool", "awaiting pool", "thread per run"})
    void aJobIsRenewedWhileTheContextClosesAndReleasedBeforeTheClientStops(String mode) throws Exception {
        TestCluster.Node node = cluster.prepare(Slow.class, StoreClient.class)
                .with("lease", "2s")
                .with("exclusive-schedule.shutdown-timeout", "5m")
                .withScheduler(scheduler(mode))
                .start();
        Slow proxy = node.bean(Slow.class);
        Slow slow = awaitRunning(node);
        AtomicReference<Outcome> whenTheClientStopped = new AtomicReference<>();
        node.bean(StoreClient.class).onStop = () -> whenTheClientStopped.set(cluster.outcome("slow"));

        Thread closing = new Thread(node.context::close);
        closing.start();
        await().until(() -> proxy.other() == null);
        // The store's time moves on by three leases, but only as fast as renewals keep up with it.
        for (int step = 0; step < 4; step++) {
            cluster.pass(Duration.ofMillis(1_500));
            await().until(() -> cluster.record("slow")
                    .lease()
                    .lockedUntil()
                    .equals(cluster.time.get().plusSeconds(2)));
        }
        slow.mayEnd.countDown();
        closing.join();
        assertThat(whenTheClientStopped).hasValue(Outcome.SUCCEEDED);
        assertThat(cluster.events).contains(new RunEvent.Skipped("other", "other", SkipReason.SHUTTING_DOWN));
    }

    @ParameterizedTest
    @ValueSource(strings = {"pool", "awaiting pool", "thread per run"})
    void pastTheTimeoutAJobIsInterruptedAndItsTickLeftAbandoned(String mode) throws Exception {
        TestCluster.Node node = cluster.prepare(Slow.class, StoreClient.class)
                .withScheduler(scheduler(mode))
                .start();
        awaitRunning(node);
        AtomicReference<Outcome> whenTheClientStopped = new AtomicReference<>();
        node.bean(StoreClient.class).onStop = () -> whenTheClientStopped.set(cluster.outcome("slow"));
        node.context.close();
        assertThat(whenTheClientStopped).hasValue(Outcome.SHUT_DOWN);
        assertThat(cluster.bare.outcomeOfTick("slow")).isEqualTo(Outcome.SHUT_DOWN);
    }

    @Test
    void newRunsAreRefusedBeforeAnyBeanStops() {
        TestCluster.Node node = cluster.node(Slow.class, RequestSource.class);
        node.bean(RequestSource.class).onStop = node.bean(Slow.class)::other;
        node.context.close();
        assertThat(cluster.events).contains(new RunEvent.Skipped("other", "other", SkipReason.SHUTTING_DOWN));
    }

    @Test
    void aPausedContextAndAChildsClosingLeaveJobsRunnable() {
        TestCluster.Node node = cluster.node(Slow.class);
        node.context.stop();
        node.context.start();
        try (AnnotationConfigApplicationContext child = new AnnotationConfigApplicationContext()) {
            child.setParent(node.context);
            child.refresh();
        }
        assertThat(node.bean(Slow.class).other()).isEqualTo("ran");
    }
}
