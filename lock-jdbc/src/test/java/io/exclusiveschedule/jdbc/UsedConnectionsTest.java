package io.exclusiveschedule.jdbc;

import static io.exclusiveschedule.jdbc.FencedApplication.fenceOn;
import static io.exclusiveschedule.jdbc.FencedApplication.newName;
import static io.exclusiveschedule.jdbc.Requests.acquire;
import static io.exclusiveschedule.jdbc.Requests.direct;
import static io.exclusiveschedule.jdbc.Requests.held;
import static io.exclusiveschedule.jdbc.Requests.refused;
import static io.exclusiveschedule.jdbc.Requests.release;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import io.exclusiveschedule.Fence;
import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryLimits;
import io.exclusiveschedule.HistoryQuery;
import io.exclusiveschedule.HistoryStore;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.test.server.SqlServer;
import io.exclusiveschedule.test.server.SqlServer.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The lock, the fence and the history on a pool of one connection, on which the application leaves things. */
class UsedConnectionsTest {
    private TestDatabase database;
    private Kind kind;
    private JdbcTemplate administrator;
    private HikariDataSource pool;
    private Node otherNode;
    private String tenant;

    private record Node(JdbcLockProvider locks, HistoryStore history, Fence fence, TransactionTemplate transactions) {
        List<String> problems() {
            return Stream.of(locks.checkSetUp(), history.checkSetUp(), fence.checkSetUp())
                    .flatMap(List::stream)
                    .toList();
        }
    }

    private void open(Kind kind) {
        this.kind = kind;
        database = new TestDatabase(kind);
        administrator = new JdbcTemplate(database.pool());
        pool = database.pool(settings -> settings.setMaximumPoolSize(1));
        otherNode = started(database.pool());
        tenant = "tenant_" + database.table;
        administrator.execute("CREATE SCHEMA " + tenant);
    }

    @AfterEach
    void close() {
        database.close();
    }

    private Node nodeOn(DataSource dataSource) {
        JdbcLockProvider locks = database.builder(dataSource).build();
        JdbcTransactionManager manager = new JdbcTransactionManager(dataSource);
        return new Node(
                locks, locks.asHistory().orElseThrow(), fenceOn(manager).build(), new TransactionTemplate(manager));
    }

    private Node started(DataSource dataSource) {
        Node node = nodeOn(dataSource);
        assertThat(node.problems()).isEmpty();
        return node;
    }

    private List<String> tables() {
        return List.of(database.table, database.table + "_history", "exclusive_fence");
    }

    private void migrateTenant() {
        started(database.pool(settings -> settings.setConnectionInitSql(moveToTenant())));
    }

    private String moveToTenant() {
        return switch (kind) {
                    case POSTGRESQL -> "SET search_path TO ";
                    case MARIADB, MYSQL -> "USE ";
                    case H2 -> "SET SCHEMA ";
                }
                + tenant;
    }

    private void leave(String sql) {
        new JdbcTemplate(pool).execute(sql);
    }

    private void assertSharesItsTablesWithTheOtherNode(Node node) {
        String name = newName();
        LockRequest lease = held(node.locks(), name);
        assertThat(acquire(otherNode.locks(), direct(name))).isEqualTo(refused(SkipReason.HELD));
        assertThat(node.locks().renew(List.of(lease))).containsExactly(Renewal.RENEWED);
        assertThat(release(node.locks(), lease, Outcome.SUCCEEDED)).isTrue();

        Instant now = Instant.now();
        HistoryEntry run = HistoryEntry.started(name, name, now.toEpochMilli() * 1_000, "node", now);
        node.history().write(List.of(run), HistoryLimits.defaults());
        node.history().prune(List.of(name), HistoryLimits.defaults());
        assertThat(otherNode.history().read(HistoryQuery.newest(name, 5)))
                .hasSize(1)
                .isEqualTo(node.history().read(HistoryQuery.newest(name, 5)));

        assertThat(node.fence().raise(name, 10)).isPresent();
        assertThat(otherNode.fence().raise(name, 9)).isEmpty();
        try (Fence.Scope scope = node.fence().guard(name, 10, () -> {})) {
            node.transactions().executeWithoutResult(transaction -> {});
            otherNode.fence().raise(name, 11);
            assertThatThrownBy(() -> node.transactions().executeWithoutResult(transaction -> {}))
                    .hasMessageContaining("a newer holder has started");
        }
    }

    @ParameterizedTest
    @EnumSource
    void promise1_aTenantsSchemaIsIgnoredWhetherOrNotItHasOurTables(Kind kind) throws SQLException {
        open(kind);
        Node node = started(pool);

        try (Connection connection = pool.getConnection()) {
            if (kind == Kind.MARIADB || kind == Kind.MYSQL) {
                connection.setCatalog(tenant);
            } else {
                connection.setSchema(kind == Kind.H2 ? tenant.toUpperCase(Locale.ROOT) : tenant);
            }
        }
        assertSharesItsTablesWithTheOtherNode(node);

        migrateTenant();
        leave(moveToTenant());
        assertSharesItsTablesWithTheOtherNode(node);
    }

    @ParameterizedTest
    @EnumSource
    void promise1_aSchemaThatWasLeftBeforeTheFirstContactIsIgnored(Kind kind) {
        open(kind);
        migrateTenant();
        leave(moveToTenant());

        assertSharesItsTablesWithTheOtherNode(started(pool));
    }

    @ParameterizedTest
    @EnumSource
    void theSchemaInThePoolsOwnSettingsIsKept(Kind kind) {
        open(kind);
        otherNode = started(database.pool(settings -> settings.setConnectionInitSql(moveToTenant())));
        pool.setConnectionInitSql(moveToTenant());
        leave("SELECT 1");

        assertSharesItsTablesWithTheOtherNode(started(pool));
        assertThat(administrator.queryForList("SELECT token FROM " + tenant + "." + database.table))
                .hasSize(1);
    }

