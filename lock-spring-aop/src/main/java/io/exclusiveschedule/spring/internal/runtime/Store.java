package io.exclusiveschedule.spring.internal.runtime;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.LockAdmin;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.lease.RunnerAccess;
import io.exclusiveschedule.internal.schedule.ClusterScheduler;
import java.util.Optional;

/** One provider, with the runner and the scheduler that all of its jobs on this node share. */
public record Store(LockProvider provider, ExclusiveRunner runner, ClusterScheduler scheduler) {

    public Optional<LockAdmin> admin() {
        return leases().admin();
    }

    public Leases leases() {
        return RunnerAccess.leasesOf(runner);
    }
}
