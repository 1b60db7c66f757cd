package io.exclusiveschedule.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * All that is particular to one kind of database. This class is standard SQL, which an added dialect gets;
 * {@link Postgres}, {@link MySql} and {@link H2} override what their database does differently or better.
 */
class Vendor {
    /**
     * What a look at a connection says about those that follow it.
     *
     * @param keepsLimit whether driver and server end a statement on time without a cancellation from this side
     * @param readsElsewhere whether a {@code SELECT} outside a transaction may be answered by a replica
     */
    record Link(boolean keepsLimit, boolean readsElsewhere) {
        static final Link UNKNOWN = new Link(false, false);
    }

    private final String name;
    private final String schemaName;
    private final String epochMicros;
    private final String skipLocked;

    Vendor(String name, String schemaName, String epochMicros, String skipLocked) {
        this.name = name;
        this.schemaName = schemaName;
        this.epochMicros = epochMicros;
        this.skipLocked = skipLocked;
    }

    /** The database's time. Every statement is a transaction of its own, so this is the real time of its arrival. */
    final String epochMicros() {
        return epochMicros;
    }

    String epochMillis() {
        return "FLOOR(" + epochMicros + " / 1000)";
    }

    /** The ending that makes a {@code SELECT} pass over locked rows, or nothing. */
    final String skipLocked() {
        return skipLocked;
    }

    /** The ending that keeps others from changing the selected rows until the transaction ends. */
    String shareLock() {
        return "FOR UPDATE";
    }

    /** The ending that limits a {@code SELECT} to so many rows, or nothing if that is left to the driver. */
    String firstRows(int count) {
        return "";
    }

    /** As {@link #firstRows}, where the driver cannot do it. */
    final String firstRowsOfSubquery(int count) {
        String own = firstRows(count);
        return own.isEmpty() ? " OFFSET 0 ROWS FETCH FIRST " + count + " ROWS ONLY" : own;
    }

    /** A parameter as a value for a column that no collation applies to, such as {@code name}. */
    String asName(String parameter) {
        return parameter;
    }

    /** A parameter where nothing around it may tell its type. */
    String placeholder(Parameter.Type type) {
        return switch (type) {
            case NUMBER -> "CAST(? AS DECIMAL(19))";
            case TEXT -> "CAST(? AS VARCHAR(400))";
            case EXACT_TEXT -> "CAST(? AS VARCHAR(32000))";
        };
    }

    /** The table as a statement over many names should refer to it. */
    String byKey(String table) {
        return table;
    }

    /** A power of two under Oracle's and MariaDB's 1,000 values in a list. */
    int longestList() {
        return 512;
    }

    /** Whether the jar has scripts for its tables. */
    final boolean isBuiltIn() {
        return !schemaName.isEmpty();
    }

    /** As in the names of those scripts. */
    final String schemaName() {
        return schemaName;
    }

    /** The statement that creates a table unless it is there, even if other nodes send it at the same time. */
    String creation(String table, String ddl) {
        return ddl;
    }

    /** Alters a table, which other nodes may be doing too. */
    int alter(Session session, String ddl) throws SQLException {
        return session.update(Sql.of(ddl));
    }

    /** Adds those of these rows whose names are not there. Every value is a name. */
    void insertAbsent(Session session, String into, List<List<String>> rows) throws SQLException {
        String unlessThere = onDuplicate(List.of("name"), List.of());
        if (!unlessThere.isEmpty()) {
            session.update(values("INSERT " + into, rows, unlessThere));
            return;
        }
        for (List<String> row : rows) {
            insertNew(session, values("INSERT " + into, List.of(row), ""));
        }
    }

    /** Runs an {@code INSERT} of one row. Returns false if a row with its key was there. */
    boolean insertNew(Session session, Sql insert) throws SQLException {
        try {
            return session.update(insert) > 0;
        } catch (SQLException e) {
            if (!SqlStates.isConstraintViolation(e)) {
                throw e;
            }
            return false;
        }
    }

    /**
     * The ending of an {@code INSERT} by which a row with the same key gets these columns, which may be none; or
     * nothing if the database has no such thing.
     */
    String onDuplicate(List<String> key, List<String> replaced) {
        return "";
    }

    /** The ending by which an {@code UPDATE} selects these columns of the rows that it changed, or nothing. */
    String returning(String columns) {
        return "";
    }

