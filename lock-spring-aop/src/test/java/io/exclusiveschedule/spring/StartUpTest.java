package io.exclusiveschedule.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.spring.internal.settings.BackendChoice;
import io.exclusiveschedule.spring.internal.settings.SetUpException;
import io.exclusiveschedule.spring.internal.settings.SetUpFailureAnalyzer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mockito.Mockito;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.Ordered;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.Mono;

class StartUpTest extends ClusterTest {

    private static List<String> problemsOf(TestCluster.Node node) {
        Throwable failure = catchThrowable(node::start);
        assertThat(failure).isInstanceOf(SetUpException.class);
        return new SetUpFailureAnalyzer()
                .analyze(failure)
                .getDescription()
                .lines()
                .skip(1)
                .toList();
    }

    private static void has(List<String> problems, String... parts) {
        assertThat(problems).anySatisfy(problem -> assertThat(problem).contains(parts));
    }

    @SuppressWarnings("UnusedMethod")
    static class Unreachable {
        @ExclusiveSchedule
        final void sealed() {}

        @ExclusiveSchedule
        static void shared() {}

        @Scheduled(fixedRate = 1_000)
        @ExclusiveSchedule
        private void hidden() {}
    }

    static final class FinalClass {
        @ExclusiveSchedule
        void run() {}
    }

    interface BothOnInterface {
        @Scheduled(fixedRate = 1_000)
        @ExclusiveSchedule
        void run();
    }

    static class NeverScheduled implements BothOnInterface {
        @Override
        public void run() {}
    }

    static class OutsideItsInterface extends AspectTest.Committing {
        @ExclusiveSchedule
        public void extra() {}
    }

    @Test
    void promise7_methodsThatTheProxyCannotReachAreReportedTogether() {
        List<String> problems = problemsOf(cluster.prepare(
                Unreachable.class,
                FinalClass.class,
                NeverScheduled.class,
                AspectTest.Transactions.class,
                OutsideItsInterface.class));
        has(problems, "Unreachable.sealed()", "final", "Remove");
        has(problems, "Unreachable.shared()", "static");
        has(problems, "Unreachable.hidden()", "private");
        has(problems, "FinalClass.run()", "class is final");
        has(problems, "NeverScheduled.run()", "Repeat @Scheduled");
        has(problems, "OutsideItsInterface.extra()", "proxyTargetClass");
        assertThat(problems).hasSize(6);
    }

    static class Callbacks implements InitializingBean {
        @Override
        @ExclusiveSchedule
        public void afterPropertiesSet() {}

        @jakarta.annotation.PostConstruct
        @ExclusiveSchedule
        void warmUp() {}

        @ExclusiveSchedule
        void open() {}
    }

    @Test
    void promise7_lifecycleMethodsWhichSpringCallsOnTheBareBeanStopStartUp() {
        TestCluster.Node node = cluster.prepare();
        node.context.registerBean(Callbacks.class, definition -> definition.setInitMethodName("open"));
        List<String> problems = problemsOf(node);
        List.of("afterPropertiesSet()", "warmUp()", "open()")
                .forEach(method -> has(problems, method, "ApplicationReadyEvent"));
    }

    /** Keeps the bean that it sees, as the post-processors of message listeners do. */
    static class Keeper implements BeanPostProcessor, Ordered {
        AspectTest.Calls kept;

        @Override
        public Object postProcessAfterInitialization(Object bean, String name) {
            if (bean instanceof AspectTest.Calls calls) {
                kept = calls;
            }
            return bean;
        }

        @Override
        public int getOrder() {
            return LOWEST_PRECEDENCE;
        }
    }

    @Test
    void promise7_aBeanThatAnotherPostProcessorKeepsIsLocked() {
        assertThat(cluster.node(Keeper.class, AspectTest.Calls.class)
                        .bean(Keeper.class)
                        .kept
                        .report("acme"))
                .isEqualTo("report-acme");
    }

