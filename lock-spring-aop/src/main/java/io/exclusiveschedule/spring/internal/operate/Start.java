package io.exclusiveschedule.spring.internal.operate;

import io.exclusiveschedule.SkipReason;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What came of a wish to run a job now, or to retry it.
 *
 * @param result the endpoint's word for it
 * @param skipped null if it has started or is queued
 * @param message the same in words
 */
public record Start(String result, @Nullable SkipReason skipped, String message) {

    static Start of(Optional<SkipReason> skipped) {
        return of("It", skipped.orElse(null));
    }

    static Start ofKey(String key, @Nullable SkipReason skipped) {
        return of("The key " + Refusal.quoted(key), skipped);
    }

    static Start queued(String key) {
        return new Start(
                "QUEUED", null, "The key " + Refusal.quoted(key) + " is queued, and the job's round will run it");
    }

    /** For a wish to run a job that has no tick left to do. */
    static Start nothingToDo() {
        return new Start(
                "SKIPPED",
                SkipReason.TICK_SERVED,
                "There is nothing to do: no tick is owed. To repeat a tick, or to run an older one, use backfill");
    }

    static Start ofRetry(Optional<SkipReason> skipped) {
        return skipped.equals(Optional.of(SkipReason.TICK_SERVED))
                ? new Start(
                        "SKIPPED",
                        SkipReason.TICK_SERVED,
                        "There is nothing to retry: the latest tick has succeeded, or no tick has run yet")
                : of(skipped);
    }

    private static Start of(String subject, @Nullable SkipReason skipped) {
        return skipped == null
                ? new Start("STARTED", null, subject + " has started")
                : new Start("SKIPPED", skipped, words(subject, skipped));
    }

    private static String words(String subject, SkipReason reason) {
        return switch (reason) {
            case PAUSED -> subject + " is paused. Resume it first";
            case HELD -> subject + " is already running";
            case TOO_SOON -> subject + " last started less than its lockAtLeastFor ago";
            case TICK_SERVED -> "That tick, or a later one, has already run";
            case CONDITION -> "Its condition is false on this node. Ask another";
            case SHUTTING_DOWN -> "This node is shutting down. Ask another";
            case STORE_FAILURE -> "The lock store failed. Try again";
        };
    }
}
