package io.exclusiveschedule.jdbc;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** PostgreSQL. Each step is one round trip, and no setting outlasts it, so a pooler may share the session. */
final class Postgres extends Vendor {
    private static final String IN_FAILED_TRANSACTION = "25P02";
    private static final String BEGIN = "BEGIN ISOLATION LEVEL READ COMMITTED READ WRITE; ";
    /**
     * A null puts back the administrator's value, whatever the application has set since: a database that was made
     * read-only takes no write of ours, and a grant is as durable as the database promises.
     */
    private static final String AS_THE_ADMINISTRATOR_SET =
            "set_config('transaction_read_only', set_config('default_transaction_read_only', NULL, true), true),"
                    + " CASE current_setting('synchronous_commit')"
                    + " WHEN 'off' THEN set_config('synchronous_commit', NULL, true) END";
    /** Follows a statement whose result is of no interest. */
    private static final String THEN = "; /* then */ ";

    /**
     * A cached plan that was made for a small table would scan it for each name, even after 10,000 keys have come. A scan
     * that cannot be avoided then looks dear enough to be compiled, which takes far longer than running it.
     */
    private static final String BY_INDEX =
            "set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true), ";

    private static final String LOCK = "FOR NO KEY UPDATE";

    Postgres(String skipLocked) {
        super(
                "PostgreSQL",
                "postgresql",
                "CAST(date_part('epoch', statement_timestamp()) * 1000000 AS BIGINT)",
                skipLocked);
    }

    @Override
    String epochMillis() {
        return "(" + epochMicros() + " / 1000)";
    }

    @Override
    String shareLock() {
        return "FOR SHARE";
    }

    @Override
    String firstRows(int count) {
        return " LIMIT " + count;
    }

    // Two IF NOT EXISTS at once collide in the catalog. The advisory lock ends with the statement.
    @Override
    String creation(String table, String ddl) {
        return """
                DO $$ BEGIN
                IF to_regclass('%s') IS NULL THEN
                PERFORM pg_advisory_xact_lock(hashtext('exclusive-schedule'));
                %s
                END IF;
                END $$""".formatted(table, ddl);
    }

    @Override
    boolean insertNew(Session session, Sql insert) throws SQLException {
        return session.update(insert.between("", " ON CONFLICT DO NOTHING")) > 0;
    }

    @Override
    String onDuplicate(List<String> key, List<String> replaced) {
        return " ON CONFLICT (" + String.join(", ", key) + ") DO "
                + (replaced.isEmpty()
                        ? "NOTHING"
                        : replaced.stream()
                                .map(column -> column + " = EXCLUDED." + column)
                                .collect(Collectors.joining(", ", "UPDATE SET ", "")));
    }

    @Override
    String returning(String columns) {
        return " RETURNING " + columns;
    }

    // With the database's name, a connection that was routed to another one fails instead of using its table.
    @Override
    Home locate(Session session, Table table) throws SQLException {
        String select = "SELECT format('%I.%s.%I', current_database(), CAST(relnamespace AS regnamespace), relname),"
                + " quote_literal(current_setting('role')) FROM pg_class WHERE oid = CAST('" + table.name()
                + "' AS regclass)";
        return session.query(Sql.of(select), row -> {
            row.next();
            return new Home(this, row.getString(1), row.getString(2));
        });
    }

    // The default path begins with the role's own schema, and temporary tables come before any path.
    @Override
    boolean hasMoved(Session session) throws SQLException {
        return session.query(
                Sql.of("SELECT 1 FROM pg_settings WHERE name = 'search_path' AND (source = 'session'"
                        + " OR current_user <> session_user OR pg_my_temp_schema() <> 0)"),
                ResultSet::next);
    }

    // Under SERIALIZABLE, transactions that each scan a small table and write a row of it would fail each other. The
    // settings are put back, because deferred triggers and JPA's flush are still to come.
    @Override
    <T> T inTransaction(Connection connection, Home home, Sql sql, Duration limit, Session.Reader<Statement, T> reader)
            throws SQLException {
        Sql onOurTerms = sql.between(
                "SELECT set_config('exclusive_schedule.role', current_setting('role'), true), " + setRole(home)
                        + ", set_config('exclusive_schedule.seqscan', current_setting('enable_seqscan'), true),"
                        + " set_config('enable_seqscan', 'off', true); ",
                "; SELECT set_config('role', current_setting('exclusive_schedule.role'), true),"
                        + " set_config('enable_seqscan', current_setting('exclusive_schedule.seqscan'), true)");
        return super.inTransaction(connection, home, onOurTerms, limit, statement -> {
            statement.getMoreResults();
            return reader.read(statement);
        });
    }

