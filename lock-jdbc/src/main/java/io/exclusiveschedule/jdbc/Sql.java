package io.exclusiveschedule.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;

/** A statement with its values. */
record Sql(String text, List<?> values) {

    static Sql of(String text, Object... values) {
        return new Sql(text, List.of(values));
    }

    /** Sends a statement as it is, even on the application's connection. Returns the first value that it selects. */
    static Optional<String> send(Connection connection, String text) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            ResultSet rows = statement.execute(text) ? statement.getResultSet() : null;
            return Optional.ofNullable(rows != null && rows.next() ? rows.getString(1) : null);
        }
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
