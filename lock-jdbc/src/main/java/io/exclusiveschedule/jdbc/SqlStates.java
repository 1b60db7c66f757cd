package io.exclusiveschedule.jdbc;

import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.stream.Stream;

/** Sorts failures by their SQLSTATE. */
final class SqlStates {

    private SqlStates() {}

    /** A refused login, or a database, schema, table, column or privilege that is not there. Those with 9 are H2's. */
    static boolean isBadSetUp(SQLException e) {
        // MySQL files its per-user connection limits under 42000 too, and those pass.
        boolean connectionLimit = e.getErrorCode() == 1203 || e.getErrorCode() == 1226;
        return !connectionLimit && startsWith(e, "28", "3D", "3F", "42", "90040", "90079", "90096");
    }

    /** A right that the user lacks. MySQL says so by its error code alone, and 90096 is H2's. */
    static boolean isDenied(SQLException e) {
        return startsWith(e, "42501", "90096") || (startsWith(e, "42000") && e.getErrorCode() == 1142);
    }

    /** A connection that broke or could not be had. */
    static boolean isConnectionFailure(SQLException e) {
        return e instanceof SQLTransientConnectionException || startsWith(e, "08");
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
