package io.exclusiveschedule.internal.schedule;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.internal.record.Schedule;
import io.exclusiveschedule.internal.record.Timetable;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a job was told to do on this node.
 *
 * @param schedules those in force: not cancelled, and for an interval, past its initial delay
 * @param timetable the cron ticks of those
 * @param leader the job that it follows, in place of any schedule
 * @param recordsEveryTick false where other nodes may run a tick without writing the record
 */
public record Plan(
        LockSpec spec,
        Kind kind,
        List<Schedule> schedules,
        Timetable timetable,
        @Nullable String leader,
        boolean recordsEveryTick) {

    private static final Duration LONGEST_DELAY = Duration.ofHours(1);
    private static final Duration SHORTEST_POLL = Duration.ofMillis(30);
    private static final Duration LONGEST_POLL = Duration.ofSeconds(10);

    public Plan(LockSpec spec, Kind kind, List<Schedule> schedules, @Nullable String leader, boolean recordsEveryTick) {
        this(spec, kind, schedules, Timetable.of(schedules), leader, recordsEveryTick);
    }

    /** What the job's record stands for. */
    public enum Kind {
        /** Its runs. */
        WHOLE,
        /** The same, under a name that is worked out at each call. */
        DYNAMIC,
        /** Its rounds, whose work is done under the records of its keys. */
        KEYED,
        /** Nothing but the lock: every node's firing is a direct call. */
        UNCOUNTED
    }

    Stream<Schedule> intervals() {
        return schedules.stream().filter(schedule -> !schedule.isCron());
    }

    boolean isKeyed() {
        return kind == Kind.KEYED;
    }

    /** How late a cron tick may start. */
    Duration longestDelay() {
        return spec.catchUpWithin().orElse(LONGEST_DELAY);
    }

    /** Whether something can become due without a firing on this node, so that the record has to be watched. */
    boolean needsWatching() {
        return isKeyed()
                || leader != null
                || spec.rerunAbandoned()
                || spec.catchUpWithin().isPresent()
                || !spec.retryAfter().isEmpty();
    }

    /** A dead holder's lease lapses within one lease, so a rerun starts within one and a third. */
    Duration pollInterval() {
        Duration third =
                Collections.min(List.of(spec.lockAtMostFor(), longestDelay())).dividedBy(3);
        return Collections.min(List.of(LONGEST_POLL, Collections.max(List.of(SHORTEST_POLL, third))));
    }

    /** What the record has to say of the schedule; null if intervals are all that there is. */
    public @Nullable String fingerprint() {
        if (leader != null) {
            return RecordNames.hash("after " + leader);
        }
        return timetable.isEmpty() ? null : timetable.fingerprint();
    }
}
