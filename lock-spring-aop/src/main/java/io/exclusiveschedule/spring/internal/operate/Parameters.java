package io.exclusiveschedule.spring.internal.operate;

import io.exclusiveschedule.internal.record.Timetable;
import java.text.Normalizer;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Reads the endpoint's parameters, which all arrive as text. */
final class Parameters {
    private static final Pattern ACCENTS = Pattern.compile("\\p{M}");

    private Parameters() {}

    static boolean flag(String parameter, @Nullable String text) {
        if (text != null && !text.strip().matches("(?i)true|false")) {
            throw Refusal.badRequest(parameter + " = " + Refusal.quoted(text) + " is not allowed. Use true or false");
        }
        return text != null && Boolean.parseBoolean(text.strip());
    }

    /** Finds the text in a name, whatever the case and the accents of either. Null if there is nothing to look for. */
    static @Nullable Predicate<String> search(@Nullable String text) {
        String wanted = text == null ? "" : folded(text.strip());
        return wanted.isEmpty() ? null : name -> folded(name).contains(wanted);
    }

    // Upper case, because that also makes the Turkish dotless i and the German sharp s plain.
    private static String folded(String text) {
        return ACCENTS.matcher(Normalizer.normalize(text, Normalizer.Form.NFKD))
                .replaceAll("")
                .toUpperCase(Locale.ROOT);
    }

    static int number(String parameter, @Nullable String text, int fallback, int least, int most) {
        if (text == null) {
            return fallback;
        }
        int number = text.strip().matches("[0-9]{1,9}") ? Integer.parseInt(text.strip()) : -1;
        if (number < least || number > most) {
            throw Refusal.badRequest(parameter + " = " + Refusal.quoted(text)
                    + " is not allowed. Use a whole number from " + least + " to " + most);
        }
        return number;
    }

    /** Empty if there is no filter. */
    static Set<String> outcomes(@Nullable String text, List<String> allowed) {
        Set<String> outcomes = new HashSet<>();
        for (String outcome : StringUtils.tokenizeToStringArray(text, ",")) {
            String name = outcome.toUpperCase(Locale.ROOT).replace('-', '_');
            if (!allowed.contains(name)) {
                throw Refusal.badRequest(Refusal.quoted(outcome) + " is no outcome here. Use some of " + allowed);
            }
            outcomes.add(name);
        }
        return outcomes;
    }

    static @Nullable String cursor(@Nullable String text) {
        return text == null || text.isEmpty() ? null : text;
    }

    /** The time itself may be ahead, as the end of today is. */
    static void refuseFutureTicks(String parameter, Instant time, Timetable timetable, Instant now) {
        Instant next = timetable.firstAfter(now);
        if (next != null && !next.isAfter(time)) {
            throw Refusal.badRequest(parameter + " = " + time + " takes in the tick " + next
                    + ", which is in the future. Use a time up to the store's, " + now);
        }
    }

    /** No key has a line feed in it, so each is on a line of its own. */
    static List<String> keys(@Nullable String text) {
        return text == null ? List.of() : List.of(text.strip().split("\\s*\n\\s*", -1));
    }

    /** A future tick would count as served, and silence the schedule until then. */
    static Instant pastTick(Target job, String text) {
        Instant tick = TickText.parse(text);
        Instant now = job.records().read(List.of()).time();
        if (tick.isAfter(now)) {
            throw Refusal.badRequest("tick = " + Refusal.quoted(text) + " is in the future: the store's time is " + now
                    + ". Use the time that the run was scheduled for, once it has come");
        }
        return tick;
    }
}