    /** A statement with a {@code VALUES} list of names in its middle. */
    final Sql values(String before, List<List<String>> rows, String after) {
        String row = Batches.placeholders(asName("?"), rows.get(0));
        return new Sql(
                before + " VALUES " + String.join(", ", Collections.nCopies(rows.size(), row)) + after,
                rows.stream().flatMap(List::stream).toList());
    }

    /** Where this session finds the table, which is there. */
    Home locate(Session session, Table table) throws SQLException {
        String quote = session.connection().getMetaData().getIdentifierQuoteString();
        return session.query(Sql.of("SELECT * FROM " + table.name() + " WHERE 1 = 0"), rows -> {
            ResultSetMetaData found = rows.getMetaData();
            String schema = found.getSchemaName(1);
            return new Home(
                    this,
                    schema == null || schema.isEmpty()
                            ? table.name()
                            : quoted(schema, quote) + "." + quoted(found.getTableName(1), quote),
                    "");
        });
    }

    static String quoted(String identifier, String quote) {
        return quote + identifier.replace(quote, quote + quote) + quote;
    }

    /** Whether the session is known to look for tables elsewhere than it did just after its login. */
    boolean hasMoved(Session session) throws SQLException {
        return false;
    }

    /** Puts the connection under the role that found the table, if it has another, and returns what undoes that. */
    Optional<Session.Undo> takeRole(Connection connection, Home home) throws SQLException {
        return Optional.empty();
    }

    /** Runs a statement in the application's own transaction, under the role that found the table. */
    <T> T inTransaction(Connection connection, Home home, Sql sql, Duration limit, Session.Reader<Statement, T> reader)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql.text())) {
            limit(statement, limit);
            sql.bind(statement);
            statement.execute();
            return reader.read(statement);
        }
    }

    /** Whether an administrator has made new sessions read-only, which is not ours to override. */
    boolean isReadOnlyByDefault(Connection connection) throws SQLException {
        return false;
    }

    /** Whether an application's transaction that was declared read-only may commit writes all the same. */
    boolean mayHaveWritten(Connection readOnly) throws SQLException {
        return false;
    }

    /** The most rows in an {@link #update} whose values differ from row to row. */
    int largestUpdate() {
        return 128;
    }

    <T> Update.Statement<T> update(String table, Update<T> update) {
        return new Template<>(this, update.on(byKey(table)), update.parameters());
    }

    /**
     * The update as a query, if the database has such a thing. It selects every row of the batch, changed or not. Of two
     * rows with one name, the later counts.
     */
    <T> Optional<Update.Statement<T>> updateAndSelect(String table, Update<T> update, String columns) {
        return Optional.empty();
    }

    /** The update as a query that passes over locked rows and selects those that it changed, if there is such a thing. */
    <T> Optional<Update.Statement<T>> updateUnlockedRows(String table, Update<T> update, String columns) {
        return Optional.empty();
    }

    /** An ending for an update's condition by which its commit does not wait for the disk, or nothing. */
    String withoutWaitingForDisk() {
        return "";
    }

    /**
     * Sets a level at which a statement sees only committed rows, and waits for a rival where others would fail.
     *
     * @return whether the connection had another
     */
    boolean adaptIsolation(Session session) throws SQLException {
        return session.isolate(Connection.TRANSACTION_READ_COMMITTED);
    }

    Link examine(Session session) throws SQLException {
        return Link.UNKNOWN;
    }

    /** Whether the database is a server that outlives its connections, so that a pool can be emptied without harm. */
    boolean isServer() {
        return isBuiltIn();
    }

    /** Has the driver cancel the statement after this long, in whole seconds. */
    void limit(Statement statement, Duration limit) throws SQLException {
        statement.setQueryTimeout((int) Math.max(1, limit.toSeconds()));
    }

    /** Whether the statements of a {@link Session} should get a {@link #limit}, beside what {@link #send} does. */
    boolean needsCancelling() {
        return true;
    }

    /** Sends one statement, with whatever this database needs around it. */
    <T> T send(Session session, Sql sql, Session.Exchange<T> exchange) throws SQLException {
        return exchange.run(sql, statement -> statement);
    }

    @Override
    public final String toString() {
        return name;
    }
}
