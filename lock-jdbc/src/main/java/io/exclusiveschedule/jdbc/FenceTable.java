package io.exclusiveschedule.jdbc;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The highest token that has started under each name. */
final class FenceTable {

    /** What a name without a row reads as. Real tokens are higher. */
    static final long NO_TOKEN = 0;

    private static final String NAME = "exclusive_fence";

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
    boolean raise(String name, long token) {
        return database.call("raise the fence", (session, vendor) -> {
            Sql raise = Sql.of(
                    "UPDATE " + session.table() + " SET token = ? WHERE token < ? AND name = " + vendor.asName("?"),
                    token,
                    token,
                    name);
            // Ends at the latest with the call's time limit.
            while (session.update(raise) == 0) {
                long standing = session.query(select(session.home(), name), FenceTable::tokenIn);
                if (standing >= token) {
                    return standing == token;
                }
                vendor.insertAbsent(session, "INTO " + session.table() + " (name)", List.of(List.of(name)));
            }
            return true;
        });
    }

    /** The committed token, read on another connection. */
    long read(String name) {
        return database.call(
                "read the fence",
                (session, vendor) -> session.query(select(session.home(), name), FenceTable::tokenIn));
    }

    /** The token, which then cannot be raised until this connection's transaction ends. */
    long lock(Connection connection, String name) throws SQLException {
        Home home = database.home();
        Sql locking = select(home, name).between("", " " + home.vendor().shareLock());
        return home.vendor().queryInTransaction(connection, home, locking, timeLimit, FenceTable::tokenIn);
    }

    /** See {@link Vendor#mayHaveWritten}. */
    boolean mayHaveWritten(Connection readOnly) throws SQLException {
        return database.home().vendor().mayHaveWritten(readOnly);
    }

    private static Sql select(Home home, String name) {
        return Sql.of(
                "SELECT token FROM " + home.table() + " WHERE name = "
                        + home.vendor().asName("?"),
                name);
    }

    private static long tokenIn(ResultSet row) throws SQLException {
        return row.next() ? row.getLong(1) : NO_TOKEN;
    }
}
