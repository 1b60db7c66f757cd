package io.exclusiveschedule.internal.keys;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Run;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the rounds need of the framework that has the job. */
public interface KeyedJob {

    /** Each key's lock is made from this one. */
    LockSpec spec();

    /** How many keys this node runs at a time. */
    int parallelism();

    /** How many keys all nodes together run at a time; 0 for no limit. */
    int clusterParallelism();

    /** The job with keys that this one follows, whose namesake each key waits for. */
    Optional<String> keyedLeader();

    boolean conditionHolds();

    /**
     * Works out the keys, on each node and for each round. Empty if the condition is false.
     *
     * @param round to execute the work under, on the node that holds it
     */
    Optional<KeyList> keys(@Nullable Run round) throws Throwable;

    /** Calls the job for one key, and finishes the run. */
    void run(KeyList.Key key, Run run);
}
