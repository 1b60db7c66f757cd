package io.exclusiveschedule.spring.internal.operate;

import io.exclusiveschedule.spring.internal.trigger.KnownJob;
import java.util.Locale;

/** The endpoint's writes. */
enum Action {
    RUN,
    RETRY,
    PAUSE,
    RESUME,
    STOP,
    RELEASE,
    RESET,
    BACKFILL,
    SKIP;

    static Action parse(String text) {
        try {
            return valueOf(text.strip().toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest(Refusal.quoted(text)
                    + " is no action. Use pause, resume, stop, release, run, retry, reset, backfill or skip");
        }
    }

    /** Whether it is for many ticks, and may be for several keys. */
    boolean takesRange() {
        return this == BACKFILL || this == SKIP;
    }

    /** Whether it can be done to this kind of job, or to one of its keys or names. */
    boolean suits(KnownJob job) {
        return switch (this) {
            case RUN -> !job.callable().isEmpty();
            case RETRY -> job.entries().isPresent() || (!job.callable().isEmpty() && !job.hasDynamicName());
            case BACKFILL ->
                job.entries().isPresent()
                        || (!job.callable().isEmpty() && !job.plan().timetable().isEmpty());
            case SKIP -> job.spec().everyTick();
            case PAUSE, RESUME, STOP, RELEASE, RESET -> true;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
