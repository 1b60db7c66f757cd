package io.exclusiveschedule.internal.record;

import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.Outcome;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What a record keeps of things that went wrong, for those who look at the job. Nothing is decided by it. */
public final class Mishaps {

    private Mishaps() {}

    /** The trouble that stands in a record, or null. A holder that died wrote none, so its lease tells. */
    public static @Nullable Trouble troubleIn(Ledger ledger, Instant now) {
        Trouble noted = ledger.state().get(Fact.TROUBLE);
        LockRecord.SchedulePart tick = ledger.record().schedule();
        Trouble standing = tick == null ? noted : Trouble.after(noted, ledger.outcome(now), true, "", tick.node());
        LockRecord.LeasePart lease = ledger.record().lease();
        return lease == null || ledger.leaseOfTick() != null || ledger.record().isHeld(now)
                ? standing
                : Trouble.after(standing, requireNonNullElse(lease.outcome(), Outcome.LOST), false, "", lease.node());
    }

    /** The facts with what only the free lock's lease tells, which the next claim is about to overwrite. */
    static State beforeClaim(Ledger free, Instant now) {
        State state = free.state().with(Fact.TROUBLE, troubleIn(free, now));
        LockRecord.LeasePart lease = free.record().lease();
        return lease == null || lease.outcome() != null ? state : state.withLatest(Fact.DIED, lease.token());
    }

    /** The facts after a run of this node's that ended so. */
    public static State afterRun(State state, Ending ending, String node, @Nullable Throwable failure) {
        String exception = failure == null || ending.outcome() != Outcome.FAILED
                ? ""
                : "%.200s".formatted(failure.getClass().getName());
        return state.with(
                Fact.TROUBLE,
                Trouble.after(state.get(Fact.TROUBLE), ending.outcome(), ending.ofTick(), exception, node));
    }

    /** Adds the gap before the tick that the state is about to start, if there is one. */
    public static State withGap(State starting, Ledger before, Timetable timetable) {
        Instant tick = starting.time(Fact.TICK);
        Instant after = Times.later(before.servedThrough(), starting.get(Fact.SCHEDULE_SINCE));
        Instant next = before.tick() == null ? null : timetable.firstAfter(after);
        return next == null || !next.isBefore(tick) ? starting : starting.withLatest(Fact.GAPS, new Gap(after, tick));
    }
}
