package io.exclusiveschedule.jdbc;

import java.util.List;

/**
 * Where a table was found at the first contact. Every later statement goes there, because the application may leave
 * another schema or role on any pooled connection.
 *
 * @param table the name with its schema, as SQL
 * @param role the role that found it, as SQL, or nothing if it is unknown or the database has no such thing
 */
record Home(Vendor vendor, String table, String role) {

    /** The table as a statement over many names should refer to it. */
    String tableByKey() {
        return vendor.byKey(table);
    }

    /** A parameter as a value for a column that no collation applies to, such as {@code name}. */
    String exactText() {
        return vendor.asName("?");
    }

    /** Whether such a column equals a parameter. */
    String is(String column) {
        return column + " = " + exactText();
    }

    String isAnyOf(String column, List<?> values) {
        return column + " IN " + Batches.placeholders(exactText(), values);
    }
}