    static class Wrapper implements BeanPostProcessor, Ordered {
        @Override
        public Object postProcessAfterInitialization(Object bean, String name) {
            return bean instanceof FuturesTest.OnWorker ? wrapped(bean) : bean;
        }

        private static Object wrapped(Object bean) {
            ProxyFactory factory = new ProxyFactory();
            factory.setTarget(bean);
            factory.setProxyTargetClass(true);
            return factory.getProxy();
        }

        @Override
        public int getOrder() {
            return 0;
        }
    }

    @Test
    void promise7_asyncOnAnotherProxyThanTheLockStopsStartUp() {
        has(
                problemsOf(cluster.prepare(Wrapper.class, FuturesTest.Workers.class, FuturesTest.OnWorker.class)),
                "OnWorker.run()",
                "another proxy");
    }

    static class HalfFenced {
        @ExclusiveSchedule(name = "half", fenced = true)
        @Transactional("transactionManager")
        public void fenced() {}

        @ExclusiveSchedule(name = "half")
        public void bare() {}
    }

    @Test
    void promise5_waysAroundTheFenceStopStartUp() {
        TestCluster.Node node = cluster.prepare(HalfFenced.class, AspectTest.Transactions.class);
        node.context.registerBean(Fence.class, () -> Mockito.mock(Fence.class));
        List<String> problems = problemsOf(node);
        has(problems, "HalfFenced.fenced()", "HalfFenced.bare()", "Make both fenced");
        has(problems, "HalfFenced.fenced()", "\"transactionManager\"", "fence.transaction-manager");
    }

    static class Simple {
        @ExclusiveSchedule(name = "simple")
        void run() {}
    }

    static class Eager implements BeanPostProcessor, Ordered {
        Eager(Simple unused) {}

        @Override
        public int getOrder() {
            return 0;
        }
    }

    @Test
    void promise7_aBeanMadeBeforeProxyingStopsStartUp() {
        has(problemsOf(cluster.prepare(Simple.class, Eager.class)), "Simple.run()", "before proxying", "@Lazy");
    }

    @Test
    void aMockOfAJobsBeanIsNoProblem() {
        TestCluster.Node node = cluster.prepare();
        node.context.getBeanFactory().registerSingleton("simple", Mockito.mock(Simple.class));
        assertThat(node.start().context.isRunning()).isTrue();
    }

    @Lazy
    static class BadValues {
        @ExclusiveSchedule(lockAtMostFor = "ten minutes", lockAtLeastFor = "-1s", maxRunTime = "0")
        void durations() {}

        @ExclusiveSchedule(lockAtMostFor = "${lease:30}")
        void tooShort() {}

        @ExclusiveSchedule(lockAtMostFor = "1m", lockAtLeastFor = "10m")
        void contradictory() {}

        @ExclusiveSchedule(name = "${long}")
        void longName() {}

        @ExclusiveSchedule(name = "padded ", lockAtMostFor = "${absent}")
        void padded() {}

        @ExclusiveSchedule(name = "a-#{#tennant}", condition = "@nobody.isActive()")
        void misspelt(String tenant) {}

        @ExclusiveSchedule(name = "a-#{1 +}", condition = "yes")
        void unparsable() {}

        @ExclusiveSchedule(provider = "absent", fenced = true)
        void elsewhere() {}

        @Scheduled(fixedRate = 1_000)
        @ExclusiveSchedule(catchUpWithin = "1h", rerunAbandoned = true, oncePerTick = false)
        void recovery() {}
    }

