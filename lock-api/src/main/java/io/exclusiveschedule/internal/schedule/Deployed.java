package io.exclusiveschedule.internal.schedule;

import java.time.Instant;

/**
 * From when, on the store's clock, parts of a job have been deployed. Nothing earlier is made up for.
 *
 * @param schedule its cron expressions
 * @param retries its {@code retryAfter}
 */
public record Deployed(Instant schedule, Instant retries) {

    /** Until the store has said. */
    static final Deployed UNKNOWN = new Deployed(Instant.MAX, Instant.MAX);

    static final Deployed ALWAYS = new Deployed(Instant.EPOCH, Instant.EPOCH);
}
