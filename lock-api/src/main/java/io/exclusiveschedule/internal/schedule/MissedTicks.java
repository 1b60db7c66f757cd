package io.exclusiveschedule.internal.schedule;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.internal.record.RecordRules;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which cron ticks the record shows as missed, whether or not this node was there when they came. Pure. */
final class MissedTicks {

    private MissedTicks() {}

    /** The latest tick within {@code catchUpWithin}, if nobody ran it and nothing had refused it. */
    static Optional<Instant> toCatchUp(Plan plan, Situation situation) {
        LockRecord record = situation.record();
        Instant after = record.catchUpAfter();
        if (plan.spec().catchUpWithin().isEmpty() || after == null) {
            return Optional.empty();
        }
        return latestUnserved(plan, situation, withinWindow(plan, situation, after), situation.now())
                .filter(tick -> isFurtherAttemptOpen(record) || !wasRefused(plan, record.lease(), tick));
    }

    /** The latest tick that fell in a rerun or retry which has ended since, or waited for it, if no pause has come after. */
    static Optional<Instant> behindAttempt(Plan plan, Situation situation) {
        LockRecord record = situation.record();
        LockRecord.SchedulePart last = record.schedule();
        Instant end = last == null ? null : last.finishedAt();
        Optional<Instant> waitingAfter = RecordRules.ticksWaitingAfter(record);
        if (last == null
                || end == null
                || (last.attempt() < 2 && waitingAfter.isEmpty())
                || !end.equals(record.catchUpAfter())
                || !plan.recordsEveryTick()) {
            return Optional.empty();
        }
        // Long after the end, a tick that later ones have overtaken would be a backlog.
        boolean justEnded = situation.now().isBefore(end.plus(plan.spec().lockAtMostFor()));
        Instant after = waitingAfter
                .map(time -> withinWindow(plan, situation, time))
                .filter(time -> time.isBefore(last.startedAt()))
                .orElse(last.startedAt().minusMillis(1));
        return latestUnserved(plan, situation, after, justEnded ? end : situation.now())
                .filter(tick -> !tick.isAfter(end));
    }

    private static Instant withinWindow(Plan plan, Situation situation, Instant after) {
        return plan.spec()
                .catchUpWithin()
                .map(window -> situation.now().minus(window).minusMillis(1))
                .filter(after::isBefore)
                .orElse(after);
    }

    private static Optional<Instant> latestUnserved(Plan plan, Situation situation, Instant after, Instant until) {
        Instant from = Collections.max(List.of(after, plan.since().schedule()));
        return plan.schedules().stream()
                .flatMap(schedule -> schedule.latestBetween(from, until).stream())
                .max(Comparator.naturalOrder())
                .filter(tick -> RecordRules.isUnserved(situation.record(), tick));
    }

    // A rerun or retry makes ticks wait, and refuses none.
    private static boolean isFurtherAttemptOpen(LockRecord record) {
        LockRecord.SchedulePart last = record.schedule();
        return last != null
                && last.attempt() > 1
                && last.finishedAt() == null
                && RecordRules.leaseOfTick(record) != null;
    }

    // catchUpAfter covers ticks that fell in a scheduled run that finished. These fell in another run, or in
    // lockAtLeastFor.
    private static boolean wasRefused(Plan plan, LockRecord.@Nullable LeasePart lease, Instant tick) {
        if (lease == null || lease.outcome() == Outcome.NOT_STARTED || tick.isBefore(lease.startedAt())) {
            return false;
        }
        Instant lastSignOfLife = lease.outcome() != null
                ? lease.lockedUntil()
                : lease.lockedUntil().minus(plan.spec().lockAtMostFor());
        return tick.isBefore(lease.notBefore()) || tick.isBefore(lastSignOfLife);
    }
}
