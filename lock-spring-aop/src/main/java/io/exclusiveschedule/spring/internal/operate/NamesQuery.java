package io.exclusiveschedule.spring.internal.operate;

import io.exclusiveschedule.internal.status.JobSnapshot;
import io.exclusiveschedule.internal.status.LockSnapshot;
import io.exclusiveschedule.internal.status.Parts;
import io.exclusiveschedule.spring.internal.trigger.KnownJob;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which of a job's dynamic names a request asks for.
 *
 * @param search null for any name
 * @param onlyAmiss leaves out those that are not amiss
 */
record NamesQuery(
        @Nullable Predicate<String> search,
        boolean onlyAmiss,
        @Nullable String cursor,
        int limit) {

    static final int USUAL_LIMIT = 100;

    /** The first page begins with the names that are known to be amiss, and no later page repeats them. */
    Parts read(KnownJob job, JobSnapshot snapshot) {
        Predicate<LockSnapshot> wanted =
                lock -> (search == null || search.test(lock.name())) && (!onlyAmiss || lock.isAmiss());
        Predicate<LockSnapshot> filter = search == null && !onlyAmiss ? null : wanted;
        Parts page = onlyAmiss && !snapshot.hasMoreAmiss()
                ? new Parts(List.of(), null)
                : Refusal.ifBadCursor(
                        cursor, () -> Parts.read(job.store().leases(), snapshot.plan(), filter, cursor, limit));
        Map<String, LockSnapshot> names = new HashMap<>();
        page.locks().forEach(lock -> names.put(lock.name(), lock));
        for (LockSnapshot amiss : snapshot.partsAmiss()) {
            if (cursor != null) {
                names.remove(amiss.name());
            } else if (wanted.test(amiss)) {
                names.put(amiss.name(), amiss);
            }
        }
        return new Parts(
                names.values().stream().sorted(LockSnapshot.WORST_FIRST).toList(), page.nextCursor());
    }
}
