package io.exclusiveschedule.internal.record;

import io.exclusiveschedule.RecordNames;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cron ticks of one job on this node, from all of its expressions. */
public final class Timetable {

    public static final Timetable NONE = of(List.of());

    private final List<Schedule> crons;
    private @Nullable String fingerprint;

    private Timetable(List<Schedule> crons) {
        this.crons = crons;
    }

    /** Intervals among the schedules are left out. */
    public static Timetable of(List<Schedule> schedules) {
        return new Timetable(schedules.stream().filter(Schedule::isCron).toList());
    }

    public boolean isEmpty() {
        return crons.isEmpty();
    }

    /** The same on all nodes that declare the same expressions and zones. */
    public String fingerprint() {
        String known = fingerprint;
        if (known == null) {
            known = RecordNames.hash(crons.stream()
                    .map(Schedule::description)
                    .distinct()
                    .sorted()
                    .collect(Collectors.joining(", ")));
            fingerprint = known;
        }
        return known;
    }

    public @Nullable Instant firstAfter(Instant time) {
        Instant first = null;
        for (Schedule cron : crons) {
            Instant tick = cron.dueAfter(time).orElse(null);
            first = tick == null ? first : Times.earlier(tick, first);
        }
        return first;
    }

    public boolean gives(Instant tick) {
        return tick.equals(firstAfter(tick.minusMillis(1)));
    }

    /** The ticks later than {@code after} and no later than {@code until}, oldest first. They are worked out lazily. */
    public Stream<Instant> between(Instant after, Instant until) {
        return Stream.iterate(firstAfter(after), tick -> tick != null && !tick.isAfter(until), this::firstAfter);
    }

    /** The latest of them, or null. */
    public @Nullable Instant latestBetween(Instant after, Instant until) {
        Instant first = after.isBefore(until) ? firstAfter(after) : null;
        if (first == null || first.isAfter(until)) {
            return null;
        }
        // Looking back in doubling steps keeps a frequent job with a long stretch cheap.
        for (Duration step = Duration.ofSeconds(1); ; step = step.multipliedBy(2)) {
            Instant from = Times.later(first, until.minus(step));
            Optional<Instant> latest = between(from, until).reduce((earlier, later) -> later);
            if (latest.isPresent() || from.equals(first)) {
                return latest.orElse(first);
            }
        }
    }

    /** Notes on whose wall clock the state's tick stands, if on any. */
    public State withWallClock(State state) {
        Instant tick = state.time(Fact.TICK);
        return wallClocks()
                .filter(clock -> tick.equals(clock.firstAfter(tick.minusMillis(1))))
                .findFirst()
                .map(clock -> state.with(Fact.CRON, clock.expression())
                        .with(Fact.ZONE, clock.zone().get()))
                .orElse(state);
    }

    /**
     * If a node in another zone ran the state's tick by one of these expressions: when this node's clocks show the same
     * local time. Ticks up to then have been served there.
     */
    public @Nullable Instant sameLocalTimeAs(State state) {
        ZoneId theirs = state.get(Fact.ZONE);
        if (theirs == null) {
            return null;
        }
        List<WallClock> ours = wallClocks()
                .filter(clock -> clock.expression().equals(state.get(Fact.CRON)))
                .toList();
        if (ours.isEmpty()
                || ours.stream()
                        .anyMatch(clock -> clock.zone().get().normalized().equals(theirs.normalized()))) {
            return null;
        }
        return ours.get(0).instantOf(LocalDateTime.ofInstant(state.time(Fact.TICK), theirs));
    }

    private Stream<WallClock> wallClocks() {
        return crons.stream().flatMap(cron -> cron.wallClock().stream());
    }
}
