package io.exclusiveschedule.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockSpec;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.support.CronTrigger;
import org.springframework.scheduling.support.PeriodicTrigger;

/** Uses of {@code everyTick}, {@code after} and {@code clusterParallelism} that could not keep their promises. */
class PipelineRefusalsTest extends ClusterTest {

    static class Faulty {
        @Scheduled(cron = "@daily")
        @ExclusiveSchedule(name = "endless", everyTick = true)
        public void endless() {}

        @Scheduled(cron = "@daily")
        @Scheduled(fixedRate = 1_000)
        @ExclusiveSchedule(everyTick = true, catchUpWithin = "1d")
        public void interval() {}

        @ExclusiveSchedule(after = "endless", everyTick = true, catchUpWithin = "1d")
        public void owingFollower() {}

        @Scheduled(cron = "@daily")
        @ExclusiveSchedule(after = "endless")
        public void both() {}

        @ExclusiveSchedule(after = "endless")
        public void withArgument(String tenant) {}

        @ExclusiveSchedule(after = "endles")
        public void misspelt() {}

        @ExclusiveSchedule(name = "hen", after = "egg")
        public void hen() {}

        @ExclusiveSchedule(name = "egg", after = "hen")
        public void egg() {}

        @Scheduled(cron = "@daily")
        @ExclusiveSchedule(name = "tickless", oncePerTick = false)
        public void tickless() {}

        @ExclusiveSchedule(after = "tickless")
        public void afterTickless() {}

        @ExclusiveSchedule(after = "endless", provider = "second")
        public void elsewhere() {}

        @Scheduled(cron = "@daily")
        @ExclusiveSchedule(forEach = "{1}", clusterParallelism = 0)
        public void none(int key) {}

        @Scheduled(cron = "@daily")
        @ExclusiveSchedule(clusterParallelism = 2)
        public void keyless() {}
    }

    @Test
    void allAreReportedAtStartUpWithTheirCures() {
        TestCluster.Node node = cluster.prepare(Faulty.class);
        node.context.registerBean(
                "second",
                LockProvider.class,
                () -> new InMemoryLockProvider(),
                bean -> bean.setAutowireCandidate(false));

        List<String> problems = catchThrowable(node::start).getMessage().lines().toList();

        has(problems, "endless()", "Add catchUpWithin");
        has(problems, "interval()", "everyTick = true needs ticks at fixed times");
        has(problems, "owingFollower()", "does not go with after");
        has(problems, "both()", "takes the place of @Scheduled");
        has(problems, "withArgument()", "Remove its parameters");
        has(problems, "misspelt()", "after = \"endles\" names no annotated job", "endless");
        has(problems, "hen()", "circle, hen after egg after hen");
        has(problems, "afterTickless()", "leave out oncePerTick = false");
        has(problems, "elsewhere()", "Give both the same provider");
        has(problems, "none()", "clusterParallelism = 0 is out of range");
        has(problems, "keyless()", "clusterParallelism = 2", "Add forEach");
    }

    @Test
    void aScheduleFromCodeIsHeldToTheRulesOfEveryTick() {
        ExclusiveScheduler scheduler = cluster.node().bean(ExclusiveScheduler.class);
        LockSpec spec = LockSpec.named("report").withEveryTick(true);

        assertThatThrownBy(() -> scheduler.schedule(spec, new CronTrigger("@daily"), () -> {}))
                .hasMessageContaining("withCatchUpWithin");
        assertThatThrownBy(() -> scheduler.schedule(spec, new PeriodicTrigger(Duration.ofHours(1)), () -> {}))
                .hasMessageContaining("CronTrigger");
    }

    private static void has(List<String> problems, String... parts) {
        assertThat(problems).anySatisfy(problem -> assertThat(problem).contains(parts));
    }
}
