package io.exclusiveschedule.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.SkipReason;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.support.AopUtils;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.EnableAspectJAutoProxy;
import org.springframework.context.event.EventListener;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.AliasFor;
import org.springframework.core.annotation.Order;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.retry.annotation.Backoff;
import org.springframework.retry.annotation.EnableRetry;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

class AspectTest extends ClusterTest {

    static class Calls extends Worker {
        @ExclusiveSchedule(name = "calls")
        String value(Callable<String> body) throws Exception {
            return body.call();
        }

        @ExclusiveSchedule(name = "calls")
        Optional<String> optional() {
            return Optional.of("ran");
        }

        @ExclusiveSchedule(name = "calls")
        CompletableFuture<String> future() {
            return CompletableFuture.completedFuture("ran");
        }

        @ExclusiveSchedule(name = "${prefix:report}-#{#tenant}", condition = "#tenant != 'idle'")
        String report(String tenant) {
            return Lease.current().name();
        }

        @ExclusiveSchedule(lockAtMostFor = "${lease:}", lockAtLeastFor = "${gap:}")
        protected void unnamed() {
            runs.note();
        }
    }

    @Test
    void promise1_otherCallersSkipWithAnEmptyResult() throws Exception {
        Calls mine = cluster.node(Calls.class).bean(Calls.class);
        Calls theirs = cluster.node(Calls.class).bean(Calls.class);
        String result = mine.value(() -> {
            assertThat(theirs.value(() -> "ran")).isNull();
            assertThat(theirs.optional()).isEmpty();
            assertThat(theirs.future()).isCompletedWithValue(null);
            assertThat(CompletableFuture.supplyAsync(mine::optional).join()).isEmpty();
            return mine.optional().orElseThrow();
        });
        assertThat(result).isEqualTo("ran");
        assertThat(theirs.future()).isCompletedWithValue("ran");
    }

    @Test
    void aJobsExceptionReachesTheCallerUnchanged() {
        Calls calls = cluster.node(Calls.class).bean(Calls.class);
        IOException failure = new IOException();
        assertThatThrownBy(() -> calls.value(() -> {
                    throw failure;
                }))
                .isSameAs(failure);
        assertThat(cluster.outcome("calls")).isEqualTo(Outcome.FAILED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"acme", "#{1+1}", "${user.home}", "T(System).exit(1)", "日本"})
    void anArgumentIsTextInTheName(String tenant) {
        assertThat(cluster.node(Calls.class).bean(Calls.class).report(tenant)).isEqualTo("report-" + tenant);
        assertThat(cluster.record("report-" + tenant).job()).isEqualTo("report-#{#tenant}");
    }

