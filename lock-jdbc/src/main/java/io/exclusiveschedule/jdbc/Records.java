package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.StoreSnapshot;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gathers the records that one or more statements return. A later row of a name replaces an earlier one. */
final class Records {
    private final Map<String, LockRecord> records = new LinkedHashMap<>();
    private @Nullable Instant time;

    static StoreSnapshot read(Session session, Collection<String> names) throws SQLException {
        Records found = new Records();
        found.fetch(session, List.copyOf(names));
        return found.snapshot();
    }

    /** Adds the records of these names. */
    void fetch(Session session, List<String> names) throws SQLException {
        String select = "SELECT " + timeAndColumns(session.vendor()) + " FROM " + session.table() + " WHERE ";
        for (List<String> batch : Batches.of(names, session.vendor().longestList())) {
            List<String> padded = Batches.padded(batch);
            session.query(new Sql(select + session.home().isAnyOf("name", padded), padded), this::add);
        }
        ensureTime(session);
    }

    /** Asks for the store's time if no row has told it. */
    void ensureTime(Session session) throws SQLException {
        time = time != null ? time : storeTime(session);
    }

    // Exactly one row, in a form that needs no DUAL and no bare SELECT.
    static Instant storeTime(Session session) throws SQLException {
        String select =
                "SELECT " + session.vendor().epochMillis() + ", COUNT(*) FROM " + session.table() + " WHERE 1 = 0";
        return session.list(Sql.of(select), 0, row -> Rows.time(row, 1)).get(0);
    }

    /** What {@link #add} reads. */
    static String timeAndColumns(Vendor vendor) {
        return vendor.epochMillis() + " AS store_time, " + Rows.COLUMNS;
    }

    Records add(ResultSet rows) throws SQLException {
        while (rows.next()) {
            // The earliest: by a later time, a lease that was read first and has been renewed since would look expired.
            time = time != null ? time : Rows.time(rows, Rows.at("store_time"));
            String name = rows.getString(Rows.at("name"));
            records.put(name, Rows.record(name, rows));
        }
        return this;
    }

    /** In the order of their first rows. Removing one from the map removes it here. */
    Map<String, LockRecord> byName() {
        return records;
    }

    Instant time() {
        return Objects.requireNonNull(time, "no statement has returned a row");
    }

    StoreSnapshot snapshot() {
        return new StoreSnapshot(time(), records);
    }
}
