package io.exclusiveschedule.benchmarks;

import org.jspecify.annotations.Nullable;

/**
 * How many leases a backend can keep alive, found by doubling their number.
 *
 * @param kept the most that were all held for a whole lease
 * @param failedAt the number at which one was lost or refused, or null if the search gave up first
 */
record Limit(Contender contender, int kept, @Nullable Integer failedAt) {

    /** Leaves the leases to lapse: a backend past its limit would take minutes to return them. */
    static Limit measure(Plan plan, Contender backend, Clients clients) throws InterruptedException {
        Leases leases = new Leases(clients.provider(backend), clients.site.lockName(backend), plan.lease());
        leases.startWith(plan.held() / 10);
        int kept = 0;
        for (int count = 2 * plan.held(); count <= plan.mostLeases(); count *= 2) {
            leases.growTo(count);
            if (leases.heldHere() == count) {
                Thread.sleep(Math.min(plan.lease().toMillis(), plan.holdFor().toMillis()));
            }
            if (leases.heldHere() < count) {
                return new Limit(backend, kept, count);
            }
            kept = count;
        }
        return new Limit(backend, kept, null);
    }
}
