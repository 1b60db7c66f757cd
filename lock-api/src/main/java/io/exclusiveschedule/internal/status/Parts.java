package io.exclusiveschedule.internal.status;

import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.RecordPage;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.schedule.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One page of a job's dynamic names.
 *
 * @param nextCursor null on the last page
 */
public record Parts(List<LockSnapshot> locks, @Nullable String nextCursor) {

    private static final int MOST_READS = 10;
    private static final int SEARCHED_AT_ONCE = 1_000;

    /** What the records of all the job's keys or dynamic names begin with. */
    public static String prefixOf(Plan plan) {
        String job = plan.spec().job();
        return plan.kind() == Plan.Kind.KEYED
                ? RecordNames.keyPrefix(job)
                : job.substring(0, Math.max(0, job.indexOf("#{")));
    }

    /**
     * Reads until it has enough, but only so often, so the page may be short.
     *
     * @param filter null for all names
     * @throws IllegalArgumentException if the cursor is none of the store's
     */
    public static Parts read(
            Leases leases, Plan job, @Nullable Predicate<LockSnapshot> filter, @Nullable String cursor, int limit) {
        List<LockSnapshot> found = new ArrayList<>();
        String next = cursor;
        for (int reads = 1; ; reads++) {
            int room = limit - found.size();
            Parts page = page(leases, job, filter, next, filter == null ? room : SEARCHED_AT_ONCE);
            // A store's cursor cannot point into one of its pages.
            page = page.locks.size() > room ? page(leases, job, filter, next, room) : page;
            found.addAll(page.locks);
            next = page.nextCursor;
            if (next == null || found.size() >= limit || reads == MOST_READS) {
                // A page that is full may still be the last.
                Parts rest = next == null || filter != null ? page : page(leases, job, null, next, 1);
                return new Parts(
                        found, filter == null && rest.locks.isEmpty() && rest.nextCursor == null ? null : next);
            }
        }
    }

    private static Parts page(
            Leases leases, Plan job, @Nullable Predicate<LockSnapshot> filter, @Nullable String cursor, int size) {
        RecordPage page = leases.provider().page(job.spec().job(), prefixOf(job), cursor, size);
        StoreSnapshot whole = leases.records().completed(page.snapshot());
        return new Parts(
                LockSnapshot.allIn(whole, job.spec(), page.snapshot().records().keySet()).stream()
                        .filter(lock -> !lock.ledger().isUnscheduled() && (filter == null || filter.test(lock)))
                        .toList(),
                page.next().orElse(null));
    }
}
