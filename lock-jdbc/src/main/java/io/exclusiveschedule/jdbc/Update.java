package io.exclusiveschedule.jdbc;

import java.sql.SQLException;
import java.util.List;

/**
 * A conditional change to the row of each item in a batch. It is written once, and each {@link Vendor} makes its
 * statements of it. {@link Template} says how the parameters are written.
 *
 * @param identity the table's columns that have no default
 * @param assignments each as {@code column = value}. MySQL lets one see those before it, so none may read a column that
 *     an earlier one wrote
 * @param parameters the first is {@code name}, which picks the row
 */
record Update<T>(String identity, List<String> assignments, String condition, List<Parameter<T>> parameters) {

    /** For the lock table. */
    Update(List<String> assignments, String condition, List<Parameter<T>> parameters) {
        this(Rows.IDENTITY, assignments, condition, parameters);
    }

    /** Makes the statement for a batch. */
    interface Statement<T> {
        Sql of(Session session, List<T> batch) throws SQLException;
    }

    static <T> Statement<T> oneOrMany(Statement<T> one, Statement<T> many) {
        return (session, batch) -> (batch.size() == 1 ? one : many).of(session, batch);
    }

    /** Without those that only a vendor's own statement has a use for. */
    List<Parameter<T>> usedParameters() {
        String statement = on("");
        return parameters.stream()
                .filter(parameter -> statement.contains("{" + parameter.label()))
                .toList();
    }

    List<String> columns() {
        return side(0);
    }

    List<String> values() {
        return side(1);
    }

    private List<String> side(int which) {
        return assignments.stream().map(both -> both.split(" = ", 2)[which]).toList();
    }

    /** The statement in standard SQL. */
    String on(String table) {
        return "UPDATE " + table + " SET " + String.join(", ", assignments) + " WHERE name IN ({name...}) AND "
                + condition;
    }
}
