package io.exclusiveschedule.spring.internal.check;

import io.exclusiveschedule.LockAdmin;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.spring.internal.runtime.Store;
import java.util.ArrayList;
import java.util.List;

/** What a job's options need of its store. */
final class StoreRules {

    private StoreRules() {}

    static List<String> faults(LockSpec spec, boolean keyed, Store store) {
        List<String> faults = new ArrayList<>();
        if ((spec.rerunAbandoned() || spec.catchUpWithin().isPresent())
                && store.admin().isEmpty()) {
            faults.add("rerunAbandoned and catchUpWithin must read the record, but " + store.provider()
                    + " does not implement LockAdmin. Implement it, or leave those attributes out");
        }
        if ((keyed || !spec.retryAfter().isEmpty())
                && store.scheduler().operations().isEmpty()) {
            faults.add((keyed ? "forEach" : "retryAfter") + " needs conditional writes, but " + store.provider()
                    + " has no RecordOperations. Build it on RecordLockProvider, have a decorator pass on asAdmin() or"
                    + " asRecordOperations(), or leave that attribute out");
        }
        if (spec.catchUpWithin().isPresent()
                && !store.admin().map(LockAdmin::recordsEveryTick).orElse(true)) {
            faults.add("catchUpWithin = \"" + spec.catchUpWithin().get() + "\" would repeat ticks, because on "
                    + store.provider()
                    + " old nodes run them without a record. Leave it out until the migration is finished");
        }
        return faults;
    }
}
