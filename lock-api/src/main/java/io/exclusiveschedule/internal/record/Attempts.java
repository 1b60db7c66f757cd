package io.exclusiveschedule.internal.record;

import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RunEvent;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether the latest tick of a job or a key gets another attempt by itself, and when. */
public final class Attempts {

    /** A tick that has lost this many holders may well be what kills them. */
    private static final int MOST_CRASHES = 3;

    private Attempts() {}

    static boolean isStopped(State state) {
        return state.has(Fact.STOPPED_THROUGH) && !state.time(Fact.TICK).isAfter(state.time(Fact.STOPPED_THROUGH));
    }

    /** Whether the work was cut off, rather than ended. */
    public static boolean isAbandoned(@Nullable Outcome outcome) {
        return outcome == Outcome.LOST || outcome == Outcome.SHUT_DOWN;
    }

    public static boolean isFailure(@Nullable Outcome outcome) {
        return outcome == Outcome.FAILED || outcome == Outcome.TIMED_OUT;
    }

    /** The failures of the state's tick, its latest attempt's included. */
    public static int failures(State state, @Nullable Outcome outcome) {
        return state.count(Fact.FAILURES) + (isFailure(outcome) ? 1 : 0);
    }

    /** Likewise its crashes. A hand-over at shutdown is none. */
    static int crashes(State state, @Nullable Outcome outcome) {
        return state.count(Fact.CRASHES) + (outcome == Outcome.LOST ? 1 : 0);
    }

    /** Whether an attempt that ended so is followed by another. */
    public static boolean hasAnother(LockSpec spec, State state, @Nullable Outcome outcome) {
        // The keys that were asked for after a stop are still to run if their round is cut off.
        boolean stopped = isStopped(state) && !(state.has(Fact.ONLY_ASKED) && isAbandoned(outcome));
        if (stopped || state.has(Fact.GAVE_UP)) {
            return false;
        }
        if (isAbandoned(outcome)) {
            // A round only hands out keys, each of which counts its own crashes.
            return state.has(Fact.ROUND) || (reruns(spec) && crashes(state, outcome) < MOST_CRASHES);
        }
        return isFailure(outcome)
                && (state.has(Fact.WALKED)
                        ? state.has(Fact.RETRY_AT)
                        : failures(state, outcome) <= spec.retryAfter().size());
    }

    /**
     * When a failed tick that {@link #hasAnother} attempt is due for it.
     *
     * @param finishedAt null if a retry was granted and given back, and so is due
     */
    static Instant retryAt(LockSpec spec, State state, @Nullable Instant finishedAt) {
        if (finishedAt == null || state.has(Fact.RETRY_AT)) {
            return state.time(Fact.RETRY_AT);
        }
        return finishedAt.plus(spec.retryAfter().get(state.count(Fact.FAILURES)));
    }

    /** The news that the tick's reruns or retries have ended without success, unless they have not or that is known. */
    public static RunEvent.@Nullable GaveUp spent(LockSpec spec, State state, @Nullable Outcome outcome) {
        boolean stopped = isStopped(state) || outcome == Outcome.STOPPED;
        boolean wasTrying = !spec.retryAfter().isEmpty() || (spec.rerunAbandoned() && isAbandoned(outcome) && !stopped);
        if (!wasTrying
                || outcome == null
                || outcome == Outcome.SUCCEEDED
                || spec.everyTick()
                || state.has(Fact.GAVE_UP)
                || hasAnother(spec, state, outcome)) {
            return null;
        }
        return gaveUp(spec, state, stopped ? RunEvent.GaveUp.Reason.STOPPED : RunEvent.GaveUp.Reason.ATTEMPTS_SPENT);
    }

    static RunEvent.GaveUp gaveUp(LockSpec spec, State state, RunEvent.GaveUp.Reason reason) {
        Instant tick = state.time(Fact.TICK);
        return RunEvent.GaveUp.of(spec.job(), reason, tick, tick, state.count(Fact.ATTEMPT))
                .withKeys(keysOf(spec, state, tick));
    }

    /** The keys that a tick which is given up concerns: a key's own, or those that its round left undone. */
    static List<String> keysOf(LockSpec spec, State state, Instant tick) {
        List<String> undone = tick.isAfter(state.time(Fact.KEYS_TICK)) ? null : state.get(Fact.FAILED_KEYS);
        return spec.key().map(List::of).orElse(requireNonNullElse(undone, List.of()));
    }

    /** Whether a tick that is cut off may run again by itself. */
    public static boolean reruns(LockSpec spec) {
        return spec.rerunAbandoned() || spec.everyTick() || !spec.retryAfter().isEmpty();
    }
}
