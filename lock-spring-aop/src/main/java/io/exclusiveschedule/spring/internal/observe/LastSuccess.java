package io.exclusiveschedule.spring.internal.observe;

import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Schedule;
import io.exclusiveschedule.internal.record.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a node knows of a job's last success anywhere. It is kept in the store's time, which between reads is carried
 * forward on the monotonic clock, so it ages while the store is down and whatever this node's clock says.
 *
 * @param since the success; without one, the earliest time at which the job is known to have existed
 * @param servedAt when a tick last succeeded, which a direct call's success does not move; without one, as above
 * @param earlyTick the tick that succeeded before it was due by the store's clock, if the success was such
 */
record LastSuccess(
        Source source,
        Instant since,
        Instant servedAt,
        @Nullable Instant earlyTick,
        Instant storeTime,
        long readAtNanos) {

    enum Source {
        NOTHING_READ,
        NO_SUCCESS,
        SUCCESS
    }

    static LastSuccess unknown(Instant now, long nanos) {
        return new LastSuccess(Source.NOTHING_READ, now, now, null, now, nanos);
    }

    LastSuccess after(Ledger ledger, Instant time, long nanos) {
        LockRecord.LeasePart lease = ledger.record().lease();
        LockRecord.SchedulePart tick = ledger.record().schedule();
        Instant success = lease == null ? null : lease.succeededAt();
        boolean unread = source == Source.NOTHING_READ;
        Instant first = unread ? time.minus(age(nanos)) : servedAt;
        Instant succeeded = ledger.state().get(Fact.SUCCEEDED);
        Instant served = Times.earlier(first, tick == null ? null : tick.tick().minusMillis(1));
        Instant early = null;
        if (tick != null && succeeded != null) {
            Instant finished = succeeded.equals(tick.tick()) ? tick.finishedAt() : null;
            // Ticks that fell in that run were skipped, unless each of them is owed.
            served = finished == null || ledger.state().has(Fact.EVERY_TICK_SINCE) ? succeeded : finished;
            // A node whose clock is ahead finishes a tick before the store thinks it due.
            early = succeeded.isAfter(served) ? succeeded : null;
            served = finished == null && !unread
                    ? Times.later(served, Times.earlier(servedAt, tick.tick().minusMillis(1)))
                    : served;
        }
        if (success != null || source == Source.SUCCESS) {
            // Also where the store has lost the record: the success that was seen did happen.
            return new LastSuccess(Source.SUCCESS, requireNonNullElse(success, since), served, early, time, nanos);
        }
        Instant existed =
                Times.earlier(Times.earlier(served, unread ? null : since), lease == null ? null : lease.startedAt());
        return new LastSuccess(Source.NO_SUCCESS, existed, existed, null, time, nanos);
    }

    Duration age(long nanos) {
        return elapsed(since, nanos);
    }

    /** How long ago the first tick was due that no success has followed. */
    Duration overdue(List<Schedule> schedules, long nanos) {
        return schedules.stream()
                .flatMap(schedule -> firstUnserved(schedule).stream())
                .min(Comparator.naturalOrder())
                .map(due -> elapsed(due, nanos))
                .orElse(Duration.ZERO);
    }

    // An early success serves its own tick, but not those that it has jumped over and so silenced.
    private Optional<Instant> firstUnserved(Schedule schedule) {
        return schedule.dueAfter(servedAt)
                .flatMap(due -> due.equals(earlyTick) ? schedule.dueAfter(due) : Optional.of(due));
    }

    private Duration elapsed(Instant from, long nanos) {
        Duration elapsed = Duration.between(from, storeTime.plusNanos(nanos - readAtNanos));
        return elapsed.isNegative() ? Duration.ZERO : elapsed;
    }
}
