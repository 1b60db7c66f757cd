package io.exclusiveschedule.internal.history;

import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryLimits;
import io.exclusiveschedule.HistoryStore;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Prunes a job at its first write of each hour, and whenever this node has added a twentieth of one of its limits. Used
 * by the writer's thread alone.
 */
final class HistoryPruning {
    private static final Logger log = LoggerFactory.getLogger(HistoryPruning.class);
    private static final int JOBS_PER_CALL = 50;

    private final HistoryStore store;
    private final HistoryLimits limits;
    private final long sweepNanos;
    private final Map<String, Map<HistoryEntry.Group, Integer>> added = new HashMap<>();
    private final Set<String> due = new LinkedHashSet<>();
    private long nextSweep;

    HistoryPruning(HistoryStore store, HistoryLimits limits, long nanoTime) {
        this.store = store;
        this.limits = limits;
        this.sweepNanos =
                Math.min(Duration.ofHours(1).toNanos(), limits.maxAge().toNanos());
        this.nextSweep = nanoTime + sweepNanos;
    }

    void written(List<HistoryEntry> entries) {
        for (HistoryEntry entry : entries) {
            Map<HistoryEntry.Group, Integer> counts = added.get(entry.job());
            if (counts == null || counts.merge(entry.group(), 1, Integer::sum) >= limits.maxCount(entry.group()) / 20) {
                added.put(entry.job(), new EnumMap<>(HistoryEntry.Group.class));
                due.add(entry.job());
            }
        }
    }

    /** When there is something to prune, and no sooner than this time. */
    long dueAt(long earliest) {
        return due.isEmpty() && nextSweep - earliest > 0 ? nextSweep : earliest;
    }

    /** Makes one call at most, so that entries do not wait long behind it. */
    void pruneSome(long nanoTime) {
        if (dueAt(nanoTime) != nanoTime) {
            return;
        }
        List<String> jobs = due.stream().limit(JOBS_PER_CALL).toList();
        // A failure is made up for by the next round, or a store that never prunes would be asked without end.
        jobs.forEach(due::remove);
        if (nanoTime - nextSweep >= 0) {
            nextSweep = nanoTime + sweepNanos;
            added.clear();
        }
        try {
            store.prune(jobs, limits);
        } catch (RuntimeException | Error e) {
            log.warn("The history could not be pruned, and stays over its limits until the next try: {}", e.toString());
        }
    }
}
