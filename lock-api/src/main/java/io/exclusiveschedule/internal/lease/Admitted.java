package io.exclusiveschedule.internal.lease;

import io.exclusiveschedule.Run;
import io.exclusiveschedule.RunResult;
import io.exclusiveschedule.SkipReason;
import org.jspecify.annotations.Nullable;

/**
 * Either a run, which the caller must finish, or the reason why there is none.
 *
 * @param failure the cause of a {@link SkipReason#STORE_FAILURE}
 */
public record Admitted(
        @Nullable ActiveRun run,
        @Nullable SkipReason skipped,
        @Nullable RuntimeException failure) {

    static Admitted of(ActiveRun run) {
        return new Admitted(run, null, null);
    }

    public static Admitted not(SkipReason reason) {
        return new Admitted(null, reason, null);
    }

    public RunResult<Run> toResult() {
        return skipped == null ? RunResult.ofRun(run, null) : RunResult.ofSkip(skipped, failure);
    }
}
