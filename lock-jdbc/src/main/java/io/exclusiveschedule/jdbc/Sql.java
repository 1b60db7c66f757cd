package io.exclusiveschedule.jdbc;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.namedparam.MapSqlParameterSource;
import org.springframework.jdbc.core.namedparam.NamedParameterUtils;
import org.springframework.jdbc.core.namedparam.ParsedSql;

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

    /** A statement with {@code :named} parameters, parsed once. */
    static final class Template {

        private final ParsedSql parsed;
        private final String text;

        Template(String source) {
            parsed = NamedParameterUtils.parseSqlStatement(source);
            text = NamedParameterUtils.substituteNamedParameters(parsed, null);
        }

        String text() {
            return text;
        }

        Sql with(Map<String, ?> values) {
            return new Sql(
                    text,
                    Arrays.asList(
                            NamedParameterUtils.buildValueArray(parsed, new MapSqlParameterSource(values), null)));
        }
    }
}
