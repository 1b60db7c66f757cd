package io.exclusiveschedule.shedlock;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.jdbc.JdbcLockAutoConfiguration;
import io.exclusiveschedule.jdbc.JdbcLockProvider;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.ExclusiveScheduleAutoConfiguration;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import javax.sql.DataSource;
import net.javacrumbs.shedlock.core.ExtensibleLockProvider;
import net.javacrumbs.shedlock.spring.annotation.EnableSchedulerLock;
import net.javacrumbs.shedlock.spring.annotation.SchedulerLock;
import net.javacrumbs.shedlock.support.KeepAliveLockProvider;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.scheduling.config.ScheduledTaskHolder;
import org.springframework.scheduling.config.TriggerTask;
import org.springframework.scheduling.support.SimpleTriggerContext;

/** Takes two Boot applications through the steps of the migration guide. */
class RollingMigrationTest {

    private final AtomicInteger runs = new AtomicInteger();

    static class Billing {
        @Autowired
        AtomicInteger runs;
    }

    @EnableSchedulerLock(defaultLockAtMostFor = "10m")
    static class Before extends Billing {
        @Scheduled(cron = "0 0 2 * * *", zone = "UTC")
        @SchedulerLock(name = "send-invoices", lockAtMostFor = "30m", lockAtLeastFor = "1m")
        public void sendInvoices() {
            runs.incrementAndGet();
        }
    }

    static class After extends Billing {
        @Scheduled(cron = "0 0 2 * * *", zone = "UTC")
        @ExclusiveSchedule(name = "send-invoices", maxRunTime = "30m", lockAtLeastFor = "1m")
        public void sendInvoices() {
            runs.incrementAndGet();
        }
    }

    @EnableScheduling
    static class Scheduling {}

    private ApplicationContextRunner application(Class<?> job) {
        return new ApplicationContextRunner()
                .withBean(
                        "dataSource",
                        DataSource.class,
                        () -> OldStores.POSTGRES,
                        definition -> definition.setDestroyMethodName(""))
                .withBean(AtomicInteger.class, () -> runs)
                .withBean(TaskScheduler.class, NeverFires::new)
                .withUserConfiguration(Scheduling.class, job);
    }

    private ApplicationContextRunner migrated(Class<?> job) {
        return application(job)
                // The test fires the ticks of the coming days at once.
                .withPropertyValues(
                        "exclusive-schedule.jdbc.initialize-schema=always", "exclusive-schedule.max-clock-skew=30d")
                .withConfiguration(AutoConfigurations.of(
                        ExclusiveScheduleAutoConfiguration.class, JdbcLockAutoConfiguration.class));
    }

    private ApplicationContextRunner bridged(Class<?> job) {
        return migrated(job).withConfiguration(AutoConfigurations.of(ShedLockBridgeAutoConfiguration.class));
    }

    private static ApplicationContextRunner withShedLock(
            ApplicationContextRunner application, Supplier<net.javacrumbs.shedlock.core.LockProvider> provider) {
        return application.withBean("lockProvider", net.javacrumbs.shedlock.core.LockProvider.class, provider);
    }

    @Test
    void promise2_everyTickRunsOnceAtEveryStageWhicheverNodeFiresFirst() {
        ApplicationContextRunner old =
                withShedLock(application(Before.class), OldStores.JDBC_ON_DATABASE_TIME::provider);
        ApplicationContextRunner both = withShedLock(bridged(After.class), OldStores.JDBC_ON_DATABASE_TIME::provider);
        ApplicationContextRunner done = migrated(After.class);
        LocalDate today = LocalDate.now(ZoneOffset.UTC);
        AtomicInteger day = new AtomicInteger();
        for (List<ApplicationContextRunner> stage :
                List.of(List.of(old, both), List.of(both, both), List.of(both, done), List.of(done, done))) {
            stage.get(0)
                    .run(a -> stage.get(1).run(b -> {
                        for (List<ApplicationContext> order :
                                List.of(List.<ApplicationContext>of(a, b), List.<ApplicationContext>of(b, a))) {
                            Instant tick = today.plusDays(1L + day.incrementAndGet())
                                    .atTime(2, 0)
                                    .toInstant(ZoneOffset.UTC);
                            order.forEach(node -> fire(node, tick));
                            assertThat(runs).hasValue(day.get());
                            letADayPass();
                        }
                    }));
        }
        assertThat(runs).hasValue(8);
    }

