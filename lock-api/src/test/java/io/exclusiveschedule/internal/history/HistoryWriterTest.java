package io.exclusiveschedule.internal.history;

import static io.exclusiveschedule.Outcome.FAILED;
import static io.exclusiveschedule.Outcome.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryLimits;
import io.exclusiveschedule.HistoryQuery;
import io.exclusiveschedule.HistoryStore;
import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.internal.history.HistoryBuffer.Slot;
import io.exclusiveschedule.internal.lease.ManualWorkers;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HistoryWriterTest {
    private static final Duration PATIENT = Duration.ofSeconds(60);
    private static final Duration REST = Duration.ofMillis(250);

    private final Instant now = Instant.parse("2026-01-05T00:00:00Z");
    private final ManualWorkers time = new ManualWorkers(now, 1);
    private final HistoryStore memory =
            new InMemoryLockProvider(time::instant).asHistory().orElseThrow();
    private final List<List<HistoryEntry>> batches = new CopyOnWriteArrayList<>();
    private final HistoryLimits limits = HistoryLimits.defaults().withMaxSuccesses(900);
    private final HistoryWriter writer = new HistoryWriter(new Tapped(), limits, time);
    private volatile Consumer<List<HistoryEntry>> fault = batch -> {};

    @Test
    void aStartIsWrittenAtOnceAndWhatFollowsInOneBatchOfWholeRuns() {
        Slot first = begin(entry(0));
        time.advance(Duration.ZERO);
        end(first, SUCCEEDED);
        IntStream.range(1, 100).forEach(i -> end(begin(entry(i)), SUCCEEDED));

        time.advance(REST.minusMillis(1));
        assertThat(batches).containsExactly(List.of(entry(0)));
        time.advance(Duration.ofMillis(1));
        assertThat(batches).hasSize(2);
        assertThat(stored()).hasSize(100).allMatch(entry -> entry.outcome().isPresent());
    }

    @Test
    void aFullBatchDoesNotWaitForARest() {
        IntStream.range(0, 1_001).forEach(i -> end(begin(entry(i)), SUCCEEDED));

        time.advance(Duration.ZERO);

        assertThat(batches).map(List::size).containsExactly(500, 500);
    }

    @Test
    void aKeyThatSucceedsLeavesNothingAndCostsNothingIfItIsQuick() {
        Slot slow = begin(entry(0).withKey("slow"));
        time.advance(Duration.ZERO);

        end(begin(entry(1).withKey("quick")), SUCCEEDED);
        end(begin(entry(2).withKey("broken")), FAILED);
        end(slow, SUCCEEDED);
        writer.close(PATIENT);

        assertThat(stored()).map(entry -> entry.key().orElseThrow()).containsExactly("broken");
        assertThat(batches.stream().flatMap(List::stream)).noneMatch(entry -> entry.token() == entry(1).token());
    }

    @Test
    void whenTooManyWaitSuccessesAreDroppedFirstAndCounted() {
        Slot sent = begin(entry(0));
        time.advance(Duration.ZERO);

        IntStream.rangeClosed(1, 8_012).forEach(i -> end(begin(entry(i)), SUCCEEDED));
        end(begin(entry(9_000)), FAILED);
        end(sent, SUCCEEDED);
        writer.close(PATIENT);

        assertThat(writer.dropped()).isEqualTo(12);
        assertThat(batches.stream().flatMap(List::stream))
                .contains(entry(9_000).withEnd(FAILED, now), entry(0).withEnd(SUCCEEDED, now));
    }

    @Test
    void whatIsDroppedIsCountedInRuns() {
        fault = HistoryWriterTest::refuse;
        for (int i = 0; i < 10_005; i++) {
            Slot run = begin(entry(i));
            time.advance(Duration.ofMillis(100));
            end(run, i % 2 == 0 ? SUCCEEDED : FAILED);
        }

        writer.close(PATIENT);

        assertThat(writer.dropped()).isEqualTo(10_005);
    }

    @Test
    void whatFailedIsWrittenWhenTheStoreIsBack() {
        fault = HistoryWriterTest::refuse;
        Slot run = begin(entry(0));
        time.advance(Duration.ofSeconds(5));
        assertThat(batches).hasSize(3);

        end(run, FAILED);
        fault = batch -> {};
        time.advance(Duration.ofSeconds(1));

        assertThat(stored()).containsExactly(entry(0).withEnd(FAILED, now));
        assertThat(writer.dropped()).isZero();
    }

    @Test
    void anEntryThatTheStoreWillNotTakeHoldsUpNoOtherAndIsGivenUpInTheEnd() {
        fault = batch -> assertThat(batch).doesNotContain(entry(5).withEnd(FAILED, now));
        IntStream.range(0, 40).forEach(i -> end(begin(entry(i)), FAILED));

        time.advance(Duration.ofMinutes(1));
        assertThat(stored()).hasSize(39);
        assertThat(writer.dropped()).isZero();

        time.advance(Duration.ofMinutes(10));
        assertThat(writer.dropped()).isOne();
    }

    @Test
    void neitherARunNorClosingWaitsForAHungStore() {
        CompletableFuture<Void> asked = new CompletableFuture<>();
        CompletableFuture<Void> answer = new CompletableFuture<>();
        fault = batch -> {
            asked.complete(null);
            answer.join();
        };
        begin(entry(0));
        CompletableFuture<Void> hung = CompletableFuture.runAsync(() -> time.advance(Duration.ZERO));
        asked.join();

        end(begin(entry(1)), SUCCEEDED);
        writer.close(Duration.ofMillis(1));

        assertThat(writer.dropped()).isOne();
        answer.complete(null);
        hung.join();
    }

    @Test
    void theHistoryPrunesItselfAndKeepsTheFailure() {
        end(begin(entry(0)), FAILED);
        IntStream.range(1, 3_000).forEach(i -> end(begin(entry(i)), SUCCEEDED));
        writer.close(PATIENT);

        assertThat(stored()).hasSizeBetween(901, 946).contains(entry(0).withEnd(FAILED, now));
    }

    @Test
    void anIdleWriterRemovesWhatHasGrownTooOld() {
        memory.write(List.of(entry(0)), limits);

        time.advance(limits.maxAge().plusHours(1));

        assertThat(stored()).isEmpty();
    }

    private static void refuse(List<HistoryEntry> batch) {
        throw new LockStoreException("No room for " + batch.size());
    }

    private HistoryEntry entry(int number) {
        return HistoryEntry.started("job", "job", now.toEpochMilli() * 1_000 + number, "node", now);
    }

    private Slot begin(HistoryEntry entry) {
        Slot slot = new Slot(entry);
        writer.put(slot, entry);
        return slot;
    }

    private void end(Slot slot, Outcome outcome) {
        writer.put(slot, slot.start.withEnd(outcome, now));
    }

    private List<HistoryEntry> stored() {
        return memory.read(HistoryQuery.newest("job", 1_000));
    }

    private final class Tapped implements HistoryStore {
        @Override
        public void write(List<HistoryEntry> entries, HistoryLimits limits) {
            batches.add(entries);
            fault.accept(entries);
            memory.write(entries, limits);
        }

        @Override
        public void prune(Collection<String> jobs, HistoryLimits limits) {
            memory.prune(jobs, limits);
        }

        @Override
        public List<HistoryEntry> read(HistoryQuery query) {
            return memory.read(query);
        }

        @Override
        public Map<String, List<HistoryEntry>> latest(Collection<String> jobs, int limit) {
            return memory.latest(jobs, limit);
        }
    }
}
