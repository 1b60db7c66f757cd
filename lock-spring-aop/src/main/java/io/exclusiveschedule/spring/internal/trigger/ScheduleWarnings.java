package io.exclusiveschedule.spring.internal.trigger;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.internal.record.Schedule;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Warns of schedules that work, but probably not as their author thinks. */
final class ScheduleWarnings {

    private static final Logger log = LoggerFactory.getLogger(ExclusiveSchedule.class);

    private static final int TICKS_AHEAD = 10;

    private ScheduleWarnings() {}

    static void of(RunningJob job) {
        ofNoTicks(job.spec().name(), job.schedules());
        ofRetries(job.spec(), job.schedules());
    }

    private static void ofNoTicks(String job, List<Schedule> schedules) {
        schedules.stream()
                .filter(schedule -> schedule.dueAfter(Instant.now()).isEmpty())
                .forEach(schedule -> log.warn(
                        "\"{}\" has {}, which never fires. Correct the date, or write \"-\" for a job that is only run by hand",
                        job,
                        schedule));
    }

    private static void ofRetries(LockSpec spec, List<Schedule> schedules) {
        List<Duration> delays = spec.retryAfter();
        // Under everyTick, later ticks wait for the retries.
        if (delays.isEmpty() || spec.everyTick()) {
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
