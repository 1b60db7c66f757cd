package io.exclusiveschedule.internal.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.internal.record.Due;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Firings;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Schedule;
import io.exclusiveschedule.internal.record.Times;
import java.time.Duration;
import java.time.Instant;

/** When an interval job is due, from its record. Pure. */
final class Intervals {

    private static final Duration LONGEST_JITTER = Duration.ofMillis(25);

    private Intervals() {}

    /** A run that is on time gets the time at which it was due as its tick, so that round trips do not add up. */
    static Due due(Schedule schedule, Situation situation) {
        Instant at = dueAt(schedule, situation);
        boolean onTime = schedule.kind() == Firing.Kind.FIXED_RATE && isOnTime(at, situation.now(), schedule);
        return new Due(at, Firings.tickAt(situation.ledger(), onTime ? at : situation.now()), Due.Cause.TICK);
    }

    /**
     * When to look again at a lock that another node holds. Its holder goes on by itself when it ends, so this only has
     * to catch a holder that dies or leaves, and may take its time.
     */
    static Instant lookAgainAt(Schedule schedule, Situation situation) {
        Instant now = situation.now();
        Instant oneLater = now.plus(schedule.interval());
        if (situation.ledger().leaseOfTick() != null && schedule.kind() == Firing.Kind.FIXED_DELAY) {
            return oneLater;
        }
        Instant due = dueAt(schedule, situation);
        if (due.isAfter(now)) {
            return due;
        }
        Instant leaseEnd = requireNonNull(situation.ledger().record().lease()).lockedUntil();
        Instant patient = situation.firstSeen().equals(now)
                ? now
                : now.plus(schedule.interval().dividedBy(2));
        return Times.earlier(oneLater, Times.later(leaseEnd, patient));
    }

    private static Instant dueAt(Schedule schedule, Situation situation) {
        Ledger ledger = situation.ledger();
        LockRecord.SchedulePart last = ledger.record().schedule();
        if (last == null || last.attempt() == 0) {
            return situation.now();
        }
        Instant from =
                schedule.kind() == Firing.Kind.FIXED_RATE ? startOf(ledger, last, schedule) : endOf(ledger, last);
        return situation.past(from).plus(schedule.interval());
    }

    // A round that is only taken over must not put off the next one.
    private static Instant startOf(Ledger ledger, LockRecord.SchedulePart last, Schedule schedule) {
        boolean fromTick = ledger.isRound()
                ? !ledger.state().has(Fact.FAILURES)
                : last.attempt() == 1 && isOnTime(last.tick(), last.startedAt(), schedule);
        return fromTick ? last.tick() : last.startedAt();
    }

    private static Instant endOf(Ledger ledger, LockRecord.SchedulePart last) {
        LockRecord.LeasePart abandoned = ledger.leaseOfTick();
        return requireNonNullElse(last.finishedAt(), abandoned == null ? last.startedAt() : abandoned.lockedUntil());
    }

    private static boolean isOnTime(Instant due, Instant actual, Schedule schedule) {
        Duration late = Duration.between(due, actual);
        return !late.isNegative()
                && late.compareTo(LONGEST_JITTER) <= 0
                && late.compareTo(schedule.interval().dividedBy(10)) <= 0;
    }
}
