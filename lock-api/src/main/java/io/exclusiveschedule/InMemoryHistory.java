package io.exclusiveschedule;

import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The history of an {@link InMemoryLockProvider}, and the reference for other stores. */
final class InMemoryHistory implements HistoryStore {
    private final InstantSource clock;
    private final Map<String, NavigableMap<String, Stored>> jobs = new HashMap<>();

    InMemoryHistory(InstantSource clock) {
        this.clock = clock;
    }

    synchronized void clear() {
        jobs.clear();
    }

    @Override
    public synchronized void write(List<HistoryEntry> entries, HistoryLimits limits) {
        for (HistoryEntry entry : entries) {
            Map<String, Stored> stored = jobs.computeIfAbsent(entry.job(), job -> new TreeMap<>());
            if (!entry.isKept()) {
                stored.remove(entry.id());
            } else if (entry.outcome().isPresent()) {
                stored.put(entry.id(), new Stored(entry, limits));
            } else {
                stored.putIfAbsent(entry.id(), new Stored(entry, limits));
            }
        }
    }

    @Override
    public synchronized void prune(Collection<String> names, HistoryLimits limits) {
        Instant now = clock.instant();
        for (String job : names) {
            Map<HistoryEntry.Group, Integer> counts = new EnumMap<>(HistoryEntry.Group.class);
            for (var newestFirst = entriesOf(job).descendingMap().values().iterator(); newestFirst.hasNext(); ) {
                HistoryEntry entry = newestFirst.next().entry();
                if (entry.token() < limits.oldestToken(now)
                        || counts.merge(entry.group(), 1, Integer::sum) > limits.maxCount(entry.group())) {
                    newestFirst.remove();
                }
            }
        }
        for (NavigableMap<String, Stored> entries : jobs.values()) {
            while (!entries.isEmpty() && entries.firstEntry().getValue().isExpired(now)) {
                entries.pollFirstEntry();
            }
        }
        jobs.values().removeIf(Map::isEmpty);
    }

    @Override
    public synchronized List<HistoryEntry> read(HistoryQuery query) {
        NavigableMap<String, Stored> all = entriesOf(query.job());
        return query.before().map(id -> all.headMap(id, false)).orElse(all).descendingMap().values().stream()
                .map(Stored::entry)
                .filter(entry -> entry.outcome().map(query.outcomes()::contains).orElse(query.unfinished()))
                .limit(query.limit())
                .toList();
    }

    @Override
    public synchronized Map<String, List<HistoryEntry>> latest(Collection<String> names, int limit) {
        Map<String, List<HistoryEntry>> latest = new HashMap<>();
        for (String job : names) {
            latest.put(
                    job,
                    entriesOf(job).descendingMap().values().stream()
                            .map(Stored::entry)
                            .filter(entry -> entry.key().isEmpty())
                            .limit(limit)
                            .map(HistoryEntry::withoutStack)
                            .toList());
        }
        latest.values().removeIf(List::isEmpty);
        return latest;
    }

    private NavigableMap<String, Stored> entriesOf(String job) {
        return jobs.getOrDefault(job, Collections.emptyNavigableMap());
    }

    private record Stored(HistoryEntry entry, HistoryLimits writtenWith) {
        boolean isExpired(Instant now) {
            return entry.token() < writtenWith.oldestToken(now);
        }
    }
}
