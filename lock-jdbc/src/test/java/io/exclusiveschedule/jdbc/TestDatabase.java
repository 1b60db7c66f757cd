package io.exclusiveschedule.jdbc;

import static io.exclusiveschedule.jdbc.TestDatabase.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.test.server.SqlServer;
import io.exclusiveschedule.test.server.SqlServer.Kind;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import javax.sql.DataSource;

/** One test's view of a server: a lock table of its own, and pools that are closed afterwards. */
final class TestDatabase implements AutoCloseable {

    /** Long enough for a loaded machine. Tests of the limit itself use {@link #SHORT_LIMIT}. */
    static final Duration AMPLE_LIMIT = Duration.ofSeconds(30);

    static final Duration SHORT_LIMIT = Duration.ofSeconds(1);

    private static final AtomicInteger TABLES = new AtomicInteger();

    final SqlServer server;
    final String table = "lock_" + TABLES.incrementAndGet();
    private final List<HikariDataSource> pools = new CopyOnWriteArrayList<>();

    TestDatabase(Kind kind) {
        this(SqlServer.shared(kind));
    }

    TestDatabase(SqlServer server) {
        this.server = server;
    }

    HikariDataSource pool() {
        return pool(settings -> {});
    }

    HikariDataSource pool(Consumer<HikariDataSource> settings) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(server.jdbcUrl());
        pool.setUsername(server.username());
        pool.setPassword(server.password());
        pool.setMinimumIdle(0);
        settings.accept(pool);
        pools.add(pool);
        return pool;
    }

    JdbcLockProvider.Builder builder(DataSource dataSource) {
        return JdbcLockProvider.builder(dataSource)
                .table(table)
                .timeLimit(AMPLE_LIMIT)
                .initializeSchema(SchemaInitialization.ALWAYS);
    }

    JdbcLockProvider provider() {
        return builder(pool()).build();
    }

    /** A provider with the short limit, past its first contact, which on a loaded machine can take longer than that. */
    JdbcLockProvider impatient(DataSource dataSource) {
        JdbcLockProvider provider = builder(dataSource).timeLimit(SHORT_LIMIT).build();
        eventually(() -> provider.read(List.of()));
        return provider;
    }

    static <T> T eventually(Callable<T> call) {
        return await().atMost(AMPLE_LIMIT)
                .pollDelay(Duration.ZERO)
                .ignoreExceptionsInstanceOf(LockStoreException.class)
                .until(call, Objects::nonNull);
    }

    /** H2 refuses a bare {@code name = ?} if another test changes the schema between preparing and running it. */
    String nameIsParameter() {
        try (Connection connection = server.connect()) {
            return "name = "
                    + SqlDialect.detect(connection.getMetaData()).vendor().asName("?");
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Locks a row from another connection, until that is closed. */
    Connection lockRow(String name) throws SQLException {
        Connection rival = server.connect();
        rival.setAutoCommit(false);
        try (PreparedStatement lock =
                rival.prepareStatement("SELECT token FROM " + table + " WHERE " + nameIsParameter() + " FOR UPDATE")) {
            lock.setString(1, name);
            assertThat(lock.executeQuery().next()).isTrue();
        }
        return rival;
    }

    @Override
    public void close() {
        pools.forEach(HikariDataSource::close);
    }
}
