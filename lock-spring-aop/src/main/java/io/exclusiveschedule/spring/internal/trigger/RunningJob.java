package io.exclusiveschedule.spring.internal.trigger;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.Job;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.internal.keys.Rounds;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Schedule;
import io.exclusiveschedule.internal.schedule.Attempt;
import io.exclusiveschedule.internal.schedule.Dispatcher;
import io.exclusiveschedule.internal.schedule.JobHost;
import io.exclusiveschedule.internal.schedule.Plan;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.internal.runtime.Store;
import io.exclusiveschedule.spring.internal.runtime.Tick;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.Trigger;

/** A job that has a schedule on this node: the framework's side of its {@link Dispatcher}. It ends when cancelled. */
public abstract class RunningJob implements JobHost {

    private static final Logger log = LoggerFactory.getLogger(ExclusiveSchedule.class);

    /** Each schedule, with the way to its timer, which it has only once scheduling has begun. */
    private final Map<Schedule, Supplier<@Nullable Future<?>>> timers = new ConcurrentHashMap<>();

    private final ReentrantLock mutex = new ReentrantLock();
    private volatile @Nullable Dispatcher dispatcher;
    private volatile boolean cancelled;

    RunningJob() {}

    /** The declared name. */
    public abstract String name();

    public abstract Store store();

    /** As it is declared. */
    public abstract LockSpec spec();

    abstract Plan.Kind kind();

    /** Null for a job without keys. */
    public @Nullable Rounds rounds() {
        return null;
    }

    /** Calls the job on this thread, with this tick. */
    public abstract void deliver(Tick tick);

    /** Null until scheduling has begun. */
    abstract @Nullable TaskScheduler scheduler();

    /** Makes a task look like the job's own to the scheduler and to Actuator. */
    abstract Runnable asOwnTask(Runnable task);

    abstract Dispatcher newDispatcher();

    /** Made when first needed, because a job is found before its store can be looked up. */
    public final Dispatcher dispatcher() {
        Dispatcher known = dispatcher;
        if (known != null) {
            return known;
        }
        // Outside the mutex, since looking up the store may make beans.
        Store unused = store();
        mutex.lock();
        try {
            Dispatcher made = dispatcher;
            if (made == null) {
                made = newDispatcher();
                timers.keySet().forEach(made::add);
                dispatcher = made;
            }
            if (cancelled) {
                made.cancel();
            }
            return made;
        } finally {
            mutex.unlock();
        }
    }

    public final boolean isLive() {
        return !cancelled && (timers.isEmpty() || timers.keySet().stream().anyMatch(this::isLive));
    }

    /** Those that have not been cancelled. */
    public final List<Schedule> schedules() {
        return timers.keySet().stream().filter(this::isLive).toList();
    }

    /** Nothing more is started on this node. A run in progress goes on. */
    public void cancel() {
        mutex.lock();
        try {
            cancelled = true;
        } finally {
            mutex.unlock();
        }
        timers.values().stream().map(Supplier::get).filter(Objects::nonNull).forEach(timer -> timer.cancel(false));
        Optional.ofNullable(dispatcher).ifPresent(Dispatcher::cancel);
    }

    /** For a test: forgets all that this node has learned of the job, as a restart of the application would. */
    public final void restart() {
        dispatcher().cancel();
        dispatcher = null;
        if (scheduler() != null) {
            dispatcher().deploy();
        }
    }

    /** Has the job called with this tick on its scheduler. Returns false if that takes no task. */
    public final boolean offer(Tick tick) {
        return offer(() -> deliver(tick));
    }

    /** Does the work with what the job's scheduler, if it has one, puts around a task. Needs no thread of that one's. */
    public final <T> @Nullable T asTask(Job<T, Throwable> work) throws Throwable {
        TaskScheduler scheduler = scheduler();
        return scheduler == null ? work.run() : new BorrowedTask<>(work).runAsTaskOf(scheduler, this::asOwnTask);
    }

    /** Adds a schedule, and returns the task that its timer is to run. */
    final Runnable add(Schedule schedule, Supplier<@Nullable Instant> ticks, Supplier<@Nullable Future<?>> timer) {
        mutex.lock();
        try {
            timers.put(schedule, timer);
            Optional.ofNullable(dispatcher).ifPresent(known -> known.add(schedule));
        } finally {
            mutex.unlock();
        }
        return asOwnTask(() -> dispatcher().fired(schedule, ticks.get()));
    }

    @Override
    public final boolean isLive(Schedule schedule) {
        Future<?> timer = requireNonNull(timers.get(schedule)).get();
        return !cancelled && (timer == null || !timer.isCancelled());
    }

    @Override
    public final void call(Attempt attempt) {
        Rounds rounds = rounds();
        if (rounds == null) {
            deliver(Tick.of(attempt));
        } else {
            rounds.lead(attempt);
        }
    }

    @Override
    public final void seen(Ledger ledger, Instant storeTime) {
        Optional.ofNullable(rounds()).ifPresent(rounds -> rounds.seen(ledger, storeTime));
    }

    @Override
    public final void cancelled() {
        Optional.ofNullable(rounds()).ifPresent(Rounds::cancel);
    }

    // A trigger, because only that is shown the clock of the scheduler that a router picks.
    @Override
    public final boolean offer(Runnable task) {
        TaskScheduler scheduler = scheduler();
        AtomicBoolean asked = new AtomicBoolean();
        Trigger once =
                context -> asked.getAndSet(true) ? null : context.getClock().instant();
        try {
            return scheduler != null && scheduler.schedule(asOwnTask(task), once) != null;
        } catch (RejectedExecutionException refused) {
            log.debug("The scheduler took no task for \"{}\"; it will be asked again", name(), refused);
            return false;
        }
    }
}
