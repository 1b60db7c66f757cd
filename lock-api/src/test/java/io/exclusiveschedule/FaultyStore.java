package io.exclusiveschedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;

/** A store with a hook before and after each step, in which a test may throw or let time pass. */
final class FaultyStore implements LockProvider {

    final List<Integer> batchSizes = new CopyOnWriteArrayList<>();
    volatile LockRequest lastRequest;
    volatile Runnable beforeAcquire = () -> {};
    volatile Runnable afterAcquire = () -> {};
    volatile Runnable beforeRenew = () -> {};
    volatile UnaryOperator<List<Renewal>> afterRenew = answers -> answers;
    volatile Runnable beforeRelease = () -> {};

    private final LockProvider store;

    FaultyStore(LockProvider store) {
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
    public Acquisition tryAcquire(LockRequest request) {
        assertThat(Thread.currentThread().isInterrupted()).isFalse();
        lastRequest = request;
        beforeAcquire.run();
        Acquisition answer = store.tryAcquire(request);
        afterAcquire.run();
        return answer;
    }

    @Override
    public List<Renewal> renew(List<LockRequest> leases) {
        batchSizes.add(leases.size());
        beforeRenew.run();
        return afterRenew.apply(store.renew(leases));
    }

    @Override
    public boolean release(LockRequest lease, Outcome outcome) {
        beforeRelease.run();
        return store.release(lease, outcome);
    }

    @Override
    public String diagnoseStall() {
        return "The pool is starved.";
    }
}
