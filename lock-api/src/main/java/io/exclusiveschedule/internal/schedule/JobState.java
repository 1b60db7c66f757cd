package io.exclusiveschedule.internal.schedule;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.internal.lease.ActiveLease;
import io.exclusiveschedule.internal.lease.Workers;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One job's {@link Machine} and its run on this node, shared between threads. */
final class JobState {

    volatile @Nullable ActiveLease running;

    private final Workers workers;
    private final AtomicReference<Machine> machine;

    JobState(Workers workers) {
        this.workers = workers;
        this.machine = new AtomicReference<>(Machine.deployed(workers.nanoTime()));
    }

    Machine machine() {
        return requireNonNull(machine.get());
    }

    /** Returns the machine as it was before the event. */
    Machine apply(UnaryOperator<Machine> event) {
        return machine.getAndUpdate(event);
    }

    /** The same for an event that needs the time. */
    void applyNow(BiFunction<Machine, Long, Machine> event) {
        apply(before -> event.apply(before, workers.nanoTime()));
    }

    boolean replace(Machine expected, Machine next) {
        return machine.compareAndSet(expected, next);
    }

    /** Returns false if the job was doing something else. */
    boolean move(Machine.Activity from, Machine.Activity to) {
        return apply(before -> before.activity() == from ? before.beginning(to, workers.nanoTime()) : before)
                        .activity()
                == from;
    }

    /** Only once the record has been read. */
    Instant storeTime() {
        return requireNonNull(machine().known()).timeAt(workers.nanoTime());
    }

    boolean isRunning() {
        ActiveLease lease = running;
        return lease != null && lease.isHeld();
    }
}
