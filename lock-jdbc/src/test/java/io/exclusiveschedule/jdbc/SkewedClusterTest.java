package io.exclusiveschedule.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.spring.EnableExclusiveSchedule;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.test.server.SqlServer.Kind;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** Three applications on real schedulers whose clocks disagree. */
class SkewedClusterTest {

    private static final int INTERVAL_MILLIS = 900;
    private static final int TICKS_IN_A_ROW = 5;

    record Served(String job, Instant tick, Duration skew) {}

    @EnableScheduling
    @EnableExclusiveSchedule
    static class Jobs {
        private final List<Served> served;
        private final Duration skew;

        Jobs(List<Served> served, Duration skew) {
            this.served = served;
            this.skew = skew;
        }

        @Scheduled(cron = "* * * * * *")
        @ExclusiveSchedule(name = "cron")
        void cron() throws InterruptedException {
            work();
        }

        @Scheduled(fixedRate = INTERVAL_MILLIS)
        @ExclusiveSchedule(name = "rate")
        void rate() throws InterruptedException {
            work();
        }

        @Scheduled(fixedDelay = INTERVAL_MILLIS)
        @ExclusiveSchedule(name = "delay")
        void delay() throws InterruptedException {
            work();
        }

        private void work() throws InterruptedException {
            served.add(new Served(Lease.current().name(), Lease.current().tick().orElseThrow(), skew));
            Thread.sleep(20);
        }
    }

    private final List<Served> served = new CopyOnWriteArrayList<>();

    @ParameterizedTest
    @EnumSource(Kind.class)
    @Execution(ExecutionMode.CONCURRENT)
    void promise2_shortJobsRunOncePerTickAndPerInterval(Kind kind) {
        try (TestDatabase database = new TestDatabase(kind);
                ConfigurableApplicationContext right = node(database, 0);
                ConfigurableApplicationContext ahead = node(database, 400);
                ConfigurableApplicationContext behind = node(database, -700)) {
            Instant allUp = Instant.now();
            // A machine that stalls for a second makes Spring itself skip a tick, so wait for an unbroken row.
            await().atMost(Duration.ofMinutes(2)).until(() -> hasUnbrokenRowAfter(allUp));
        }
        assertThat(runsOf("cron")).extracting(Served::tick).doesNotHaveDuplicates();
        for (List<Served> runs : List.of(runsOf("rate"), runsOf("delay"))) {
            assertThat(runs).hasSizeGreaterThan(1);
            // Among one node's own runs, it is Spring that keeps the interval.
            IntStream.range(1, runs.size())
                    .filter(i -> !runs.get(i).skew.equals(runs.get(i - 1).skew))
                    .forEach(i -> assertThat(runs.get(i).tick)
                            .isAfterOrEqualTo(runs.get(i - 1).tick.plusMillis(INTERVAL_MILLIS)));
        }
    }

    private boolean hasUnbrokenRowAfter(Instant start) {
        List<Instant> ticks = runsOf("cron").stream()
                .map(Served::tick)
                .filter(start::isBefore)
                .toList();
        return ticks.stream()
                .anyMatch(first -> IntStream.range(1, TICKS_IN_A_ROW)
                        .mapToObj(first::plusSeconds)
                        .allMatch(ticks::contains));
    }

    private List<Served> runsOf(String job) {
        return served.stream().filter(run -> run.job.equals(job)).toList();
    }

    private ConfigurableApplicationContext node(TestDatabase database, long skewMillis) {
        Duration skew = Duration.ofMillis(skewMillis);
        ThreadPoolTaskScheduler scheduler = new ThreadPoolTaskScheduler();
        scheduler.setClock(Clock.offset(Clock.systemUTC(), skew));
        scheduler.setPoolSize(3);
        AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
        context.registerBean(TaskScheduler.class, () -> scheduler);
        context.registerBean(LockProvider.class, database::provider);
        context.registerBean(Jobs.class, served, skew);
        context.refresh();
        return context;
    }
}
