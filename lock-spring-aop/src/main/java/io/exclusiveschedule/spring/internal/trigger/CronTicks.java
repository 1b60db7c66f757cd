package io.exclusiveschedule.spring.internal.trigger;

import io.exclusiveschedule.internal.record.Schedule;
import io.exclusiveschedule.internal.record.Times;
import io.exclusiveschedule.internal.record.WallClock;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.TriggerContext;
import org.springframework.scheduling.support.CronExpression;
import org.springframework.scheduling.support.CronTrigger;
import org.springframework.scheduling.support.SimpleTriggerContext;

/**
 * A cron trigger that remembers its answers, so that each run knows the nominal time that it was fired for.
 *
 * <p>It is a queue, because a scheduler that hands runs to new threads asks for the next time while the last run is
 * still on its way.
 */
public final class CronTicks extends CronTrigger {

    private final CronTrigger trigger;
    private final ReentrantLock mutex = new ReentrantLock();
    private final NavigableSet<Instant> waiting = new TreeSet<>();
    private volatile Clock clock = Clock.system(ZoneId.systemDefault());
    private Instant taken = Instant.EPOCH;
    private int overtaken;
    private final Schedule schedule;
    private final boolean onWallClock;

    public CronTicks(CronTrigger trigger) {
        super(trigger.getExpression());
        this.trigger = trigger;
        ZoneId zone = SpringFields.zoneOf(trigger);
        String description = "cron " + getExpression() + (zone == null ? "" : " (" + zone + ")");
        // An application's own kind of trigger may leave out ticks, so it alone can say when it fires.
        this.onWallClock = namesTimesOfDay(getExpression())
                && trigger.getClass().getPackage().equals(CronTrigger.class.getPackage());
        this.schedule = onWallClock
                ? Schedule.cron(
                        description,
                        new WallClock(getExpression(), this::zone, CronExpression.parse(getExpression())::next))
                : Schedule.cron(description, this::firstAfter);
    }

    /** Whether neither the minute nor the hour field begins with a star. Of the macros, only the hourly one's does. */
    private static boolean namesTimesOfDay(String expression) {
        String[] fields = expression.strip().split("\\s+", -1);
        return fields.length == 1
                ? !fields[0].equalsIgnoreCase("@hourly")
                : !fields[1].startsWith("*") && !fields[2].startsWith("*");
    }

    Schedule schedule() {
        return schedule;
    }

    private ZoneId zone() {
        return Objects.requireNonNullElse(SpringFields.zoneOf(trigger), clock.getZone());
    }

    @Override
    public @Nullable Instant nextExecution(TriggerContext context) {
        clock = context.getClock();
        Instant next = onWallClock ? onWallClockAfter(context) : trigger.nextExecution(context);
        mutex.lock();
        try {
            if (next != null) {
                waiting.add(next);
            }
            return next;
        } finally {
            mutex.unlock();
        }
    }

    /**
     * The tick of the run that is starting. The clock only tells whether older ticks were dropped by the scheduler; a
     * run that is merely early or late gets its own.
     */
    public Instant take() {
        mutex.lock();
        try {
            Instant now = clock.instant();
            Instant due = waiting.floor(now.plusMillis(50));
            if (due == null && (waiting.isEmpty() || (overtaken > 0 && isNearerToTaken(now)))) {
                // A run that was thought dropped has come after all. It repeats a served tick instead of taking a
                // future one.
                overtaken = Math.max(0, overtaken - 1);
                return taken;
            }
            taken = due != null ? due : waiting.first();
            Set<Instant> used = waiting.headSet(taken, true);
            overtaken = used.size() - 1;
            used.clear();
            return taken;
        } finally {
            mutex.unlock();
        }
    }

    // As Spring does, it goes on from the end of the last run, and never gives a time twice.
    private @Nullable Instant onWallClockAfter(TriggerContext context) {
        Instant completed = context.lastCompletion();
        Instant from = completed == null ? clock.instant() : Times.later(completed, context.lastScheduledExecution());
        return schedule.dueAfter(from).orElse(null);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CronTicks ticks
                && trigger.getClass().equals(ticks.trigger.getClass())
                && trigger.equals(ticks.trigger)
                && schedule.description().equals(ticks.schedule.description());
    }

    @Override
    public int hashCode() {
        return trigger.hashCode();
    }

    private boolean isNearerToTaken(Instant now) {
        return Duration.between(taken, now).compareTo(Duration.between(now, waiting.first())) < 0;
    }

    // As if a run had just ended, because a trigger may be set to begin at some other time.
    private @Nullable Instant firstAfter(Instant time) {
        SimpleTriggerContext context = new SimpleTriggerContext(Clock.fixed(time, clock.getZone()));
        context.update(time, time, time);
        return trigger.nextExecution(context);
    }
}
