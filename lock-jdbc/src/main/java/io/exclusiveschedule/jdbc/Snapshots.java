package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.StoreSnapshot;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gathers the records that one or more statements return. A later row of a name replaces an earlier one. */
final class Snapshots {
    private final Map<String, LockRecord> records = new LinkedHashMap<>();
    private @Nullable Instant time;

    /** Adds rows of {@code store_time} and the {@linkplain Rows#COLUMNS columns}, which are null for the time alone. */
    Snapshots add(ResultSet rows) throws SQLException {
        while (rows.next()) {
            // The earliest: by a later time, a lease that was read first and has been renewed since would look expired.
            time = time != null ? time : Instant.ofEpochMilli(rows.getLong("store_time"));
            String name = rows.getString("name");
            if (name != null) {
                records.put(name, Rows.record(name, rows));
            }
        }
        return this;
    }

    @Nullable
    LockRecord get(String name) {
        return records.get(name);
    }

    /** In the order of their first rows. */
    List<String> names() {
        return List.copyOf(records.keySet());
    }

    void remove(String name) {
        records.remove(name);
    }

    boolean hasTime() {
        return time != null;
    }

    Instant time() {
        return Objects.requireNonNull(time, "no statement has returned a row");
    }

    StoreSnapshot snapshot() {
        return new StoreSnapshot(time(), records);
    }
}
