package io.exclusiveschedule.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryFailure;
import io.exclusiveschedule.HistoryKeyCounts;
import io.exclusiveschedule.HistoryQuery;
import io.exclusiveschedule.HistoryStore;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.ExclusiveScheduleAutoConfiguration;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;

/** One round of a fenced job with keys, as the database and the history see it. */
class FencedKeysTest {
    @Configuration(proxyBeanMethods = false)
    @EnableScheduling
    @EnableTransactionManagement
    static class Application {}

    static class Billing {
        @Autowired
        DataSource dataSource;

        @Autowired
        Fence fence;

        @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.DAYS)
        @ExclusiveSchedule(name = "billing", forEach = "{'fine', 'stale', 'broken'}", parallelism = 2, fenced = true)
        @Transactional
        public void bill(String tenant) {
            new JdbcTemplate(dataSource).update("INSERT INTO invoice VALUES (?)", tenant);
            if (tenant.equals("stale")) {
                fence.raise(Lease.current().name(), Lease.current().token() + 1);
            } else if (tenant.equals("broken")) {
                throw new IllegalStateException("no account");
            }
        }
    }

    @Test
    void promise5_aStaleKeyIsRolledBackAloneAndTheHistoryNamesThoseThatDidNotSucceed() {
        DataSource dataSource = SetUpTest.inMemory();
        JdbcTemplate jdbc = new JdbcTemplate(dataSource);
        jdbc.execute("CREATE TABLE invoice (tenant VARCHAR(20))");
        HistoryQuery all = HistoryQuery.newest("billing", 10);

        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        AopAutoConfiguration.class,
                        ExclusiveScheduleAutoConfiguration.class,
                        JdbcLockAutoConfiguration.class,
                        JdbcFenceAutoConfiguration.class))
                .withPropertyValues("exclusive-schedule.history.enabled=true", "exclusive-schedule.jdbc.time-limit=60s")
                .withUserConfiguration(Application.class)
                .withBean(DataSource.class, () -> dataSource)
                .withBean(JdbcTransactionManager.class, () -> new JdbcTransactionManager(dataSource))
                .withBean(Billing.class)
                .run(context -> {
                    HistoryStore history =
                            context.getBean(LockProvider.class).asHistory().orElseThrow();

                    await().atMost(TestDatabase.AMPLE_LIMIT)
                            .untilAsserted(() -> assertThat(history.read(all))
                                    .extracting(
                                            entry -> entry.key().orElse("the round"),
                                            entry -> entry.outcome().orElse(null),
                                            entry -> entry.keyCounts().orElse(null))
                                    .containsExactlyInAnyOrder(
                                            tuple("the round", Outcome.FAILED, HistoryKeyCounts.of(3, 1, 2, 0)),
                                            tuple("stale", Outcome.LOST, null),
                                            tuple("broken", Outcome.FAILED, null)));
                    assertThat(history.read(all))
                            .map(HistoryEntry::tick)
                            .containsOnly(history.read(all).get(0).tick());
                    assertThat(history.read(all).stream().flatMap(entry -> entry.failure().stream()))
                            .map(HistoryFailure::type)
                            .contains(FencedOutException.class.getName(), IllegalStateException.class.getName());
                });

        assertThat(jdbc.queryForList("SELECT tenant FROM invoice", String.class))
                .containsExactly("fine");
        assertThat(jdbc.queryForList("SELECT token FROM exclusive_fence")).hasSize(3);
    }
}
