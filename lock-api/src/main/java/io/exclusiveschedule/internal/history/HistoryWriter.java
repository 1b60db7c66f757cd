package io.exclusiveschedule.internal.history;

import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryLimits;
import io.exclusiveschedule.HistoryStore;
import io.exclusiveschedule.internal.history.HistoryBuffer.Slot;
import io.exclusiveschedule.internal.lease.DaemonThreads;
import io.exclusiveschedule.internal.lease.Loop;
import io.exclusiveschedule.internal.lease.Workers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends entries to the store in the background. Those who hand them in never wait for the store.
 *
 * <p>An entry goes out at once if the writer is idle. After each write the writer rests, so a busy node makes a few
 * large writes a second, and a short run is written once and not twice. A batch that fails is sent again later, in
 * halves, so that one entry which the store will not take cannot block the rest.
 */
final class HistoryWriter {

    private static final Logger log = LoggerFactory.getLogger(HistoryWriter.class);
    private static final int CAPACITY = 10_000;
    private static final int LARGEST_BATCH = 500;
    private static final long REST = Duration.ofMillis(250).toNanos();
    private static final long REST_AFTER_FAILURE = Duration.ofSeconds(2).toNanos();
    private static final long GIVE_UP_AFTER = Duration.ofMinutes(10).toNanos();

    private final HistoryStore store;
    private final HistoryLimits limits;
    private final Workers workers;
    private final Loop loop;
    private final HistoryBuffer buffer = new HistoryBuffer(CAPACITY);

    private volatile long restUntil;

    // Guarded by this, which those who hand in entries never take.
    private final HistoryPruning pruning;
    private int batchSize = LARGEST_BATCH;
    private boolean failing;

    HistoryWriter(HistoryStore store, HistoryLimits limits, Workers workers) {
        this.store = store;
        this.limits = limits;
        this.workers = workers;
        this.restUntil = workers.nanoTime();
        this.pruning = new HistoryPruning(store, limits, restUntil);
        this.loop = new Loop(workers, workers.newPool("history", 1), this::pass);
        loop.wakeBy(pruning.dueAt(restUntil));
    }

    /** Hands in the slot's start, or later its end. */
    void put(Slot slot, HistoryEntry entry) {
        buffer.put(slot, entry, workers.nanoTime());
        loop.wakeBy(restUntil);
    }

    long dropped() {
        return buffer.dropped();
    }

    /** Writes what is waiting, for a limited time, and counts the rest as dropped. */
    void close(Duration patience) {
        // The runner's own threads have ended by now.
        Thread flush = DaemonThreads.named("history").newThread(() -> writeWhileAtLeast(1));
        flush.start();
        try {
            flush.join(patience.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        buffer.dropAll();
        if (dropped() > 0) {
            log.warn("The history has dropped {} runs since start-up", dropped());
        }
    }

    private synchronized void pass() {
        if (workers.nanoTime() - restUntil >= 0) {
            writeWhileAtLeast(LARGEST_BATCH);
        }
        loop.wakeBy(buffer.size() > 0 ? restUntil : pruning.dueAt(restUntil));
    }

    private synchronized void writeWhileAtLeast(int waiting) {
        do {
            // Entries that come in meanwhile need not wake the loop.
            restUntil = workers.nanoTime() + REST;
            writeBatch();
        } while (!failing && buffer.size() >= waiting);
        restUntil = workers.nanoTime() + (failing ? REST_AFTER_FAILURE : REST);
    }

    private void writeBatch() {
        Map<Slot, HistoryEntry> batch = buffer.take(batchSize);
        List<HistoryEntry> entries = List.copyOf(batch.values());
        try {
            if (!entries.isEmpty()) {
                store.write(entries, limits);
            }
        } catch (RuntimeException | Error e) {
            buffer.putBack(batch.keySet(), workers.nanoTime() - GIVE_UP_AFTER);
            batchSize = Math.max(1, batch.size() / 2);
            if (!failing) {
                log.warn("The history cannot be written. Jobs go on, and their entries are sent again for a while", e);
            }
            failing = true;
            return;
        }
        if (failing && !entries.isEmpty()) {
            log.info("The history is being written again; {} runs were dropped since start-up", dropped());
            failing = false;
        }
        batchSize = Math.min(LARGEST_BATCH, batchSize * 2);
        pruning.written(entries);
        pruning.pruneSome(workers.nanoTime());
    }
}
