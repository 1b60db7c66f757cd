package io.exclusiveschedule.internal.status;

import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.State;
import io.exclusiveschedule.internal.record.Trouble;
import java.time.Duration;

/** The phrases of which reasons are made. */
public final class Words {

    private Words() {}

    /** How a run ended, to follow "The last run". */
    public static String ending(Outcome outcome, String node) {
        return switch (outcome) {
            case SUCCEEDED -> "succeeded";
            case FAILED -> "failed";
            case TIMED_OUT -> "passed its time limit";
            case STOPPED -> "was stopped by an operator";
            case FORCED -> "had its lock released by an operator";
            case LOST -> "lost its lease: " + node + " died, stalled or could not reach the store";
            case SHUT_DOWN -> "was interrupted when " + node + " shut down";
            case NOT_STARTED -> "did not start";
        };
    }

    static String ending(Trouble trouble) {
        String type = trouble.exception().substring(trouble.exception().lastIndexOf('.') + 1);
        return ending(trouble.outcome(), trouble.node()) + (type.isEmpty() ? "" : " with " + type);
    }

    /** Such as " by alice at 2026-01-05T02:00:00Z", as far as that is known. */
    static String pause(State state) {
        return (state.has(Fact.PAUSED_BY) ? " by " + state.get(Fact.PAUSED_BY) : "")
                + (state.has(Fact.PAUSED_AT) ? " at " + state.get(Fact.PAUSED_AT) : "");
    }

    static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** In one unit, which keeps a reason from changing at every refresh. */
    static String length(Duration time) {
        if (time.toHours() >= 48) {
            return count(time.toDays(), "day");
        }
        return time.toMinutes() >= 120 ? count(time.toHours(), "hour") : count(time.toMinutes(), "minute");
    }
}
