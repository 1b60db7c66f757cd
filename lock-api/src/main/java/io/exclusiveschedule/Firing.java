package io.exclusiveschedule;

import java.time.Duration;
import java.time.Instant;

/**
 * Why a caller wants to run, which decides when it is due.
 *
 * @param kind the rule
 * @param millis the tick in epoch milliseconds or the interval's length, by kind; 0 for a direct call
 */
public record Firing(Kind kind, long millis) {

    private static final Firing DIRECT = new Firing(Kind.DIRECT, 0);

    /** The rules. With no tick on record, all are due. */
    public enum Kind {
        /** Always due. Leaves the latest tick alone. */
        DIRECT,
        /** Due if no run has started for this tick or a later one. A rerun or retry is reported as this kind too. */
        CRON,
        /** Due a period after the last start, or if that was on this node. */
        FIXED_RATE,
        /** Due a delay after the last finish, or if that run never finished, or was on this node. */
        FIXED_DELAY
    }

    public Firing {
        if (millis < 0) {
            throw new IllegalArgumentException(
                    "A " + kind + " firing of " + millis + " ms is negative: use a tick after 1970 or a real interval");
        }
    }

    /** A call that belongs to no schedule. */
    public static Firing direct() {
        return DIRECT;
    }

    /** A firing with a nominal time that every node agrees on. */
    public static Firing cron(Instant tick) {
        return new Firing(Kind.CRON, tick.toEpochMilli());
    }

    /** A firing of a job that starts once per period. */
    public static Firing fixedRate(Duration period) {
        return new Firing(Kind.FIXED_RATE, period.toMillis());
    }

    /** A firing of a job that rests between runs. */
    public static Firing fixedDelay(Duration delay) {
        return new Firing(Kind.FIXED_DELAY, delay.toMillis());
    }
}
