package io.exclusiveschedule;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Whether a job ran, and if not, why.
 *
 * @param <T> what the job returns
 */
public final class RunResult<T extends @Nullable Object> {

    private final @Nullable T value;
    private final @Nullable Outcome outcome;
    private final @Nullable SkipReason skipReason;
    private final @Nullable RuntimeException storeFailure;

    private RunResult(
            @Nullable T value,
            @Nullable Outcome outcome,
            @Nullable SkipReason skipReason,
            @Nullable RuntimeException storeFailure) {
        this.value = value;
        this.outcome = outcome;
        this.skipReason = skipReason;
        this.storeFailure = storeFailure;
    }

    /** The result of a job that started. The outcome is null until it has ended. */
    public static <T extends @Nullable Object> RunResult<T> ofRun(@Nullable T value, @Nullable Outcome outcome) {
        return new RunResult<>(value, outcome, null, null);
    }

    /** The result of a job that did not start. */
    public static <T extends @Nullable Object> RunResult<T> ofSkip(
            SkipReason reason, @Nullable RuntimeException failure) {
        return new RunResult<>(null, null, reason, failure);
    }

    /** Whether the lock was taken, so that the job ran or, after {@code ExclusiveRunner.start}, may run. */
    public boolean started() {
        return skipReason == null;
    }

    /** The same as {@link #started()}. */
    public boolean ran() {
        return started();
    }

    /** What the job returned; empty if that was null or it did not run. */
    public Optional<T> value() {
        return Optional.ofNullable(value);
    }

    /** How the run ended, which need not be {@link Outcome#SUCCEEDED} though the job returned; empty if it has not. */
    public Optional<Outcome> outcome() {
        return Optional.ofNullable(outcome);
    }

    /** Why the job did not run; empty if it did. */
    public Optional<SkipReason> skipReason() {
        return Optional.ofNullable(skipReason);
    }

    /** The cause of a {@link SkipReason#STORE_FAILURE}. */
    public Optional<RuntimeException> storeFailure() {
        return Optional.ofNullable(storeFailure);
    }

    @Override
    public String toString() {
        return ran() ? "ran: " + (outcome == null ? "not ended" : outcome) : "skipped: " + skipReason;
    }
}
