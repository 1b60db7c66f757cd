package io.exclusiveschedule.test;

import static io.exclusiveschedule.Outcome.FAILED;
import static io.exclusiveschedule.Outcome.LOST;
import static io.exclusiveschedule.Outcome.SUCCEEDED;
import static io.exclusiveschedule.Outcome.TIMED_OUT;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryFailure;
import io.exclusiveschedule.HistoryKeyCounts;
import io.exclusiveschedule.HistoryLimits;
import io.exclusiveschedule.HistoryQuery;
import io.exclusiveschedule.HistoryStore;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Defines a {@link HistoryStore}: it is correct if a subclass of this passes against its real store. Only a provider
 * that offers history needs one.
 *
 * <p>Every test uses jobs of its own, so the store need not be emptied and may be shared.
 */
@SuppressWarnings("NullAway.Init")
public abstract class HistoryContract {
    private static final HistoryLimits LIMITS = HistoryLimits.defaults();

    private final String job = "history-" + UUID.randomUUID();
    private LockProvider provider;
    private HistoryStore history;
    private Instant now;

    /** For subclasses. */
    protected HistoryContract() {}

    /** A provider whose {@link LockProvider#asHistory()} is ready for use. Closed afterwards if it can be. */
    protected abstract LockProvider newProvider();

    @BeforeEach
    public final void openHistory() {
        provider = newProvider();
        history = provider.asHistory().orElseThrow();
        now = provider.read(List.of()).time();
    }

    @AfterEach
    public final void closeProvider() throws Exception {
        if (provider instanceof AutoCloseable closeable) {
            closeable.close();
        }
    }

    @Test
    public void aSoundSetUpHasNoProblemsAndLeavesNoEntries() {
        assertEquals(List.of(), history.checkSetUp());
        history.write(List.of(), LIMITS);
        history.prune(List.of(job), LIMITS);

        assertEquals(List.of(), all());
        assertEquals(Map.of(), history.latest(List.of(job), 5));
        assertEquals(Map.of(), history.latest(List.of(), 5));
    }

    @Test
    public void everyFieldComesBack() {
        HistoryEntry round = ended(3, FAILED)
                .withTick(now.minusSeconds(7))
                .withAttempt(4)
                .withFailure(HistoryFailure.of("a.Type", "a message", "a.Type: a message\n\tat a.B.c(B.java:1)"))
                .withKeyCounts(HistoryKeyCounts.of(10, 6, 3, 0));
        HistoryEntry withoutText = key(2, "acme").withEnd(TIMED_OUT, now).withFailure(HistoryFailure.of("T", "", ""));

        write(started(1), withoutText, round);

        assertEquals(List.of(round, withoutText, started(1)), all());
    }

    @Test
    public void textStaysTextUpToItsLimits() {
        String odd = "'\"\\;--%_?$1{a}|,]] \u00e9\u65e5\ud83d\ude00";
        String oddJob = job + odd + "\ud83d\ude00".repeat(130);
        String longKey = odd + "\ud83d\ude00".repeat(970);
        String text = "\0\ud800\t\n" + odd.repeat(10_000);
        HistoryEntry entry = HistoryEntry.started(
                        oddJob, LockSpec.named(oddJob).withKey(longKey).name(), token(1), odd + "n".repeat(170), now)
                .withKey(longKey)
                .withEnd(FAILED, now)
                .withFailure(HistoryFailure.of(text, text, text));
        HistoryEntry round = of(oddJob, 0).withEnd(FAILED, now).withFailure(HistoryFailure.of(text, text, text));

        write(entry, round);

        assertEquals(List.of(entry, round), history.read(HistoryQuery.newest(oddJob, 5)));
        assertEquals(Map.of(oddJob, List.of(round.withoutStack())), history.latest(List.of(oddJob), 5));
    }

    @Test
    public void jobsAreToldApartExactly() {
        List<String> jobs = List.of(job + "a", job + "A", job + "\u00e1", job + "a:b", job + "a}");
        write(jobs.stream().map(other -> of(other, 1)).toArray(HistoryEntry[]::new));

        jobs.forEach(other -> assertEquals(List.of(of(other, 1)), history.read(HistoryQuery.newest(other, 9))));
    }

