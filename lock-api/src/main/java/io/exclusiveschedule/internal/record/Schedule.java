package io.exclusiveschedule.internal.record;

import io.exclusiveschedule.Firing;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One cron expression or interval of a job. Equal only to itself. */
public final class Schedule {

    private final String description;
    private final Firing.Kind kind;
    private final Duration interval;
    private final Function<Instant, @Nullable Instant> firstAfter;
    private final @Nullable WallClock wallClock;

    private Schedule(
            String description,
            Firing.Kind kind,
            Duration interval,
            Function<Instant, @Nullable Instant> firstAfter,
            @Nullable WallClock wallClock) {
        this.description = description;
        this.kind = kind;
        this.interval = interval;
        this.firstAfter = firstAfter;
        this.wallClock = wallClock;
    }

    /**
     * A cron schedule that keeps its rhythm in real time.
     *
     * @param firstAfter gives the first tick after a time, or null if there is none
     */
    public static Schedule cron(String description, Function<Instant, @Nullable Instant> firstAfter) {
        return new Schedule(description, Firing.Kind.CRON, Duration.ZERO, firstAfter, null);
    }

    /** A cron schedule that names times on the wall clock. */
    public static Schedule cron(String description, WallClock times) {
        return new Schedule(description, Firing.Kind.CRON, Duration.ZERO, times::firstAfter, times);
    }

    public static Schedule fixedRate(Duration period) {
        return interval("fixedRate", Firing.fixedRate(period));
    }

    public static Schedule fixedDelay(Duration delay) {
        return interval("fixedDelay", Firing.fixedDelay(delay));
    }

    private static Schedule interval(String attribute, Firing firing) {
        Duration length = Duration.ofMillis(firing.millis());
        return new Schedule(attribute + " " + length, firing.kind(), length, time -> time.plus(length), null);
    }

    /** For operators, such as {@code cron 0 0 2 * * * (UTC)}. A hash of it is stored, so its form never changes. */
    public String description() {
        return description;
    }

    public Firing.Kind kind() {
        return kind;
    }

    public boolean isCron() {
        return kind == Firing.Kind.CRON;
    }

    /** Zero for cron. */
    public Duration interval() {
        return interval;
    }

    /** The firing of an interval schedule. */
    public Firing intervalFiring() {
        return new Firing(kind, interval.toMillis());
    }

    /** When a job that last ran at this time is due again; empty for a cron expression that has no further tick. */
    public Optional<Instant> dueAfter(Instant time) {
        return Optional.ofNullable(firstAfter.apply(time));
    }

    Optional<WallClock> wallClock() {
        return Optional.ofNullable(wallClock);
    }

    @Override
    public String toString() {
        return description;
    }
}
