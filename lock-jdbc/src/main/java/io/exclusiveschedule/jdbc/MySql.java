package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockRequest;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.springframework.util.ReflectionUtils;

/** MySQL and MariaDB, which share their statements and their DDL. */
final class MySql extends Vendor {
    /** The variable's name differs between versions. */
    private static final String READ_ONLY_IS_ON =
            " VARIABLES WHERE Variable_name IN ('transaction_read_only', 'tx_read_only') AND Value = 'ON'";

    private final boolean mariaDb;

    MySql(boolean mariaDb, String skipLocked) {
        super(mariaDb ? "MariaDB" : "MySQL", "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))", skipLocked);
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
    String asText(String parameter) {
        return parameter;
    }

    @Override
    boolean sortsByCodePoint() {
        return true;
    }

    // A scan, which the optimiser prefers in a small table, would lock and wait for rows that were not asked for.
    @Override
    String byKey(String table) {
        return table + " FORCE INDEX (PRIMARY)";
    }

    @Override
    String schemaName() {
        return "mysql";
    }

    @Override
    void insertAbsent(Session session, String into, List<List<String>> rows) throws SQLException {
        session.update(values("INSERT " + into, rows, " ON DUPLICATE KEY UPDATE name = name"));
    }

    // ON DUPLICATE KEY counts a row whether or not it was there.
    @Override
    boolean insertNew(Session session, Sql insert) throws SQLException {
        return session.update(new Sql(insert.text().replaceFirst("INSERT", "INSERT IGNORE"), insert.values())) > 0;
    }

    @Override
    String onDuplicate(List<String> key, List<String> replaced) {
        return (replaced.isEmpty() ? key.subList(0, 1) : replaced)
                .stream()
                        .map(column -> column + " = VALUES(" + column + ")")
                        .collect(Collectors.joining(", ", " ON DUPLICATE KEY UPDATE ", ""));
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
        return session.query(Sql.of("SELECT COALESCE(DATABASE(), '')"), row -> row.next() ? row.getString(1) : "");
    }

    // A role cannot be set for one statement or transaction, so this is done only once a right was missing.
    @Override
    Optional<Session.Undo> takeRole(Connection connection, Home home) throws SQLException {
        String before = currentRole(connection);
        if (before.equals(home.role())) {
            return Optional.empty();
        }
        setRole(connection, home.role());
        return Optional.of(() -> setRole(connection, before));
    }

    /** As {@code SET ROLE} takes it. MySQL answers in that form, and MariaDB with a bare name or null. */
    private String currentRole(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT CURRENT_ROLE()")) {
            String role = row.next() ? row.getString(1) : null;
            return role == null ? "NONE" : mariaDb ? quoted(role, "`") : role;
        }
    }

    private static void setRole(Connection connection, String role) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET ROLE " + role);
        }
    }

    // A refused statement leaves the transaction as it was.
    @Override
    <T> T queryInTransaction(
            Connection connection, Home home, Sql query, Duration limit, Session.Reader<ResultSet, T> reader)
            throws SQLException {
        try {
            return super.queryInTransaction(connection, home, query, limit, reader);
        } catch (SQLException e) {
            if (!SqlStates.isDenied(e)) {
                throw e;
            }
            Session.Undo undo = takeRole(connection, home).orElseThrow(() -> e);
            try {
                return super.queryInTransaction(connection, home, query, limit, reader);
            } finally {
                undo.run();
            }
        }
    }

    @Override
    boolean isReadOnlyByDefault(Connection connection) throws SQLException {
        return finds(connection, "SHOW GLOBAL" + READ_ONLY_IS_ON);
    }

    // Not every driver tells the server.
    @Override
    boolean mayHaveWritten(Connection readOnly) throws SQLException {
        return !finds(readOnly, "SHOW SESSION" + READ_ONLY_IS_ON);
    }

    @Override
    LeaseSteps leaseSteps(SqlRules rules) {
        return new Leases(rules);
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
        String readOnly = session.query(Sql.of("SELECT @@read_only"), row -> row.next() ? row.getString(1) : "");
        return new Link(keepsLimit, !List.of("0", "OFF").contains(readOnly));
    }

    @Override
    boolean isServer() {
        return true;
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
        session.command("START TRANSACTION");
        try {
            return super.send(session, limited, exchange);
        } finally {
            session.rollBack();
        }
    }

    /**
     * There is no {@code UPDATE ... RETURNING}, but the reply to an update carries the argument of
     * {@code LAST_INSERT_ID}. Here that is a {@link Verdict}'s code, or for a grant the token times four plus the
     * attempt. An attempt of 0 means that the tick does not follow from the token and must be read.
     */
    private static final class Leases extends LeaseSteps {
        private static final int RADIX = Firing.MAX_ATTEMPTS + 1;

        private record Reply(boolean granted, long value) {}

        private final Map<Firing.Kind, Sql.Template> grants;

        Leases(SqlRules rules) {
            super(rules);
            grants = templates(kind -> {
                String attempt = SqlRules.isInterval(kind)
                        ? "(" + rules.nextTick(kind) + " = " + rules.nextToken() + " DIV 1000)"
                        : rules.nextAttempt(kind);
                String packedGrant = rules.nextToken() + " * " + RADIX + " + " + attempt;
                return rules.grant(
                        kind, "LAST_INSERT_ID(" + rules.verdict(kind, packedGrant) + ") > " + Verdict.FREE.code());
            });
        }

        @Override
        Optional<Acquisition> tryGrant(Session session, LockRequest request) throws SQLException {
            Reply reply = session.updateWithKeys(
                    statement(grants, request), update -> new Reply(update.getUpdateCount() > 0, lastInsertId(update)));
            if (!reply.granted()) {
                return reply.value() <= Verdict.FREE.code()
                        ? Verdict.of((int) reply.value()).refusal()
                        : Optional.empty();
            }
            long token = reply.value() / RADIX;
            int attempt = (int) (reply.value() % RADIX);
            if (attempt == 0) {
                return Optional.of(readGrant(session, request));
            }
            Firing firing = request.firing();
            long tick = SqlRules.isInterval(firing.kind()) ? token / 1000 : firing.millis();
            return Optional.of(new Acquisition.Granted(
                    token, firing.kind() == Firing.Kind.DIRECT ? null : Instant.ofEpochMilli(tick), attempt));
        }

        private static long lastInsertId(Statement update) throws SQLException {
            try (ResultSet keys = update.getGeneratedKeys()) {
                if (keys.next()) {
                    return keys.getLong(1);
                }
            }
            // MySQL's own driver has no keys for an update that matched no row, but does have the value.
            Statement driversOwn = update.unwrap(Statement.class);
            Method getter = ReflectionUtils.findMethod(driversOwn.getClass(), "getLastInsertID");
            return getter != null && ReflectionUtils.invokeMethod(getter, driversOwn) instanceof Long id ? id : 0;
        }
    }
}