    private static String setRole(Home home) {
        return "set_config('role', " + home.role() + ", true)";
    }

    @Override
    boolean mayHaveWritten(Connection readOnly) throws SQLException {
        try {
            return Sql.send(readOnly, "SELECT 1 WHERE current_setting('transaction_read_only') = 'off'")
                    .isPresent();
        } catch (SQLException e) {
            // A transaction in which a statement has failed commits nothing.
            if (IN_FAILED_TRANSACTION.equals(e.getSQLState())) {
                return false;
            }
            throw e;
        }
    }

    @Override
    String placeholder(Parameter.Type type) {
        return "CAST(? AS " + PostgresBatch.typeName(type) + ")";
    }

    @Override
    int largestUpdate() {
        return 1_000;
    }

    @Override
    <T> Update.Statement<T> update(String table, Update<T> update) {
        return Update.oneOrMany(
                super.update(table, update), new PostgresBatch<>(this, table, update, LOCK, UnaryOperator.identity()));
    }

    /**
     * The query is a statement of its own, so that a node which loses a race sees the winner's row and need not ask again.
     * Its time is from before the update, by which a grant that waited long for its row is still seen as one.
     */
    @Override
    <T> Optional<Update.Statement<T>> updateAndSelect(String table, Update<T> update, String columns) {
        BinaryOperator<String> answering = (write, isAsked) ->
                write + THEN + "SELECT " + columns.replace("statement_timestamp", "transaction_timestamp") + " FROM "
                        + table + " WHERE " + isAsked;
        return Optional.of(Update.oneOrMany(
                new Template<>(this, answering.apply(update.on(table), "name = {name}"), update.parameters()),
                new PostgresBatch<>(this, table, update, LOCK, sql -> answering.apply(sql, PostgresBatch.IS_ASKED))));
    }

    @Override
    <T> Optional<Update.Statement<T>> updateUnlockedRows(String table, Update<T> update, String columns) {
        return Optional.of(
                new PostgresBatch<>(this, table, update, skipLocked(), sql -> sql + " RETURNING " + columns));
    }

    @Override
    String withoutWaitingForDisk() {
        return " AND set_config('synchronous_commit', 'off', true) IS NOT NULL";
    }

    // The driver would set it for the session. Each transaction names its own level instead.
    @Override
    boolean adaptIsolation(Session session) {
        return false;
    }

    // No timeout of the server's ends a commit's wait for a standby. Only a cancellation does.
    @Override
    Link examine(Session session) throws SQLException {
        boolean waitsForStandby = session.query(
                Sql.of("SELECT 1 WHERE current_setting('synchronous_standby_names') <> ''"), ResultSet::next);
        String driver = session.connection().getMetaData().getDriverName();
        return new Link(driver.startsWith("PostgreSQL") && !waitsForStandby, false);
    }

    /**
     * Sends a whole transaction in one round trip. The timeout needs a statement of its own, because the wait for a
     * locked table begins before any part of the next one runs.
     */
    @Override
    <T> T send(Session session, Sql sql, Session.Exchange<T> exchange) throws SQLException {
        Home home = session.home();
        String before = BEGIN + "SELECT set_config('statement_timeout', '" + session.serverMillis() + "', true), "
                + BY_INDEX + AS_THE_ADMINISTRATOR_SET + (home.role().isEmpty() ? "" : ", " + setRole(home)) + "; ";
        try {
            return exchange.run(sql.between(before, "; COMMIT"), statement -> {
                requireReplicated(statement);
                int resultsAhead = sql.text().contains(THEN) ? 3 : 2;
                for (int i = 0; i < resultsAhead; i++) {
                    statement.getMoreResults();
                }
                return statement;
            });
        } catch (SQLException e) {
            session.rollBack();
            throw e;
        }
    }

    /** A commit whose wait for the standby is cancelled, by anyone, reports success with a warning. */
    private static void requireReplicated(Statement statement) throws SQLException {
        for (SQLWarning warning = statement.getWarnings(); warning != null; warning = warning.getNextWarning()) {
            if (String.valueOf(warning.getMessage()).contains("synchronous replication")) {
                throw new SQLException("no synchronous standby has confirmed the write", warning);
            }
        }
    }
}
