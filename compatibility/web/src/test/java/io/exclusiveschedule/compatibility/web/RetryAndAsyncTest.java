package io.exclusiveschedule.compatibility.web;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.context.annotation.Import;
import org.springframework.context.event.EventListener;
import org.springframework.retry.annotation.Backoff;
import org.springframework.retry.annotation.EnableRetry;
import org.springframework.retry.annotation.Retryable;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.test.annotation.DirtiesContext;

@SpringBootTest
@DirtiesContext
class RetryAndAsyncTest {
    private static final List<Lease> attempts = new CopyOnWriteArrayList<>();
    private static final List<Lease> asyncRuns = new CopyOnWriteArrayList<>();
    private static final List<String> asyncThreads = new CopyOnWriteArrayList<>();
    private static final CountDownLatch asyncMayEnd = new CountDownLatch(1);

    @Test
    void springRetrysAttemptsShareOneLeaseAndTick() {
        await().atMost(1, MINUTES).until(() -> attempts.size() >= 4);

        Lease first = attempts.get(0);
        assertThat(first.tick()).isPresent();
        assertThat(attempts.subList(0, 3)).containsOnly(first);
        assertThat(attempts.get(3).token()).isGreaterThan(first.token());
    }

    @Test
    void promise1_anAsyncJobIsLockedOnItsWorkerUntilItEnds(@Autowired Skips skips) {
        try {
            await().atMost(1, MINUTES)
                    .until(() -> !asyncRuns.isEmpty()
                            && skips.seen.contains(new RunEvent.Skipped("async", "async", SkipReason.HELD)));
            assertThat(asyncRuns).hasSize(1);
        } finally {
            asyncMayEnd.countDown();
        }

        await().atMost(1, MINUTES).until(() -> asyncRuns.size() >= 2);
        assertThat(asyncThreads).allMatch(name -> name.startsWith("task-"));
        assertThat(asyncRuns.get(1).tick().orElseThrow())
                .isAfter(asyncRuns.get(0).tick().orElseThrow());
    }

    @TestConfiguration
    @EnableRetry
    @EnableAsync
    @Import({Jobs.class, Skips.class})
    static class Extras {}

    static class Jobs {
        @Scheduled(cron = "* * * * * *")
        @ExclusiveSchedule(name = "retried")
        @Retryable(backoff = @Backoff(delay = 1))
        public void retried() {
            attempts.add(Lease.current());
            if (attempts.size() < 3) {
                throw new IllegalStateException("Not yet");
            }
        }

        @Scheduled(cron = "* * * * * *")
        @ExclusiveSchedule(name = "async")
        @Async
        public void async() throws InterruptedException {
            asyncThreads.add(Thread.currentThread().getName());
            asyncRuns.add(Lease.current());
            asyncMayEnd.await();
        }
    }

    static class Skips {
        final List<RunEvent.Skipped> seen = new CopyOnWriteArrayList<>();

        @EventListener
        void on(RunEvent.Skipped event) {
            seen.add(event);
        }
    }
}
