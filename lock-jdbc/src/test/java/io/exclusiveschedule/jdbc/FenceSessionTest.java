package io.exclusiveschedule.jdbc;

import static io.exclusiveschedule.jdbc.FencedApplication.fenceOn;
import static io.exclusiveschedule.jdbc.FencedApplication.newId;
import static io.exclusiveschedule.jdbc.FencedApplication.newName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.test.server.SqlServer.Kind;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The fence under whatever a job or its driver does to the database session. */
class FenceSessionTest {
    private final String name = newName();
    private TestDatabase database;
    private JdbcTemplate jdbc;
    private JdbcTransactionManager manager;
    private TransactionTemplate transactions;
    private Fence fence;
    private String invoices;

    private void open(Kind kind, String urlOptions) {
        database = new TestDatabase(kind);
        use(database.pool(settings -> settings.setJdbcUrl(settings.getJdbcUrl() + urlOptions)));
        invoices = database.table + "_invoices";
        jdbc.execute("CREATE TABLE " + invoices + " (id BIGINT)");
    }

    private void use(DataSource dataSource) {
        jdbc = new JdbcTemplate(dataSource);
        manager = new JdbcTransactionManager(dataSource);
        transactions = new TransactionTemplate(manager);
        fence = fenceOn(manager).build();
        assertThat(fence.checkSetUp()).isEmpty();
    }

    @AfterEach
    void close() {
        if (database != null) {
            database.close();
        }
    }

    private void runWith(long token, Runnable work) {
        fence.raise(name, token);
        try (Fence.Scope scope = fence.guard(name, token, () -> {})) {
            transactions.executeWithoutResult(transaction -> work.run());
        }
    }

    private void write(long id) {
        jdbc.update("INSERT INTO " + invoices + " VALUES (?)", id);
    }

    private List<Long> written() {
        return jdbc.queryForList("SELECT id FROM " + invoices + " ORDER BY id", Long.class);
    }

    // MariaDB's driver 3.5.8 always behaves as later ones do with this option.
    @ParameterizedTest
    @CsvSource({
        "MARIADB, ?readOnlyPropagatesToServer=false",
        "MYSQL, ?readOnlyPropagatesToServer=false",
        "POSTGRESQL, ?readOnlyMode=ignore",
        "H2, ''"
    })
    void promise5_aReadOnlyTransactionThatTheDatabaseLetsWriteIsChecked(Kind kind, String urlOptions) {
        open(kind, urlOptions);
        transactions.setReadOnly(true);
        // MySQL's driver itself refuses a statement that begins like a write.
        Runnable work = () -> jdbc.execute(
                (kind == Kind.MYSQL ? "CALL " + invoices + "_add()" : "INSERT INTO " + invoices + " VALUES (1)"));
        if (kind == Kind.MYSQL) {
            jdbc.execute("CREATE PROCEDURE " + invoices + "_add() INSERT INTO " + invoices + " VALUES (1)");
        }

        runWith(10, work);
        assertThatThrownBy(() -> runWith(9, work)).isInstanceOf(FencedOutException.class);

        assertThat(written()).containsExactly(1L);
    }

    @Test
    void promise5_aReadOnlyTransactionOnAnotherDatabaseCommits() {
        LazyConnectionDataSourceProxy split = new LazyConnectionDataSourceProxy(SetUpTest.inMemory());
        split.setReadOnlyDataSource(SetUpTest.inMemory());
        use(split);
        transactions.setReadOnly(true);

        runWith(10, () -> assertThat(jdbc.queryForList("SHOW TABLES")).isEmpty());
    }

