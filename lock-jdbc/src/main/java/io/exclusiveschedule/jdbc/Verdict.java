package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.SkipReason;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a record says to one request. The ordinal is its code in SQL; 0 is what a missing answer reads as. */
enum Verdict {
    UNDECIDED(null),
    PAUSED(SkipReason.PAUSED),
    HELD(SkipReason.HELD),
    TOO_SOON(SkipReason.TOO_SOON),
    TICK_SERVED(SkipReason.TICK_SERVED),
    CLOCK_SKEW(null),
    ALREADY_GRANTED(null),
    FREE(null);

    private static final List<Verdict> BY_CODE = List.of(values());

    private final @Nullable SkipReason reason;

    Verdict(@Nullable SkipReason reason) {
        this.reason = reason;
    }

    static Verdict of(int code) {
        return BY_CODE.get(code);
    }

    int code() {
        return BY_CODE.indexOf(this);
    }

    Optional<Acquisition> refusal() {
        return Optional.ofNullable(reason).map(Acquisition.Refused::new);
    }
}
