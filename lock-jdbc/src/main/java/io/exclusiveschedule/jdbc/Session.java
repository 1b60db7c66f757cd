package io.exclusiveschedule.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A borrowed connection on which each statement commits by itself. No transaction is ever open between two round trips,
 * so a node that freezes or is cut off leaves no row locked. Closing puts back whatever was changed.
 */
final class Session implements AutoCloseable {

    /** Lets the database's own, more telling, timeout arrive first. */
    static final long GRACE_MILLIS = 500;

    private static final Logger log = LoggerFactory.getLogger(Session.class);

    interface Reader<S, T> {
        T read(S source) throws SQLException;
    }

    private interface Undo {
        void run() throws SQLException;
    }

    private final Connection connection;
    private final long deadline;
    private final List<Undo> undos = new ArrayList<>();
    private boolean adapted;
    private int queryTimeoutSeconds;

    Session(Connection connection, long deadline) {
        this.connection = connection;
        this.deadline = deadline;
        undos.add(connection::close);
    }

    Connection connection() {
        return connection;
    }

    /** Ends a read from a silent link at the deadline, where the driver can. */
    void limitNetworkWait() throws SQLException {
        try {
            int before = connection.getNetworkTimeout();
            connection.setNetworkTimeout(Runnable::run, (int) (millisLeft() + GRACE_MILLIS));
            undos.add(() -> connection.setNetworkTimeout(Runnable::run, before));
        } catch (SQLFeatureNotSupportedException e) {
            log.trace("The driver has no network timeout", e);
        }
    }

    void limitStatements(Duration limit) {
        queryTimeoutSeconds = queryTimeoutOf(limit);
    }

    static int queryTimeoutOf(Duration limit) {
        return (int) Math.max(1, limit.toSeconds());
    }

    void useAutoCommit() throws SQLException {
        if (!connection.getAutoCommit()) {
            connection.setAutoCommit(true);
            undos.add(() -> connection.setAutoCommit(false));
        }
    }

    /** Returns whether anything had to change, now or earlier. Merely asking costs some drivers a round trip. */
    boolean adaptTo(SqlDialect dialect) throws SQLException {
        boolean readOnly = connection.isReadOnly();
        if (readOnly) {
            connection.setReadOnly(false);
            undos.add(() -> connection.setReadOnly(true));
        }
        int isolation = connection.getTransactionIsolation();
        if (!dialect.worksAt(isolation)) {
            connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            undos.add(() -> connection.setTransactionIsolation(isolation));
        }
        adapted |= readOnly || !dialect.worksAt(isolation);
        return adapted;
    }

    int update(Sql sql) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql.text())) {
            return bind(statement, sql).executeUpdate();
        }
    }

    /** Runs an update and hands over its statement, which has the update count and the generated keys. */
    <T> T updateWithKeys(Sql sql, Reader<Statement, T> reader) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql.text(), Statement.RETURN_GENERATED_KEYS)) {
            bind(statement, sql).executeUpdate();
            return reader.read(statement);
        }
    }

    <T> T query(Sql sql, Reader<ResultSet, T> reader) throws SQLException {
        return query(sql, 0, reader);
    }

    /** Reads at most this many rows, or all if it is 0. */
    <T> T query(Sql sql, int maxRows, Reader<ResultSet, T> reader) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql.text())) {
            statement.setMaxRows(maxRows);
            try (ResultSet rows = bind(statement, sql).executeQuery()) {
                return reader.read(rows);
            }
        }
    }

    private PreparedStatement bind(PreparedStatement statement, Sql sql) throws SQLException {
        millisLeft();
        if (queryTimeoutSeconds > 0) {
            statement.setQueryTimeout(queryTimeoutSeconds);
        }
        int index = 1;
        for (Object value : sql.values()) {
            statement.setObject(index++, value);
        }
        return statement;
    }

    // Nothing is sent late: the caller has given up by then, and may have sent the step that undoes this one.
    private long millisLeft() throws SQLTimeoutException {
        long left = TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime());
        if (left <= 0) {
            throw new SQLTimeoutException("the time limit has passed");
        }
        return left;
    }

    // The step's answer stands even if its connection broke just afterwards.
    @Override
    public void close() {
        for (int i = undos.size() - 1; i >= 0; i--) {
            try {
                undos.get(i).run();
            } catch (SQLException e) {
                log.debug("A connection could not be restored", e);
            }
        }
    }
}
