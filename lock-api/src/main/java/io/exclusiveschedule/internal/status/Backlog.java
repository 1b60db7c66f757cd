package io.exclusiveschedule.internal.status;

import io.exclusiveschedule.Health;
import io.exclusiveschedule.internal.record.Timetable;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The ticks that a job or a key owes under {@code everyTick}, one that is running included.
 *
 * @param ticks counted up to 100,000
 */
public record Backlog(long ticks, Instant oldest, Instant latest) {

    private static final int MOST_COUNTED = 100_000;

    /** Empty if no tick is owed. */
    public static Optional<Backlog> of(Timetable timetable, @Nullable Instant oldest, Instant now) {
        if (oldest == null) {
            return Optional.empty();
        }
        Instant after = oldest.minusMillis(1);
        return Optional.ofNullable(timetable.latestBetween(after, now))
                .map(latest -> new Backlog(
                        timetable.between(after, now).limit(MOST_COUNTED).count(), oldest, latest));
    }

    /** The finding that these ticks are late. */
    public Verdict verdict() {
        return new Verdict(Health.BEHIND, "It owes " + Words.count(ticks, "tick") + ", from " + oldest + ".");
    }
}