    @Test
    public void theEndReplacesTheStartAndNeverTheReverse() {
        write(started(1), started(2), key(3, "acme"));
        HistoryEntry[] ends = {key(3, "acme").withEnd(FAILED, now), ended(2, FAILED), ended(1, SUCCEEDED)};

        write(ends);
        assertEquals(List.of(ends), all());

        write(started(1), started(2), key(3, "acme"));
        assertEquals(List.of(ends), all());
    }

    @Test
    public void aBatchMayBeSentTwice() {
        write(started(2), ended(1, FAILED));
        write(started(2), ended(1, FAILED));

        assertEquals(List.of(started(2), ended(1, FAILED)), all());
    }

    @Test
    public void aKeyThatSucceededLeavesNoEntry() {
        write(key(1, "acme"), key(1, "globex"));

        write(key(1, "acme").withEnd(SUCCEEDED, now), key(2, "initech").withEnd(SUCCEEDED, now));

        assertEquals(List.of(key(1, "globex")), all());
    }

    @Test
    public void pagesGiveEveryEntryOnceNewestFirstEvenWithEqualTokens() {
        List<HistoryEntry> entries = IntStream.range(0, 10)
                .boxed()
                .flatMap(i -> Stream.of(
                        i % 4 == 0 ? started(i) : ended(i, i % 4 == 1 ? FAILED : SUCCEEDED),
                        key(i, "acme").withEnd(FAILED, now),
                        HistoryEntry.started(job, job + "-dynamic", token(i), "node-b", now)))
                .sorted(Comparator.comparing(HistoryEntry::id).reversed())
                .toList();
        history.write(entries, LIMITS);

        List<HistoryEntry> seen = new ArrayList<>(history.read(HistoryQuery.newest(job, 7)));
        for (int page = 1; page < 5; page++) {
            assertEquals(7 * page, seen.size());
            write(ended(100 + page, SUCCEEDED));
            seen.addAll(history.read(HistoryQuery.newest(job, 7)
                    .withBefore(seen.get(seen.size() - 1).id())));
        }

        assertEquals(entries, seen);
        assertEquals(
                entries.subList(24, 30),
                history.read(HistoryQuery.newest(job, 50).withBefore(HistoryEntry.lowestId(token(2)))));
    }

    @Test
    public void aFilterFindsItsEntriesBehindManyOthers() {
        HistoryEntry lostKey = key(3, "acme").withEnd(LOST, now);
        write(started(1), ended(2, TIMED_OUT), lostKey, key(4, "globex"));
        history.write(
                IntStream.range(10, 400)
                        .mapToObj(i -> ended(i, i % 3 == 0 ? SUCCEEDED : FAILED))
                        .toList(),
                LIMITS);
        HistoryQuery finished = HistoryQuery.newest(job, 2).withUnfinished(false);
        HistoryQuery unfinished = HistoryQuery.newest(job, 2).withOutcomes(Set.of());

        assertEquals(
                List.of(lostKey, ended(2, TIMED_OUT)), history.read(finished.withOutcomes(Set.of(LOST, TIMED_OUT))));
        assertEquals(
                List.of(ended(399, SUCCEEDED), ended(396, SUCCEEDED)),
                history.read(finished.withOutcomes(Set.of(SUCCEEDED))));
        assertEquals(List.of(key(4, "globex"), started(1)), history.read(unfinished));
        assertEquals(
                List.of(lostKey, started(1)),
                history.read(unfinished
                        .withOutcomes(Set.of(LOST))
                        .withBefore(key(4, "globex").id())));
        assertEquals(List.of(), history.read(unfinished.withUnfinished(false)));
    }

    @Test
    public void theLatestRunsLeaveOutKeysAndStacks() {
        HistoryEntry failed = ended(3, FAILED).withFailure(HistoryFailure.of("T", "why", "the stack"));
        write(ended(1, SUCCEEDED), ended(2, SUCCEEDED), failed, started(4), key(5, "acme"));

        assertEquals(
                Map.of(job, List.of(started(4), failed.withoutStack(), ended(2, SUCCEEDED))),
                history.latest(List.of(job, job + "-never-ran"), 3));
    }