    private static void fire(ApplicationContext node, Instant tick) {
        TriggerTask task = (TriggerTask) node.getBean(ScheduledTaskHolder.class)
                .getScheduledTasks()
                .iterator()
                .next()
                .getTask();
        task.getTrigger().nextExecution(new SimpleTriggerContext(Clock.fixed(tick.minusMillis(1), ZoneOffset.UTC)));
        task.getRunnable().run();
    }

    private static void letADayPass() {
        JdbcTemplate jdbc = new JdbcTemplate(OldStores.POSTGRES);
        jdbc.update("UPDATE shedlock SET lock_until = lock_until - INTERVAL '1 day' WHERE name = 'send-invoices'");
        jdbc.update("UPDATE exclusive_lock SET not_before = not_before - 86400000");
    }

    @EnableSchedulerLock(defaultLockAtMostFor = "10m")
    static class BothAnnotations extends Billing {
        @SchedulerLock(name = "${old-name}")
        @ExclusiveSchedule(name = "both")
        public void run() {
            runs.incrementAndGet();
        }
    }

    @Test
    void promise7_anAnnotationThatWouldFindTheBridgesLockTakenStopsStartUp() {
        ApplicationContextRunner bridged = withShedLock(bridged(BothAnnotations.class), OldStores.REDIS::provider);

        bridged.withPropertyValues("old-name=both")
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContainingAll("BothAnnotations.run()", "Remove @SchedulerLock"));
        bridged.withPropertyValues("old-name=another")
                .run(context -> context.getBean(BothAnnotations.class).run());
        withShedLock(migrated(BothAnnotations.class), OldStores.REDIS::provider)
                .withPropertyValues("old-name=both")
                .run(context -> context.getBean(BothAnnotations.class).run());
        assertThat(runs).hasValue(2);
    }

    static class CatchingUp {
        @Scheduled(cron = "0 0 2 * * *")
        @ExclusiveSchedule(catchUpWithin = "6h")
        public void run() {}
    }

    @Test
    void promise7_catchUpStopsStartUp() {
        withShedLock(bridged(CatchingUp.class), OldStores.REDIS::provider)
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContainingAll("CatchingUp.run()", "catchUpWithin", "migration"));
    }

    @Test
    void promise7_aProviderThatCannotExtendStopsStartUp() {
        ScheduledExecutorService keepAlive = Executors.newSingleThreadScheduledExecutor();
        ExtensibleLockProvider onlyClaimsTo = configuration -> Optional.of(() -> {});
        for (net.javacrumbs.shedlock.core.LockProvider provider : List.of(
                onlyClaimsTo,
                new KeepAliveLockProvider((ExtensibleLockProvider) OldStores.REDIS.provider(), keepAlive))) {
            withShedLock(bridged(After.class), () -> provider)
                    .run(context -> assertThat(context).getFailure().hasMessageContaining("cannot extend a lock"));
        }
        keepAlive.shutdown();
    }

    @Test
    void promise7_aMissingShedLockProviderStopsStartUpButOneThatIsDownDoesNot() {
        bridged(After.class)
                .run(context ->
                        assertThat(context).getFailure().hasMessageContaining("exactly one ShedLock LockProvider"));
        ExtensibleLockProvider down = configuration -> {
            throw new IllegalStateException("down");
        };
        withShedLock(bridged(After.class), () -> down)
                .run(context -> assertThat(context.getBean(ExclusiveRunner.class)
                                .run(LockSpec.named("any"), () -> {})
                                .skipReason())
                        .contains(SkipReason.STORE_FAILURE));
    }

    static class ExplicitBridge {
        @Bean
        ShedLockBridge bridge(DataSource dataSource, net.javacrumbs.shedlock.core.LockProvider shedLock) {
            return new ShedLockBridge(new JdbcLockProvider(dataSource), shedLock);
        }
    }

    @Test
    void theApplicationsOwnBridgeWins() {
        migrated(After.class).run(createsTheTable -> assertThat(createsTheTable).hasNotFailed());
        withShedLock(bridged(After.class), OldStores.REDIS::provider)
                .withUserConfiguration(ExplicitBridge.class)
                .run(context ->
                        assertThat(context).getBeanNames(LockProvider.class).containsExactly("bridge"));
    }

    @SuppressWarnings("serial")
    private static final class NeverFires extends ThreadPoolTaskScheduler {
        @Override
        public ScheduledFuture<?> schedule(Runnable task, Trigger trigger) {
            return null;
        }
    }
}
