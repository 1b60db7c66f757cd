package io.exclusiveschedule;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A store's answer to {@link LockProvider#tryAcquire}. */
public sealed interface Acquisition {

    /**
     * The caller holds the lock.
     *
     * @param token higher than every earlier one of this name
     * @param tick the tick that this run serves, or null for a direct call
     * @param attempt 1, or more for a rerun
     */
    record Granted(long token, @Nullable Instant tick, int attempt) implements Acquisition {}

    /**
     * The caller must skip.
     *
     * @param reason {@link SkipReason#PAUSED}, {@link SkipReason#HELD}, {@link SkipReason#TOO_SOON} or
     *     {@link SkipReason#TICK_SERVED}
     */
    record Refused(SkipReason reason) implements Acquisition {}
}
