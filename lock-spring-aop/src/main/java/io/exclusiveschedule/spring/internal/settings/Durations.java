package io.exclusiveschedule.spring.internal.settings;

import java.time.Duration;
import org.springframework.format.datetime.standard.DurationFormatterUtils;

/** Reads a duration for whoever must report a bad one. */
public final class Durations {

    static final String CURE = "That is no duration: write it like 30s, 14m, PT30S or 5000 (ms)";

    private Durations() {}

    public static Duration parse(String text) {
        try {
            return DurationFormatterUtils.detectAndParse(text.strip());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(CURE, e);
        }
    }
}
