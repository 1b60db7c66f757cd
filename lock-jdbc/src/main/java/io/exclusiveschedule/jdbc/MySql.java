package io.exclusiveschedule.jdbc;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;

/** MySQL and MariaDB, which share their statements and their DDL. */
final class MySql extends Vendor {
    /** The variable's name differs between versions. */
    private static final String READ_ONLY_IS_ON =
            " VARIABLES WHERE Variable_name IN ('transaction_read_only', 'tx_read_only') AND Value = 'ON'";

    private final boolean mariaDb;

    MySql(boolean mariaDb, String skipLocked) {
        super(
                mariaDb ? "MariaDB" : "MySQL",
                "mysql",
                "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))",
                skipLocked);
        this.mariaDb = mariaDb;
    }

    @Override
    String epochMillis() {
        return "(" + epochMicros() + " DIV 1000)";
    }

    @Override
    String shareLock() {
        return "LOCK IN SHARE MODE";
    }

    @Override
    String firstRows(int count) {
        return " LIMIT " + count;
    }

    @Override
    String placeholder(Parameter.Type type) {
        return "?";
    }

    // A scan, which the optimiser prefers in a small table, would lock and wait for rows that were not asked for.
    @Override
    String byKey(String table) {
        return table + " FORCE INDEX (PRIMARY)";
    }

    // ON DUPLICATE KEY counts a row whether or not it was there.
    @Override
    boolean insertNew(Session session, Sql insert) throws SQLException {
        return session.update(new Sql(insert.text().replaceFirst("INSERT", "INSERT IGNORE"), insert.values())) > 0;
    }

    @Override
    String onDuplicate(List<String> key, List<String> replaced) {
        String assignments = replaced.stream()
                .map(column -> column + " = VALUES(" + column + ")")
                .collect(Collectors.joining(", "));
        return " ON DUPLICATE KEY UPDATE " + (replaced.isEmpty() ? key.get(0) + " = " + key.get(0) : assignments);
    }

    @Override
    Home locate(Session session, Table table) throws SQLException {
        String name = table.hasSchema() ? table.name() : quoted(currentSchema(session), "`") + "." + table.name();
        return new Home(this, name, currentRole(session.connection()));
    }

    // The server does not remember the database of the login.
    @Override
    boolean hasMoved(Session session) throws SQLException {
        String address = session.connection().getMetaData().getURL().replaceFirst("\\?.*", "");
        return !address.endsWith("/" + currentSchema(session));
    }

    private static String currentSchema(Session session) throws SQLException {
        return session.text(Sql.of("SELECT DATABASE()")).orElse("");
    }

    // A role cannot be set for one statement or transaction, so this is done only once a right was missing.
    @Override
    Optional<Session.Undo> takeRole(Connection connection, Home home) throws SQLException {
        String before = currentRole(connection);
        if (before.equals(home.role())) {
            return Optional.empty();
        }
        Sql.send(connection, "SET ROLE " + home.role());
        return Optional.of(() -> Sql.send(connection, "SET ROLE " + before));
    }

    /** As {@code SET ROLE} takes it. MySQL answers in that form, and MariaDB with a bare name or null. */
    private String currentRole(Connection connection) throws SQLException {
        return Sql.send(connection, "SELECT CURRENT_ROLE()")
                .map(role -> mariaDb ? quoted(role, "`") : role)
                .orElse("NONE");
    }

    // A refused statement leaves the transaction as it was.
    @Override
    <T> T inTransaction(Connection connection, Home home, Sql sql, Duration limit, Session.Reader<Statement, T> reader)
            throws SQLException {
        try {
            return super.inTransaction(connection, home, sql, limit, reader);
        } catch (SQLException e) {
            if (!SqlStates.isDenied(e)) {
                throw e;
            }
            Session.Undo undo = takeRole(connection, home).orElseThrow(() -> e);
            try {
                return super.inTransaction(connection, home, sql, limit, reader);
            } finally {
                undo.run();
            }
        }
    }

    @Override
    boolean isReadOnlyByDefault(Connection connection) throws SQLException {
        return Sql.send(connection, "SHOW GLOBAL" + READ_ONLY_IS_ON).isPresent();
    }

    // Not every driver tells the server.
    @Override
    boolean mayHaveWritten(Connection readOnly) throws SQLException {
        return Sql.send(readOnly, "SHOW SESSION" + READ_ONLY_IS_ON).isEmpty();
    }

    /**
     * MariaDB's {@code UPDATE} returns nothing, but its upsert does. So the rows are inserted onto themselves. An upsert
     * has no condition: the first assignment works it out, and {@code LAST_INSERT_ID} keeps the answer for the others.
     */
    @Override
    <T> Optional<Update.Statement<T>> updateAndSelect(String table, Update<T> update, String columns) {
        if (!mariaDb) {
            return Optional.empty();
        }
        StringJoiner assignments = new StringJoiner(", ");
        String applies = "LAST_INSERT_ID((" + update.condition() + ") IS TRUE)";
        List<String> assigned = update.columns();
        List<String> values = update.values();
        for (int i = 0; i < assigned.size(); i++) {
            String column = assigned.get(i);
            assignments.add(column + " = IF(" + applies + ", " + values.get(i) + ", " + column + ")");
            applies = "LAST_INSERT_ID()";
        }
        Function<String, Update.Statement<T>> upsertOf = rows -> new Template<>(
                this,
                "INSERT INTO " + table + " (name, job) " + rows + " ON DUPLICATE KEY UPDATE " + assignments
                        + " RETURNING " + columns,
                update.parameters());
        // The first takes a quarter less time. Where there is no row it leaves a blank one, which counts as none.
        return Optional.of(Update.oneOrMany(
                upsertOf.apply("VALUES ({name}, {job})"),
                upsertOf.apply("SELECT * FROM (SELECT name AS its_name, job AS its_job FROM " + byKey(table)
                        + " WHERE name IN ({name...}) FOR UPDATE) found")));
    }

    // With binlog_format=STATEMENT, InnoDB refuses every write below REPEATABLE READ.
    @Override
    boolean adaptIsolation(Session session) throws SQLException {
        return session.isolate(Connection.TRANSACTION_REPEATABLE_READ, Connection.TRANSACTION_READ_COMMITTED);
    }

    @Override
    Link examine(Session session) throws SQLException {
        DatabaseMetaData driver = session.connection().getMetaData();
        // With a failover mode in its URL, MariaDB's driver answers a timeout by reconnecting, for minutes.
        boolean keepsLimit = mariaDb
                && driver.getDriverName().startsWith("MariaDB")
                && String.valueOf(driver.getURL()).startsWith("jdbc:mariadb://");
        String readOnly = session.text(Sql.of("SELECT @@read_only")).orElse("");
        return new Link(keepsLimit, !List.of("0", "OFF").contains(readOnly));
    }

    // MariaDB's driver would only add a coarser limit to the one in send().
    @Override
    boolean needsCancelling() {
        return !mariaDb;
    }

    @Override
    <T> T send(Session session, Sql sql, Session.Exchange<T> exchange) throws SQLException {
        Sql limited = mariaDb
                ? sql.between("SET STATEMENT max_statement_time = " + session.serverMillis() / 1000.0 + " FOR ", "")
                : sql;
        if (!session.link().readsElsewhere() || !sql.text().startsWith("SELECT")) {
            return super.send(session, limited, exchange);
        }
        // A proxy keeps a transaction on the primary.
        Sql.send(session.connection(), "START TRANSACTION");
        try {
            return super.send(session, limited, exchange);
        } finally {
            session.rollBack();
        }
    }
}
