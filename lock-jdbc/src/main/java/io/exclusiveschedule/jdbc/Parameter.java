package io.exclusiveschedule.jdbc;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A value that a statement takes from each item of a batch.
 *
 * @param label as it stands between braces in the statement
 */
record Parameter<T>(String label, Type type, Function<T, @Nullable Object> value) {

    enum Type {
        NUMBER,
        TEXT,
        /** A value for a column that no collation applies to, such as {@code name} or {@code state}. */
        EXACT_TEXT
    }

    static <T> Parameter<T> number(String label, Function<T, Long> value) {
        return new Parameter<>(label, Type.NUMBER, value::apply);
    }

    static <T> Parameter<T> text(String label, Function<T, @Nullable Object> value) {
        return new Parameter<>(label, Type.TEXT, value);
    }

    static <T> Parameter<T> exactText(String label, Function<T, @Nullable Object> value) {
        return new Parameter<>(label, Type.EXACT_TEXT, value);
    }
}