    @Test
    public void fiveHundredJobsAreWrittenAndReadAtOnce() {
        List<String> jobs = IntStream.range(0, 500).mapToObj(i -> job + i).toList();
        history.write(jobs.stream().map(other -> of(other, 1)).toList(), LIMITS);
        history.write(jobs.stream().map(other -> of(other, 2)).toList(), LIMITS);

        assertEquals(
                jobs.stream().collect(Collectors.toMap(other -> other, other -> List.of(of(other, 2)))),
                history.latest(jobs, 1));
    }

    @Test
    public void eachGroupIsPrunedToItsOwnCountSoSuccessesNeverPushOutFailures() {
        String other = job + "-other";
        write(started(1), started(2), started(3), ended(4, FAILED), ended(5, LOST), ended(6, FAILED));
        write(key(7, "a").withEnd(FAILED, now), key(8, "b").withEnd(FAILED, now), of(other, 1), of(other, 2));
        history.write(IntStream.range(10, 60).mapToObj(i -> ended(i, SUCCEEDED)).toList(), LIMITS);

        history.prune(
                List.of(job), LIMITS.withMaxSuccesses(3).withMaxFailures(2).withMaxFailedKeys(1));

        assertEquals(
                Stream.of(59, 58, 57, 8, 6, 5, 3, 2).map(this::token).toList(),
                all().stream().map(HistoryEntry::token).toList());
        assertEquals(2, history.read(HistoryQuery.newest(other, 9)).size());
    }

    @Test
    public void entriesOfEveryGroupArePrunedByAge() {
        int old = -7_200;
        write(started(old), ended(old + 1, SUCCEEDED), ended(old + 2, FAILED), key(old + 3, "a"), ended(0, FAILED));

        history.prune(List.of(job), LIMITS.withMaxAge(Duration.ofHours(1)));

        assertEquals(List.of(ended(0, FAILED)), all());
    }

    @Test
    public void aJobThatNoLongerRunsLeavesNothingBehindAndTakesNoOtherWithIt() {
        String keptLonger = job + "-kept-longer";
        HistoryLimits brief = LIMITS.withMaxAge(Duration.ofSeconds(1));
        history.write(List.of(ended(0, SUCCEEDED), ended(-1, FAILED), started(-2), key(-3, "a")), brief);
        write(of(keptLonger, -10));

        ContractSupport.await("the entries to expire", () -> {
            history.prune(List.of(), brief);
            return all().isEmpty();
        });

        assertEquals(List.of(of(keptLonger, -10)), history.read(HistoryQuery.newest(keptLonger, 9)));
    }

    @Test
    public void nodesThatWriteAndPruneAtOnceLoseNothing() {
        HistoryLimits limits = LIMITS.withMaxSuccesses(10);
        CompletableFuture.allOf(IntStream.range(0, 3)
                        .mapToObj(node -> CompletableFuture.runAsync(
                                () -> {
                                    for (int run = node; run < 30; run += 3) {
                                        write(started(run));
                                        write(ended(run, run % 2 == 0 ? FAILED : SUCCEEDED));
                                        history.prune(List.of(job), limits);
                                    }
                                },
                                task -> new Thread(task).start()))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
        history.prune(List.of(job), limits);

        assertEquals(
                Map.of(FAILED, 15L, SUCCEEDED, 10L),
                all().stream()
                        .collect(Collectors.groupingBy(entry -> entry.outcome().orElseThrow(), Collectors.counting())));
    }

    private long token(int seconds) {
        return now.plusSeconds(seconds).toEpochMilli() * 1_000;
    }

    private HistoryEntry of(String anyJob, int seconds) {
        return HistoryEntry.started(anyJob, anyJob, token(seconds), "node-a", now.plusSeconds(seconds));
    }

    private HistoryEntry started(int seconds) {
        return of(job, seconds);
    }

    private HistoryEntry ended(int seconds, Outcome outcome) {
        return started(seconds).withEnd(outcome, now.plusSeconds(seconds).plusMillis(250));
    }

    private HistoryEntry key(int seconds, String key) {
        return HistoryEntry.started(job, LockSpec.named(job).withKey(key).name(), token(seconds), "node-a", now)
                .withKey(key);
    }

    private void write(HistoryEntry... entries) {
        history.write(Arrays.asList(entries), LIMITS);
    }

    private List<HistoryEntry> all() {
        return history.read(HistoryQuery.newest(job, 1_000));
    }
}
