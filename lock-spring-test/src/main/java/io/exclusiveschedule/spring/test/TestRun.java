package io.exclusiveschedule.spring.test;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Window;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A run that has ended, as {@link TestSchedule#runs} lists it. */
public final class TestRun {

    private final String name;
    private final Optional<Instant> tick;
    private final Optional<String> key;
    private final int attempt;
    private final Window window;
    private final Instant endedAt;
    private final Outcome outcome;
    private final @Nullable Throwable failure;

    TestRun(Lease lease, Instant endedAt, Outcome outcome, @Nullable Throwable failure) {
        this.name = lease.name();
        this.tick = lease.tick();
        this.key = lease.key();
        this.attempt = lease.attempt();
        this.window = lease.window();
        this.endedAt = endedAt;
        this.outcome = outcome;
        this.failure = failure;
    }

    /** The lock, which tells apart a job's dynamic names, and the entries of {@code scheduleAll}. */
    public String name() {
        return name;
    }

    /** See {@link Lease#tick()}. */
    public Optional<Instant> tick() {
        return tick;
    }

    /** See {@link Lease#key()}. */
    public Optional<String> key() {
        return key;
    }

    /** See {@link Lease#attempt()}. */
    public int attempt() {
        return attempt;
    }

    /** See {@link Lease#window()}. */
    public Window window() {
        return window;
    }

    /** When it ran, by the manual clock. A run takes no time on that. */
    public Instant at() {
        return endedAt;
    }

    /** How it ended; {@link Outcome#LOST} if its node crashed. */
    public Outcome outcome() {
        return outcome;
    }

    /** What the job threw. */
    public Optional<Throwable> failure() {
        return Optional.ofNullable(failure);
    }

    @Override
    public String toString() {
        return outcome + " at " + endedAt + ", attempt " + attempt
                + tick.map(time -> " of tick " + time).orElse("")
                + key.map(text -> ", key " + text).orElse("")
                + failure().map(thrown -> ": " + thrown).orElse("");
    }
}
