package io.exclusiveschedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** What only real threads can show. */
class RealThreadsTest {

    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final FaultyStore store = new FaultyStore(new InMemoryLockProvider());

    @Test
    void anInterruptThatRacesWithTheEndOfAJobNeverReachesTheNextTask() {
        Random random = new Random(7);
        LockSpec spec = LockSpec.named("race").withMaxRunTime(Duration.ofMillis(1));
        ch.qos.logback.classic.Logger log =
                (ch.qos.logback.classic.Logger) LoggerFactory.getLogger(ExclusiveRunner.class);
        log.setLevel(ch.qos.logback.classic.Level.ERROR);
        try (ExclusiveRunner runner = ExclusiveRunner.builder(store).build()) {
            Set<Outcome> seen = new HashSet<>();
            for (int i = 0; i < 500 || seen.size() < 2; i++) {
                long end = System.nanoTime() + random.nextInt(2_500_000);
                runner.run(spec, () -> {
                            while (System.nanoTime() - end < 0) {
                                Thread.onSpinWait();
                            }
                        })
                        .outcome()
                        .ifPresent(seen::add);
                LockSupport.parkNanos(100_000);
                assertThat(Thread.interrupted()).isFalse();
            }
            assertThat(seen).containsExactlyInAnyOrder(Outcome.SUCCEEDED, Outcome.TIMED_OUT);
        } finally {
            log.setLevel(null);
        }
    }

    @Test
    void promise4_aStuckListenerAndHungRenewalsDoNotDelayTheInterrupt() {
        CompletableFuture<Boolean> never = new CompletableFuture<>();
        List<RunEvent> heard = new CopyOnWriteArrayList<>();
        store.beforeRenew = never::join;
        try (ExclusiveRunner runner = ExclusiveRunner.builder(store)
                .listener(event -> never.join())
                .listener(heard::add)
                .build()) {
            LockSpec spec = LockSpec.named("job").withLockAtMostFor(Duration.ofSeconds(2));
            assertThatThrownBy(() ->
                            runner.call(spec, Firing.direct(), () -> new CountDownLatch(1).await(60, TimeUnit.SECONDS)))
                    .isInstanceOf(InterruptedException.class);
            await().atMost(PATIENCE).until(() -> heard.stream().anyMatch(RunEvent.LeaseLost.class::isInstance));
            never.complete(true);
        }
    }

    @Test
    void theNumberOfThreadsDoesNotGrowWithTheNumberOfLeases() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        try (ExclusiveRunner runner = ExclusiveRunner.builder(store).build()) {
            List<Run> runs = IntStream.range(0, 2_000)
                    .mapToObj(i -> LockSpec.named("job-" + i).withLockAtMostFor(Duration.ofSeconds(3)))
                    .flatMap(spec -> runner.start(spec, Firing.direct()).value().stream())
                    .toList();
            await().atMost(PATIENCE).until(() -> store.batchSizes.size() >= 2);
            assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread ->
                            !before.contains(thread) && thread.getName().startsWith("exclusive-"))
                    .hasSizeBetween(2, 6);
            runs.forEach(run -> run.finish(null));
        }
    }
}
