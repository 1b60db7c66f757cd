package io.exclusiveschedule.drills.check;

import io.exclusiveschedule.drills.history.History;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.history.Lock;
import java.util.stream.Stream;

/** An entry that has left the source of {@code scheduleAll} fires on no node, and what it owed is not made up for. */
record DeletedEntryRule(History history) {

    /** A reading may be a second old. The entry's next tick is two seconds after its deletion. */
    private static final long GRACE = 1_900;

    /** An older tick may have got past the reading just before its node was frozen or cut off. */
    private static final long GRACE_UNDER_WAY = GRACE + 3 * Job.LEASE;

    Stream<Finding> findings() {
        return history.runs(Lock.FICKLE).stream()
                .filter(run -> run.lock().deletedAt(run.start()).stream()
                        .anyMatch(deleted -> run.start() > deleted + (run.tick() > deleted ? GRACE : GRACE_UNDER_WAY)))
                .map(run -> new Finding(Verdict.DELETED_ENTRY_RAN, run.start(), run.toString()));
    }
}
