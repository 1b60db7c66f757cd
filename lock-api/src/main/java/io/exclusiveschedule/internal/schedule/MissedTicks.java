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
        // The lease that refused an earlier tick is gone from the record, but the attempt that replaced it knew.
        Instant unrefused =
                RecordRules.ticksWaitingAfter(record).filter(after::isBefore).orElse(after);
        return latestUnserved(plan, situation, withinWindow(plan, situation, unrefused), situation.now())
                .filter(tick -> !wasRefused(plan, record.lease(), tick));
    }

    /** The latest tick that waited for a rerun, retry or round until that ended or died, if no pause has come after. */
    static Optional<Instant> behindAttempt(Plan plan, Situation situation) {
        LockRecord record = situation.record();
        LockRecord.SchedulePart last = record.schedule();
        if (last == null || !plan.recordsEveryTick() || !makesTicksWait(plan, record, last)) {
            return Optional.empty();
        }
        Instant end = endUnlessPausedSince(plan, record, last);
        if (end == null) {
            return Optional.empty();
        }
        // Long after the end, a tick that later ones have overtaken would be a backlog.
        boolean justEnded = situation.now().isBefore(end.plus(plan.spec().lockAtMostFor()));
        Instant after = RecordRules.ticksWaitingAfter(record)
                .map(time -> withinWindow(plan, situation, time))
                .filter(time -> time.isBefore(last.startedAt()))
                .orElse(last.startedAt().minusMillis(1));
        return latestUnserved(plan, situation, after, justEnded ? end : situation.now())
                .filter(tick -> !tick.isAfter(end));
    }

    private static boolean makesTicksWait(Plan plan, LockRecord record, LockRecord.SchedulePart last) {
        return last.attempt() > 1
                || RecordRules.ticksWaitingAfter(record).isPresent()
                || (RecordRules.isRound(record) && plan.spec().catchUpWithin().isPresent());
    }

    // A finish sets catchUpAfter, and the end of a pause moves it on.
    private static @Nullable Instant endUnlessPausedSince(Plan plan, LockRecord record, LockRecord.SchedulePart last) {
        Instant moved = record.catchUpAfter();
        Instant finished = last.finishedAt();
        if (finished != null) {
            return finished.equals(moved) ? finished : null;
        }
        LockRecord.LeasePart lease = RecordRules.leaseOfTick(record);
        return lease == null || (moved != null && moved.isAfter(last.startedAt())) ? null : lastSignOfLife(plan, lease);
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

    // catchUpAfter covers ticks that fell in a scheduled run that finished. These fell in another run, or in
    // lockAtLeastFor.
    private static boolean wasRefused(Plan plan, LockRecord.@Nullable LeasePart lease, Instant tick) {
        if (lease == null || lease.outcome() == Outcome.NOT_STARTED || tick.isBefore(lease.startedAt())) {
            return false;
        }
        return tick.isBefore(lease.notBefore()) || tick.isBefore(lastSignOfLife(plan, lease));
    }

    // The release, if that is what ended the lease; or else the last renewal.
    private static Instant lastSignOfLife(Plan plan, LockRecord.LeasePart lease) {
        return lease.lockedUntil().equals(lease.finishedAt())
                ? lease.lockedUntil()
                : lease.lockedUntil().minus(plan.spec().lockAtMostFor());
    }
}
