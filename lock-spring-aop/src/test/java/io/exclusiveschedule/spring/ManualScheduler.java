package io.exclusiveschedule.spring;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Delayed;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.support.SimpleTriggerContext;

/** A one-thread scheduler that a test turns by hand. Its clock may be off; its delays are true. */
final class ManualScheduler implements TaskScheduler {

    volatile Duration offset = Duration.ZERO;
    volatile ZoneId zone = ZoneOffset.UTC;
    volatile UnaryOperator<Runnable> decorator = task -> task;

    private final InstantSource trueTime;
    private final Queue<Entry> entries = new ConcurrentLinkedQueue<>();

    ManualScheduler(InstantSource trueTime) {
        this.trueTime = trueTime;
    }

    @Override
    public Clock getClock() {
        return ((InstantSource) () -> trueTime.instant().plus(offset)).withZone(zone);
    }

    /** Never a task that is running, which may itself let time pass. */
    Optional<Entry> next() {
        entries.removeIf(Entry::isCancelled);
        return entries.stream().filter(entry -> !entry.running).min(Comparator.comparing(Entry::due));
    }

    /** Fires the next task now, whether or not it is due. */
    void fireNext() {
        next().orElseThrow().fire();
    }

    void clear() {
        entries.clear();
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, Trigger trigger) {
        SimpleTriggerContext context = new SimpleTriggerContext(getClock());
        return add(task, trigger.nextExecution(context), last -> {
            context.update(last, last, getClock().instant());
            return trigger.nextExecution(context);
        });
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, Instant start) {
        return add(task, start, last -> null);
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, Instant start, Duration period) {
        return add(task, start, last -> last.plus(period));
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, Duration period) {
        return scheduleAtFixedRate(task, getClock().instant(), period);
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, Instant start, Duration delay) {
        return add(task, start, last -> getClock().instant().plus(delay));
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, Duration delay) {
        return scheduleWithFixedDelay(task, getClock().instant(), delay);
    }

    private Entry add(Runnable task, Instant first, UnaryOperator<Instant> following) {
        Entry entry = new Entry(task, first, following);
        entries.add(entry);
        return entry;
    }

    final class Entry extends CompletableFuture<Object> implements ScheduledFuture<Object> {

        private final Runnable task;
        private final UnaryOperator<Instant> following;
        private Instant onOwnClock;
        private volatile boolean running;

        Entry(Runnable task, Instant first, UnaryOperator<Instant> following) {
            this.task = task;
            this.onOwnClock = first;
            this.following = following;
        }

        Instant due() {
            return onOwnClock.minus(offset);
        }

        void fire() {
            running = true;
            try {
                decorator.apply(task).run();
            } finally {
                running = false;
                Instant next = following.apply(onOwnClock);
                if (next == null) {
                    entries.remove(this);
                    complete(null);
                } else {
                    onOwnClock = next;
                }
            }
        }

        @Override
        public long getDelay(TimeUnit unit) {
            return unit.convert(Duration.between(trueTime.instant(), due()));
        }

        @Override
        public int compareTo(Delayed other) {
            return Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
        }
    }
}
