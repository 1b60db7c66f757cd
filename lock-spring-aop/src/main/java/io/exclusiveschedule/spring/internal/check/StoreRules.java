package io.exclusiveschedule.spring.internal.check;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.spring.internal.runtime.Store;
import java.util.List;

/** What a job's options need of its store. */
final class StoreRules {

    private StoreRules() {}

    static List<String> faults(LockSpec spec, Store store) {
        return spec.catchUpWithin().filter(window -> !store.provider().recordsEveryTick()).stream()
                .map(window -> "catchUpWithin = \"" + window + "\" would repeat ticks, because on " + store.provider()
                        + " old nodes run them without a record. Leave it out until the migration is finished")
                .toList();
    }
}
