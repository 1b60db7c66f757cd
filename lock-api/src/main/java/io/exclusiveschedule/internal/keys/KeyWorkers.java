package io.exclusiveschedule.internal.keys;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.internal.lease.ActiveRun;
import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.lease.RunEnd;
import io.exclusiveschedule.internal.lease.RunStarts;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The threads on which one node runs one job's keys. They outlast a round, as a slow key does. */
final class KeyWorkers {

    private final KeyedJob job;
    private final Executor threads;
    private final Semaphore free;
    private final @Nullable ClusterSlots clusterSlots;
    private final Set<KeyRun> running = ConcurrentHashMap.newKeySet();
    private final Runnable onFree;

    /** The listener hears whenever a key's work has ended. */
    KeyWorkers(KeyedJob job, Leases leases, Runnable onFree) {
        this.job = job;
        this.threads = leases.workers().newPool("key", job.parallelism());
        this.free = new Semaphore(job.parallelism());
        this.clusterSlots =
                job.clusterParallelism() == 0 ? null : new ClusterSlots(job.spec(), job.clusterParallelism(), leases);
        this.onFree = onFree;
    }

    /** Takes as many places as are free and wanted, which may be none. Each must be started or cancelled. */
    List<KeyRun> reserve(int wanted) {
        int count = free.drainPermits();
        List<KeyRun> places = List.of();
        try {
            int most = Math.min(count, wanted);
            places = clusterSlots == null || most == 0
                    ? Stream.generate(() -> new KeyRun(null)).limit(most).toList()
                    : clusterSlots.take(most).stream().map(KeyRun::new).toList();
            return places;
        } finally {
            free.release(count - places.size());
        }
    }

    boolean hasFreeThread() {
        return free.availablePermits() > 0;
    }

    boolean areAllFree() {
        return free.availablePermits() == job.parallelism();
    }

    /**
     * Interrupts the keys that were claimed before this order to stop, whichever round they belong to. Each reading of the
     * round brings the order anew. Kept here, it would outlive a record that the store loses, and stop every later key.
     */
    void stopAllBefore(Instant order) {
        for (KeyRun key : running) {
            if (order.isAfter(key.knownStop)) {
                key.ordered = true;
                key.stopIfOrdered();
            }
        }
    }

    void close() {
        Optional.ofNullable(clusterSlots).ifPresent(ClusterSlots::close);
    }

    /** A place for one key, and then its run. */
    final class KeyRun {

        private final ClusterSlots.@Nullable Slot slot;
        private volatile Instant knownStop = Instant.MAX;
        private volatile boolean ordered;
        private volatile @Nullable ActiveRun run;

        private KeyRun(ClusterSlots.@Nullable Slot slot) {
            this.slot = slot;
        }

        /**
         * Runs a key that has been granted.
         *
         * @param stop the latest order to stop that the claim knew of
         * @param released is told how the key ended; of nothing if it never began
         */
        void start(KeyList.Key key, RunStarts.Answer grant, Instant stop, Consumer<@Nullable RunEnd> released) {
            knownStop = stop;
            running.add(this);
            threads.execute(() -> {
                ActiveRun begun = null;
                try {
                    begun = grant.begin().run();
                } finally {
                    if (begun == null) {
                        cancel();
                        released.accept(null);
                    }
                }
                if (begun != null) {
                    execute(key, begun, released);
                }
            });
        }

        /** As {@link #start}, on this thread. If the key gets no run, nobody is told. */
        void runHere(KeyList.Key key, Supplier<@Nullable ActiveRun> begin, Consumer<@Nullable RunEnd> released) {
            ActiveRun begun = null;
            try {
                begun = begin.get();
            } finally {
                if (begun == null) {
                    cancel();
                }
            }
            if (begun != null) {
                execute(key, begun, released);
            }
        }

        private void execute(KeyList.Key key, ActiveRun begun, Consumer<@Nullable RunEnd> released) {
            begun.releaseInBackground(
                    () -> {
                        cancel();
                        onFree.run();
                    },
                    released);
            run = begun;
            stopIfOrdered();
            if (slot != null) {
                slot.hold(begun);
            }
            job.run(key, begun);
        }

        /** Frees the place. */
        void cancel() {
            running.remove(this);
            if (slot != null) {
                requireNonNull(clusterSlots).put(slot);
            }
            free.release();
        }

        boolean hasOutlivedItsLease() {
            ActiveRun begun = run;
            return begun != null && running.contains(this) && !begun.lease().isHeld();
        }

        private void stopIfOrdered() {
            ActiveRun begun = run;
            if (ordered && begun != null) {
                begun.stop();
            }
        }
    }
}
