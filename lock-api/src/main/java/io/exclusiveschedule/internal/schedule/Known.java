package io.exclusiveschedule.internal.schedule;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job's record as a node last saw it. The store's time is carried forward on the monotonic clock from when the answer
 * arrived, so it is never ahead, whatever this node's clock says.
 *
 * @param leader as it was last read
 * @param firstSeenNanos when the record was first seen with this token and outcome
 */
record Known(Ledger ledger, @Nullable Ledger leader, Instant readAt, long readAtNanos, long firstSeenNanos) {

    static Known of(Ledger ledger, @Nullable Ledger leader, Instant storeTime, long nanos, @Nullable Known before) {
        if (before == null) {
            return new Known(ledger, leader, storeTime, nanos, nanos);
        }
        long firstSeen = runOf(before.ledger).equals(runOf(ledger)) ? before.firstSeenNanos : nanos;
        return new Known(ledger, leader == null ? before.leader : leader, storeTime, nanos, firstSeen);
    }

    private static List<?> runOf(Ledger ledger) {
        LockRecord.LeasePart lease = ledger.record().lease();
        return lease == null ? List.of() : List.of(lease.token(), lease.outcome() == null);
    }

    Instant timeAt(long nanos) {
        return readAt.plusNanos(nanos - readAtNanos);
    }

    // A time centuries ahead has no value in nanoseconds. Waking early does no harm.
    long nanosAt(Instant time) {
        return readAtNanos
                + Duration.between(readAt, Times.earlier(time, readAt.plus(Duration.ofDays(3650))))
                        .toNanos();
    }

    boolean wasHeld() {
        return ledger.record().isHeld(readAt);
    }
}
