package io.exclusiveschedule;

import static java.time.temporal.ChronoUnit.MILLIS;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Who asks for a lock, and for how long. The same request later renews and releases it, so a grant whose reply was lost
 * can still be undone.
 */
public final class LockRequest {

    private final LockSpec spec;
    private final String owner;
    private final String node;
    private final @Nullable String progress;

    private LockRequest(LockSpec spec, String owner, String node, @Nullable String progress) {
        this.spec = spec;
        this.owner = owner;
        this.node = node;
        this.progress = progress;
    }

    /**
     * A request without progress.
     *
     * @param owner unique to this acquisition; at most 64 ASCII characters
     * @param node unique to this process and readable; at most 200 characters
     */
    public static LockRequest of(LockSpec spec, String owner, String node) {
        return new LockRequest(spec, owner, node, null);
    }

    /** The same request, for a renewal that also writes {@link LockRecord#progress()}. */
    public LockRequest withProgress(String progress) {
        return new LockRequest(spec, owner, node, progress);
    }

    /** The lock and its durations. */
    public LockSpec spec() {
        return spec;
    }

    /** The lock's name. */
    public String name() {
        return spec.name();
    }

    /** See {@link #of}. */
    public String owner() {
        return owner;
    }

    /** See {@link #of}. */
    public String node() {
        return node;
    }

    /** What a renewal is to write; null to leave the record's as it is. */
    public @Nullable String progress() {
        return progress;
    }

    /** The record after a renewal. It never shortens the lease, even if the store's clock has stepped back. */
    public LockRecord renew(LockRecord record, Instant storeTime) {
        LockRecord.LeasePart lease = record.lease();
        if (lease == null || !record.isHeldBy(owner, storeTime)) {
            return record;
        }
        Instant end =
                storeTime.truncatedTo(MILLIS).plusMillis(spec.lockAtMostFor().toMillis());
        Instant later = end.isAfter(lease.lockedUntil()) ? end : lease.lockedUntil();
        return record.withRuns(lease.withEnds(later, lease.notBefore()), record.schedule())
                .withProgress(progress == null ? record.progress() : progress);
    }

    @Override
    public String toString() {
        return "\"" + name() + "\" for " + owner;
    }
}
