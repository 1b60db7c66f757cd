package io.exclusiveschedule.spring.internal.runtime;

import java.util.List;

/** A bean that lives beside every store, from before its first run until after its last. */
public interface StoreExtension {

    /** Must neither call the store nor look up beans. */
    void attach(Store store);

    /** What must stop start-up, each with its cure. Asked only of a store whose own set-up is sound. */
    default List<String> checkSetUp(Store store) {
        return List.of();
    }

    /** The store's runner is closed, and its client still works. May be called twice. */
    default void detach(Store store) {}
}
