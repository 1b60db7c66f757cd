package io.exclusiveschedule.spring.internal.runtime;

import io.exclusiveschedule.internal.lease.Workers;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Delayed;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.support.SimpleTriggerContext;

/** A scheduler without threads, for tests: its tasks are timers of workers whose time is turned by hand. */
public class ManualScheduler implements TaskScheduler {

    private final Workers workers;
    private final Clock clock;
    private final Set<Entry> entries = Collections.synchronizedSet(new LinkedHashSet<>());

    public ManualScheduler(Workers workers, Clock clock) {
        this.workers = workers;
        this.clock = clock;
    }

    /** Each task is run through this. */
    protected void execute(Runnable task) {
        task.run();
    }

    /** Times all tasks as if they had only just been given, as a restart of the application would. */
    public final void restart() {
        List.copyOf(entries).forEach(Entry::begin);
    }

    @Override
    public final Clock getClock() {
        return clock;
    }

    @Override
    public final ScheduledFuture<?> schedule(Runnable task, Trigger trigger) {
        Entry entry = new Entry(task, trigger);
        entries.add(entry);
        entry.begin();
        return entry;
    }

    @Override
    public final ScheduledFuture<?> schedule(Runnable task, Instant start) {
        return schedule(task, start, last -> null);
    }

    @Override
    public final ScheduledFuture<?> scheduleAtFixedRate(Runnable task, Instant start, Duration period) {
        return schedule(task, start, last -> last.plus(period));
    }

    @Override
    public final ScheduledFuture<?> scheduleAtFixedRate(Runnable task, Duration period) {
        return scheduleAtFixedRate(task, clock.instant(), period);
    }

    @Override
    public final ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, Instant start, Duration delay) {
        return schedule(task, start, last -> clock.instant().plus(delay));
    }

    @Override
    public final ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, Duration delay) {
        return scheduleWithFixedDelay(task, clock.instant(), delay);
    }

    private ScheduledFuture<?> schedule(Runnable task, Instant start, Function<Instant, @Nullable Instant> following) {
        Duration initialDelay = Duration.between(clock.instant(), start);
        return schedule(task, context -> {
            Instant last = context.lastScheduledExecution();
            return last == null ? clock.instant().plus(initialDelay) : following.apply(last);
        });
    }

    private final class Entry extends CompletableFuture<Boolean> implements ScheduledFuture<Boolean> {

        private final Runnable task;
        private final Trigger trigger;
        private volatile Future<?> timer = completedFuture(true);
        private volatile Instant due = Instant.EPOCH;

        Entry(Runnable task, Trigger trigger) {
            this.task = task;
            this.trigger = trigger;
        }

        void begin() {
            timer.cancel(false);
            arm(new SimpleTriggerContext(clock));
        }

        private void arm(SimpleTriggerContext context) {
            Instant next = isCancelled() ? null : trigger.nextExecution(context);
            if (next != null) {
                due = next;
                timer = workers.schedule(() -> fire(context), getDelay(TimeUnit.NANOSECONDS));
            } else if (!isRepeatedByRestart()) {
                entries.remove(this);
                complete(true);
            }
        }

        // A task that runs once after an initial delay does so again after each start.
        private boolean isRepeatedByRestart() {
            return !isCancelled() && trigger.nextExecution(new SimpleTriggerContext(clock)) != null;
        }

        private void fire(SimpleTriggerContext context) {
            Instant began = clock.instant();
            try {
                execute(task);
            } finally {
                context.update(due, began, clock.instant());
                arm(context);
            }
        }

        @Override
        public boolean cancel(boolean interrupt) {
            timer.cancel(false);
            entries.remove(this);
            return super.cancel(interrupt);
        }

        @Override
        public long getDelay(TimeUnit unit) {
            return unit.convert(Duration.between(clock.instant(), due));
        }

        @Override
        public int compareTo(Delayed other) {
            return Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
        }
    }
}
