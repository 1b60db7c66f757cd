package io.exclusiveschedule.benchmarks;

import static java.util.Objects.requireNonNull;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.concurrent.ScheduledFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.scheduling.support.CronTrigger;
import org.springframework.scheduling.support.SimpleTriggerContext;

/** Fires one cron task on the caller's thread, tick after tick, as fast as it is asked to. For one thread only. */
@SuppressWarnings("serial")
final class HandScheduler extends ThreadPoolTaskScheduler {

    /** The ticks outrun the store's clock, by up to this much. */
    static final String CLOCK_SKEW = "365d";

    // Ahead of the clock, since a node that fires a tick of the past runs the latest one in its place.
    private Instant tick = Instant.now().plus(Duration.ofDays(1));
    private @Nullable Runnable task;
    private @Nullable Trigger trigger;

    @Override
    public @Nullable ScheduledFuture<?> schedule(Runnable task, Trigger trigger) {
        if (!(trigger instanceof CronTrigger)) {
            // A call that the library makes by itself.
            return super.schedule(task, trigger);
        }
        this.task = task;
        this.trigger = trigger;
        return schedule(() -> {}, Instant.now().plus(Guard.LEASE));
    }

    /** Does what a scheduler does for each firing: asks the trigger for its time, and runs the task. */
    void fire() {
        SimpleTriggerContext afterLast = new SimpleTriggerContext(Clock.fixed(tick, ZoneOffset.UTC));
        afterLast.update(tick, tick, tick);
        tick = requireNonNull(requireNonNull(trigger).nextExecution(afterLast));
        requireNonNull(task).run();
    }
}
