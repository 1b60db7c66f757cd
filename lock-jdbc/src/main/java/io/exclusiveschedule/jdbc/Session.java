package io.exclusiveschedule.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A borrowed connection on which each statement commits by itself. No transaction is ever open between two round trips,
 * so a node that freezes or is cut off leaves no row locked. Closing puts back whatever was changed.
 */
final class Session implements AutoCloseable {

    /** Lets the database's own, more telling, timeout arrive first. */
    static final long GRACE_MILLIS = 500;

    private static final long ROUNDING_MILLIS = 250;
    private static final Logger log = LoggerFactory.getLogger(Session.class);

    interface Reader<S, T> {
        T read(S source) throws SQLException;
    }

    /** Sends a statement and reads its answer. */
    interface Exchange<T> {
        /** The arrival leaves the executed statement at the result that was asked for, or throws if it distrusts it. */
        T run(Sql sql, Reader<Statement, Statement> arrival) throws SQLException;
    }

    interface Undo {
        void run() throws SQLException;
    }

    private final Connection connection;
    private final Deadline deadline;
    private final List<Undo> undos = new ArrayList<>();
    private Vendor.Link link = Vendor.Link.UNKNOWN;
    private @Nullable Home home;
    private boolean mayCancel;
    private boolean adapted;

    /** The last argument runs once the connection has been given back. */
    Session(Connection connection, Deadline deadline, Runnable returned) {
        this.connection = connection;
        this.deadline = deadline;
        undos.add(returned::run);
        undos.add(connection::close);
    }

    Connection connection() {
        return connection;
    }

    Home home() {
        return Objects.requireNonNull(home);
    }

    /** The table's name with its schema, for a statement. */
    String table() {
        return home().table();
    }

    Vendor vendor() {
        return home().vendor();
    }

    Vendor.Link link() {
        return link;
    }

    /**
     * Comes before the first statement.
     *
     * @param mayCancel whether the thread can afford a cancellation, for which a silent link makes it wait
     */
    void speak(Home home, Vendor.Link link, boolean mayCancel) {
        this.home = home;
        this.link = link;
        this.mayCancel = mayCancel && home.vendor().needsCancelling();
    }

    /** Ends a read from a silent link after the deadline. Not every driver can. */
    void limitNetworkWait(boolean mayCancel) throws SQLException {
        // A driver cancels after a second at the soonest.
        long millis = Math.max(deadline.requireMillisLeft(), mayCancel ? 1000 : 0) + GRACE_MILLIS;
        int before = connection.getNetworkTimeout();
        connection.setNetworkTimeout(Runnable::run, (int) millis);
        undos.add(() -> connection.setNetworkTimeout(Runnable::run, before));
    }

    /** The time that the server may give a statement. It is rounded up, so that the text of a prepared one recurs. */
    long serverMillis() throws SQLTimeoutException {
        return (deadline.requireMillisLeft() + ROUNDING_MILLIS - 1) / ROUNDING_MILLIS * ROUNDING_MILLIS;
    }

    void useAutoCommit() throws SQLException {
        if (!connection.getAutoCommit()) {
            connection.setAutoCommit(true);
            undos.add(() -> connection.setAutoCommit(false));
        }
    }

    /** Returns whether anything had to change, now or earlier. Merely asking costs some drivers a round trip. */
    boolean adapt() throws SQLException {
        if (connection.isReadOnly() && !vendor().isReadOnlyByDefault(connection)) {
            connection.setReadOnly(false);
            undos.add(() -> connection.setReadOnly(true));
            adapted = true;
        }
        adapted |= vendor().adaptIsolation(this);
        return adapted;
    }

    /** Sets the first of these isolation levels unless the connection has any of them, and returns whether it did. */
    boolean isolate(int... levels) throws SQLException {
        int before = connection.getTransactionIsolation();
        if (IntStream.of(levels).anyMatch(level -> level == before)) {
            return false;
        }
        connection.setTransactionIsolation(levels[0]);
        undos.add(() -> connection.setTransactionIsolation(before));
        return true;
    }

    int update(Sql sql) throws SQLException {
        return send(sql, false, 0, Statement::getUpdateCount);
    }

    <T> T query(Sql sql, Reader<ResultSet, T> reader) throws SQLException {
        return query(sql, 0, reader);
    }

    /** Reads at most this many rows, or all if it is 0. */
    <T> T query(Sql sql, int maxRows, Reader<ResultSet, T> reader) throws SQLException {
        String clause = maxRows == 0 ? "" : vendor().firstRows(maxRows);
        return send(
                clause.isEmpty() ? sql : sql.between("", clause), true, clause.isEmpty() ? maxRows : 0, statement -> {
                    try (ResultSet rows = statement.getResultSet()) {
                        return reader.read(rows);
                    }
                });
    }

    <T> List<T> list(Sql sql, int maxRows, Reader<ResultSet, T> ofRow) throws SQLException {
        return query(sql, maxRows, rows -> {
            List<T> all = new ArrayList<>();
            while (rows.next()) {
                all.add(ofRow.read(rows));
            }
            return all;
        });
    }

    /** The first column of the first row; empty if there is none, or it is null. */
    Optional<String> text(Sql sql) throws SQLException {
        return query(sql, row -> Optional.ofNullable(row.next() ? row.getString(1) : null));
    }

    /** Ends a transaction that a {@link Vendor} began. The pool knows nothing of it, so it must not get it back. */
    void rollBack() {
        try {
            Sql.send(connection, "ROLLBACK");
        } catch (SQLException failure) {
            log.debug("A transaction could not be ended, so its connection is", failure);
            undos.add(() -> connection.abort(Runnable::run));
        }
    }

    private <T> T send(Sql sql, boolean isQuery, int maxRows, Reader<Statement, T> reader) throws SQLException {
        try {
            return sendOnce(sql, isQuery, maxRows, reader);
        } catch (SQLException e) {
            if (!SqlStates.isDenied(e) || home().role().isEmpty()) {
                throw e;
            }
            // The right may be missing only under a role that the application left on the connection.
            undos.add(vendor().takeRole(connection, home()).orElseThrow(() -> e));
            return sendOnce(sql, isQuery, maxRows, reader);
        }
    }

    private <T> T sendOnce(Sql asked, boolean isQuery, int maxRows, Reader<Statement, T> reader) throws SQLException {
        return vendor().send(this, asked, (sql, arrival) -> {
            try (PreparedStatement statement = connection.prepareStatement(sql.text())) {
                if (maxRows > 0) {
                    statement.setMaxRows(maxRows);
                }
                sql.bind(statement);
                // What a vendor puts around an update may be a query.
                execute(statement, isQuery || !sql.equals(asked), arrival);
                return reader.read(statement);
            }
        });
    }

    /**
     * Nothing is sent late: the caller has given up by then, and may have sent the step that undoes this one. And no
     * late answer counts: a write that is cut short while it waits for a replica reports success.
     */
    private void execute(PreparedStatement statement, boolean isQuery, Reader<Statement, Statement> arrival)
            throws SQLException {
        Deadline trustedUntil = deadline;
        Duration allowed = Duration.ofMillis(serverMillis());
        if (mayCancel) {
            Deadline cancellation = Deadline.after(Duration.ofSeconds(Math.max(1, allowed.toSeconds())));
            vendor().limit(statement, allowed);
            trustedUntil = deadline.orSooner(cancellation);
        }
        if (isQuery) {
            statement.execute();
        } else {
            // Before execute(), MySQL's driver would ask the server whether the session is read-only.
            statement.executeUpdate();
        }
        arrival.read(statement);
        trustedUntil.requireMillisLeft();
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
