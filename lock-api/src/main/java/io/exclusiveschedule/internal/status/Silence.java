package io.exclusiveschedule.internal.status;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.internal.record.Orders;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something in a record that holds a job back although nobody runs it, and that the job did not ask for.
 *
 * @param description what is wrong and the cure, for an operator
 */
public record Silence(Cause cause, String description) {
    /** Clocks that differ by less than this count as agreeing. */
    public static final Duration TOLERANCE = Duration.ofSeconds(5);

    /** What left the record so. */
    public enum Cause {
        CLOCK_STEPPED_BACK,
        LEFTOVER_GAP,
        FUTURE_TICK
    }

    /**
     * Looks only at what {@link Orders#reset} clears, so that the cure always works.
     *
     * @param ownGap the job's {@code lockAtLeastFor} as it is deployed now
     */
    public static Optional<Silence> in(LockRecord record, Instant now, Duration ownGap) {
        Instant soon = now.plus(TOLERANCE);
        Instant written = latestWrite(record, now);
        if (written.isAfter(soon)) {
            return of(
                    Cause.CLOCK_STEPPED_BACK,
                    "The store's clock has stepped back: it reads " + now + ", but wrote " + written
                            + " earlier. Runs may be late until it is there again. Mend that clock, or reset the job");
        }
        Instant notBefore = record.notBefore();
        if (notBefore.isAfter(soon.plus(ownGap))) {
            return of(
                    Cause.LEFTOVER_GAP,
                    "Nothing runs before " + notBefore + ", because the last run had a longer lockAtLeastFor than the"
                            + " job has now. Reset the job to end the wait");
        }
        LockRecord.SchedulePart last = record.schedule();
        if (last != null && last.tick().isAfter(soon)) {
            return of(
                    Cause.FUTURE_TICK,
                    "The tick " + last.tick() + " has run while the store's clock reads " + now
                            + ", so every tick up to it is skipped. The clock of " + last.node()
                            + " is ahead, or the store's is behind. Mend it, then reset the job to have those ticks run");
        }
        return Optional.empty();
    }

    private static Instant latestWrite(LockRecord record, Instant now) {
        LockRecord.LeasePart lease = record.lease();
        LockRecord.SchedulePart last = record.schedule();
        Stream<@Nullable Instant> times = Stream.of(
                lease == null ? null : lease.succeededAt(),
                lease != null && record.notBefore().isAfter(now) ? lease.startedAt() : null,
                last == null ? null : last.startedAt(),
                last == null ? null : last.finishedAt());
        return times.filter(Objects::nonNull).max(Comparator.naturalOrder()).orElse(now);
    }

    private static Optional<Silence> of(Cause cause, String description) {
        return Optional.of(new Silence(cause, description));
    }
}
