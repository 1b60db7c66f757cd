package io.exclusiveschedule.jdbc;

import static io.exclusiveschedule.jdbc.Requests.acquire;
import static io.exclusiveschedule.jdbc.Requests.direct;
import static io.exclusiveschedule.jdbc.Requests.recordOf;
import static io.exclusiveschedule.jdbc.Requests.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.Fence;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.ExclusiveScheduleAutoConfiguration;
import io.exclusiveschedule.test.server.SqlServer.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.flyway.autoconfigure.FlywayAutoConfiguration;
import org.springframework.boot.flyway.autoconfigure.FlywayMigrationStrategy;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.liquibase.autoconfigure.LiquibaseAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The annotation on this backend and this fence, as Boot wires them. */
class AnnotatedJobTest {

    private static final ApplicationContextRunner BOOT = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    AopAutoConfiguration.class,
                    TransactionAutoConfiguration.class,
                    DataSourceTransactionManagerAutoConfiguration.class,
                    ExclusiveScheduleAutoConfiguration.class,
                    JdbcLockAutoConfiguration.class,
                    JdbcFenceAutoConfiguration.class))
            .withPropertyValues("exclusive-schedule.jdbc.time-limit=30s");

    static class Jobs {
        @ExclusiveSchedule(name = "transactional")
        @Transactional
        public void transactional(Runnable work) {
            work.run();
        }

        @ExclusiveSchedule(name = "plain")
        public void plain(Runnable work) {
            work.run();
        }
    }

    static class Billing {
        private final Runnable charges;

        Billing(Runnable charges) {
            this.charges = charges;
        }

        @Scheduled(cron = "0 0 2 * * *", zone = "UTC")
        @ExclusiveSchedule(name = "billing", fenced = true)
        @Transactional
        public void bill() {
            charges.run();
        }
    }

    private static ApplicationContextRunner on(TestDatabase database, DataSource dataSource) {
        return BOOT.withBean(DataSource.class, () -> dataSource)
                .withPropertyValues(
                        "exclusive-schedule.jdbc.initialize-schema=always",
                        "exclusive-schedule.jdbc.table=" + database.table);
    }

    @ParameterizedTest
    @EnumSource
    void promise1_theLockOutlastsTheJobsCommit(Kind kind) {
        try (TestDatabase database = new TestDatabase(kind)) {
            JdbcLockProvider otherNode = database.provider();
            List<Acquisition> answers = new ArrayList<>();
            TransactionSynchronization slowCommit = new TransactionSynchronization() {
                @Override
                public void beforeCommit(boolean readOnly) {
                    answers.add(acquire(otherNode, direct("transactional")));
                }

                @Override
                public void afterCommit() {
                    answers.add(acquire(otherNode, direct("transactional")));
                }
            };

            on(database, database.pool())
                    .withBean(Jobs.class)
                    .run(context -> context.getBean(Jobs.class)
                            .transactional(
                                    () -> TransactionSynchronizationManager.registerSynchronization(slowCommit)));

            assertThat(answers).containsExactly(refused(SkipReason.HELD), refused(SkipReason.HELD));
            Requests.held(otherNode, "transactional");
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, false", "POSTGRESQL, true", "MARIADB, true", "MYSQL, true", "H2, true"})
    void promise1_aCallersRollbackTakesItsInsertAndLeavesTheLocksRecord(Kind kind, boolean transactionAware) {
        try (TestDatabase database = new TestDatabase(kind)) {
            JdbcLockProvider otherNode = database.provider();
            DataSource dataSource =
                    transactionAware ? new TransactionAwareDataSourceProxy(database.pool()) : database.pool();
            JdbcTemplate jdbc = new JdbcTemplate(dataSource);
            String orders = database.table + "_orders";
            jdbc.execute("CREATE TABLE " + orders + " (id INT)");
            List<Acquisition> answers = new ArrayList<>();

            on(database, dataSource).withBean(Jobs.class).run(context -> {
                context.getBean(TransactionTemplate.class).executeWithoutResult(transaction -> {
                    jdbc.update("INSERT INTO " + orders + " VALUES (1)");
                    context.getBean(Jobs.class).plain(() -> answers.add(acquire(otherNode, direct("plain"))));
                    transaction.setRollbackOnly();
                });
                assertThat(jdbc.queryForList("SELECT id FROM " + orders)).isEmpty();
            });

            assertThat(answers).containsExactly(refused(SkipReason.HELD));
            assertThat(recordOf(otherNode, "plain").lease().outcome()).isEqualTo(Outcome.SUCCEEDED);
        }
    }

    @ParameterizedTest
    @CsvSource({"jdbc, false", "jdbc, true", "memory, false"})
    void promise5_aFencedTransactionalJobCommitsUntilANewerHolderStarts(String backend, boolean jpa) {
        try (TestDatabase database = new TestDatabase(Kind.POSTGRESQL)) {
            DataSource pool = database.pool();
            JdbcTemplate jdbc = new JdbcTemplate(pool);
            String bills = database.table + "_bills";
            jdbc.execute("CREATE TABLE " + bills + " (run INT)");
            Fence otherNode = FencedApplication.fenceOn(new JdbcTransactionManager(database.pool()))
                    .build();
            AtomicInteger runs = new AtomicInteger();
            Runnable work = () -> {
                jdbc.update("INSERT INTO " + bills + " VALUES (?)", runs.incrementAndGet());
                if (runs.get() == 2) {
                    otherNode.raise("billing", Lease.current().token() + 1);
                }
            };
            ApplicationContextRunner application = on(database, pool)
                    .withPropertyValues("exclusive-schedule.backend=" + backend)
                    .withBean(Billing.class, () -> new Billing(work));

            (jpa ? withJpa(application) : application).run(context -> {
                assertThat(context.getBean(PlatformTransactionManager.class) instanceof JpaTransactionManager)
                        .isEqualTo(jpa);
                Billing billing = context.getBean(Billing.class);
                billing.bill();
                assertThatThrownBy(billing::bill).isInstanceOf(FencedOutException.class);
                assertThat(recordOf(context.getBean(LockProvider.class), "billing")
                                .lease()
                                .outcome())
                        .isEqualTo(Outcome.LOST);
                if (!backend.equals("memory")) {
                    assertThatThrownBy(() -> context.getBean(TransactionTemplate.class)
                                    .executeWithoutResult(transaction -> billing.bill()))
                            .hasMessageContaining("inside a transaction");
                }

                assertThat(jdbc.queryForList("SELECT run FROM " + bills, Integer.class))
                        .containsExactly(1);
            });
        }
    }

    private static ApplicationContextRunner withJpa(ApplicationContextRunner application) {
        return application
                .withConfiguration(AutoConfigurations.of(HibernateJpaAutoConfiguration.class))
                .withBean(PersistenceManagedTypes.class, PersistenceManagedTypes::of);
    }

    @Test
    void promise7_missingTablesStopStartUpUnlessBootsFlywayCreatesThem(@TempDir Path migrations) throws IOException {
        ApplicationContextRunner application = BOOT.withBean(DataSource.class, SetUpTest::inMemory)
                .withPropertyValues("exclusive-schedule.jdbc.initialize-schema=never")
                .withBean(Billing.class, () -> new Billing(() -> {}));
        application.run(context ->
                assertThat(context.getStartupFailure()).hasMessageContainingAll("lock-v2-h2.sql", "fence-v2-h2.sql"));

        Files.copy(script("lock-v2-h2.sql"), migrations.resolve("V1__exclusive_lock.sql"));
        Files.copy(script("fence-v2-h2.sql"), migrations.resolve("V2__exclusive_fence.sql"));
        application
                .withConfiguration(AutoConfigurations.of(FlywayAutoConfiguration.class))
                .withPropertyValues("spring.flyway.locations=filesystem:" + migrations)
                .run(context -> {
                    context.getBean(Billing.class).bill();
                    assertThat(recordOf(context.getBean(LockProvider.class), "billing")
                                    .lease()
                                    .outcome())
                            .isEqualTo(Outcome.SUCCEEDED);
                });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void flywayComesFirstUnderLazyInitialization(boolean ownProvider, @TempDir Path migrations) throws IOException {
        Files.copy(script("lock-v2-h2.sql"), migrations.resolve("V1__exclusive_lock.sql"));
        Files.copy(script("fence-v2-h2.sql"), migrations.resolve("V2__exclusive_fence.sql"));
        DataSource dataSource = SetUpTest.inMemory();
        JdbcLockProvider.Builder own = JdbcLockProvider.builder(dataSource)
                .initializeSchema(SchemaInitialization.NEVER)
                .timeLimit(TestDatabase.AMPLE_LIMIT);

        (ownProvider ? BOOT.withBean(LockProvider.class, own::build) : BOOT)
                .withBean(DataSource.class, () -> dataSource)
                .withBean(Billing.class, () -> new Billing(() -> {}))
                .withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .withConfiguration(AutoConfigurations.of(FlywayAutoConfiguration.class))
                .withPropertyValues(
                        "exclusive-schedule.jdbc.initialize-schema=never",
                        "spring.flyway.locations=filesystem:" + migrations)
                .run(context -> {
                    context.getBean(Billing.class).bill();
                    assertThat(recordOf(context.getBean(JdbcLockProvider.class), "billing")
                                    .lease()
                                    .outcome())
                            .isEqualTo(Outcome.SUCCEEDED);
                });
    }

    @ParameterizedTest
    @CsvSource({"flyway, never", "flyway, always", "liquibase, never", "liquibase, always", "flyway, own provider"})
    void migrationsComeBeforeAJobThatIsCalledWhileTheBeansAreCreated(
            String tool, String setUp, @TempDir Path migrations) throws IOException {
        // Without IF NOT EXISTS, a migration fails if the library has created its table first.
        StringBuilder script = new StringBuilder("--liquibase formatted sql\n--changeset application:tables\n");
        for (String table : List.of("lock-v2", "fence-v2", "history")) {
            script.append(Files.readString(script(table + "-h2.sql")).replace("TABLE IF NOT EXISTS", "TABLE"));
        }
        Path migration = Files.writeString(migrations.resolve("V1__tables.sql"), script);
        DataSource dataSource = SetUpTest.inMemory();
        AtomicInteger runs = new AtomicInteger();
        ApplicationContextRunner application = BOOT.withBean(DataSource.class, () -> dataSource)
                .withBean(Billing.class, () -> new Billing(runs::incrementAndGet))
                .withBean(WarmUp.class)
                .withConfiguration(AutoConfigurations.of(
                        tool.equals("flyway") ? FlywayAutoConfiguration.class : LiquibaseAutoConfiguration.class))
                .withPropertyValues(
                        "exclusive-schedule.history.enabled=true",
                        "spring.flyway.locations=filesystem:" + migrations,
                        "spring.liquibase.analytics-enabled=false",
                        "spring.liquibase.change-log=file:" + migration);

        (setUp.equals("own provider")
                        ? application.withBean(
                                LockProvider.class,
                                () -> JdbcLockProvider.builder(dataSource)
                                        .timeLimit(TestDatabase.AMPLE_LIMIT)
                                        .build())
                        : application.withPropertyValues("exclusive-schedule.jdbc.initialize-schema=" + setUp))
                .run(context -> assertThat(context).hasNotFailed());

        assertThat(runs).hasValue(1);
    }

    static final class WarmUp implements InitializingBean {
        private final Billing billing;

        WarmUp(Billing billing) {
            this.billing = billing;
        }

        @Override
        public void afterPropertiesSet() {
            billing.bill();
        }
    }

    @Test
    void aMigrationMayItselfUseTheRunner() {
        BOOT.withBean(DataSource.class, SetUpTest::inMemory)
                .withBean(LockedMigration.class)
                .withConfiguration(AutoConfigurations.of(FlywayAutoConfiguration.class))
                .run(context -> assertThat(context.getBean(LockedMigration.class).migrated)
                        .isTrue());
    }

    static final class LockedMigration implements FlywayMigrationStrategy {
        private final ExclusiveRunner runner;
        boolean migrated;

        LockedMigration(ExclusiveRunner runner) {
            this.runner = runner;
        }

        @Override
        public void migrate(Flyway flyway) {
            migrated = runner.run(LockSpec.named("migration"), () -> {}).ran();
        }
    }

    private static Path script(String name) throws IOException {
        return new ClassPathResource(Table.RESOURCES + name).getFile().toPath();
    }
}
