package io.exclusiveschedule.jdbc;

import static io.exclusiveschedule.jdbc.Requests.acquire;
import static io.exclusiveschedule.jdbc.Requests.direct;
import static io.exclusiveschedule.jdbc.Requests.held;
import static io.exclusiveschedule.jdbc.Requests.refused;
import static io.exclusiveschedule.jdbc.Requests.release;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import com.zaxxer.hikari.HikariDataSource;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.test.server.SqlServer.Kind;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class PoolSettingsTest {

    private static final String ERRORS =
            "(?is).*(duplicate|serializ|deadlock|primary key violation|has changed since).*";

    static Stream<Arguments> pools() {
        List<Arguments> pools = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            pools.add(pool(kind, "defaults", pool -> {}));
            pools.add(pool(kind, "read-only, REPEATABLE READ, no auto-commit", pool -> {
                pool.setReadOnly(true);
                pool.setAutoCommit(false);
                pool.setTransactionIsolation("TRANSACTION_REPEATABLE_READ");
            }));
            pools.add(pool(kind, "SERIALIZABLE", pool -> pool.setTransactionIsolation("TRANSACTION_SERIALIZABLE")));
            pools.add(pool(kind, "READ UNCOMMITTED, 13 hours east", pool -> {
                pool.setTransactionIsolation("TRANSACTION_READ_UNCOMMITTED");
                pool.setConnectionInitSql(
                        kind == Kind.MYSQL || kind == Kind.MARIADB
                                ? "SET time_zone = '+13:00'"
                                : "SET TIME ZONE 'Pacific/Tongatapu'");
            }));
        }
        pools.add(url(Kind.POSTGRESQL, "?options=-c%20default_transaction_isolation=serializable"));
        pools.add(url(Kind.POSTGRESQL, "?preferQueryMode=simple"));
        pools.add(url(Kind.POSTGRESQL, "?readOnly=true&readOnlyMode=always&stringtype=unspecified&prepareThreshold=0"));
        pools.add(url(Kind.MARIADB, "?useAffectedRows=true&useServerPrepStmts=true"));
        pools.add(url(
                Kind.MYSQL, "?useAffectedRows=true&useServerPrepStmts=true&connectionCollation=utf8mb4_general_ci"));
        pools.add(pool(
                Kind.MARIADB,
                "other SQL modes",
                pool -> pool.setConnectionInitSql("SET sql_mode = 'ANSI,TRADITIONAL,SIMULTANEOUS_ASSIGNMENT'")));
        pools.add(pool(
                Kind.MARIADB,
                "MySQL's driver",
                pool -> pool.setJdbcUrl(pool.getJdbcUrl().replace("jdbc:mariadb:", "jdbc:mysql:"))));
        for (String settings : List.of(
                "IGNORECASE=TRUE;COLLATION=ENGLISH STRENGTH PRIMARY",
                "MODE=PostgreSQL;DATABASE_TO_LOWER=TRUE",
                "MODE=MySQL")) {
            pools.add(pool(
                    Kind.H2,
                    settings,
                    pool -> pool.setJdbcUrl("jdbc:h2:mem:" + UUID.randomUUID() + ";LOCK_TIMEOUT=60000;" + settings)));
        }
        return pools.stream();
    }

    private static Arguments url(Kind kind, String options) {
        return pool(kind, options, pool -> pool.setJdbcUrl(pool.getJdbcUrl() + options));
    }

    private static Arguments pool(Kind kind, String name, Consumer<HikariDataSource> settings) {
        return argumentSet(kind + ", " + name, kind, settings);
    }

    @ParameterizedTest
    @MethodSource("pools")
    void promise1_everyPoolGivesTheSameAnswersAndLogsNoError(Kind kind, Consumer<HikariDataSource> settings)
            throws Exception {
        try (TestDatabase database = new TestDatabase(kind);
                LoggedWarnings warnings = new LoggedWarnings()) {
            int logged = database.server.log().length();
            JdbcLockProvider provider =
                    database.builder(database.pool(settings)).build();

            EveryStep.worksOn(provider);

            assertThat(database.server.log().substring(logged) + warnings.text())
                    .doesNotMatch(ERRORS);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aConnectionGoesBackAsItCame(Kind kind) throws Exception {
        try (TestDatabase database = new TestDatabase(kind);
                Connection connection = database.server.connect()) {
            connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
            connection.setReadOnly(true);
            connection.setAutoCommit(false);
            List<Object> before = stateOf(connection, kind);
            // Unlike a pool, this repairs nothing.
            JdbcLockProvider provider = database.builder(new SingleConnectionDataSource(connection, true))
                    .build();

            assertThat(release(provider, held(provider, "job"), Outcome.SUCCEEDED))
                    .isTrue();

            assertThat(stateOf(connection, kind)).isEqualTo(before);
        }
    }

    private static List<Object> stateOf(Connection connection, Kind kind) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            String settings = "";
            if (kind == Kind.POSTGRESQL) {
                ResultSet row = statement.executeQuery(
                        "SELECT current_setting('synchronous_commit') || current_setting('statement_timeout')");
                row.next();
                settings = row.getString(1);
                connection.rollback();
            }
            return List.of(
                    connection.getAutoCommit(),
                    connection.isReadOnly(),
                    connection.getTransactionIsolation(),
                    connection.getNetworkTimeout(),
                    statement.getQueryTimeout(),
                    settings);
        }
    }

    static Stream<Arguments> proxies() {
        Map<String, UnaryOperator<DataSource>> proxies = Map.of(
                "no proxy",
                pool -> pool,
                "transaction-aware",
                TransactionAwareDataSourceProxy::new,
                "lazy",
                LazyConnectionDataSourceProxy::new,
                "both",
                pool -> new TransactionAwareDataSourceProxy(new LazyConnectionDataSourceProxy(pool)));
        return Stream.of(Kind.values())
                .flatMap(kind -> proxies.entrySet().stream()
                        .map(proxy -> argumentSet(kind + ", " + proxy.getKey(), kind, proxy.getValue())));
    }

    @ParameterizedTest
    @MethodSource("proxies")
    void promise1_theLockIsNoPartOfTheCallersTransaction(Kind kind, UnaryOperator<DataSource> proxy) {
        try (TestDatabase database = new TestDatabase(kind)) {
            DataSource dataSource = proxy.apply(database.pool());
            JdbcLockProvider provider = database.builder(dataSource).build();
            JdbcLockProvider otherNode = database.provider();
            JdbcTemplate jdbc = new JdbcTemplate(dataSource);
            String orders = database.table + "_orders";
            jdbc.execute("CREATE TABLE " + orders + " (id INT)");
            assertThat(provider.checkSetUp()).isEmpty();

            new TransactionTemplate(new JdbcTransactionManager(dataSource)).executeWithoutResult(transaction -> {
                jdbc.update("INSERT INTO " + orders + " VALUES (1)");
                held(provider, "job");
                assertThat(acquire(otherNode, direct("job"))).isEqualTo(refused(SkipReason.HELD));
                transaction.setRollbackOnly();
            });

            assertThat(jdbc.queryForList("SELECT id FROM " + orders)).isEmpty();
            assertThat(acquire(otherNode, direct("job"))).isEqualTo(refused(SkipReason.HELD));
        }
    }
}