    @Test
    void promise7_badValuesAreReportedTogetherEvenOnALazyBean() {
        List<String> problems = problemsOf(cluster.prepare(BadValues.class)
                .with("long", "x".repeat(201))
                .with("exclusive-schedule.backend", "cassandra")
                .with("exclusive-schedule.interrupt-on-loss", "maybe")
                .with("exclusive-schedule.defaults.lock-at-most-for", "1ms")
                .with("exclusive-schedule.shutdown-timeout", "-1s"));
        has(problems, "durations()", "lockAtMostFor = \"ten minutes\"", "30s");
        has(problems, "durations()", "\"-1s\"", "negative");
        has(problems, "durations()", "maxRunTime = \"0\"");
        has(problems, "tooShort()", "which is \"30\"", "too short", "100ms");
        has(problems, "contradictory()", "\"10m\"", "\"1m\"");
        has(problems, "longName()", "201 characters");
        has(problems, "padded()", "blank");
        has(problems, "padded()", "${absent}", "set the property");
        has(problems, "misspelt()", "#tennant", "#tenant");
        has(problems, "misspelt()", "no bean @nobody");
        has(problems, "unparsable()", "Correct the SpEL");
        has(problems, "unparsable()", "yes belongs to nothing");
        has(problems, "elsewhere()", "Add lock-jdbc");
        has(problems, "recovery()", "catchUpWithin = \"1h\"", "cron");
        has(problems, "recovery()", "rerunAbandoned = true contradicts oncePerTick");
        has(problems, "exclusive-schedule.backend", "cassandra", "redis-registry");
        has(problems, "interrupt-on-loss", "maybe");
        has(problems, "defaults.lock-at-most-for", "\"1ms\"");
        has(problems, "shutdown-timeout", "\"-1s\"");
    }

    @SuppressWarnings("DoNotCallSuggester")
    static class BadTypes {
        @ExclusiveSchedule
        int count() {
            return 1;
        }

        @ExclusiveSchedule
        Future<String> future() {
            return CompletableFuture.completedFuture("");
        }

        @ExclusiveSchedule
        Stream<String> stream() {
            return Stream.of();
        }

        @ExclusiveSchedule(fenced = true)
        Mono<String> fencedMono() {
            return Mono.empty();
        }

        @ExclusiveSchedule(fenced = true)
        CompletableFuture<String> fencedFuture() {
            return new CompletableFuture<>();
        }
    }

    @Test
    void promise7_returnTypesThatCannotBeGuardedStopStartUp() {
        List<String> problems = problemsOf(cluster.prepare(BadTypes.class));
        has(problems, "count()", "returns int", "Optional");
        has(problems, "future()", "returns Future", "@Async");
        has(problems, "stream()", "after the release");
        has(problems, "fencedMono()", "job's thread");
        has(problems, "fencedFuture()", "job's thread");
    }

    @Test
    void promise7_aNameSharedByScheduledMethodsNeedsOncePerTickOffOnAll() {
        has(
                problemsOf(cluster.prepare(RecoveryTest.Nightly.class, RecoveryTest.NotOptedIn.class)),
                "Nightly.run()",
                "NotOptedIn.run()",
                "\"nightly\"");

        TestCluster.Node twins = cluster.prepare(TicksTest.EveryFiring.class);
        twins.context.registerBean("twin", TicksTest.EveryFiring.class);
        assertThat(problemsOf(twins)).singleElement().asString().contains("EveryFiring.once()", "\"twin\"");
    }

    @Test
    void promise7_aMissingUnknownOrAmbiguousProviderStopsStartUp() {
        has(
                problemsOf(cluster.prepare(Simple.class).withProvider(null)),
                "Simple.run()",
                "no lock backend",
                "lock-jdbc");
        has(
                problemsOf(cluster.prepare(Simple.class)
                        .withProvider(null)
                        .with("exclusive-schedule.backend", "Redis_Registry")),
                "lock-redis-registry");
        has(problemsOf(cluster.prepare(AspectTest.Elsewhere.class)), "Elsewhere.run()", "\"second\"", "[store]");

        TestCluster.Node node = cluster.prepare(Simple.class);
        node.context.registerBean("second", InMemoryLockProvider.class);
        has(problemsOf(node), "store", "second", "@Primary");
    }