    @Test
    void aBadArgumentIsRefusedNamingTheMethod() {
        Calls calls = cluster.node(Calls.class).bean(Calls.class);
        assertThatThrownBy(() -> calls.report(null)).hasMessageContainingAll("Calls.report()", "#tenant is null");
        assertThatThrownBy(() -> calls.report("x".repeat(200)))
                .hasMessageContainingAll("Calls.report()", "207 characters");
        assertThatThrownBy(() -> calls.report("a\nb"))
                .hasMessageContaining("control character")
                .hasMessageNotContaining("\n");
        assertThat(calls.report("idle")).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"90s", " 90s ", "90S", "PT90S", "pt1m30s", "90000", "90000ms", "1m30s", "#{90 * 1000}"})
    void everySpellingOfADurationMeansTheSame(String lease) {
        List<LockRequest> seen = new ArrayList<>();
        cluster.prepare(Calls.class)
                .with("lease", lease)
                .withProvider(CountingStore.spying(cluster.store, seen::add))
                .start()
                .bean(Calls.class)
                .unnamed();
        assertThat(seen.get(0).spec().lockAtMostFor()).isEqualTo(Duration.ofSeconds(90));
        assertThat(seen.get(0).name()).isEqualTo(Calls.class.getName() + ".unnamed");
    }

    @Test
    void defaultsComeFromProperties() {
        List<LockRequest> seen = new ArrayList<>();
        cluster.prepare(Calls.class)
                .with("exclusive-schedule.defaults.lock-at-most-for", "2m")
                .with("exclusive-schedule.defaults.lockAtLeastFor", "5m")
                .with("exclusive-schedule.defaults.max-run-time", "1h")
                .withProvider(CountingStore.spying(cluster.store, seen::add))
                .start()
                .bean(Calls.class)
                .unnamed();
        LockSpec spec = seen.get(0).spec();
        assertThat(List.of(
                        spec.lockAtMostFor(),
                        spec.lockAtLeastFor(),
                        spec.maxRunTime().orElseThrow()))
                .containsExactly(Duration.ofMinutes(2), Duration.ofMinutes(5), Duration.ofHours(1));
    }

    @ParameterizedTest
    @CsvSource({"90s, 90", "' 90S ', 90", "PT90S, 90", "90000, 90", "1m30s, 90", "${other:90s}, 90", "'', 30", "' ', 30"
    })
    void everySpellingOfAPropertyMeansTheSameAndABlankOneIsTheDefault(String lease, int seconds) {
        List<LockRequest> seen = new ArrayList<>();
        cluster.prepare(Calls.class)
                .with("exclusive-schedule.defaults.lock-at-most-for", lease)
                .with("exclusive-schedule.interrupt-on-loss", " ")
                .with("exclusive-schedule.history.max-failures", " ")
                .withProvider(CountingStore.spying(cluster.store, seen::add))
                .start()
                .bean(Calls.class)
                .unnamed();

        assertThat(seen.get(0).spec().lockAtMostFor()).isEqualTo(Duration.ofSeconds(seconds));
    }

    @Test
    void aDefaultConditionMayAskABean() {
        AtomicBoolean active = new AtomicBoolean();
        TestCluster.Node node =
                cluster.prepare(Calls.class).with("exclusive-schedule.defaults.condition", "#{@active.get()}");
        node.context.registerBean("active", AtomicBoolean.class, () -> active);
        Calls calls = node.start().bean(Calls.class);
        assertThat(calls.optional()).isEmpty();
        assertThat(cluster.record("calls")).isNull();
        active.set(true);
        assertThat(calls.optional()).isPresent();
    }

    @Test
    void lockAtLeastForMayBeLongerThanTheDefaultLease() {
        Calls calls = cluster.prepare(Calls.class).with("gap", "10m").start().bean(Calls.class);
        for (int minute = 0; minute <= 10; minute++) {
            calls.unnamed();
            cluster.pass(Duration.ofMinutes(1));
        }
        assertThat(runs.gaps()).containsExactly(Duration.ofMinutes(10));
    }

    @Test
    void promise7_aStoreFailureSkipsTheRunAndHeals() {
        AtomicBoolean down = new AtomicBoolean(true);
        Calls calls = cluster.prepare(Calls.class)
                .withProvider(CountingStore.spying(cluster.store, request -> {
                    if (down.get()) {
                        throw new LockStoreException("down");
                    }
                }))
                .start()
                .bean(Calls.class);
        assertThat(calls.optional()).isEmpty();
        down.set(false);
        assertThat(calls.optional()).isPresent();
        await().untilAsserted(() ->
                assertThat(cluster.events).contains(new RunEvent.Skipped("calls", "calls", SkipReason.STORE_FAILURE)));
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Scheduled(cron = "* * * * * *")
    @ExclusiveSchedule
    @interface EverySecond {
        @AliasFor(annotation = ExclusiveSchedule.class, attribute = "name")
        String value();
    }

    interface Port {
        @ExclusiveSchedule(name = "port")
        void call();
    }

    static class Indirect extends Worker implements Port {
        @EverySecond("meta")
        void meta() {
            runs.note();
        }

        @Override
        public void call() {
            runs.note();
        }
    }

    @Test
    void promise7_metaAnnotationsAndAnnotationsOnAnInterfaceLock() {
        cluster.node(Indirect.class).bean(Port.class).call();
        cluster.node(Indirect.class);
        cluster.runFor(Duration.ofSeconds(1));
        assertThat(runs.all).extracting(Runs.Entry::name).containsExactly("port", "meta");
    }

    static class Elsewhere {
        @ExclusiveSchedule(name = "elsewhere", provider = "second")
        void run() {}
    }

    @Test
    void theProviderAttributePicksTheStore() {
        InMemoryLockProvider second = new InMemoryLockProvider();
        TestCluster.Node node = cluster.prepare(Elsewhere.class);
        node.context.registerBean("second", LockProvider.class, () -> second);
        node.start().bean(Elsewhere.class).run();
        assertThat(second.read(List.of("elsewhere")).records()).hasSize(1);
        assertThat(cluster.record("elsewhere")).isNull();
    }

    @EnableTransactionManagement(order = Ordered.HIGHEST_PRECEDENCE)
    static class Transactions {
        @Bean
        JdbcTransactionManager transactionManager() {
            return new JdbcTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:"));
        }
    }

    interface Committer {
        void commit(Runnable afterCommit);
    }

    static class Committing implements Committer {
        @Override
        @Transactional
        @ExclusiveSchedule(name = "tx")
        public void commit(Runnable afterCommit) {
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCompletion(int status) {
                    afterCommit.run();
                }
            });
        }
    }

    @Test
    void theLockOutlastsTheCommitEvenBehindAnInterfaceProxy() {
        AtomicBoolean heldAfterCommit = new AtomicBoolean();
        Committer bean = cluster.node(Transactions.class, Committing.class).bean(Committer.class);
        bean.commit(() -> heldAfterCommit.set(cluster.isHeld("tx")));
        assertThat(AopUtils.isJdkDynamicProxy(bean)).isTrue();
        assertThat(heldAfterCommit).isTrue();
        assertThat(cluster.isHeld("tx")).isFalse();
    }

    @Aspect
    @Order(Ordered.HIGHEST_PRECEDENCE + 2)
    @EnableAspectJAutoProxy
    static class Tracing extends Worker {
        @Around("@annotation(annotation)")
        Object trace(ProceedingJoinPoint call, ExclusiveSchedule annotation) throws Throwable {
            runs.note();
            return call.proceed();
        }
    }

    @Test
    void theApplicationsOwnAspectsRunInsideTheLock() {
        assertThat(cluster.node(Tracing.class, Calls.class).bean(Calls.class).optional())
                .isPresent();
        assertThat(runs.all).extracting(Runs.Entry::name).containsExactly("calls");
    }

    abstract static class Flaky extends Worker {
        void failTwice() {
            runs.note();
            if (runs.all.size() < 3) {
                throw new IllegalStateException("not yet");
            }
        }
    }

    @EnableResilientMethods
    static class FrameworkRetry extends Flaky {
        @Scheduled(cron = "* * * * * *")
        @ExclusiveSchedule(name = "retry")
        @org.springframework.resilience.annotation.Retryable(delay = 1)
        public void run() {
            failTwice();
        }
    }

    @EnableRetry(proxyTargetClass = true)
    static class SpringRetry extends Flaky {
        @Scheduled(cron = "* * * * * *")
        @ExclusiveSchedule(name = "retry")
        @org.springframework.retry.annotation.Retryable(backoff = @Backoff(1))
        public void run() {
            failTwice();
        }
    }

    @ParameterizedTest
    @ValueSource(classes = {FrameworkRetry.class, SpringRetry.class})
    void retriesHappenUnderOneLease(Class<?> job) {
        cluster.node(job).scheduler.fireNext();
        assertThat(runs.ticks()).containsExactly(second(1), second(1), second(1));
        assertThat(runs.all)
                .extracting(Runs.Entry::token)
                .containsOnly(cluster.record("retry").lease().token());
        assertThat(cluster.outcome("retry")).isEqualTo(Outcome.SUCCEEDED);
    }

    static class Listening {
        final List<RunEvent.Finished> heard = new CopyOnWriteArrayList<>();

        @EventListener
        void onFinished(RunEvent.Finished event) {
            heard.add(event);
            throw new IllegalStateException("a listener's own problem");
        }
    }

    @Test
    void outcomesAreApplicationEventsAndAThrowingListenerHarmsNothing() {
        TestCluster.Node node = cluster.node(Calls.class, Listening.class);
        assertThat(node.bean(Calls.class).optional()).isPresent();
        assertThat(node.bean(Calls.class).optional()).isPresent();
        await().untilAsserted(() -> assertThat(node.bean(Listening.class).heard)
                .extracting(RunEvent.Finished::outcome)
                .containsExactly(Outcome.SUCCEEDED, Outcome.SUCCEEDED));
    }

    @Test
    void theRunnerBeanSharesLocksWithTheAnnotation() throws Exception {
        TestCluster.Node node = cluster.node(Calls.class);
        ExclusiveRunner runner = cluster.node().bean(ExclusiveRunner.class);
        assertThat(node.bean(Calls.class)
                        .value(() ->
                                runner.run(LockSpec.named("calls"), () -> {}).toString()))
                .isEqualTo("skipped: HELD");
    }
}
