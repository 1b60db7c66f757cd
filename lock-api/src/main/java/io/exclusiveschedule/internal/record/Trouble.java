package io.exclusiveschedule.internal.record;

import io.exclusiveschedule.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * A run that failed, timed out or was lost. It stands until a run succeeds, so it is still known while the next one
 * holds the lock. A direct call neither ends nor replaces the trouble of a tick.
 *
 * @param exception the class of what the run threw; empty if it did not, or if that is not known
 */
public record Trouble(Outcome outcome, boolean ofTick, String exception, String node) {

    /** Whether what a run of this kind says takes the place of the trouble before it. */
    static boolean replaces(@Nullable Trouble before, boolean ofTick) {
        return before == null || ofTick || !before.ofTick;
    }

    public static boolean isTrouble(@Nullable Outcome outcome) {
        return outcome == Outcome.FAILED || outcome == Outcome.TIMED_OUT || outcome == Outcome.LOST;
    }

    /**
     * What stands once a run has ended so.
     *
     * @param exception empty if it is not known, and then that of the same outcome before is kept
     */
    static @Nullable Trouble after(
            @Nullable Trouble before, @Nullable Outcome outcome, boolean ofTick, String exception, String node) {
        if (!replaces(before, ofTick)) {
            return before;
        }
        if (outcome == Outcome.SUCCEEDED) {
            // A tick's own release has cleared what came before it, so a call's trouble is the later.
            return ofTick && before != null && !before.ofTick ? before : null;
        }
        if (outcome == null || !isTrouble(outcome)) {
            return before;
        }
        boolean same = exception.isEmpty() && before != null && before.outcome == outcome;
        return new Trouble(outcome, ofTick, before != null && same ? before.exception : exception, node);
    }

    static Trouble parse(String text) {
        String[] parts = text.split(" ", 4);
        return new Trouble(Outcome.valueOf(parts[0]), parts[1].equals("tick"), parts[2], parts[3]);
    }

    String text() {
        return String.join(" ", outcome.name(), ofTick ? "tick" : "call", exception.replace(' ', '_'), node);
    }
}
