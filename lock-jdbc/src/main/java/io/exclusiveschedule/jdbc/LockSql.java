package io.exclusiveschedule.jdbc;

import java.util.List;

/** The fragments of SQL that the statements on the lock table share. */
record LockSql(Home home) {

    Vendor vendor() {
        return home.vendor();
    }

    String table() {
        return home.table();
    }

    /** The table as a statement over many names should refer to it. */
    String tableByKey() {
        return vendor().byKey(table());
    }

    String now() {
        return vendor().epochMillis();
    }

    String isHeld() {
        return "outcome IS NULL AND locked_until > " + now();
    }

    String nameIn(List<?> names) {
        return "name IN " + Batches.placeholders(vendor().asName("?"), names);
    }

    /** What {@link Snapshots} reads. */
    String timeAndColumns() {
        return now() + " AS store_time, " + Rows.COLUMNS;
    }

    /** Equality under which two nulls are equal. Not every database has {@code IS NOT DISTINCT FROM}. */
    static String same(String column, String value) {
        return "(" + column + " = " + value + " OR (" + column + " IS NULL AND " + value + " IS NULL))";
    }
}