    @Test
    void promise7_aProvidersOwnComplaintAndItsLimitsStopStartUp() {
        InMemoryLockProvider migrating = Mockito.spy(cluster.store);
        Mockito.doReturn(List.of("Create the table")).when(migrating).checkSetUp();
        Mockito.doReturn(false).when(migrating).recordsEveryTick();
        List<String> problems =
                problemsOf(cluster.prepare(RecoveryTest.Nightly.class).withProvider(migrating));
        has(problems, "Create the table");
        has(problems, "Nightly.run()", "catchUpWithin", "migration");
    }

    @Test
    void promise7_startUpSaysWhenTicksCannotBeCaptured() {
        TestCluster.Node node = cluster.prepare(TicksTest.Cron.class);
        node.context.registerBean(
                "mine",
                ScheduledAnnotationBeanPostProcessor.class,
                () -> new ScheduledAnnotationBeanPostProcessor() {});
        has(problemsOf(node), "Cron.run()", "ticks cannot be captured", "\"mine\"");
    }

    static class LateBean {
        @Bean
        @Lazy
        Object late() {
            return new FinalClass();
        }
    }

    @Test
    void promise7_aLazyBeanWhoseTypeHidItsJobsFailsWhenItIsMade() {
        TestCluster.Node node = cluster.node(LateBean.class);
        assertThatThrownBy(() -> node.context.getBean("late")).rootCause().hasMessageContaining("FinalClass.run()");
    }

    @Test
    void promise7_aBackendThatMadeNoProviderNamesTheLikelyCauses() {
        assertThat(new BackendChoice("", type -> type.contains("Jdbc")).whyNone())
                .contains("The jdbc backend made no LockProvider", "no DataSource bean", "spring.datasource.url")
                .contains("exclusive-schedule.backend=memory");
    }

    @Test
    void promise7_twoBackendsOnTheClassPathNeedAChoice() {
        Predicate<String> jdbcAndRedisson = type -> !type.contains("Registry");
        assertThat(new BackendChoice("", jdbcAndRedisson).problem(false))
                .get()
                .asString()
                .contains("jdbc and redisson", "exclusive-schedule.backend");
        assertThat(new BackendChoice("", jdbcAndRedisson).problem(true)).isEmpty();
        assertThat(new BackendChoice("JDBC", jdbcAndRedisson).problem(false)).isEmpty();
        assertThat(new BackendChoice("", type -> type.contains("redis.")).problem(false))
                .isEmpty();
    }

    private final ApplicationContextRunner boot = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(ExclusiveScheduleAutoConfiguration.class))
            .withBean(Runs.class, () -> runs)
            .withBean(TicksTest.Cron.class);

    @Test
    void memoryIsNeverAFallbackAndTheApplicationsOwnProviderWins() {
        boot.run(context -> assertThat(context).getFailure().hasMessageContaining("no lock backend"));
        boot.withPropertyValues("exclusive-schedule.backend=memory")
                .withBean("own", LockProvider.class, () -> cluster.store)
                .run(context -> assertThat(context).getBean(LockProvider.class).isSameAs(cluster.store));
    }

    @Test
    void startUpNamesTheJobsAndWarnsWhereSchedulingIsOff() {
        try (CapturedLog log = new CapturedLog()) {
            boot.withPropertyValues("exclusive-schedule.backend=MEMORY")
                    .run(context -> context.getBean(TicksTest.Cron.class).run());
            has(log.lines, "INFO Guarding [cron] on memory");
            has(log.lines, "WARN", "Cron.run()", "@EnableScheduling");
            assertThat(runs.all).hasSize(1);
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "2, 0"})
    void jobsThatShareAOneThreadSchedulerGetAWarning(int poolSize, int warnings) {
        ThreadPoolTaskScheduler pool = new ThreadPoolTaskScheduler();
        pool.setPoolSize(poolSize);
        try (CapturedLog log = new CapturedLog()) {
            cluster.prepare(RecoveryTest.NotOptedIn.class, RecoveryTest.Hourly.class)
                    .withScheduler(pool)
                    .start();
            assertThat(log.lines)
                    .filteredOn(line -> line.contains("[hourly, nightly] share one scheduler thread"))
                    .hasSize(warnings);
        }
    }
}
