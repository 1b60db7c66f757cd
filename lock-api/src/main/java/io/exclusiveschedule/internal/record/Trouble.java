package io.exclusiveschedule.internal.record;

import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.Outcome;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A run that failed, timed out or was lost. It stands until a run succeeds, so it is still known while the next one
 * holds the lock. A direct call neither ends nor replaces the trouble of a tick.
 *
 * @param exception the class of what the run threw; empty if it did not, or if that is not known
 */
public record Trouble(Outcome outcome, boolean ofTick, String exception, String node) {

    /** The trouble that stands in a record, or null. A holder that died wrote none, so its lease tells. */
    public static @Nullable Trouble in(Ledger ledger, Instant now) {
        Trouble noted = ledger.state().get(Fact.TROUBLE);
        LockRecord.SchedulePart tick = ledger.record().schedule();
        Trouble standing = tick == null ? noted : after(noted, ledger.outcome(now), true, tick.node());
        LockRecord.LeasePart lease = ledger.record().lease();
        return lease == null || ledger.leaseOfTick() != null || ledger.record().isHeld(now)
                ? standing
                : after(standing, requireNonNullElse(lease.outcome(), Outcome.LOST), false, lease.node());
    }

    /** The facts with what only the free lock's lease tells, which the next claim is about to overwrite. */
    static State beforeClaim(Ledger free, Instant now) {
        State state = free.state().with(Fact.TROUBLE, in(free, now));
        LockRecord.LeasePart lease = free.record().lease();
        return lease == null || lease.outcome() != null ? state : state.withLatest(Fact.DIED, lease.token());
    }

    /** The facts after a run of this node's that ended so. */
    public static State note(State state, Ending ending, String node, @Nullable Throwable failure) {
        String exception = failure == null || ending.outcome() != Outcome.FAILED
                ? ""
                : "%.200s".formatted(failure.getClass().getName());
        Trouble run = new Trouble(ending.outcome(), ending.ofTick(), exception, node);
        return isTrouble(run.outcome) && replaces(state.get(Fact.TROUBLE), run.ofTick)
                ? state.with(Fact.TROUBLE, run)
                : state;
    }

    /** Whether what a run of this kind says takes the place of the trouble before it. */
    static boolean replaces(@Nullable Trouble before, boolean ofTick) {
        return before == null || ofTick || !before.ofTick;
    }

    public static boolean isTrouble(@Nullable Outcome outcome) {
        return Attempts.isFailure(outcome) || outcome == Outcome.LOST;
    }

    private static @Nullable Trouble after(
            @Nullable Trouble before, @Nullable Outcome outcome, boolean ofTick, String node) {
        if (!replaces(before, ofTick)) {
            return before;
        }
        if (outcome == Outcome.SUCCEEDED) {
            return ofTick && before != null && !before.ofTick ? before : null;
        }
        if (outcome == null || !isTrouble(outcome)) {
            return before;
        }
        boolean same = before != null && before.outcome == outcome;
        return new Trouble(outcome, ofTick, before != null && same ? before.exception : "", node);
    }

    static Trouble parse(String text) {
        String[] parts = text.split(" ", 4);
        return new Trouble(Outcome.valueOf(parts[0]), parts[1].equals("tick"), parts[2], parts[3]);
    }

    String text() {
        return String.join(" ", outcome.name(), ofTick ? "tick" : "call", exception.replace(' ', '_'), node);
    }
}
