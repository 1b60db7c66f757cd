package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.LockStoreException;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs steps against one table, each on a connection of its own and within a time limit.
 *
 * <p>JDBC has no limit that covers the pool, the login and a silent link, and a proxy may hand a thread the connection
 * of its open transaction. So a step runs on a worker thread while its caller waits. That hand-over costs as much as a
 * round trip, and {@link #callOften} spares it where both the pool and the driver are known to keep the limit.
 */
final class Database {

    static final Duration DEFAULT_TIME_LIMIT = Duration.ofSeconds(5);

    private static final Duration SHORTEST_TIME_LIMIT = Duration.ofMillis(100);
    private static final Duration LONGEST_TIME_LIMIT = Duration.ofHours(1);
    private static final int MAX_TRIES = 3;
    private static final Logger log = LoggerFactory.getLogger(Database.class);

    interface Step<T> {
        T run(Session session, SqlDialect dialect) throws SQLException;
    }

    /** What the first contact taught. */
    private record Server(SqlDialect dialect, boolean driverKeepsLimit) {}

    private final Connections connections;
    private final Table table;
    private final @Nullable SqlDialect chosenDialect;
    private final Duration timeLimit;
    private final Executor workers = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, 10, TimeUnit.SECONDS, new SynchronousQueue<>(), Database::worker);

    private volatile @Nullable Server server;
    // Connections come fit for use, so they need not be asked. Any failure puts that in doubt again.
    private volatile boolean poolFits;

    Database(DataSource dataSource, Table table, @Nullable SqlDialect dialect, Duration timeLimit) {
        this.connections = new Connections(dataSource);
        this.table = table;
        this.chosenDialect = dialect;
        this.timeLimit = timeLimit;
    }

    static Duration checkedTimeLimit(String setting, Duration limit) {
        if (limit.compareTo(SHORTEST_TIME_LIMIT) < 0 || limit.compareTo(LONGEST_TIME_LIMIT) > 0) {
            throw new IllegalArgumentException(setting + " of " + limit + " is out of range: use 100ms to 1h");
        }
        return limit;
    }

    Connections connections() {
        return connections;
    }

    Optional<SqlDialect> dialectIfKnown() {
        return Optional.ofNullable(server).map(Server::dialect);
    }

    /** Runs a step, or throws {@link LockStoreException}. The action completes "Could not ...". */
    <T> T call(String action, Step<T> step) {
        long deadline = System.nanoTime() + timeLimit.toNanos();
        try {
            // Unlike get(), join() outlasts an interrupt, which must not cost a job its release.
            return CompletableFuture.supplyAsync(() -> run(action, step, deadline, true), workers)
                    .orTimeout(timeLimit.toMillis() + Session.GRACE_MILLIS, TimeUnit.MILLISECONDS)
                    .join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof LockStoreException failure) {
                throw failure;
            }
            throw failure(
                    action,
                    e.getCause() instanceof TimeoutException ? "no answer within " + timeLimit : e.toString(),
                    e);
        }
    }

    /** As {@link #call}, for steps whose PostgreSQL statements limit their own wait for a row. */
    <T> T callOften(String action, Step<T> step) {
        Server known = server;
        if (known == null || !known.driverKeepsLimit() || !connections.canLimitWait()) {
            return call(action, step);
        }
        boolean interrupted = Thread.interrupted();
        try {
            // PostgreSQL's driver cancels over a second connection, and on a silent link makes the caller wait for it.
            boolean queryTimeout = known.dialect().family() != SqlDialect.Family.POSTGRESQL;
            return run(action, step, System.nanoTime() + timeLimit.toNanos(), queryTimeout);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** What is wrong with the database or the table, as far as can be told now, or else what the last check finds. */
    List<String> checkSetUp(Step<List<String>> lastCheck) {
        try {
            return call("check the set-up", (session, dialect) -> {
                table.verify(session, dialect);
                return lastCheck.run(session, dialect);
            });
        } catch (SetUpException e) {
            return List.of(String.valueOf(e.getMessage()));
        } catch (LockStoreException e) {
            if (e.getCause() instanceof SQLException cause && SqlStates.isBadSetUp(cause)) {
                return List.of(e.getMessage() + ". Correct the DataSource's URL, user or password");
            }
            log.warn("{}. Jobs that need it are skipped until the database answers", e.getMessage());
            return List.of();
        }
    }

    private <T> T run(String action, Step<T> step, long deadline, boolean queryTimeout) {
        try (Session session = connections.open(timeLimit, deadline)) {
            session.useAutoCommit();
            for (int tries = 1; ; tries++) {
                try {
                    return step.run(session, prepare(session, queryTimeout));
                } catch (SQLException e) {
                    poolFits = false;
                    if (tries == MAX_TRIES || !SqlStates.isRolledBack(e)) {
                        throw e;
                    }
                }
            }
        } catch (LockStoreException e) {
            throw e;
        } catch (SQLException | RuntimeException e) {
            throw failure(action, String.valueOf(e.getMessage()), e);
        }
    }

    private SqlDialect prepare(Session session, boolean queryTimeout) throws SQLException {
        Server known = server;
        Server found = known != null ? known : identify(session.connection().getMetaData());
        SqlDialect dialect = found.dialect();
        if (queryTimeout && dialect.takesQueryTimeout()) {
            session.limitStatements(timeLimit);
        }
        if (known == null || !poolFits) {
            poolFits = !session.adaptTo(dialect);
        }
        if (known == null) {
            table.createIfAsked(session, dialect);
            server = found;
        }
        return dialect;
    }

    private Server identify(DatabaseMetaData metaData) throws SQLException {
        SqlDialect dialect = chosenDialect != null ? chosenDialect : SqlDialect.detect(metaData);
        String driver = metaData.getDriverName();
        // MariaDB's driver has a MariaDB server time the statement. MySQL's cancels over a second connection.
        boolean keepsLimit = (dialect.equals(SqlDialect.POSTGRESQL) && driver.startsWith("PostgreSQL"))
                || (dialect.equals(SqlDialect.MARIADB) && driver.startsWith("MariaDB"));
        return new Server(dialect, keepsLimit);
    }

    private LockStoreException failure(String action, String why, Exception cause) {
        return new LockStoreException("Could not " + action + " in the table " + table.name() + ": " + why, cause);
    }

    private static Thread worker(Runnable work) {
        // No inherited thread locals: they could steer the DataSource by whoever happened to call first.
        Thread thread = new Thread(null, work, "exclusive-schedule-jdbc", 0, false);
        thread.setDaemon(true);
        return thread;
    }
}
