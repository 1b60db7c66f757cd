package io.exclusiveschedule.benchmarks;

import java.lang.management.ManagementFactory;

/**
 * What holding many leases for a while cost, and whether they lasted.
 *
 * @param lost those that did not last until their release, or were never granted
 * @param threadsAtTenth the JVM's threads while it held a tenth of the leases
 * @param threads the JVM's threads at the end of the hold
 * @param bytesEach the live heap that returning a lease frees
 * @param unreleased by the store's account, at the end
 */
record Hold(
        Store store,
        Contender contender,
        int leases,
        int lost,
        int threadsAtTenth,
        int threads,
        long bytesEach,
        int unreleased) {

    static Hold measure(Plan plan, Contender backend, Clients clients) throws InterruptedException {
        int count = plan.held();
        try (Leases leases = new Leases(clients.provider(backend), clients.site.lockName(backend), plan.lease())) {
            leases.startWith(count / 10);
            Thread.sleep(plan.holdFor().dividedBy(8).toMillis());
            int threadsAtTenth = liveThreads();

            leases.growTo(count);
            Thread.sleep(plan.holdFor().toMillis());
            int threads = liveThreads();
            long heap = liveHeap();
            int inStore = leases.heldInStore();

            int lost = count - Math.min(inStore, leases.returnAll());
            long bytesEach = (heap - liveHeap()) / count;
            return new Hold(
                    clients.site.store(),
                    backend,
                    count,
                    lost,
                    threadsAtTenth,
                    threads,
                    bytesEach,
                    leases.unreleasedInStore());
        }
    }

    private static int liveThreads() {
        return ManagementFactory.getThreadMXBean().getThreadCount();
    }

    // The least of a few looks, because a renewal in flight is live too.
    private static long liveHeap() throws InterruptedException {
        long least = Long.MAX_VALUE;
        for (int look = 0; look < 3; look++) {
            System.gc();
            least = Math.min(
                    least,
                    ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
            Thread.sleep(200);
        }
        return least;
    }
}
