package io.exclusiveschedule.internal.lease;

import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.internal.record.KeyCounts;
import io.exclusiveschedule.internal.record.State;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How a round ended.
 *
 * @param facts what it adds to its record
 */
public record RoundResult(Outcome outcome, @Nullable Throwable failure, KeyCounts keys, UnaryOperator<State> facts) {}
