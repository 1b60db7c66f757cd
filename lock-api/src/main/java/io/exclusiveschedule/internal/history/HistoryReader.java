package io.exclusiveschedule.internal.history;

import static java.time.temporal.ChronoUnit.MICROS;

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
     * @throws IllegalArgumentException if the cursor is none of the history's
     */
    public HistoryPage page(String job, Set<String> states, int limit, @Nullable String cursor) {
        if (cursor != null && !cursor.matches("[0-9a-f]{32}")) {
            throw new IllegalArgumentException("The cursor is not the nextCursor of a page");
        }
        Set<String> wanted = states.isEmpty() ? Set.copyOf(STATES) : states;
        // A run that was released is stored as lost.
        List<Outcome> outcomes = Arrays.stream(Outcome.values())
                .filter(outcome -> wanted.contains(outcome.name())
                        || (outcome == Outcome.LOST && wanted.contains(Outcome.FORCED.name())))
                .toList();
        String place = cursor;
        List<HistoryRun> runs = new ArrayList<>();
        for (int reads = 1; ; reads++) {
            // Unfinished entries are always read, since the record may give them any outcome.
            HistoryQuery query = HistoryQuery.newest(job, reads == 1 ? limit + SPARE_ENTRIES : LARGEST_PAGE)
                    .withOutcomes(outcomes);
            List<HistoryEntry> entries = store.read(place == null ? query : query.withBefore(place));
            HistoryVerdicts verdicts = new HistoryVerdicts(provider, store, entries);
            Instant now = verdicts.storeTime();
            boolean more = entries.size() == query.limit();
            boolean done = !more || reads == MOST_READS_PER_PAGE;
            for (HistoryEntry entry : entries) {
                HistoryRun run = verdicts.on(entry);
                boolean shown = wanted.contains(run.state()) && !isKeyWithoutTrouble(run);
                boolean expired = entry.token() < limits.oldestToken(now);
                if (expired || (shown && runs.size() == limit)) {
                    more = !expired;
                    done = true;
                    break;
                }
                if (shown) {
                    runs.add(run);
                }
                place = entry.id();
            }
            if (done) {
                return new HistoryPage(now, runs, more ? place : null, timeOf(place, now), timeOf(cursor, now));
            }
        }
    }

    /** An entry's id begins with its token, which is the store's time at the grant. */
    private static Instant timeOf(@Nullable String id, Instant otherwise) {
        return id == null ? otherwise : Instant.EPOCH.plus(Long.parseLong(id.substring(0, 16), 16), MICROS);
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
