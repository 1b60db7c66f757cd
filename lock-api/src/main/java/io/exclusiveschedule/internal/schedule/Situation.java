package io.exclusiveschedule.internal.schedule;

import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.State;
import io.exclusiveschedule.internal.record.Times;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a node knows as it decides. Times are the store's.
 *
 * @param leader the ledger of the job that this one follows
 * @param firstSeen when this node first saw the record with this token and outcome
 * @param deployedAt when this node got the job
 * @param upSince since when it has had the job with its condition true
 * @param fired a cron tick that has fired on this node, and has not been seen to start
 * @param firedAt when it did
 */
public record Situation(
        Ledger ledger,
        @Nullable Ledger leader,
        Instant now,
        Instant firstSeen,
        Instant deployedAt,
        Instant upSince,
        @Nullable Instant fired,
        Instant firedAt) {

    /** For somebody who only looks at the record. */
    public static Situation of(Ledger ledger, Instant now) {
        return new Situation(ledger, null, now, now, now, now, null, now);
    }

    Situation with(Ledger changed) {
        return new Situation(changed, leader, now, firstSeen, deployedAt, upSince, fired, firedAt);
    }

    State state() {
        return ledger.state();
    }

    /** Ticks up to here have come, by the store's clock or by this node's. */
    Instant cameThrough() {
        return Times.later(now, fired);
    }

    /** This time, or just before a tick that has fired here and still waits, which is owed whatever the record says. */
    Instant beforeFiring(Instant deployed) {
        return Times.earlier(deployed, fired == null ? null : fired.minusMillis(1));
    }

    /** A time from the record. One in the future means that the clock has stepped back, and is not waited for. */
    Instant past(Instant recorded) {
        return recorded.isAfter(now) ? firstSeen : recorded;
    }
}
