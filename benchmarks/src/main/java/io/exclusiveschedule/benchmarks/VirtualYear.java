package io.exclusiveschedule.benchmarks;

import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.test.AutoConfigureTestSchedule;
import io.exclusiveschedule.spring.test.TestRun;
import io.exclusiveschedule.spring.test.TestSchedule;
import java.time.Duration;
import java.util.List;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.scheduling.annotation.Scheduled;

/** A user's test of a year, in a JVM that has run no schedule before. The context's start is not counted. */
final class VirtualYear {

    private static final int NIGHTS = 365;
    private static final int KEYS = 10;

    private VirtualYear() {}

    static List<Finding> measure() {
        try (var context = new AnnotationConfigApplicationContext(Test.class, Nightly.class)) {
            TestSchedule schedule = context.getBean(TestSchedule.class);
            double first = secondsForAYear(schedule);
            double second = secondsForAYear(schedule);
            List<TestRun> runs = schedule.runs("nightly");
            Checks.that(
                    runs.size() == 2 * NIGHTS * KEYS
                            && runs.stream().allMatch(run -> run.outcome() == Outcome.SUCCEEDED),
                    "the keys did not succeed once a night");
            return List.of(Finding.of(
                    "A year of a nightly job with ten keys, in `lock-spring-test`",
                    "%.1f s; a second year %.1f s",
                    first,
                    second));
        }
    }

    private static double secondsForAYear(TestSchedule schedule) {
        long start = System.nanoTime();
        schedule.advance(Duration.ofDays(NIGHTS));
        return (System.nanoTime() - start) / 1e9;
    }

    @Configuration(proxyBeanMethods = false)
    @AutoConfigureTestSchedule
    static class Test {}

    static class Nightly {

        @Scheduled(cron = "0 0 2 * * *", zone = "UTC")
        @ExclusiveSchedule(name = "nightly", forEach = "{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}")
        public void run(int key) {}
    }
}
