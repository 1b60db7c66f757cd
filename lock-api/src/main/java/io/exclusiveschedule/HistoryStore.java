package io.exclusiveschedule;

import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * Where past runs are kept. A store offers it through {@link LockProvider#asHistory()}, under the rules for calls and
 * failures of {@link LockProvider}. It is never called on a job's thread, and not at all while history is off.
 *
 * <p>A job's entries are told apart and ordered by {@link HistoryEntry#id()}. An entry's age is counted from its token,
 * which is the store's time in microseconds. {@code HistoryContract} in {@code lock-test} is the definition.
 */
public interface HistoryStore {

    /**
     * Stores the entries. One that has an outcome replaces the stored one with its id; one without never replaces
     * anything. One that {@linkplain HistoryEntry#isKept() is not kept} only removes the stored one. The batch need not
     * be atomic, and may be sent again after a failure.
     *
     * @param entries at most 500, of any jobs, no two with the same job and id
     */
    void write(List<HistoryEntry> entries, HistoryLimits limits);

    /**
     * Removes, of each of these jobs, the entries that are too old and the oldest of each group that has too many.
     * Unless the store expires them by itself, it also removes the entries of any other job that have passed the age
     * limit they were written with, so that a job which no longer exists leaves nothing behind.
     *
     * @param jobs at most 50, and possibly none
     */
    void prune(Collection<String> jobs, HistoryLimits limits);

    /** The entries that the query matches, newest first. Fewer than its limit means that there are no more. */
    List<HistoryEntry> read(HistoryQuery query);

    /**
     * The latest entries of many jobs in few calls: newest first, without those of keys, and without stacks. A job
     * that has none is left out.
     *
     * @param jobs at most 500
     * @param limit the most entries of each job, from 1 to 100
     */
    Map<String, List<HistoryEntry>> latest(Collection<String> jobs, int limit);

    /**
     * Called once at start-up, and only if history is on. A store that is merely down is no problem.
     *
     * @return why history cannot be kept here, each with its cure
     */
    default List<String> checkSetUp() {
        return List.of();
    }
}
