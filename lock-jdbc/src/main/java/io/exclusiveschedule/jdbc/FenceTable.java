package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.Receipt;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The highest token that has started under each name, and its receipt. A checkpoint has a name of its own. */
final class FenceTable {

    private static final String NAME = "exclusive_fence";
    private static final String STANDING = "token, tick, window_end";
    private static final int PAGE_SIZE = 1_000;

    private final Database database;
    private final Duration timeLimit;

    FenceTable(
            DataSource dataSource,
            SchemaInitialization initialization,
            @Nullable SqlDialect dialect,
            Duration timeLimit) {
        Table table =
                new Table("fence", NAME, "name, token, tick, window_end, checkpoint", "name, token", initialization);
        this.database = new Database(dataSource, table, dialect, timeLimit);
        this.timeLimit = timeLimit;
        if (database.connections().areRouted()) {
            throw new SetUpException(
                    "The DataSource of the fence's transaction manager routes between databases, but the"
                            + " fence needs one fixed database: name another manager in"
                            + " exclusive-schedule.fence.transaction-manager, or check Lease.current().token() in the job's own SQL");
        }
    }

    void beforeFirstContact(Runnable action) {
        database.beforeFirstContact(action);
    }

    List<String> checkSetUp() {
        return database.checkSetUp((session, vendor) -> List.of());
    }

    /** Writes only a higher token: under REPEATABLE READ any write would fail the rightful holder's transaction. */
    Optional<Receipt> raise(String name, long token) {
        return database.callOften("raise the fence", (session, vendor) -> {
            Sql raise = Sql.of(
                    "UPDATE " + session.table() + " SET token = ? WHERE token < ? AND " + isNamed(vendor),
                    token,
                    token,
                    name);
            String returning = vendor.returning(STANDING);
            // Ends at the latest with the call's time limit.
            while (true) {
                Standing standing = Standing.NONE;
                if (returning.isEmpty()) {
                    session.update(raise);
                } else {
                    standing = session.query(raise.between("", returning), Standing::in);
                }
                if (standing.token == 0) {
                    standing = session.query(select(session.home(), name), Standing::in);
                }
                if (standing.token >= token) {
                    return standing.token == token ? Optional.of(standing.receipt) : Optional.empty();
                }
                vendor.insertAbsent(session, "INTO " + session.table() + " (name)", List.of(List.of(name)));
            }
        });
    }

    /** The committed token, read on another connection. */
    long read(String name) {
        return database.call(
                        "read the fence",
                        (session, vendor) -> session.query(select(session.home(), name), Standing::in))
                .token;
    }

    /** The token, which then cannot be raised until this connection's transaction ends. */
    long lock(Connection connection, String name) throws SQLException {
        Home home = database.home();
        Sql locking = select(home, name).between("", " " + home.vendor().shareLock());
        return home.vendor()
                .inTransaction(connection, home, locking, timeLimit, found -> Standing.in(found.getResultSet()))
                .token;
    }

    boolean writeReceipt(Connection connection, String name, long token, Receipt receipt) throws SQLException {
        Home home = database.home();
        long tick = receipt.tick().toEpochMilli();
        long end = receipt.windowEnd().toEpochMilli();
        String update = "UPDATE " + home.table() + " SET tick = ?, window_end = ? WHERE " + isNamed(home.vendor())
                + " AND token = ? AND (tick IS NULL OR tick < ? OR window_end < ?)";
        return changes(connection, Sql.of(update, tick, end, name, token, tick, end));
    }

    /** In one statement where that exists: on MySQL, updates of missing rows would deadlock each other's inserts. */
    boolean writeCheckpoint(Connection connection, Fence.Slot slot, long token, String text) throws SQLException {
        Home home = database.home();
        String orUpdate = home.vendor().onDuplicate(List.of("name"), List.of("token", "tick", "checkpoint"));
        String update =
                "UPDATE " + home.table() + " SET token = ?, tick = ?, checkpoint = ? WHERE " + isNamed(home.vendor());
        String insert = "INSERT INTO " + home.table() + " (token, tick, checkpoint, name) VALUES (?, ?, ?, "
                + home.vendor().asName("?") + ")" + orUpdate;
        List<?> values = List.of(token, slot.work(), text, slot.entry());
        if (!orUpdate.isEmpty() || !changes(connection, new Sql(update, values))) {
            changes(connection, new Sql(insert, values));
        }
        return true;
    }

    // The caller may be in a transaction, and such transactions may hold all of the pool's connections.
    Optional<String> readCheckpoint(Fence.Slot slot) {
        return database.callForLease(
                "read a checkpoint",
                (session, vendor) -> session.query(
                        Sql.of(
                                "SELECT checkpoint FROM " + session.table() + " WHERE tick = ? AND " + isNamed(vendor),
                                slot.work(),
                                slot.entry()),
                        row -> row.next() ? Optional.ofNullable(row.getString(1)) : Optional.empty()));
    }

    void sweep(long belowToken, Function<String, List<String>> unwanted) {
        List<String> page = List.of("");
        while (!page.isEmpty()) {
            page = namesAfter(page.get(page.size() - 1), belowToken);
            page.stream().flatMap(name -> unwanted.apply(name).stream()).forEach(name -> delete(name, belowToken));
        }
    }

    private List<String> namesAfter(String last, long belowToken) {
        return database.call("list the fence", (session, vendor) -> {
            Sql idle = Sql.of(
                    "SELECT name FROM " + session.table() + " WHERE token < ? AND name > " + vendor.asName("?")
                            + " ORDER BY name",
                    belowToken,
                    last);
            return session.query(idle, PAGE_SIZE, rows -> {
                List<String> names = new ArrayList<>();
                while (rows.next()) {
                    names.add(rows.getString(1));
                }
                return names;
            });
        });
    }

    private void delete(String name, long belowToken) {
        database.call(
                "sweep the fence",
                (session, vendor) -> session.update(Sql.of(
                        "DELETE FROM " + session.table() + " WHERE token < ? AND " + isNamed(vendor),
                        belowToken,
                        name)));
    }

    /** See {@link Vendor#mayHaveWritten}. */
    boolean mayHaveWritten(Connection readOnly) throws SQLException {
        return database.home().vendor().mayHaveWritten(readOnly);
    }

    private boolean changes(Connection connection, Sql sql) throws SQLException {
        Home home = database.home();
        return home.vendor().inTransaction(connection, home, sql, timeLimit, Statement::getUpdateCount) > 0;
    }

    private static Sql select(Home home, String name) {
        return Sql.of("SELECT " + STANDING + " FROM " + home.table() + " WHERE " + isNamed(home.vendor()), name);
    }

    private static String isNamed(Vendor vendor) {
        return "name = " + vendor.asName("?");
    }

    private record Standing(long token, Receipt receipt) {

        /** What a name without a row reads as. Real tokens are higher. */
        static final Standing NONE = new Standing(0, Receipt.NONE);

        static Standing in(ResultSet row) throws SQLException {
            return row.next() ? new Standing(row.getLong(1), Receipt.ofMillis(row.getLong(2), row.getLong(3))) : NONE;
        }
    }
}
