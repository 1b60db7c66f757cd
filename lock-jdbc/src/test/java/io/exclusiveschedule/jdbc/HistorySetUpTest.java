package io.exclusiveschedule.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryFailure;
import io.exclusiveschedule.HistoryLimits;
import io.exclusiveschedule.HistoryQuery;
import io.exclusiveschedule.HistoryStore;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.spring.ExclusiveScheduleAutoConfiguration;
import io.exclusiveschedule.test.server.SqlServer.Kind;
import java.sql.Connection;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.JdbcTemplate;

class HistorySetUpTest {
    private static final String ON = "exclusive-schedule.history.enabled=true";

    private final Instant now = Instant.now();

    private static ApplicationContextRunner applicationOn(DataSource dataSource) {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        ExclusiveScheduleAutoConfiguration.class, JdbcLockAutoConfiguration.class))
                .withPropertyValues("exclusive-schedule.jdbc.time-limit=60s")
                .withBean(DataSource.class, () -> dataSource)
                .withBean(AnnotatedJobTest.Jobs.class);
    }

    private HistoryEntry run(int number) {
        return HistoryEntry.started(
                        "every-second-billing",
                        "every-second-billing",
                        now.toEpochMilli() * 1_000 + number,
                        "billing-7c9f8d6b5-x2k4q:1:1a2b3c4d",
                        now)
                .withTick(now);
    }

    @Test
    void theTableIsNeededAndCreatedOnlyWhereHistoryIsOn() {
        DataSource dataSource = SetUpTest.inMemory();
        JdbcTemplate jdbc = new JdbcTemplate(dataSource);
        ApplicationContextRunner application = applicationOn(dataSource);

        application.run(context -> context.getBean(AnnotatedJobTest.Jobs.class).plain(() -> {}));
        assertThat(jdbc.queryForList("SHOW TABLES")).hasSize(1);

        application
                .withPropertyValues(ON, "exclusive-schedule.jdbc.initialize-schema=never")
                .run(context -> assertThat(context.getStartupFailure())
                        .hasMessageContainingAll("exclusive_history", "history-h2.sql", "history.enabled=false"));

        application
                .withPropertyValues(ON)
                .run(context -> context.getBean(AnnotatedJobTest.Jobs.class).plain(() -> {}));
        assertThat(jdbc.queryForList("SELECT outcome FROM exclusive_history", String.class))
                .containsExactly("SUCCEEDED");
    }

    @ParameterizedTest
    @CsvSource({
        "exclusive_lock, exclusive_history",
        "ops.EXCLUSIVE_LOCK, ops.EXCLUSIVE_history",
        "\"Ops\".\"exclusive_lock\", \"Ops\".\"exclusive_history\"",
        "billing_locks, billing_locks_history",
        "exclusive_lock.`my-locks`, exclusive_lock.`my-locks_history`"
    })
    void theTableIsNamedAfterTheLocks(String locks, String history) {
        assertThat(HistoryTable.nameBeside(locks)).isEqualTo(history);
    }

    @ParameterizedTest
    @EnumSource
    void aUserWhoMayNotDeleteIsRefused(Kind kind) {
        try (TestDatabase database = new TestDatabase(kind)) {
            assertThat(database.provider().asHistory().orElseThrow().checkSetUp())
                    .isEmpty();
            Account account = new Account(database, kind);
            account.grant("SELECT, INSERT, UPDATE", database.table + "_history");
            HistoryStore history =
                    database.builder(account.pool()).build().asHistory().orElseThrow();

            assertThat(history.checkSetUp()).singleElement().asString().contains("grant DELETE");

            account.grant("DELETE", database.table + "_history");
            assertThat(history.checkSetUp()).isEmpty();
        }
    }

    @Test
    void aLockedHistoryTableDelaysNoRunAndLosesNone() {
        try (TestDatabase database = new TestDatabase(Kind.POSTGRESQL)) {
            DataSource pool = database.pool(settings -> settings.setMaximumPoolSize(3));
            applicationOn(pool)
                    .withPropertyValues(
                            ON,
                            "exclusive-schedule.jdbc.initialize-schema=always",
                            "exclusive-schedule.jdbc.table=" + database.table)
                    .run(context -> {
                        try (Connection rival = database.server.connect()) {
                            rival.setAutoCommit(false);
                            rival.createStatement().execute("LOCK TABLE " + database.table + "_history");
                            HistoryStore history = context.getBean(LockProvider.class)
                                    .asHistory()
                                    .orElseThrow();
                            for (int i = 0; i < 20; i++) {
                                new Thread(() -> history.read(HistoryQuery.newest("job", 5))).start();
                                assertThat(context.getBean(ExclusiveRunner.class)
                                                .run(LockSpec.named("job"), () -> {})
                                                .ran())
                                        .isTrue();
                            }
                        }
                        TestDatabase.eventually(() -> new JdbcTemplate(pool)
                                                .queryForList("SELECT id FROM " + database.table
                                                        + "_history WHERE outcome = 'SUCCEEDED'")
                                                .size()
                                        == 20
                                ? true
                                : null);
                    });
        }
    }

    @Test
    void aDatabaseThatIsNotInUtf8KeepsWhatItCanOfAnException() {
        try (TestDatabase database = new TestDatabase(Kind.POSTGRESQL)) {
            new JdbcTemplate(database.pool())
                    .execute("CREATE DATABASE " + database.table + " ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0");
            DataSource latin = database.pool(
                    settings -> settings.setJdbcUrl(settings.getJdbcUrl().replaceFirst("postgres$", database.table)));
            HistoryStore history = database.builder(latin).build().asHistory().orElseThrow();
            HistoryEntry failed = run(1).withEnd(Outcome.FAILED, now);

            history.write(
                    List.of(failed.withFailure(HistoryFailure.of("T", "no \u65e5 here", ""))),
                    HistoryLimits.defaults());

            assertThat(history.read(HistoryQuery.newest(failed.job(), 5)))
                    .containsExactly(failed.withFailure(HistoryFailure.of("T", "no ? here", "")));
        }
    }

    @Test
    void aJobThatFillsEveryGroupWithTheLongestTextsTakesLessThanFiveMegabytes() {
        try (TestDatabase database = new TestDatabase(Kind.POSTGRESQL)) {
            HistoryStore history = database.provider().asHistory().orElseThrow();
            HistoryLimits limits = HistoryLimits.defaults();

            Random random = new Random(1);
            List<HistoryEntry> entries = new ArrayList<>();
            for (HistoryEntry.Group group : HistoryEntry.Group.values()) {
                IntStream.range(0, limits.maxCount(group)).forEach(i -> {
                    HistoryEntry run = run(entries.size());
                    // Text that does not compress.
                    String text = random.ints(3_000, '!', '~')
                            .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                            .toString();
                    HistoryEntry failed = run.withEnd(Outcome.FAILED, now)
                            .withFailure(HistoryFailure.of(Exception.class.getName(), text, text));
                    entries.add(
                            switch (group) {
                                case SUCCESS -> run.withEnd(Outcome.SUCCEEDED, now);
                                case FAILURE -> failed;
                                case UNFINISHED -> run;
                                case KEY -> failed.withKey("tenant-" + i);
                            });
                });
            }

            Batches.of(entries, 500).forEach(batch -> history.write(batch, limits));

            assertThat(new JdbcTemplate(database.pool())
                            .queryForObject(
                                    "SELECT pg_total_relation_size('" + database.table + "_history')", Long.class))
                    .isBetween(1_000_000L, 5_000_000L);
        }
    }
}
