package io.exclusiveschedule;

import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps the records in this object, so it excludes only those who share it, and keeps every name that it has seen. For
 * tests, and as the reference that other backends are compared with.
 */
public final class InMemoryLockProvider implements LockProvider, LockAdmin {

    private final InstantSource clock;
    private final ReentrantLock mutex = new ReentrantLock();
    private final Map<String, InMemoryRecord> records = new HashMap<>();

    /** A store on the system clock. */
    public InMemoryLockProvider() {
        this(InstantSource.system());
    }

    /** A store whose time a test controls. */
    public InMemoryLockProvider(InstantSource clock) {
        this.clock = clock;
    }

    @Override
    public Acquisition tryAcquire(LockRequest request) {
        return atomically(now -> {
            InMemoryRecord record = records.get(request.name());
            if (record != null) {
                return record.tryAcquire(request, now);
            }
            record = new InMemoryRecord(request.name(), request.spec().job());
            Acquisition answer = record.tryAcquire(request, now);
            if (answer instanceof Acquisition.Granted) {
                records.put(request.name(), record);
            }
            return answer;
        });
    }

    @Override
    public List<Renewal> renew(List<LockRequest> leases) {
        return atomically(now -> leases.stream()
                .map(lease -> existing(lease.name()).renew(lease, now.toEpochMilli()))
                .toList());
    }

    @Override
    public boolean release(LockRequest lease, Outcome outcome) {
        return atomically(now -> existing(lease.name()).release(lease.owner(), outcome, now.toEpochMilli()));
    }

    @Override
    public StoreSnapshot read(Collection<String> names) {
        return atomically(now -> snapshot(now, names.stream().distinct().map(records::get)));
    }

    @Override
    public StoreSnapshot list(String job, int limit) {
        return atomically(now -> snapshot(
                now, records.values().stream().filter(r -> r.job().equals(job)).limit(limit)));
    }

    @Override
    public void enableCatchUp(String job) {
        atomically(now -> created(job, job).enableCatchUp(now.toEpochMilli()));
    }

    @Override
    public void pause(String name, String job) {
        atomically(now -> created(name, job).pause());
    }

    @Override
    public void resume(String name) {
        atomically(now -> existing(name).resume(now.toEpochMilli()));
    }

    @Override
    public boolean requestStop(String name) {
        return atomically(now -> existing(name).requestStop(now.toEpochMilli()));
    }

    @Override
    public boolean forceRelease(String name) {
        return atomically(now -> existing(name).forceRelease(now.toEpochMilli()));
    }

    /** Drops a record, as an operator or an eviction might in a real store. */
    public void delete(String name) {
        atomically(now -> records.remove(name) != null);
    }

    @Override
    public String toString() {
        return "memory (this JVM only)";
    }

    private InMemoryRecord created(String name, String job) {
        return records.computeIfAbsent(name, absent -> new InMemoryRecord(name, job));
    }

    // A blank record that is not kept answers every step as a missing one must.
    private InMemoryRecord existing(String name) {
        InMemoryRecord record = records.get(name);
        return record != null ? record : new InMemoryRecord(name, name);
    }

    private static StoreSnapshot snapshot(Instant now, Stream<InMemoryRecord> found) {
        return new StoreSnapshot(
                now.truncatedTo(ChronoUnit.MILLIS),
                found.filter(Objects::nonNull)
                        .map(InMemoryRecord::snapshot)
                        .collect(Collectors.toMap(LockRecord::name, Function.identity())));
    }

    private <T> T atomically(Function<Instant, T> step) {
        mutex.lock();
        try {
            return step.apply(clock.instant());
        } finally {
            mutex.unlock();
        }
    }
}
