package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockStoreException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes or deletes a record on the condition that every field of it is as it was read. */
record WholeRecords(Session session) {
    boolean replace(@Nullable LockRecord expected, LockRecord replacement) throws SQLException {
        Map<String, @Nullable Object> columns = Rows.columns(replacement);
        if (expected == null) {
            return insert(columns);
        }
        // Leaves out the name, and the job, on which a user may have no right to UPDATE.
        columns.entrySet().removeAll(Rows.columns(expected).entrySet());
        if (columns.containsKey("name")) {
            return false;
        }
        // A replacement that changes nothing is still a write: it is how a node finds out that the store takes them.
        List<Object> values = new ArrayList<>();
        StringJoiner assignments = new StringJoiner(", ").setEmptyValue("token = token");
        columns.forEach((column, value) -> assignments.add(column + " = " + bound(column, value, values)));
        String condition = whereIs(expected, values);
        if (session.update(new Sql("UPDATE " + session.table() + " SET " + assignments + condition, values)) > 0) {
            return true;
        }
        // With useAffectedRows, such an update counts no row.
        return columns.isEmpty()
                && session.query(new Sql("SELECT name FROM " + session.table() + condition, values), ResultSet::next);
    }

    boolean delete(LockRecord expected) throws SQLException {
        List<Object> values = new ArrayList<>();
        String table = session.table();
        try {
            return session.update(new Sql("DELETE FROM " + table + whereIs(expected, values), values)) > 0;
        } catch (SQLException e) {
            if (!SqlStates.isDenied(e)) {
                throw e;
            }
            throw new LockStoreException(
                    "Could not delete a record in the table " + table + " (" + e.getMessage()
                            + "): grant DELETE on it, or the records that are no longer needed stay",
                    e);
        }
    }

    private boolean insert(Map<String, @Nullable Object> columns) throws SQLException {
        List<Object> values = new ArrayList<>();
        StringJoiner row = new StringJoiner(", ", " VALUES (", ")");
        columns.forEach((column, value) -> row.add(bound(column, value, values)));
        String insert = "INSERT INTO " + session.table() + " (" + String.join(", ", columns.keySet()) + ")";
        return session.vendor().insertNew(session, new Sql(insert + row, values));
    }

    private String whereIs(LockRecord expected, List<Object> values) {
        StringJoiner where = new StringJoiner(" AND ", " WHERE ", "");
        Rows.columns(expected)
                .forEach((column, value) ->
                        where.add(column + (value == null ? " IS " : " = ") + bound(column, value, values)));
        return where.toString();
    }

    /** The SQL for a column's value, which is added to the statement's values. */
    private String bound(String column, @Nullable Object value, List<Object> values) {
        if (value == null) {
            return "NULL";
        }
        values.add(value);
        return Rows.EXACT_TEXTS.contains(column) ? session.home().exactText() : "?";
    }
}
