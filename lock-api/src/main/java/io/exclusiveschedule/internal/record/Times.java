package io.exclusiveschedule.internal.record;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Comparisons of instants. */
public final class Times {

    private Times() {}

    public static Instant later(Instant one, @Nullable Instant other) {
        return other != null && other.isAfter(one) ? other : one;
    }

    public static Instant earlier(Instant one, @Nullable Instant other) {
        return other != null && other.isBefore(one) ? other : one;
    }
}
