package io.exclusiveschedule.spring.internal.operate;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The runs that a backfill starts or a skip gives up.
 *
 * @param runs one for each tick and key
 * @param first null if there are none, as {@code last} then is
 */
public record TickRuns(
        long runs,
        long ticks,
        @Nullable Instant first,
        @Nullable Instant last) {

    /** With a sentence that begins with these words, and is fit for a confirmation. */
    Fields toFields(String result, String words, String warning) {
        String range = ticks == 1 ? "the tick " + first : "the ticks from " + first + " to " + last;
        return new Fields()
                .put("result", result)
                .put("ticks", ticks)
                .put("runs", runs)
                .put("firstTick", first)
                .put("lastTick", last)
                .put(
                        "message",
                        runs == 0
                                ? "No tick up to then is owed"
                                : words + " " + runs + (runs == 1 ? " run" : " runs") + ", for " + range + ". "
                                        + warning);
    }
}
