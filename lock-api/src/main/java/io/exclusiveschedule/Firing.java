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

    /** How many runs of one tick may start, the first included. */
    public static final int MAX_ATTEMPTS = 3;

    private static final Firing DIRECT = new Firing(Kind.DIRECT, 0);

    /** The rules. With no scheduled run on record, all are due but {@link #RERUN} and a premature {@link #CATCH_UP}. */
    public enum Kind {
        /** Always due. Leaves the record's schedule part alone. */
        DIRECT,
        /** Due if the tick is later than the recorded one, or is that one and no attempt has started. */
        CRON,
        /** Due a period after the last start, or if that was on this node, or if no attempt has started. */
        FIXED_RATE,
        /** Due a delay after the last finish, or if that run never finished, or was on this node. */
        FIXED_DELAY,
        /** Due if the tick is the recorded one, is unfinished, and has attempts left. */
        RERUN,
        /** Due as {@link #CRON} is, if the tick is also later than the record's {@code catchUpAfter}. */
        CATCH_UP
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

    /** Another attempt at an abandoned tick. */
    public static Firing rerun(Instant tick) {
        return new Firing(Kind.RERUN, tick.toEpochMilli());
    }

    /** A late run of a cron tick that nobody ran. */
    public static Firing catchUp(Instant tick) {
        return new Firing(Kind.CATCH_UP, tick.toEpochMilli());
    }

    /** Whether the tick comes from a node's clock, and so must be checked against the store's. */
    public boolean isFromNodeClock() {
        return kind == Kind.CRON || kind == Kind.CATCH_UP;
    }
}
