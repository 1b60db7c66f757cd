package io.exclusiveschedule;

import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The stretch of time that a run is to cover. One run's window begins where the last one that succeeded ended, so a
 * job that handles what lies in its window misses nothing, whatever failed or was skipped in between. Only ticks that were
 * given up under {@code everyTick} are left out.
 */
public final class Window {

    private final @Nullable Instant start;
    private final Instant end;

    private Window(@Nullable Instant start, Instant end) {
        this.start = start;
        this.end = end;
    }

    /**
     * A window. One whose start is not before its end is already covered, and has no length.
     *
     * @param start null for a job's first
     */
    public static Window of(@Nullable Instant start, Instant end) {
        return new Window(start != null && start.isAfter(end) ? end : start, end);
    }

    /** Inclusive. Empty until a run has succeeded: take everything before the end. */
    public Optional<Instant> start() {
        return Optional.ofNullable(start);
    }

    /** Exclusive: the tick, or the store's time at the start of a run that has none. */
    public Instant end() {
        return end;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Window window && Objects.equals(start, window.start) && end.equals(window.end);
    }

    @Override
    public int hashCode() {
        return Objects.hash(start, end);
    }

    @Override
    public String toString() {
        return start == null ? "before " + end : "from " + start + " until " + end;
    }
}
