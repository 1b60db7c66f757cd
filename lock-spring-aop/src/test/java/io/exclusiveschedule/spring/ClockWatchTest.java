package io.exclusiveschedule.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.spring.internal.observe.ClockWatch;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ClockWatchTest {

    private final TestCluster cluster = new TestCluster();
    private final CapturedLog log = new CapturedLog();

    static class Jobs {

        @ExclusiveSchedule(name = "billing")
        public void billing() {}
    }

    @AfterEach
    void close() {
        log.close();
        cluster.close();
    }

    @Test
    void aNodeChecksItsClockAtStartUp() {
        cluster.prepare(Jobs.class)
                .withProvider(new InMemoryLockProvider(() -> cluster.time.get().plus(Duration.ofDays(365))))
                .start();
        await().atMost(Duration.ofSeconds(30))
                .until(() -> log.lines.stream()
                        .anyMatch(line -> line.matches("WARN This node's clock is 3153\\d{4} s behind .*")));
    }

    @Test
    void skewIsLoggedWhenItBeginsAndEndsAndASlowCallIsNoSkew() {
        Queue<Integer> offsets = new ArrayDeque<>(List.of(-60, 60, 4, 4, 180, 180, 181, 181, 0, 0));
        ClockWatch watch = new ClockWatch(cluster.store, () -> TestCluster.START.plusSeconds(offsets.remove()));

        for (int i = 0; i < 5; i++) {
            watch.check().accept(cluster.store.read(List.of()));
        }

        assertThat(log.lines)
                .filteredOn(line -> line.contains("node's clock"))
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("WARN This node's clock is 180 s ahead of that of memory"),
                        line -> assertThat(line).startsWith("INFO This node's clock agrees"));
    }
}
