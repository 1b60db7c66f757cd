package io.exclusiveschedule.rules;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RecordLockProvider;
import io.exclusiveschedule.RecordPage;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.StoreSnapshot;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An in-memory store that a test can watch, take down, and write to as an operator on another node would. */
final class WatchedStore extends RecordLockProvider {

    final List<LockRequest> requests = new CopyOnWriteArrayList<>();
    final AtomicInteger reads = new AtomicInteger();
    volatile boolean down;

    private final InMemoryLockProvider records = new InMemoryLockProvider();

    void pause(String name) {
        change(name, record -> record.withPaused(true));
    }

    void requestStop(String name) {
        change(name, record -> record.withStopRequested(true));
    }

    void forceRelease(String name) {
        LockRecord.LeasePart lease = requireNonNull(record(name).lease());
        records.release(
                List.of(Release.of(LockRequest.of(LockSpec.named(name), lease.owner(), lease.node()), Outcome.FORCED)));
    }

    @Override
    public List<Acquisition> claim(List<Claim> claims) {
        claims.forEach(claim -> requests.add(claim.request()));
        return reachable().claim(claims);
    }

    @Override
    public StoreSnapshot read(Collection<String> names) {
        reads.incrementAndGet();
        return reachable().read(names);
    }

    @Override
    public boolean replace(@Nullable LockRecord expected, LockRecord replacement) {
        return reachable().replace(expected, replacement);
    }

    @Override
    public boolean delete(LockRecord expected) {
        return reachable().delete(expected);
    }

    @Override
    public RecordPage page(String job, String namePrefix, @Nullable String cursor, int limit) {
        return reachable().page(job, namePrefix, cursor, limit);
    }

    private LockProvider reachable() {
        if (down) {
            throw new LockStoreException("The store is down");
        }
        return records;
    }

    private void change(String name, UnaryOperator<LockRecord> rule) {
        LockRecord record = record(name);
        while (!records.replace(record, rule.apply(record))) {
            record = record(name);
        }
    }

    private LockRecord record(String name) {
        return requireNonNull(records.read(List.of(name)).records().get(name));
    }
}
