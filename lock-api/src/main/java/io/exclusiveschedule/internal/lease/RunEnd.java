package io.exclusiveschedule.internal.lease;

import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.internal.record.KeyCounts;
import io.exclusiveschedule.internal.record.Ledger;
import org.jspecify.annotations.Nullable;

/**
 * How a run ended.
 *
 * @param failure what the work threw
 * @param keys for the round of a job with keys
 * @param ledger as the release left it; null for a run without a tick, and where that is not known
 */
public record RunEnd(
        Outcome outcome,
        @Nullable Throwable failure,
        @Nullable KeyCounts keys,
        @Nullable Ledger ledger) {}
