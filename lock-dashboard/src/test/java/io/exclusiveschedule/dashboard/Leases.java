package io.exclusiveschedule.dashboard;

import io.exclusiveschedule.LockRecord;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Records as another node would have left them. */
final class Leases {

    private Leases() {}

    static LockRecord heldBy(String node, Duration forSoLong, LockRecord record) {
        return leased(record, node, now().minus(forSoLong), now().plus(Duration.ofHours(1)));
    }

    static LockRecord leftByDead(String node, LockRecord record) {
        return leased(record, node, now().minusSeconds(30), now().minusSeconds(1));
    }

    private static LockRecord leased(LockRecord record, String node, Instant from, Instant until) {
        long token = record.lease() == null ? 1 : record.lease().token() + 1;
        return record.withRuns(
                new LockRecord.LeasePart(token, "owner", node, from, until, from, null, null, null), record.schedule());
    }

    static Instant now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS);
    }
}
