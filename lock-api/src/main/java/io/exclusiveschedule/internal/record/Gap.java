package io.exclusiveschedule.internal.record;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;

/** Two ticks that ran, with cron ticks between them that did not. */
public record Gap(Instant after, Instant before) {

    

    /** Adds the gap before the tick that the state is about to start, if there is one. */
    public static State note(State starting, Ledger before, Timetable timetable) {
        Instant tick = starting.time(Fact.TICK);
        Instant after = Times.later(before.servedThrough(), starting.get(Fact.SCHEDULE_SINCE));
        Instant next = before.tick() == null ? null : timetable.firstAfter(after);
        return next == null || !next.isBefore(tick) ? starting : starting.withLatest(Fact.GAPS, new Gap(after, tick));
    }

    /** The latest few, newest first. */
    public static List<Gap> in(State state) {
        return requireNonNullElse(state.get(Fact.GAPS), List.of());
    }

    static Gap parse(String text) {
        String[] times = text.split("-", 2);
        return new Gap(Instant.ofEpochMilli(Long.parseLong(times[0])), Instant.ofEpochMilli(Long.parseLong(times[1])));
    }

    String text() {
        return after.toEpochMilli() + "-" + before.toEpochMilli();
    }
}
