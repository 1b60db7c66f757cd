package io.exclusiveschedule.internal.keys;

import io.exclusiveschedule.Job;
import io.exclusiveschedule.LockSpec;
import org.jspecify.annotations.Nullable;

/** What the rounds need of the framework that has the job. */
public interface KeyedJob {

    /** Each key's lock is made from this one. */
    LockSpec spec();

    /** How many keys this node runs at a time. */
    int parallelism();

    boolean conditionHolds();

    /** Works out the keys, on each node and for each round. */
    KeyList keys();

    /**
     * Does the work with whatever the application's scheduler puts around a task, and waits for it. The work may be
     * done on another thread. Throws what it threw, or why it was never begun.
     */
    <T> @Nullable T asTask(Job<T, Throwable> work) throws Throwable;

    /** Calls the job for one key, whose run is already executing on this thread. */
    void call(KeyList.Key key) throws Throwable;
}
