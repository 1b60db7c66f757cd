package io.exclusiveschedule.spring.internal.trigger;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.internal.schedule.Schedule;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.support.CronExpression;

/** Warns of schedules that work, but probably not as their author thinks. */
final class ScheduleWarnings {

    private static final Logger log = LoggerFactory.getLogger(ExclusiveSchedule.class);
    private static final int CLOCK_CHANGES_AHEAD = 20;
    private static final int TICKS_AHEAD = 10;

    private ScheduleWarnings() {}

    static void ofClockChanges(String job, CronTicks cron) {
        clockChange(cron.getExpression(), cron.zone(), Instant.now())
                .ifPresent(what -> log.warn(
                        "\"{}\" has {}, which {}. Schedule it in UTC, or at another hour", job, cron.schedule(), what));
    }

    /** What the next change of the zone's clocks that meets a tick does to it. */
    static Optional<String> clockChange(String expression, ZoneId zone, Instant now) {
        CronExpression cron = CronExpression.parse(expression);
        return Stream.iterate(
                        zone.getRules().nextTransition(now),
                        Objects::nonNull,
                        change -> zone.getRules().nextTransition(change.getInstant()))
                .limit(CLOCK_CHANGES_AHEAD)
                .filter(change -> meets(cron, change))
                .findFirst()
                .map(change -> (change.isGap() ? "does not fire on " : "fires twice on ")
                        + startOf(change).toLocalDate() + ", when the clocks of " + zone + " go "
                        + (change.isGap() ? "forward" : "back"));
    }

    // A job that fires in the following hour too, as an hourly one does, just keeps its rhythm.
    private static boolean meets(CronExpression cron, ZoneOffsetTransition change) {
        Duration length = change.getDuration().abs();
        return firesWithin(cron, startOf(change), length)
                && !firesWithin(cron, startOf(change).plus(length), Duration.ofHours(1));
    }

    private static LocalDateTime startOf(ZoneOffsetTransition change) {
        return change.isGap() ? change.getDateTimeBefore() : change.getDateTimeAfter();
    }

    private static boolean firesWithin(CronExpression cron, LocalDateTime start, Duration length) {
        LocalDateTime tick = cron.next(start.minusSeconds(1));
        return tick != null && tick.isBefore(start.plus(length));
    }

    static void ofNoTicks(String job, List<Schedule> schedules) {
        schedules.stream()
                .filter(schedule -> schedule.dueAfter(Instant.now()).isEmpty())
                .forEach(schedule -> log.warn(
                        "\"{}\" has {}, which never fires. Correct the date, or write \"-\" for a job that is only run by hand",
                        job,
                        schedule));
    }

    static void ofRetries(LockSpec spec, List<Schedule> schedules) {
        List<Duration> delays = spec.retryAfter();
        if (delays.isEmpty()) {
            return;
        }
        for (Schedule schedule : schedules) {
            // An interval starts anew with each attempt, while cron ticks come when they come.
            Duration needed =
                    schedule.isCron() ? delays.stream().reduce(Duration.ZERO, Duration::plus) : Collections.max(delays);
            shortestGap(schedule)
                    .filter(gap -> needed.compareTo(gap) >= 0)
                    .ifPresent(gap -> log.warn(
                            "The retryAfter of \"{}\", {}, outlasts the {} between the runs of {}. The next tick ends"
                                    + " the retries, so the later ones never happen: shorten the delays",
                            spec.job(),
                            delays,
                            gap,
                            schedule));
        }
    }

    private static Optional<Duration> shortestGap(Schedule schedule) {
        return Stream.iterate(
                        schedule.dueAfter(Instant.now()), Optional::isPresent, tick -> schedule.dueAfter(tick.get()))
                .limit(TICKS_AHEAD)
                .flatMap(Optional::stream)
                .flatMap(tick -> schedule.dueAfter(tick).map(next -> Duration.between(tick, next)).stream())
                .min(Comparator.naturalOrder());
    }
}
