package io.exclusiveschedule.fences;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.internal.lease.ManualWorkers;
import io.exclusiveschedule.spring.ExclusiveScheduler;
import io.exclusiveschedule.spring.test.AutoConfigureTestSchedule;
import io.exclusiveschedule.spring.test.TestRun;
import io.exclusiveschedule.spring.test.TestSchedule;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.resilience.annotation.EnableResilientMethods;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The jobs in virtual time, with their locks in memory and their fence in a real database. */
@SpringJUnitConfig(FencedSchedule.Application.class)
@AutoConfigureTestSchedule(start = "2026-01-01T12:00:00Z")
@TestPropertySource(
        properties = {
            "exclusive-schedule.jdbc.initialize-schema=always",
            "exclusive-schedule.jdbc.time-limit=30s",
            "exclusive-schedule.mongo.time-limit=30s"
        })
@DirtiesContext
abstract class FencedSchedule {

    private static final List<String> SCHEDULED = List.of(
            "plain", "plain-keys", "retried", "retried-keys", "owing", "owing-keys", "retryable", "read-only", "bare");

    @Configuration(proxyBeanMethods = false)
    @EnableTransactionManagement(proxyTargetClass = true)
    @EnableResilientMethods(proxyTargetClass = true)
    @Import(Jobs.class)
    static class Application {
        @Bean
        Script script() {
            return new Script();
        }
    }

    @Autowired
    List<Fence> fences;

    @Autowired
    TestSchedule schedule;

    @Autowired
    ExclusiveScheduler scheduler;

    @Autowired
    InMemoryLockProvider store;

    @Autowired
    ManualWorkers time;

    @Autowired
    PlatformTransactionManager manager;

    @Autowired
    Jobs jobs;

    @Autowired
    Books books;

    @Autowired
    Script script;

    /** Both kinds are on the class path, and one has a transaction manager. */
    Fence fence() {
        return fences.stream().filter(Fence::isApplicable).findFirst().orElseThrow();
    }

    @BeforeEach
    void startWithEmptyBooks() {
        script.clear();
        books.clear();
    }

    /** Pauses all other jobs. */
    void only(String job) {
        SCHEDULED.stream()
                .filter(other -> !other.equals(job))
                .forEach(other -> scheduler.job(other).pause());
    }

    /** The store forgets all that it knew of the job and its keys. */
    void loseRecords(String job) {
        store.delete(job);
        script.keys().forEach(key -> store.delete(RecordNames.ofKey(job, key)));
    }

    void passNights(int count) {
        schedule.advance(Duration.ofDays(count));
    }

    List<Outcome> outcomes(String job) {
        return schedule.runs(job).stream().map(TestRun::outcome).toList();
    }

    void inNewTransaction(Runnable work) {
        TransactionTemplate template = new TransactionTemplate(manager);
        template.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
        template.executeWithoutResult(transaction -> work.run());
    }

    static Instant night(int number) {
        return Instant.parse("2026-01-01T02:00:00Z").plus(Duration.ofDays(number));
    }

    /** As the jobs book them. */
    static List<String> nights(int... numbers) {
        return IntStream.of(numbers)
                .mapToObj(number -> night(number).toString())
                .toList();
    }

    static void afterCommit(Runnable callback) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                callback.run();
            }
        });
    }

    static void failAfterCommit() {
        afterCommit(FencedSchedule::fail);
    }

    static void fail() {
        throw new IllegalStateException("as scripted");
    }
}
