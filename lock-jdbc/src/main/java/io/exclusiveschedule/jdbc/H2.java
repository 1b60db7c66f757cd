package io.exclusiveschedule.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** H2, whose names are UTF-8 bytes because it applies its collation to every text column. */
final class H2 extends Vendor {
    private static final int ANOTHER_IS_EXCLUSIVE = 90135;

    H2(String skipLocked) {
        super("H2", "h2", "CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP(6)) * 1000000 AS BIGINT)", skipLocked);
    }

    static boolean isInMemory(Connection connection) throws SQLException {
        return String.valueOf(connection.getMetaData().getURL()).startsWith("jdbc:h2:mem:");
    }

    /** H2 alters a table by copying it, and two copies at once lose its rows. So other sessions are kept out meanwhile. */
    @Override
    int alter(Session session, String ddl) throws SQLException {
        try {
            session.update(Sql.of("SET EXCLUSIVE 1"));
        } catch (SQLException e) {
            if (e.getErrorCode() != ANOTHER_IS_EXCLUSIVE) {
                throw e;
            }
            return alter(session, ddl);
        }
        try {
            return super.alter(session, ddl);
        } finally {
            Sql.send(session.connection(), "SET EXCLUSIVE 0");
        }
    }

    @Override
    String asName(String parameter) {
        return "CAST(" + parameter + " AS VARBINARY)";
    }

    @Override
    String placeholder(Parameter.Type type) {
        return switch (type) {
            case NUMBER -> "CAST(? AS BIGINT)";
            case TEXT -> super.placeholder(type);
            case EXACT_TEXT -> asName("?");
        };
    }

    // The time for each value grows with the list.
    @Override
    int longestList() {
        return 128;
    }

    @Override
    void insertAbsent(Session session, String into, List<List<String>> rows) throws SQLException {
        session.update(values("MERGE " + into + " KEY (name)", rows, ""));
    }

    // A row that is not to change is set to itself, so that it is returned too. A UNION would be parsed at each call.
    // H2 commits what a query wrote before it failed, but the claims of a call that fails are all undone anyway.
    @Override
    <T> Optional<Update.Statement<T>> updateAndSelect(String table, Update<T> update, String columns) {
        String merge = "MERGE INTO " + table + " USING DUAL ON name IN ({name...})"
                + " WHEN MATCHED AND " + update.condition() + " THEN UPDATE SET "
                + String.join(", ", update.assignments())
                + " WHEN MATCHED THEN UPDATE SET token = token";
        return Optional.of(
                new Template<>(this, "SELECT " + columns + " FROM FINAL TABLE (" + merge + ")", update.parameters()));
    }

    // The driver's own URL lacks the settings, among them the schema.
    @Override
    boolean hasMoved(Session session) throws SQLException {
        return !"PUBLIC".equalsIgnoreCase(session.connection().getSchema());
    }

    // H2 lets every transaction write, and gives one an id when it has.
    @Override
    boolean mayHaveWritten(Connection readOnly) throws SQLException {
        return Sql.send(readOnly, "SELECT 1 WHERE TRANSACTION_ID() IS NOT NULL").isPresent();
    }

    // H2 would keep a statement's timeout for the rest of the session. Its own lock timeout ends a wait.
    @Override
    void limit(Statement statement, Duration limit) {}

    @Override
    boolean isServer() {
        return false;
    }

    @Override
    boolean needsCancelling() {
        return false;
    }
}
