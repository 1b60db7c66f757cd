package io.exclusiveschedule.spring;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.SkipReason;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** A store that fails, on Boot's one scheduler thread and in real time. */
class OutageTest extends ClusterTest {

    private static final String SCHEDULER = "the-scheduler";

    private final CountingStore store = new CountingStore(new InMemoryLockProvider());
    private final ThreadPoolTaskScheduler scheduler = new ThreadPoolTaskScheduler();

    static class Jobs extends Worker {
        final AtomicInteger plainRuns = new AtomicInteger();

        int plainRuns() {
            return plainRuns.get();
        }

        @Scheduled(fixedDelay = 10)
        void plain() {
            plainRuns.incrementAndGet();
        }

        @Scheduled(cron = "* * * * * *")
        @ExclusiveSchedule(name = "cron")
        void cron() {
            runs.note();
        }

        @Scheduled(cron = "* * * * * *")
        @ExclusiveSchedule(name = "recovering", rerunAbandoned = true)
        void recovering() {
            runs.note();
        }

        @Scheduled(fixedRate = 100)
        @ExclusiveSchedule(name = "rate")
        void rate() {
            runs.note();
        }
    }

    private TestCluster.Node start() {
        scheduler.setThreadNamePrefix(SCHEDULER);
        TestCluster.Node node = cluster.prepare(Jobs.class)
                .withProvider(store)
                .withScheduler(scheduler)
                .start();
        awaitRunsOf("cron", "recovering", "rate");
        return node;
    }

    /** A fault that began during a run would fail its release too, which is a second call on the scheduler's one thread. */
    private void betweenRuns(Runnable fault) {
        CompletableFuture.runAsync(fault, scheduler).join();
    }

    private void awaitRunsOf(String... jobs) {
        runs.all.clear();
        await().until(() -> runs.all.stream().map(Runs.Entry::name).toList().containsAll(List.of(jobs)));
    }

    private long failedSkipsOf(String job) {
        return cluster.events.stream()
                .filter(new RunEvent.Skipped(job, job, SkipReason.STORE_FAILURE)::equals)
                .count();
    }

    private static void timeOut() {
        LockSupport.parkNanos(ofMillis(150).toNanos());
        throw new LockStoreException("timed out");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void promise7_anOutageHoldsTheSchedulerOnceAndHealsByItself(boolean readsFailToo) {
        TestCluster.Node node = start();
        AtomicInteger onScheduler = new AtomicInteger();
        betweenRuns(() -> store.before = operation -> {
            if (readsFailToo || !operation.equals("read")) {
                onScheduler.addAndGet(Thread.currentThread().getName().startsWith(SCHEDULER) ? 1 : 0);
                timeOut();
            }
        });

        await().until(() -> Stream.of("cron", "recovering", "rate").allMatch(job -> failedSkipsOf(job) >= 2));

        assertThat(onScheduler).hasValueLessThanOrEqualTo(1);
        int before = node.bean(Jobs.class).plainRuns();
        await().until(() -> node.bean(Jobs.class).plainRuns() > before);

        store.before = operation -> {};
        awaitRunsOf("cron", "recovering", "rate");
        assertThat(runs.all).allMatch(run -> run.thread().startsWith(SCHEDULER) && run.attempt() == 1);
    }

    @Test
    void promise7_oneJobsLockedRowHoldsTheSchedulerOnceAndStopsNoOther() {
        start();
        AtomicInteger onScheduler = new AtomicInteger();
        betweenRuns(() -> store.beforeWrite = name -> {
            if (name.equals("cron")) {
                onScheduler.addAndGet(Thread.currentThread().getName().startsWith(SCHEDULER) ? 1 : 0);
                timeOut();
            }
        });

        await().until(() -> failedSkipsOf("cron") >= 2);
        awaitRunsOf("recovering", "rate");

        assertThat(onScheduler).hasValue(1);
    }

    @Test
    void promise6_aTickThatComesWhileTheStoreIsBelievedDownIsStillTried() {
        CountingStore simulated = new CountingStore(cluster.store);
        TestCluster.Node node =
                cluster.prepare(TicksTest.Cron.class).withProvider(simulated).start();
        simulated.before = operation -> {
            throw new LockStoreException("refused");
        };
        cluster.runFor(ofSeconds(2));
        // A direct call always asks the store.
        simulated.before = operation -> {};
        node.bean(TicksTest.Cron.class).run();

        cluster.runFor(ofSeconds(2));

        assertThat(runs.ticks()).containsExactly(null, second(3), second(4));
    }
}
