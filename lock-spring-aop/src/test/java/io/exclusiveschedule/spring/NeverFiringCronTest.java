package io.exclusiveschedule.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockSpec;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.scheduling.support.CronTrigger;

class NeverFiringCronTest extends ClusterTest {
    private static final String FEBRUARY_30 = "0 0 0 30 2 *";

    static class Jobs {
        private final List<String> ran = new CopyOnWriteArrayList<>();

        @Scheduled(cron = FEBRUARY_30)
        @ExclusiveSchedule(name = "whole")
        void whole() {
            ran.add("whole");
        }

        @Scheduled(cron = FEBRUARY_30)
        @ExclusiveSchedule(name = "keyed", forEach = "{'key'}")
        void keyed(String key) {
            ran.add(key);
        }

        @Scheduled(cron = "0 0 0 29 2 *")
        @ExclusiveSchedule(name = "leap")
        void leap() {}

        List<String> ran() {
            return ran;
        }
    }

    @Test
    void itGetsAWarningAndCanBeRunByHand() {
        try (CapturedLog log = new CapturedLog()) {
            TestCluster.Node node = cluster.prepare(Jobs.class)
                    .withProvider(new InMemoryLockProvider())
                    .withScheduler(new ThreadPoolTaskScheduler())
                    .start();
            List<String> ran = node.bean(Jobs.class).ran();
            ExclusiveScheduler scheduler = node.bean(ExclusiveScheduler.class);
            scheduler.schedule(LockSpec.named("given"), new CronTrigger(FEBRUARY_30), () -> ran.add("given"));

            assertThat(log.lines)
                    .filteredOn(line -> line.contains("never fires"))
                    .allMatch(line -> line.startsWith("WARN") && line.contains(FEBRUARY_30))
                    .map(line -> line.split("\"", -1)[1])
                    .containsExactlyInAnyOrder("whole", "keyed", "given");

            List.of("whole", "keyed", "given").forEach(job -> scheduler.job(job).runNow());
            await().untilAsserted(() -> assertThat(ran).containsExactlyInAnyOrder("whole", "key", "given"));
        }
    }
}
