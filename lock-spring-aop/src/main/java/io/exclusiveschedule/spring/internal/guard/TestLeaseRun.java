package io.exclusiveschedule.spring.internal.guard;

import io.exclusiveschedule.Job;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Run;
import io.exclusiveschedule.TestLease;
import org.jspecify.annotations.Nullable;

/** A direct call around which a test has installed a lease. The job sees that one, and no store is asked. */
final class TestLeaseRun extends Run {

    private final TestLease lease;

    TestLeaseRun(TestLease lease) {
        this.lease = lease;
    }

    @Override
    public Lease lease() {
        return lease;
    }

    @Override
    public <T extends @Nullable Object, X extends Throwable> @Nullable T execute(Job<T, X> job) throws X {
        try (Lease.Scope current = Lease.Scope.open(lease)) {
            return job.run();
        }
    }

    @Override
    public void onInterrupt(Runnable cancel) {}

    @Override
    public Outcome finish(@Nullable Throwable failure) {
        return failure == null ? Outcome.SUCCEEDED : Outcome.FAILED;
    }
}
