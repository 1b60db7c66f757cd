package io.exclusiveschedule.internal.history;

import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryLimits;
import io.exclusiveschedule.HistoryQuery;
import io.exclusiveschedule.HistoryStore;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.Outcome;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a store's history as an operator should see it: a run whose node died is lost, and an old one is gone. */
public final class HistoryReader {
    /** What a page can be filtered by. */
    public static final List<String> STATES = Stream.concat(
                    Stream.of(HistoryRun.RUNNING),
                    Arrays.stream(Outcome.values()).map(Outcome::name))
            .toList();

    private static final int LARGEST_PAGE = 500;
    private static final int JOBS_PER_CALL = 500;
    private static final int SPARE_ENTRIES = 20;
    private static final int MOST_READS_PER_PAGE = 10;

    private final LockProvider provider;
    private final HistoryStore store;
    private final HistoryLimits limits;

    public HistoryReader(LockProvider provider, HistoryStore store, HistoryLimits limits) {
        this.provider = provider;
        this.store = store;
        this.limits = limits;
    }

    /**
     * One page of a job's runs, with those of keys that did not succeed.
     *
     * @param states some of {@link #STATES}, or none for all
     * @param limit from 1 to 500
     * @throws IllegalArgumentException with the cure, for a bad state, limit or cursor
     */
    public HistoryPage page(String job, Set<String> states, int limit, @Nullable String cursor) {
        if (!STATES.containsAll(states)) {
            throw new IllegalArgumentException("No run has such an outcome: use some of " + STATES);
        }
        if (limit < 1 || limit > LARGEST_PAGE) {
            throw new IllegalArgumentException("A page cannot have " + limit + " runs: use from 1 to " + LARGEST_PAGE);
        }
        Set<String> wanted = states.isEmpty() ? Set.copyOf(STATES) : states;
        List<Outcome> outcomes = Arrays.stream(Outcome.values())
                .filter(outcome -> wanted.contains(outcome.name()))
                .toList();
        HistoryCursor place = new HistoryCursor(cursor);
        List<HistoryRun> runs = new ArrayList<>();
        Instant completeSince = null;
        for (int reads = 1; ; reads++) {
            // Unfinished entries are always read, since the record may give them any outcome.
            HistoryQuery query = HistoryQuery.newest(job, reads == 1 ? limit + SPARE_ENTRIES : LARGEST_PAGE)
                    .withOutcomes(outcomes);
            List<HistoryEntry> entries = store.read(place.narrow(query));
            HistoryVerdicts verdicts = new HistoryVerdicts(provider, store, entries);
            Instant now = verdicts.storeTime();
            if (completeSince == null && place.hasReachedALimit(limits)) {
                completeSince = now;
            }
            for (HistoryEntry entry : entries) {
                if (entry.token() < limits.oldestToken(now)) {
                    return new HistoryPage(now, runs, null, completeSince);
                }
                HistoryRun run = verdicts.on(entry);
                if (wanted.contains(run.state()) && !isKeyWithoutTrouble(run)) {
                    if (runs.size() == limit) {
                        return new HistoryPage(now, runs, place.text(), completeSince);
                    }
                    runs.add(run);
                }
                place.pass(entry);
                if (completeSince == null && place.hasReachedALimit(limits)) {
                    completeSince = entry.startedAt();
                }
            }
            boolean more = entries.size() == query.limit();
            if (!more || reads == MOST_READS_PER_PAGE) {
                return new HistoryPage(now, runs, more ? place.text() : null, completeSince);
            }
        }
    }

    /**
     * The latest runs and rounds of each job, newest first and without stacks.
     *
     * @param limit from 1 to 100
     * @return a list, which may be empty, for every job
     */
    public Map<String, List<HistoryRun>> recent(Collection<String> jobs, int limit) {
        List<String> all = jobs.stream().distinct().toList();
        Map<String, List<HistoryEntry>> latest = new HashMap<>();
        for (int from = 0; from < all.size(); from += JOBS_PER_CALL) {
            latest.putAll(store.latest(all.subList(from, Math.min(all.size(), from + JOBS_PER_CALL)), limit));
        }
        HistoryVerdicts verdicts = new HistoryVerdicts(
                provider, store, latest.values().stream().flatMap(List::stream).toList());
        Map<String, List<HistoryRun>> runs = new HashMap<>();
        for (String job : all) {
            runs.put(
                    job,
                    latest.getOrDefault(job, List.of()).stream()
                            .filter(entry -> entry.token() >= limits.oldestToken(verdicts.storeTime()))
                            .map(verdicts::on)
                            .toList());
        }
        return runs;
    }

    // A key's start is stored only so that it can show as lost.
    private static boolean isKeyWithoutTrouble(HistoryRun run) {
        return run.entry().key().isPresent() && (run.outcome() == null || run.outcome() == Outcome.SUCCEEDED);
    }
}
