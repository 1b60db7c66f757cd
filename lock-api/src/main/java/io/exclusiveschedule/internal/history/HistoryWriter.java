package io.exclusiveschedule.internal.history;

import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryLimits;
import io.exclusiveschedule.HistoryStore;
import io.exclusiveschedule.internal.history.HistoryBuffer.Slot;
import io.exclusiveschedule.internal.lease.DaemonThreads;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends entries to the store on one thread of its own. Those who hand them in never wait for the store.
 *
 * <p>An entry goes out at once if the writer is idle. After each write the writer rests, so a busy node makes a few
 * large writes a second, and a short run is written once and not twice. A batch that fails is sent again later, in
 * halves, so that one entry which the store will not take cannot block the rest.
 */
final class HistoryWriter {
    private static final Logger log = LoggerFactory.getLogger(HistoryWriter.class);
    private static final int LARGEST_BATCH = 500;
    private static final Duration LONG_RUN = Duration.ofSeconds(1);

    /**
     * The writer's bounds.
     *
     * @param rest after a write
     * @param retryAfter the rest after a failure
     * @param giveUpAfter how long an entry is sent again
     * @param flushWithin how long closing waits for the last entries
     */
    record Pace(int capacity, Duration rest, Duration retryAfter, Duration giveUpAfter, Duration flushWithin) {
        static final Pace STANDARD = new Pace(
                10_000, Duration.ofMillis(250), Duration.ofSeconds(2), Duration.ofMinutes(10), Duration.ofSeconds(5));
    }

    private final HistoryStore store;
    private final HistoryLimits limits;
    private final Pace pace;
    private final Thread thread = DaemonThreads.named("history").newThread(this::work);

    // Guarded by the buffer, which is never held during a call to the store.
    private final HistoryBuffer buffer;
    private boolean idle;
    private boolean urgent;
    private boolean closed;

    // The writer's thread alone uses these.
    private final HistoryPruning pruning;
    private int batchSize = LARGEST_BATCH;
    private boolean failing;

    private HistoryWriter(HistoryStore store, HistoryLimits limits, Pace pace) {
        this.store = store;
        this.limits = limits;
        this.pace = pace;
        this.buffer = new HistoryBuffer(pace.capacity());
        this.pruning = new HistoryPruning(store, limits, System.nanoTime());
    }

    static HistoryWriter start(HistoryStore store, HistoryLimits limits, Pace pace) {
        HistoryWriter writer = new HistoryWriter(store, limits, pace);
        writer.thread.start();
        return writer;
    }

    /** Hands in the slot's start, or later its end. */
    void put(Slot slot, HistoryEntry entry) {
        long now = System.nanoTime();
        synchronized (buffer) {
            // Until its end is stored, a long run with a successor looks much like one whose node died.
            boolean endsLongRun = slot.mayBeStored && now - slot.changedAt > LONG_RUN.toNanos();
            buffer.put(slot, entry, now);
            if (closed && !thread.isAlive()) {
                buffer.dropAll();
            }
            if (!urgent && (endsLongRun || buffer.size() >= LARGEST_BATCH)) {
                urgent = true;
            } else if (!idle) {
                return;
            }
            idle = false;
        }
        LockSupport.unpark(thread);
    }

    long dropped() {
        synchronized (buffer) {
            return buffer.dropped();
        }
    }

    /** Writes what is waiting, for a limited time, and counts the rest as dropped. */
    void close() {
        synchronized (buffer) {
            if (closed) {
                return;
            }
            closed = true;
        }
        LockSupport.unpark(thread);
        try {
            thread.join(pace.flushWithin().toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        synchronized (buffer) {
            buffer.dropAll();
        }
        thread.interrupt();
        if (dropped() > 0) {
            log.warn("The history has dropped {} runs since start-up", dropped());
        }
    }

    private void work() {
        boolean last = false;
        while (!last) {
            awaitWork();
            boolean closing = isClosed();
            boolean written = writeBatch(closing);
            if (written) {
                prune();
            }
            synchronized (buffer) {
                last = closing && (!written || buffer.size() == 0);
            }
            rest(written);
        }
    }

    private void awaitWork() {
        while (true) {
            long nanos = pruning.nanosUntilDue(System.nanoTime());
            synchronized (buffer) {
                idle = nanos > 0 && !closed && buffer.size() == 0;
                if (!idle) {
                    return;
                }
            }
            park(nanos);
        }
    }

    private void rest(boolean afterSuccess) {
        long end = System.nanoTime() + (afterSuccess ? pace.rest() : pace.retryAfter()).toNanos();
        while (end - System.nanoTime() > 0) {
            synchronized (buffer) {
                if (closed || (afterSuccess && urgent)) {
                    return;
                }
            }
            park(end - System.nanoTime());
        }
    }

    private static void park(long nanos) {
        // A store's client may leave the flag set, which would turn waiting into spinning.
        Thread.interrupted();
        LockSupport.parkNanos(nanos);
    }

    private boolean isClosed() {
        synchronized (buffer) {
            return closed;
        }
    }

    private boolean writeBatch(boolean lastChance) {
        List<Slot> batch;
        List<HistoryEntry> entries;
        synchronized (buffer) {
            batch = buffer.take(batchSize);
            entries = batch.stream().map(slot -> slot.entry).toList();
            urgent = buffer.size() > 0;
        }
        if (batch.isEmpty()) {
            return true;
        }
        try {
            store.write(entries, limits);
        } catch (RuntimeException | Error e) {
            synchronized (buffer) {
                buffer.putBack(batch, System.nanoTime() - pace.giveUpAfter().toNanos());
                if (lastChance) {
                    buffer.dropAll();
                }
            }
            batchSize = Math.max(1, batch.size() / 2);
            if (!failing) {
                log.warn("The history cannot be written. Jobs go on, and their entries are sent again for a while", e);
            }
            failing = true;
            return false;
        }
        if (failing) {
            log.info("The history is being written again; {} runs were dropped since start-up", dropped());
        }
        failing = false;
        batchSize = Math.min(LARGEST_BATCH, batchSize * 2);
        pruning.written(entries);
        return true;
    }

    private void prune() {
        try {
            pruning.pruneSome(System.nanoTime());
        } catch (RuntimeException | Error e) {
            log.warn("The history could not be pruned, and stays over its limits until the next try: {}", e.toString());
        }
    }
}
