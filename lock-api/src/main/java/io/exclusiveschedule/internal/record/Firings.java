package io.exclusiveschedule.internal.record;

import static java.time.temporal.ChronoUnit.MILLIS;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.SkipReason;
import java.time.Instant;
import java.util.function.Supplier;

/** When a firing from outside is due: one that another scheduler or an operator gives. */
public final class Firings {

    private Firings() {}

    public static Step step(LockSpec spec, Firing firing, String node, Ledger ledger, Instant now) {
        LockRecord.SchedulePart last = ledger.record().schedule();
        boolean cron = firing.kind() == Firing.Kind.CRON;
        Instant tick = cron ? Instant.ofEpochMilli(firing.millis()) : tickAt(ledger, now);
        boolean due = cron ? !ledger.hasServed(tick) : last == null || isIntervalOver(firing, node, last, now);
        return ifFree(
                ledger,
                now,
                () -> due
                        ? Step.Start.of(spec, ledger, tick, Due.Cause.TICK, now).firedBy(firing)
                        : new Step.Wait(SkipReason.TICK_SERVED, null));
    }

    /** The step, unless something keeps everybody from the lock. */
    public static Step ifFree(Ledger ledger, Instant now, Supplier<Step> step) {
        return ledger.record()
                .obstacle(now)
                .<Step>map(obstacle -> new Step.Wait(obstacle, null))
                .orElseGet(step);
    }

    /** The tick of an interval run that starts at this time. Such ticks never fall. */
    public static Instant tickAt(Ledger ledger, Instant time) {
        return Times.later(
                time.truncatedTo(MILLIS), ledger.state().time(Fact.TICK).plusMillis(1));
    }

    // The node that ran last is trusted to keep the interval by its own timer.
    private static boolean isIntervalOver(Firing firing, String node, LockRecord.SchedulePart last, Instant now) {
        Instant from = firing.kind() == Firing.Kind.FIXED_RATE ? last.startedAt() : last.finishedAt();
        return from == null
                || last.attempt() == 0
                || last.node().equals(node)
                || !from.plusMillis(firing.millis()).isAfter(now);
    }
}
