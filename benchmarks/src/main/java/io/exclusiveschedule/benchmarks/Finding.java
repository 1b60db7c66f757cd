package io.exclusiveschedule.benchmarks;

import java.util.Locale;

/** One figure of a measurement that has no line-up of contenders. */
record Finding(String work, String measured) {

    @SuppressWarnings("AnnotateFormatMethod")
    static Finding of(String work, String format, Object... values) {
        return new Finding(work, String.format(Locale.ROOT, format, values));
    }
}
