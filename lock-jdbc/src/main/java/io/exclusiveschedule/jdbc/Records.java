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
        if (names.isEmpty()) {
            found.select(session, "1 = 0", List.of());
        }
        found.fetch(session, List.copyOf(names));
        return found.snapshot();
    }

    void fetch(Session session, List<String> names) throws SQLException {
        for (List<String> batch : Batches.of(names, session.vendor().longestList())) {
            List<String> padded = Batches.padded(batch);
            select(session, session.home().isAnyOf("name", padded), padded);
        }
    }

    /** Adds the matching records, or only the store's time if there are none. */
    private void select(Session session, String condition, List<String> values) throws SQLException {
        // Exactly one row, in a form that needs no DUAL and no bare SELECT.
        String clock =
                "(SELECT COUNT(*) AS nothing_counted, " + session.vendor().epochMillis() + " AS store_time FROM "
                        + session.table() + " WHERE 1 = 0) store_clock";
        String joined = clock + " LEFT JOIN " + session.table() + " ON " + condition;
        session.query(new Sql("SELECT store_time, " + Rows.COLUMNS + " FROM " + joined, values), this::add);
    }

    /** What {@link #add} reads. */
    static String timeAndColumns(Vendor vendor) {
        return vendor.epochMillis() + " AS store_time, " + Rows.COLUMNS;
    }

    /** In a row that only tells the time, the other columns are null. */
    Records add(ResultSet rows) throws SQLException {
        while (rows.next()) {
            // The earliest: by a later time, a lease that was read first and has been renewed since would look expired.
            time = time != null ? time : Rows.time(rows, Rows.at("store_time"));
            String name = rows.getString(Rows.at("name"));
            if (name != null) {
                records.put(name, Rows.record(name, rows));
            }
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