    @ParameterizedTest
    @EnumSource
    void promise7_aWrappedPoolIsRefusedOnlyIfItsFirstConnectionLeavesTheTableInDoubt(Kind kind) {
        open(kind);
        DataSource wrapped = new DelegatingDataSource(pool);
        migrateTenant();
        Node node = started(wrapped);

        leave(moveToTenant());

        assertSharesItsTablesWithTheOtherNode(node);
        assertThat(nodeOn(wrapped).problems())
                .hasSize(3)
                .allSatisfy(problem -> assertThat(problem).contains("also in another schema", "JDBC URL"));
    }

    // MariaDB and MySQL let a temporary table hide even one that is named with its schema.
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "POSTGRESQL | CREATE TEMPORARY TABLE %1$s (LIKE %1$s INCLUDING ALL)",
                "H2 | SET SCHEMA %2$s; CREATE LOCAL TEMPORARY TABLE %1$s AS SELECT * FROM public.%1$s WHERE 1 = 0"
            })
    void promise1_temporaryTablesOfTheSameNamesAreIgnored(Kind kind, String create) {
        open(kind);
        tables().forEach(table -> leave(create.formatted(table, tenant)));

        assertSharesItsTablesWithTheOtherNode(started(pool));
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL"})
    void aTenantsRoleIsIgnoredAndStaysOnTheConnection(Kind kind) {
        open(kind);
        Account account = new Account(database, kind);
        String owner = "owner_" + database.table;
        for (String role : List.of(owner, tenant)) {
            administrator.execute("CREATE ROLE " + role);
            administrator.execute("GRANT " + role + " TO " + account.name);
        }
        tables().forEach(table ->
                administrator.execute("GRANT SELECT, INSERT, UPDATE, DELETE ON " + table + " TO " + owner));
        if (kind != Kind.POSTGRESQL) {
            administrator.execute("GRANT EXECUTE ON test.* TO " + account.name);
        }
        pool = account.pool();
        pool.setMaximumPoolSize(1);
        pool.setConnectionInitSql("SET ROLE " + owner);
        leave("SET ROLE " + tenant);

        assertSharesItsTablesWithTheOtherNode(started(pool));

        String role = kind == Kind.POSTGRESQL ? "SELECT current_user" : "SELECT CURRENT_ROLE()";
        assertThat(new JdbcTemplate(pool).queryForObject(role, String.class)).contains(tenant);
    }

    @Test
    void promise1_aConnectionThatIsRoutedToAnotherDatabaseIsAStoreFailure() {
        open(Kind.POSTGRESQL);
        DataSource elsewhere = newDatabase();
        started(elsewhere);
        AtomicReference<DataSource> target = new AtomicReference<>(pool);
        Node node = started(new DelegatingDataSource(pool) {
            @Override
            public Connection getConnection() throws SQLException {
                return target.get().getConnection();
            }
        });

        target.set(elsewhere);

        assertEveryWriteFails(node, "cross-database");
    }

    @Test
    void aPostgresDatabaseThatAnAdministratorMadeReadOnlyIsAStoreFailure() {
        open(Kind.POSTGRESQL);
        HikariDataSource retired = newDatabase();
        Node node = started(retired);

        administrator.execute("ALTER DATABASE " + tenant + " SET default_transaction_read_only = on");
        retired.getHikariPoolMXBean().softEvictConnections();

        assertEveryWriteFails(node, "read-only");
        assertThat(node.problems()).as("it may be only for a while").isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"MARIADB, tx_read_only", "MYSQL, transaction_read_only"})
    void aMySqlServerThatAnAdministratorMadeReadOnlyIsAStoreFailure(Kind kind, String variable) throws SQLException {
        open(kind);
        SqlServer server = database.server;
        // Not Hikari, which itself makes each of MySQL's connections writable.
        Node node = started(new DriverManagerDataSource(server.jdbcUrl(), server.username(), server.password()));

        try (Connection writable = server.connect()) {
            writable.createStatement().execute("SET GLOBAL " + variable + " = ON");
            try {
                assertEveryWriteFails(node, "(?i)read.only");
            } finally {
                writable.createStatement().execute("SET GLOBAL " + variable + " = OFF");
            }
        }
    }

    @Test
    void whatTheApplicationSetForItsOwnPostgresTransactionsIsIgnored() {
        open(Kind.POSTGRESQL);
        Node node = started(pool);
        administrator.execute(
                "ALTER TABLE " + database.table + " ADD CHECK (current_setting('synchronous_commit') = 'on')");

        leave("SET default_transaction_read_only = on; SET synchronous_commit = off");

        held(node.locks(), "job");
        assertThat(node.fence().raise(newName(), 1)).isPresent();
    }

    private HikariDataSource newDatabase() {
        administrator.execute("CREATE DATABASE " + tenant);
        return database.pool(
                settings -> settings.setJdbcUrl(settings.getJdbcUrl().replaceFirst("postgres$", tenant)));
    }

    private static void assertEveryWriteFails(Node node, String reason) {
        HistoryEntry run = HistoryEntry.started("job", "job", 1, "node", Instant.EPOCH);
        List<Runnable> writes = List.of(
                () -> acquire(node.locks(), direct("job")),
                () -> node.fence().raise("job", 1),
                () -> node.history().write(List.of(run), HistoryLimits.defaults()));
        assertThat(writes)
                .allSatisfy(write -> assertThatThrownBy(write::run)
                        .isInstanceOf(LockStoreException.class)
                        .hasMessageFindingMatch(reason));
    }
}
