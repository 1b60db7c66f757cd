package io.exclusiveschedule.internal.history;

import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.Outcome;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The runs that wait to be written, each once and with its latest entry. The last fifth of the room is kept for
 * failures, and for the ends of runs whose start may be stored, which would otherwise read as lost.
 */
final class HistoryBuffer {
    private final int capacity;
    private final Set<Slot> waiting = new LinkedHashSet<>();
    private long dropped;

    HistoryBuffer(int capacity) {
        this.capacity = capacity;
    }

    synchronized void put(Slot slot, HistoryEntry entry, long nanoTime) {
        slot.entry = entry;
        slot.changedAt = nanoTime;
        if (!entry.isKept() && !slot.mayBeStored) {
            waiting.remove(slot);
            return;
        }
        boolean precious = slot.mayBeStored || entry.outcome().orElse(Outcome.SUCCEEDED) != Outcome.SUCCEEDED;
        if (waiting.size() < (precious ? capacity : capacity - capacity / 5)) {
            waiting.add(slot);
        } else if (!waiting.contains(slot)) {
            drop(slot);
        }
    }

    /** The oldest, each with its entry as it is now. */
    synchronized Map<Slot, HistoryEntry> take(int most) {
        Map<Slot, HistoryEntry> taken = new LinkedHashMap<>();
        for (Slot slot : waiting.stream().limit(most).toList()) {
            waiting.remove(slot);
            slot.mayBeStored = true;
            taken.put(slot, slot.entry);
        }
        return taken;
    }

    /** Returns a batch that failed to the back of the queue, but drops what has waited since before the cut-off. */
    synchronized void putBack(Set<Slot> batch, long cutOff) {
        for (Slot slot : batch) {
            if (slot.changedAt - cutOff >= 0) {
                waiting.add(slot);
            } else {
                drop(slot);
            }
        }
    }

    synchronized void dropAll() {
        waiting.forEach(this::drop);
        waiting.clear();
    }

    /** A run counts when its end is lost. A start that is lost is made up for by the end, which says it all. */
    private void drop(Slot slot) {
        if (slot.entry.outcome().isPresent() && slot.entry.isKept() && !slot.counted) {
            slot.counted = true;
            dropped++;
        }
    }

    synchronized int size() {
        return waiting.size();
    }

    synchronized long dropped() {
        return dropped;
    }

    /** One run's place in the buffer. */
    static final class Slot {
        final HistoryEntry start;
        volatile @Nullable Instant workEnded;
        HistoryEntry entry;
        boolean mayBeStored;
        boolean counted;
        long changedAt;

        Slot(HistoryEntry start) {
            this.start = start;
            this.entry = start;
        }
    }
}
