package io.exclusiveschedule.spring;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.RecordPage;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.StoreSnapshot;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One node's way to a store, which counts its calls and lets a test act around them. */
final class CountingStore implements LockProvider {

    final AtomicInteger calls = new AtomicInteger();
    final AtomicInteger recordsRead = new AtomicInteger();
    volatile Consumer<String> before = operation -> {};
    volatile Consumer<String> beforeWrite = name -> {};
    volatile Consumer<LockRequest> beforeClaim = request -> {};
    volatile Consumer<LockRequest> afterClaim = request -> {};

    private final InMemoryLockProvider store;

    CountingStore(InMemoryLockProvider store) {
        this.store = store;
    }

    /** Shows each claim to a test, which may throw. */
    static CountingStore spying(InMemoryLockProvider store, Consumer<LockRequest> beforeClaim) {
        CountingStore link = new CountingStore(store);
        link.beforeClaim = beforeClaim;
        return link;
    }

    /** To the store and to all other nodes, this is the node's death. */
    void cut() {
        before = operation -> {
            throw new LockStoreException("Connection refused");
        };
    }

    void mend() {
        before = operation -> {};
    }

    private <T> T call(String operation, Supplier<T> step) {
        calls.incrementAndGet();
        before.accept(operation);
        return step.get();
    }

    @Override
    public List<Acquisition> claim(List<Claim> claims) {
        claims.forEach(claim -> beforeWrite.accept(claim.request().name()));
        claims.forEach(claim -> beforeClaim.accept(claim.request()));
        List<Acquisition> answers = call("claim", () -> store.claim(claims));
        claims.forEach(claim -> afterClaim.accept(claim.request()));
        return answers;
    }

    @Override
    public List<Renewal> renew(List<LockRequest> leases) {
        return call("renew", () -> store.renew(leases));
    }

    @Override
    public List<Boolean> release(List<Release> releases) {
        releases.forEach(release -> beforeWrite.accept(release.request().name()));
        return call("release", () -> store.release(releases));
    }

    @Override
    public StoreSnapshot read(Collection<String> names) {
        recordsRead.addAndGet(names.size());
        return call("read", () -> store.read(names));
    }

    @Override
    public boolean replace(LockRecord expected, LockRecord replacement) {
        beforeWrite.accept(replacement.name());
        return call("replace", () -> store.replace(expected, replacement));
    }

    @Override
    public boolean delete(LockRecord expected) {
        return call("delete", () -> store.delete(expected));
    }

    @Override
    public RecordPage page(String job, String namePrefix, String cursor, int limit) {
        return call("page", () -> store.page(job, namePrefix, cursor, limit));
    }
}
