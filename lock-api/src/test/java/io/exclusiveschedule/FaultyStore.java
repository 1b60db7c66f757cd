package io.exclusiveschedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;

/** A store with a hook before and after each step, in which a test may throw or let time pass. */
final class FaultyStore extends RecordsOf {

    final List<Integer> batchSizes = new CopyOnWriteArrayList<>();
    volatile Claim lastClaim;
    volatile Runnable beforeAcquire = () -> {};
    volatile Runnable afterAcquire = () -> {};
    volatile Runnable beforeRenew = () -> {};
    volatile UnaryOperator<List<Renewal>> afterRenew = answers -> answers;
    volatile Runnable beforeRelease = () -> {};

    private final LockProvider store;

    FaultyStore(InMemoryLockProvider store) {
        super(store);
        this.store = store;
    }

    static Runnable failing(int times) {
        AtomicInteger left = new AtomicInteger(times);
        return () -> {
            if (left.getAndDecrement() > 0) {
                throw new LockStoreException("connection refused");
            }
        };
    }

    @Override
    public List<Acquisition> claim(List<Claim> claims) {
        assertThat(Thread.currentThread().isInterrupted()).isFalse();
        lastClaim = claims.get(0);
        beforeAcquire.run();
        List<Acquisition> answers = store.claim(claims);
        afterAcquire.run();
        return answers;
    }

    @Override
    public List<Renewal> renew(List<LockRequest> leases) {
        batchSizes.add(leases.size());
        beforeRenew.run();
        return afterRenew.apply(store.renew(leases));
    }

    @Override
    public List<Boolean> release(List<Release> releases) {
        beforeRelease.run();
        return store.release(releases);
    }

    @Override
    public String diagnoseStall() {
        return "The pool is starved.";
    }
}
