package io.exclusiveschedule.spring.internal.operate;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads the tick that an outside scheduler sends, in the ISO 8601 spellings that common tools write. */
public final class TickText {

    private static final DateTimeFormatter ISO = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendValue(ChronoField.YEAR, 4)
            .appendPattern("[-]MM[-]dd['T'][' ']HH[:]mm[[:]ss]")
            .optionalStart()
            .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
            .optionalEnd()
            .appendPattern("[[' '][XXX][X]['['VV']']]")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private TickText() {}

    public static Instant parse(String text) {
        return parse("tick", text);
    }

    static Instant parse(String parameter, @Nullable String text) {
        if (text == null) {
            throw Refusal.badRequest("Set " + parameter + " to a time like 2026-01-05T02:00:00Z");
        }
        TemporalAccessor time;
        try {
            time = ISO.parse(text.strip().replace(',', '.'));
        } catch (DateTimeException e) {
            throw refusal(
                    parameter, text, "is no time. Write it like 2026-01-05T02:00:00Z; in a URL, + is written %2B");
        }
        if (!time.isSupported(ChronoField.OFFSET_SECONDS)) {
            throw refusal(parameter, text, "is ambiguous without an offset. Add Z for UTC, or one like +01:00");
        }
        Instant tick = Instant.from(time).truncatedTo(ChronoUnit.MILLIS);
        if (tick.isBefore(Instant.EPOCH)) {
            throw refusal(parameter, text, "is before 1970. Use the time that the run was scheduled for");
        }
        return tick;
    }

    private static Refusal refusal(String parameter, String text, String fault) {
        return Refusal.badRequest(parameter + " = " + Refusal.quoted(text) + " " + fault);
    }
}
