package io.exclusiveschedule.internal.history;

import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryQuery;
import io.exclusiveschedule.HistoryStore;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.State;
import io.exclusiveschedule.internal.record.UnreadableStateException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Says what became of entries that have no end, from one reading of the locks' records.
 *
 * <p>While the record has the entry's token, it knows. Once another run has taken its place, the entry's node either
 * died or has yet to write the end. A tick notes the death that it finds. Otherwise the entry counts as lost only when a
 * later run began a while ago.
 */
final class HistoryVerdicts {
    private static final Duration WRITE_LAG = Duration.ofSeconds(5);

    private final HistoryStore store;
    private final StoreSnapshot records;
    private final long settledToken;
    private final Map<String, Long> newestSettled = new HashMap<>();

    /** The entries must have been read before the records are, or a run that began in between would look lost. */
    HistoryVerdicts(LockProvider provider, HistoryStore store, List<HistoryEntry> entries) {
        this.store = store;
        this.records = provider.read(entries.stream()
                .filter(entry -> entry.outcome().orElse(Outcome.LOST) == Outcome.LOST)
                .map(HistoryEntry::name)
                .distinct()
                .toList());
        this.settledToken = records.time().minus(WRITE_LAG).toEpochMilli() * 1_000;
        entries.stream()
                .filter(entry -> entry.token() < settledToken)
                .forEach(entry -> newestSettled.merge(entry.job(), entry.token(), Math::max));
    }

    Instant storeTime() {
        return records.time();
    }

    HistoryRun on(HistoryEntry entry) {
        LockRecord record = records.records().get(entry.name());
        // The holder of a lease that was taken away knows only that it is gone.
        if (record != null
                && entry.outcome().orElse(Outcome.LOST) == Outcome.LOST
                && lists(record, Fact.RELEASED, entry)) {
            return new HistoryRun(entry, Outcome.FORCED);
        }
        if (entry.outcome().isPresent()) {
            return new HistoryRun(entry, entry.outcome().get());
        }
        LockRecord.LeasePart lease = record == null ? null : record.lease();
        if (record == null || lease == null || lease.token() < entry.token()) {
            return new HistoryRun(entry, entry.token() < settledToken ? Outcome.LOST : null);
        }
        if (lease.token() > entry.token()) {
            boolean lost = lists(record, Fact.DIED, entry)
                    || !lease.startedAt().plus(WRITE_LAG).isAfter(records.time())
                    || hasSettledSuccessor(entry);
            return new HistoryRun(entry, lost ? Outcome.LOST : null);
        }
        if (lease.outcome() == null || lease.finishedAt() == null) {
            return new HistoryRun(entry, record.isHeld(records.time()) ? null : Outcome.LOST);
        }
        Instant finishedAt = entry.startedAt().plus(Duration.between(lease.startedAt(), lease.finishedAt()));
        return new HistoryRun(entry.withEnd(lease.outcome(), finishedAt), lease.outcome());
    }

    private static boolean lists(LockRecord record, Fact<List<Long>> fact, HistoryEntry entry) {
        try {
            List<Long> tokens = State.parse(record.name(), record.state()).get(fact);
            return tokens != null && tokens.contains(entry.token());
        } catch (UnreadableStateException reportedByItsRuns) {
            return false;
        }
    }

    // The record of a job that runs every second always shows a run that has only just begun.
    private boolean hasSettledSuccessor(HistoryEntry entry) {
        if (entry.token() >= settledToken) {
            return false;
        }
        if (newestSettled.getOrDefault(entry.job(), 0L) <= entry.token()) {
            store.read(HistoryQuery.newest(entry.job(), 1).withBefore(HistoryEntry.lowestId(settledToken)))
                    .forEach(newest -> newestSettled.put(entry.job(), newest.token()));
        }
        return newestSettled.getOrDefault(entry.job(), 0L) > entry.token();
    }
}
