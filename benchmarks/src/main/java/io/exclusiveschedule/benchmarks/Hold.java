package io.exclusiveschedule.benchmarks;

import io.exclusiveschedule.LockProvider;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import org.jspecify.annotations.Nullable;

/**
 * What holding many leases for a while cost, and whether they lasted.
 *
 * @param lost those that did not last until their release, or were never granted
 * @param firstTrouble what explains them, if there are any
 * @param threadsAtTenth the JVM's threads while it held a tenth of the leases
 * @param threads the JVM's threads at the end of the hold
 * @param bytesEach live heap for each lease, our record of it and the backend's
 * @param unreleased by the store's account, at the end
 * @param bytesLeftEach live heap for each lease after the release
 */
record Hold(
        Store store,
        Contender contender,
        int leases,
        int lost,
        @Nullable String firstTrouble,
        int threadsAtTenth,
        int threads,
        long bytesEach,
        int unreleased,
        long bytesLeftEach) {

    static Hold measure(Plan plan, Contender backend, Clients clients) throws InterruptedException {
        int count = plan.held();
        LockProvider provider = clients.provider(backend);
        String job = clients.site.lockName(backend);
        int threadsAtTenth;
        // This also loads the classes and fills the pools, which are no cost of a lease.
        try (Leases tenth = new Leases(provider, job, plan.lease())) {
            tenth.startWith(count / 10);
            Thread.sleep(plan.holdFor().dividedBy(8).toMillis());
            threadsAtTenth = liveThreads();
        }
        long heapWithNone = liveHeap();

        try (Leases leases = new Leases(provider, job, plan.lease())) {
            leases.growTo(count);
            Thread.sleep(plan.holdFor().toMillis());
            int threads = liveThreads();
            long heap = liveHeap();
            int inStore = leases.heldInStore();

            int lost = count - Math.min(inStore, leases.returnAll());
            long bytesEach = (heap - heapWithNone) / count;
            long bytesLeftEach = (liveHeap() - heapWithNone) / count;
            return new Hold(
                    clients.site.store(),
                    backend,
                    count,
                    lost,
                    lost == 0 ? null : leases.firstTrouble(),
                    threadsAtTenth,
                    threads,
                    bytesEach,
                    leases.unreleasedInStore(),
                    bytesLeftEach);
        }
    }

    void requireNoneLost() {
        if (lost > 0) {
            throw new IllegalStateException(contender.title + " on " + store.title + " lost or was refused " + lost
                    + " of " + leases + " leases: " + firstTrouble);
        }
    }

    private static int liveThreads() {
        return ManagementFactory.getThreadMXBean().getThreadCount();
    }

    // The least of a few looks, because a renewal in flight is live too.
    static long liveHeap() throws InterruptedException {
        long least = Long.MAX_VALUE;
        for (int look = 0; look < 3; look++) {
            System.gc();
            least = Math.min(least, heapAfterCollection());
            Thread.sleep(200);
        }
        return least;
    }

    // The current usage would include the whole buffer of each thread that has allocated since.
    private static long heapAfterCollection() {
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }
}
