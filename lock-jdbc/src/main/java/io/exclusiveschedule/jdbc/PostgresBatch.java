package io.exclusiveschedule.jdbc;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** An update on PostgreSQL whose parameters are arrays. It locks its rows one by one, in the order of the batch. */
final class PostgresBatch<T> implements Update.Statement<T> {

    /** Whether a row is one of the batch's. */
    static final String IS_ASKED = "name = ANY(CAST({name...} AS text[]))";

    private final List<Parameter<T>> slots = new ArrayList<>();
    private final String text;

    /**
     * Makes the statement.
     *
     * @param locking the ending of the {@code SELECT} that locks a row
     * @param around makes the whole statement of the update
     */
    PostgresBatch(Vendor vendor, String table, Update<T> update, String locking, UnaryOperator<String> around) {
        List<Parameter<T>> parameters = update.usedParameters();
        UnaryOperator<String> byRow = sql -> new Template<>(vendor, sql, parameters).with(PostgresBatch::column);
        String asked = parameters.stream()
                        .map(parameter -> "{" + parameter.label() + "...}")
                        .collect(Collectors.joining(", ", "unnest(", ") asked "))
                + parameters.stream().map(PostgresBatch::column).collect(Collectors.joining(", ", "(", ")"));
        String found = asked + ", LATERAL (SELECT * FROM " + table + " WHERE "
                + byRow.apply("name = {name} AND " + update.condition()) + " " + locking + ") locked";
        String identity = update.identity();
        // An UPDATE would join the batch to the table, and the planner makes that join quadratic whenever it
        // expects few rows. So the locked rows are inserted onto themselves, which always goes by the key.
        String write = "INSERT INTO " + table + " (" + identity + ", " + String.join(", ", update.columns())
                + ") SELECT " + identity + ", " + byRow.apply(String.join(", ", update.values())) + " FROM " + found
                + vendor.onDuplicate(List.of("name"), update.columns());
        // A subquery hides an array's length. If the planner saw it, it would plan every call anew, and that takes
        // longer than the call.
        text = new Template<>(vendor, around.apply(write), parameters).with(parameter -> {
            slots.add(parameter);
            return "(SELECT CAST(? AS " + typeName(parameter.type()) + "[]))";
        });
    }

    static String typeName(Parameter.Type type) {
        return type == Parameter.Type.NUMBER ? "int8" : "text";
    }

    private static String column(Parameter<?> parameter) {
        return "asked_" + parameter.label();
    }

    @Override
    public Sql of(Session session, List<T> batch) throws SQLException {
        List<Object> arrays = new ArrayList<>();
        for (Parameter<T> parameter : slots) {
            Object[] values = batch.stream()
                    .map(parameter.value())
                    .toArray(parameter.type() == Parameter.Type.NUMBER ? Long[]::new : String[]::new);
            arrays.add(session.connection().createArrayOf(typeName(parameter.type()), values));
        }
        return new Sql(text, arrays);
    }
}
