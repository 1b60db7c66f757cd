/** The comparison that {@code scripts/bench} runs. {@link io.exclusiveschedule.benchmarks.Bench} is the way in. */
@NullMarked
package io.exclusiveschedule.benchmarks;

import org.jspecify.annotations.NullMarked;
