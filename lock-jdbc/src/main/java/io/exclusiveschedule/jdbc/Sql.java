package io.exclusiveschedule.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/** A statement with its values. */
record Sql(String text, List<?> values) {

    static Sql of(String text, Object... values) {
        return new Sql(text, List.of(values));
    }

    /** This with more text around it, which has no parameters. */
    Sql between(String before, String after) {
        return new Sql(before + text + after, values);
    }

    void bind(PreparedStatement statement) throws SQLException {
        for (int i = 0; i < values.size(); i++) {
            statement.setObject(i + 1, values.get(i));
        }
    }
}
