package io.exclusiveschedule.spring;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.LockAdmin;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import java.util.List;
import java.util.function.Consumer;

/** Shows each acquisition to a test, which may throw. It is no {@link LockAdmin}. */
record SpyProvider(LockProvider store, Consumer<LockRequest> onAcquire) implements LockProvider {

    @Override
    public Acquisition tryAcquire(LockRequest request) {
        onAcquire.accept(request);
        return store.tryAcquire(request);
    }

    @Override
    public List<Renewal> renew(List<LockRequest> leases) {
        return store.renew(leases);
    }

    @Override
    public boolean release(LockRequest lease, Outcome outcome) {
        return store.release(lease, outcome);
    }
}
