package io.exclusiveschedule.spring.internal.observe;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.status.Silence;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says when this node's clock has gone far from one store's, and when it is back. */
public final class ClockWatch {
    private static final Logger log = LoggerFactory.getLogger(ExclusiveSchedule.class);

    private final LockProvider store;
    private final InstantSource clock;
    private final AtomicBoolean far = new AtomicBoolean();

    public ClockWatch(LockProvider store, InstantSource clock) {
        this.store = store;
        this.clock = clock;
    }

    /** To be called just before a read, whose answer then goes to what this returns. */
    public Consumer<StoreSnapshot> check() {
        Instant asked = clock.instant();
        return answer -> compare(asked, answer.time(), clock.instant());
    }

    // The store read its clock somewhere between the two readings of ours, so a slow call is never taken for skew.
    private void compare(Instant asked, Instant storeTime, Instant answered) {
        Duration behind = Duration.between(answered, storeTime);
        Duration ahead = Duration.between(storeTime, asked);
        boolean isAhead = ahead.compareTo(Silence.TOLERANCE) > 0;
        if (!isAhead && behind.compareTo(Silence.TOLERANCE) <= 0) {
            if (far.getAndSet(false)) {
                log.info("This node's clock agrees with that of {} again", store);
            }
        } else if (!far.getAndSet(true)) {
            log.warn(
                    "This node's clock is {} s {} that of {}, which reads {}. Leases are safe, but cron jobs fire by"
                            + " this node's clock. Synchronise both, with NTP for instance",
                    (isAhead ? ahead : behind).toSeconds(),
                    isAhead ? "ahead of" : "behind",
                    store,
                    storeTime);
        }
    }
}
