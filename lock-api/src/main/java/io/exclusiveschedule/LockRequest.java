package io.exclusiveschedule;

import java.time.Duration;

/**
 * One attempt to take a lock. The same request later renews and releases it, so a grant whose reply was lost can still
 * be undone.
 *
 * @param spec the lock and its durations
 * @param firing decides whether the caller is due
 * @param owner unique to this attempt; at most 64 ASCII characters
 * @param node unique to this process and readable; at most 200 characters
 * @param maxClockSkew how far a tick from the node's clock may be ahead of the store's
 */
public record LockRequest(LockSpec spec, Firing firing, String owner, String node, Duration maxClockSkew) {

    /** The lock's name. */
    public String name() {
        return spec.name();
    }
}
