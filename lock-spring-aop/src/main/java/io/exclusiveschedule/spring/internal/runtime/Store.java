package io.exclusiveschedule.spring.internal.runtime;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.schedule.ClusterScheduler;

/** One provider, with the runner and the scheduler that all of its jobs on this node share. */
public record Store(Leases leases, ClusterScheduler scheduler) {

    public LockProvider provider() {
        return leases.provider();
    }
}
