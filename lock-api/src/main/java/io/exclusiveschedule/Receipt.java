package io.exclusiveschedule;

import java.time.Instant;

/**
 * What a fenced job's own transaction has committed along with its work. It only moves forward. Both times are whole
 * milliseconds, and the epoch until there is one.
 *
 * @param tick the latest tick that is done
 * @param windowEnd the end of the latest window that is done
 */
public record Receipt(Instant tick, Instant windowEnd) {

    /** Nothing has been committed. */
    public static final Receipt NONE = ofMillis(0, 0);

    /** From the numbers that a database keeps. */
    public static Receipt ofMillis(long tick, long windowEnd) {
        return new Receipt(Instant.ofEpochMilli(tick), Instant.ofEpochMilli(windowEnd));
    }

    /** All that either of the two says is done. */
    public Receipt and(Receipt other) {
        return ofMillis(
                Math.max(tick.toEpochMilli(), other.tick.toEpochMilli()),
                Math.max(windowEnd.toEpochMilli(), other.windowEnd.toEpochMilli()));
    }
}
