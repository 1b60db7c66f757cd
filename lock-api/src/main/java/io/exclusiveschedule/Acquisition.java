package io.exclusiveschedule;

import static java.time.temporal.ChronoUnit.MILLIS;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A store's answer to a {@link Claim}. */
public sealed interface Acquisition {

    /**
     * The answer that a record gives after the claim was applied to it. While its lease lasts, an owner whose claim a
     * client repeats gets the same grant again.
     *
     * @param record null if there is none
     */
    static Acquisition of(Claim claim, @Nullable LockRecord record, Instant storeTime) {
        LockRecord.LeasePart lease = record == null ? null : record.lease();
        if (record != null && lease != null && record.isHeldBy(claim.request().owner(), storeTime)) {
            return new Granted(lease.token(), lease.startedAt(), record.state());
        }
        if (claim.isDirect()) {
            // A record that looks free was held by a rival as the claim was applied.
            return new Refused(
                    record == null
                            ? SkipReason.HELD
                            : record.obstacle(storeTime).orElse(SkipReason.HELD));
        }
        return new Outdated(record, storeTime.truncatedTo(MILLIS));
    }

    /**
     * The caller holds the lock.
     *
     * @param token higher than every earlier one of this name
     * @param startedAt the store's time of the grant, as it is in the record
     * @param state the record's, after the grant
     */
    record Granted(long token, Instant startedAt, @Nullable String state) implements Acquisition {}

    /**
     * A direct claim met an {@linkplain LockRecord#obstacle obstacle}, or any claim met another library's lock.
     *
     * @param reason {@link SkipReason#PAUSED}, {@link SkipReason#HELD} or {@link SkipReason#TOO_SOON}
     */
    record Refused(SkipReason reason) implements Acquisition {}

    /**
     * A claim on a tick met an obstacle, or a record that was not as expected. The caller thinks again.
     *
     * @param record as the store has it, or null if it has none
     * @param storeTime when it was so
     */
    record Outdated(@Nullable LockRecord record, Instant storeTime) implements Acquisition {}
}
