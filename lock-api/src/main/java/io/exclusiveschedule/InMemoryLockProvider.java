package io.exclusiveschedule;

import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the records in this object, so it excludes only those who share it. For tests, and as the reference that other
 * backends are compared with.
 */
public final class InMemoryLockProvider extends RecordLockProvider {

    private final InstantSource clock;
    private final InMemoryHistory history;
    private final ReentrantLock mutex = new ReentrantLock();
    private final NavigableMap<String, LockRecord> records = new TreeMap<>();

    /** A store on the system clock. */
    public InMemoryLockProvider() {
        this(InstantSource.system());
    }

    /** A store whose time a test controls. */
    public InMemoryLockProvider(InstantSource clock) {
        this.clock = clock;
        this.history = new InMemoryHistory(clock);
    }

    // Under the mutex no race can be lost, and the token gets the clock's microseconds.
    @Override
    <T> T step(
            LockRequest request,
            BiFunction<LockRecord, Instant, LockRecord> rule,
            BiFunction<LockRecord, Instant, T> answer) {
        return atomically(() -> {
            Instant now = clock.instant();
            LockRecord before = records.getOrDefault(
                    request.name(),
                    LockRecord.blank(request.name(), request.spec().job()));
            LockRecord after = rule.apply(before, now);
            if (!after.equals(before)) {
                records.put(request.name(), after);
            }
            return answer.apply(after, now);
        });
    }

    @Override
    public StoreSnapshot read(Collection<String> names) {
        return atomically(() -> snapshot(names.stream().distinct().map(records::get)));
    }

    @Override
    public boolean replace(@Nullable LockRecord expected, LockRecord replacement) {
        return atomically(() -> expected == null
                ? records.putIfAbsent(replacement.name(), replacement) == null
                : records.replace(replacement.name(), expected, replacement));
    }

    @Override
    public RecordPage page(String job, String namePrefix, @Nullable String cursor, int limit) {
        return atomically(() -> {
            // A stream of a sub-map's values would first count them all.
            List<LockRecord> found =
                    records.tailMap(cursor == null ? namePrefix : cursor, cursor == null).keySet().stream()
                            .takeWhile(name -> name.startsWith(namePrefix))
                            .map(records::get)
                            .filter(record ->
                                    record.job().equals(job) && !record.name().equals(job))
                            .limit(limit)
                            .toList();
            return RecordPage.of(
                    snapshot(found.stream()),
                    found.size() < limit ? null : found.get(limit - 1).name());
        });
    }

    @Override
    public boolean delete(LockRecord expected) {
        return atomically(() -> records.remove(expected.name(), expected));
    }

    @Override
    public Optional<HistoryStore> asHistory() {
        return Optional.of(history);
    }

    /** Drops a record, as an operator or an eviction might in a real store. */
    public void delete(String name) {
        atomically(() -> records.remove(name) != null);
    }

    /** Drops all records and their history. */
    public void clear() {
        history.clear();
        atomically(() -> records.keySet().removeIf(name -> true));
    }

    @Override
    public String toString() {
        return "memory (this JVM only)";
    }

    private StoreSnapshot snapshot(Stream<LockRecord> found) {
        return new StoreSnapshot(
                clock.instant().truncatedTo(ChronoUnit.MILLIS),
                found.filter(Objects::nonNull).collect(Collectors.toMap(LockRecord::name, Function.identity())));
    }

    private <T> T atomically(Supplier<T> step) {
        mutex.lock();
        try {
            return step.get();
        } finally {
            mutex.unlock();
        }
    }
}
