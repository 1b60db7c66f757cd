package io.exclusiveschedule.internal.history;

import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryKeyCounts;
import io.exclusiveschedule.HistoryLimits;
import io.exclusiveschedule.HistoryStore;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.internal.history.HistoryBuffer.Slot;
import io.exclusiveschedule.internal.lease.ActiveLease;
import io.exclusiveschedule.internal.lease.RunEnd;
import io.exclusiveschedule.internal.lease.RunObserver;
import io.exclusiveschedule.internal.lease.Workers;
import io.exclusiveschedule.internal.record.KeyCounts;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Puts a runner's runs into a store's history. Close it after the runner, and before the store's client. */
public final class HistoryRecorder implements RunObserver, AutoCloseable {
    private final HistoryWriter writer;
    private final boolean exceptionText;
    private final InstantSource clock;

    private final Map<Lease, Slot> running = new ConcurrentHashMap<>();

    /** With {@code exceptionText} false, only the class of an exception is kept. */
    public HistoryRecorder(HistoryStore store, HistoryLimits limits, boolean exceptionText, Workers workers) {
        this.writer = new HistoryWriter(store, limits, workers);
        this.exceptionText = exceptionText;
        this.clock = workers::instant;
    }

    @Override
    public void started(ActiveLease lease) {
        Slot slot = new Slot(
                HistoryEntry.started(lease.spec().job(), lease.name(), lease.token(), lease.node(), clock.instant())
                        .withKey(lease.key().orElse(null))
                        .withTick(lease.tick().orElse(null))
                        .withAttempt(lease.isBackfill() ? 0 : lease.attempt()));
        running.put(lease, slot);
        writer.put(slot, slot.start);
    }

    // After the release the next node may have begun, and the two runs would seem to overlap.
    @Override
    public void releasing(ActiveLease lease) {
        Optional.ofNullable(running.get(lease)).ifPresent(slot -> slot.workEnded = clock.instant());
    }

    @Override
    public void ended(ActiveLease lease, RunEnd end) {
        Throwable failure = end.failure();
        KeyCounts keys = end.keys();

        Slot slot = running.remove(lease);
        if (slot == null) {
            return;
        }
        HistoryEntry entry =
                slot.start.withEnd(end.outcome(), Objects.requireNonNullElseGet(slot.workEnded, clock::instant));
        if (failure != null) {
            entry = entry.withFailure(
                    exceptionText ? HistoryFailures.withText(failure) : HistoryFailures.typeOnly(failure));
        }
        if (keys != null) {
            entry = entry.withKeyCounts(HistoryKeyCounts.of(keys.total(), keys.done(), keys.failed(), keys.skipped()));
        }
        writer.put(slot, entry);
    }

    /** How many runs ended without their end reaching the store. */
    public long dropped() {
        return writer.dropped();
    }

    /** Writes what is waiting, for five seconds at most. */
    @Override
    public void close() {
        writer.close(Duration.ofSeconds(5));
    }
}
