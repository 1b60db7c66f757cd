package io.exclusiveschedule.internal.keys;

import io.exclusiveschedule.internal.record.KeyCounts;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a round that one node does not yet know to be done, in blocks that are read together. Each node takes
 * the blocks in an order of its own, which keeps nodes out of each other's way without any of them knowing the others.
 */
final class OpenKeys {

    static final int LARGEST_BLOCK = 250;
    private static final int SMALLEST_BLOCK = 10;

    /** Enough blocks that ten nodes seldom meet in one. */
    private static final int WANTED_BLOCKS = 100;

    private final int total;
    private final List<Entry> open;

    OpenKeys(KeyList list) {
        this.total = list.keys().size();
        this.open = list.keys().stream().map(Entry::new).collect(Collectors.toCollection(ArrayList::new));
    }

    /** Those that are not done, in the order of the list. */
    Stream<Entry> entries() {
        return open.stream().filter(entry -> entry.state != KeyState.DONE);
    }

    /** The keys that are worth reading, for one pass over them. */
    Deque<List<Entry>> blocks(Instant now, RandomGenerator random) {
        open.removeIf(entry -> entry.state == KeyState.DONE);
        List<Entry> due =
                open.stream().filter(entry -> entry.isWorthReading(now)).toList();
        int size = Math.max(SMALLEST_BLOCK, Math.min(LARGEST_BLOCK, due.size() / WANTED_BLOCKS));
        List<List<Entry>> blocks = new ArrayList<>();
        for (int from = 0; from < due.size(); from += size) {
            blocks.add(random.nextInt(blocks.size() + 1), due.subList(from, Math.min(from + size, due.size())));
        }
        return new ArrayDeque<>(blocks);
    }

    /** An operator's order may have changed how any of them stands. */
    void doubtAll() {
        entries().forEach(Entry::doubt);
    }

    /** Whether some key may start as soon as there is a slot for it. */
    boolean anyToStart() {
        return entries()
                .anyMatch(entry -> entry.state == KeyState.WAITING && entry.lookAt != null && !entry.couldNotStart);
    }

    /** Whether the round has nothing left to wait for. */
    boolean areSettled() {
        return entries()
                .noneMatch(entry ->
                        entry.state == KeyState.RUNNING || (entry.state == KeyState.WAITING && entry.lookAt != null));
    }

    KeyCounts counts() {
        Map<KeyState, Integer> counts = new EnumMap<>(KeyState.class);
        entries().forEach(entry -> counts.merge(entry.state, 1, Integer::sum));
        return new KeyCounts(
                total - (int) entries().count(),
                counts.getOrDefault(KeyState.RUNNING, 0),
                counts.getOrDefault(KeyState.FAILED, 0),
                counts.getOrDefault(KeyState.WAITING, 0),
                counts.getOrDefault(KeyState.SKIPPED, 0));
    }

    /**
     * When to open the round again for retries. Keys that failed within a minute of each other share one round, at the
     * last one's time.
     */
    @Nullable
    Instant retryAt() {
        List<Instant> times = entries()
                .flatMap(entry -> Stream.ofNullable(entry.retryAt))
                .sorted()
                .toList();
        return times.stream()
                .reduce((earlier, later) -> later.isBefore(times.get(0).plus(Duration.ofMinutes(1))) ? later : earlier)
                .orElse(null);
    }

    /** A key, and how it stood when last seen. Only the round's own thread uses it. */
    static final class Entry {

        final KeyList.Key key;
        KeyState state = KeyState.WAITING;

        @Nullable
        Instant lookAt = Instant.EPOCH;

        @Nullable
        Instant retryAt;

        @Nullable
        Instant oldestOwed;

        /** Its run on this node, of whose end this node will hear without reading. */
        KeyWorkers.@Nullable KeyRun local;

        /** Whether this node was granted it and had to give it back, because its fence failed for instance. */
        boolean couldNotStart;

        Entry(KeyList.Key key) {
            this.key = key;
        }

        void update(KeyRules.Standing standing) {
            state = standing.state();
            lookAt = standing.lookAt();
            retryAt = standing.retryAt();
            oldestOwed = standing.oldestOwed();
        }

        /** Its record has to be read before the round can end. */
        void doubt() {
            state = state == KeyState.RUNNING ? state : KeyState.WAITING;
            lookAt = Instant.EPOCH;
        }

        private boolean isWorthReading(Instant now) {
            return lookAt != null && !lookAt.isAfter(now) && (local == null || local.hasOutlivedItsLease());
        }
    }
}
