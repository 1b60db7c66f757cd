package io.exclusiveschedule.jdbc;

import java.sql.SQLException;
import java.util.stream.Stream;

/** Sorts failures by their SQLSTATE. */
final class SqlStates {

    private SqlStates() {}

    /** A refused login, or a database, schema, table, column or privilege that is not there. 90079 is H2's schema. */
    static boolean isBadSetUp(SQLException e) {
        // MySQL files its per-user connection limits under 42000 too, and those pass.
        boolean connectionLimit = e.getErrorCode() == 1203 || e.getErrorCode() == 1226;
        return !connectionLimit && startsWith(e, "28", "3D", "3F", "42", "90079");
    }

    /** A deadlock, a serialization failure or a read-only session: the statement changed nothing. */
    static boolean isRolledBack(SQLException e) {
        return startsWith(e, "40001", "40P01", "25006");
    }

    static boolean isConstraintViolation(SQLException e) {
        return startsWith(e, "23");
    }

    private static boolean startsWith(SQLException e, String... prefixes) {
        String state = e.getSQLState();
        return state != null && Stream.of(prefixes).anyMatch(state::startsWith);
    }
}