    @Test
    void promise5_aReadOnlyTransactionThatSurvivedAFailedQueryEndsQuietly() {
        open(Kind.POSTGRESQL, "");
        transactions.setReadOnly(true);

        runWith(
                10,
                () -> assertThatThrownBy(() -> jdbc.queryForList("SELECT 1 / 0"))
                        .hasMessageContaining("zero"));
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, SET LOCAL search_path TO",
        "POSTGRESQL, SET search_path TO",
        "MARIADB, USE",
        "MYSQL, USE",
        "H2, SET SCHEMA"
    })
    void promise5_aTransactionThatMovesToATenantsSchemaIsFenced(Kind kind, String move) {
        open(kind, "");
        String tenant = "tenant_" + newId();
        jdbc.execute("CREATE SCHEMA " + tenant);
        invoices = tenant + ".invoices";
        jdbc.execute("CREATE TABLE " + invoices + " (id BIGINT)");

        for (long token : new long[] {10, 11}) {
            runWith(token, () -> {
                jdbc.execute(move + " " + tenant);
                write(token);
            });
        }
        assertThatThrownBy(() -> runWith(9, () -> {
                    jdbc.execute(move + " " + tenant);
                    write(9);
                }))
                .isInstanceOf(FencedOutException.class);

        assertThat(written()).containsExactly(10L, 11L);
    }

    @Test
    void promise5_aTransactionUnderATenantsRoleIsFencedAndCommitsUnderThatRole() {
        open(Kind.POSTGRESQL, "");
        Account tenant = new Account(database, Kind.POSTGRESQL);
        tenant.grant("INSERT", invoices);
        // As JPA's flush does, this comes after the check.
        manager.addListener(new TransactionExecutionListener() {
            @Override
            public void beforeCommit(TransactionExecution transaction) {
                assertThat(jdbc.queryForObject("SELECT current_user", String.class))
                        .isEqualTo(tenant.name);
            }
        });
        Runnable work = () -> {
            jdbc.execute("SET LOCAL ROLE " + tenant.name);
            write(1);
        };

        runWith(10, work);
        assertThatThrownBy(() -> runWith(9, work)).isInstanceOf(FencedOutException.class);

        assertThat(written()).containsExactly(1L);
    }

    @ParameterizedTest
    @EnumSource
    void promise7_theFenceIsRefusedUntilItsUserHasTheRightsThatAreEnough(Kind kind) {
        open(kind, "");
        Account account = new Account(database, kind);
        account.grant("SELECT, INSERT", invoices);
        DataSource pool = account.pool();

        for (String right : List.of("SELECT", "INSERT", "UPDATE")) {
            assertThat(fenceOn(new JdbcTransactionManager(pool))
                            .initializeSchema(SchemaInitialization.NEVER)
                            .build()
                            .checkSetUp())
                    .singleElement()
                    .asString()
                    .contains("exclusive_fence", "grant SELECT, INSERT and UPDATE");
            account.grant(right, "exclusive_fence");
        }
        use(pool);
        runWith(10, () -> write(1));

        assertThat(written()).containsExactly(1L);
    }

    @ParameterizedTest
    @EnumSource
    void promise5_eachKeyHasAFenceOfItsOwn(Kind kind) {
        open(kind, "");
        LockSpec job = LockSpec.named(name);
        String longKey = "\ud83d\ude00".repeat(500);
        List<String> names = List.of(
                job.withKey("acme").name(),
                job.withKey("acme").name().strip(),
                job.withKey("Acme").name(),
                job.withKey(longKey + "a").name(),
                job.withKey(longKey + "b").name());

        long token = 100;
        for (String key : names) {
            assertThat(fence.raise(key, --token)).isPresent();
            try (Fence.Scope scope = fence.guard(key, token, () -> {})) {
                transactions.executeWithoutResult(transaction -> write(1));
            }
        }

        assertThat(written()).hasSameSizeAs(names);
        assertThat(names).noneMatch(key -> fence.raise(key, 1).isPresent());
    }

    @Test
    void promise5_aCallersTransactionIsSeenEvenWithoutSynchronization() {
        use(SetUpTest.inMemory());
        manager.setTransactionSynchronization(AbstractPlatformTransactionManager.SYNCHRONIZATION_NEVER);

        transactions.executeWithoutResult(transaction ->
                assertThatThrownBy(() -> fence.checkCaller(name)).hasMessageContaining("inside a transaction"));
        fence.checkCaller(name);
    }
}
