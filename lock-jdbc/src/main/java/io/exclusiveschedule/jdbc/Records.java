package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.StoreSnapshot;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;

/** Reads records by their names. */
record Records(LockSql sql) {

    StoreSnapshot read(Session session, Collection<String> names) throws SQLException {
        Snapshots found = new Snapshots();
        if (names.isEmpty()) {
            session.query(select("1 = 0", List.of()), found::add);
        }
        readInto(found, session, List.copyOf(names));
        return found.snapshot();
    }

    void readInto(Snapshots found, Session session, List<String> names) throws SQLException {
        for (List<String> batch : Batches.of(names, sql.vendor().longestList())) {
            List<String> padded = Batches.padded(batch);
            session.query(select(sql.nameIn(padded), padded), found::add);
        }
    }

    /** The matching records, or one row with the store's time if there are none. */
    private Sql select(String condition, List<String> values) {
        // Exactly one row, in a form that needs no DUAL and no bare SELECT.
        String clock = "(SELECT COUNT(*) AS nothing_counted, " + sql.now() + " AS store_time FROM " + sql.table()
                + " WHERE 1 = 0) store_clock";
        return new Sql(
                "SELECT store_time, " + Rows.COLUMNS + " FROM " + clock + " LEFT JOIN " + sql.table() + " ON "
                        + condition,
                values);
    }
}
