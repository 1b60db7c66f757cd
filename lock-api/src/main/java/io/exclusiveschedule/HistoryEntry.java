package io.exclusiveschedule;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run in a job's history. Immutable. Its times are on its node's clock, in whole milliseconds. */
public final class HistoryEntry {
    private final Values values;

    private HistoryEntry(Values values) {
        this.values = values;
    }

    private HistoryEntry with(Consumer<Values> change) {
        Values copy = new Values(values);
        change.accept(copy);
        return new HistoryEntry(copy);
    }

    /** A first attempt that has not ended, with no tick and no key. */
    public static HistoryEntry started(String job, String name, long token, String node, Instant startedAt) {
        return new HistoryEntry(new Values(job, name, token, node, startedAt.truncatedTo(ChronoUnit.MILLIS)));
    }

    /** The key that the run is for, or null. */
    public HistoryEntry withKey(@Nullable String key) {
        return with(copy -> copy.key = key);
    }

    /** The tick that the run serves, or null for a direct call. */
    public HistoryEntry withTick(@Nullable Instant tick) {
        return with(copy -> copy.tick = tick == null ? null : tick.truncatedTo(ChronoUnit.MILLIS));
    }

    /** As {@link Lease#attempt()}; 0 for a run of a backfill, which is no attempt at the latest tick. */
    public HistoryEntry withAttempt(int attempt) {
        return with(copy -> copy.attempt = attempt);
    }

    /** How and when the run ended. */
    public HistoryEntry withEnd(Outcome outcome, Instant finishedAt) {
        return with(copy -> {
            copy.outcome = outcome;
            copy.finishedAt = finishedAt.truncatedTo(ChronoUnit.MILLIS);
        });
    }

    /** What the run threw, or null. */
    public HistoryEntry withFailure(@Nullable HistoryFailure failure) {
        return with(copy -> copy.failure = failure);
    }

    /** How the keys of a round fared, or null for any other run. */
    public HistoryEntry withKeyCounts(@Nullable HistoryKeyCounts keyCounts) {
        return with(copy -> copy.keyCounts = keyCounts);
    }

    /** The same entry, with an empty stack if it has a failure. */
    public HistoryEntry withoutStack() {
        return withFailure(failure()
                .map(failure -> HistoryFailure.of(failure.type(), failure.message(), ""))
                .orElse(null));
    }

    /**
     * 32 lower-case hexadecimal digits, unique within the job: the token, then a hash of the name. A later run's id
     * sorts higher.
     */
    public String id() {
        return lowestId(values.token) + RecordNames.hash(values.name).substring(0, 16);
    }

    /** A text that sorts above the ids of all lower tokens, and below all others. */
    public static String lowestId(long token) {
        return HexFormat.of().toHexDigits(Math.max(0, token));
    }

    /** Which count limit applies to this entry. */
    public Group group() {
        if (values.key != null) {
            return Group.KEY;
        }
        if (values.outcome == null) {
            return Group.UNFINISHED;
        }
        return values.outcome == Outcome.SUCCEEDED ? Group.SUCCESS : Group.FAILURE;
    }

    /** False for a key that succeeded, which its round's counts stand for. */
    public boolean isKept() {
        return values.key == null || values.outcome != Outcome.SUCCEEDED;
    }

    /** The declared name. */
    public String job() {
        return values.job;
    }

    /** The lock, which differs from the job for a dynamic name or a key. */
    public String name() {
        return values.name;
    }

    /** The lease's token. */
    public long token() {
        return values.token;
    }

    /** Where the run took place. */
    public String node() {
        return values.node;
    }

    /** When the run began. */
    public Instant startedAt() {
        return values.startedAt;
    }

    /** See {@link #withKey}. */
    public Optional<String> key() {
        return Optional.ofNullable(values.key);
    }

    /** See {@link #withTick}. */
    public Optional<Instant> tick() {
        return Optional.ofNullable(values.tick);
    }

    /** See {@link #withAttempt}. */
    public int attempt() {
        return values.attempt;
    }

    /** Empty while the run lasts, and for good if its node died. */
    public Optional<Outcome> outcome() {
        return Optional.ofNullable(values.outcome);
    }

    /** Present together with the outcome. */
    public Optional<Instant> finishedAt() {
        return Optional.ofNullable(values.finishedAt);
    }

    /** See {@link #withFailure}. */
    public Optional<HistoryFailure> failure() {
        return Optional.ofNullable(values.failure);
    }

    /** See {@link #withKeyCounts}. */
    public Optional<HistoryKeyCounts> keyCounts() {
        return Optional.ofNullable(values.keyCounts);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof HistoryEntry entry && values.all().equals(entry.values.all());
    }

    @Override
    public int hashCode() {
        return values.all().hashCode();
    }

    @Override
    public String toString() {
        return values.all().toString();
    }

    /** Each group of a job's entries has a count limit of its own, so that none pushes out another. */
    public enum Group {
        /** Runs and rounds that succeeded. */
        SUCCESS,
        /** Runs and rounds that ended in any other way. */
        FAILURE,
        /** Runs and rounds that go on, or whose node died. */
        UNFINISHED,
        /** Runs of single keys, finished or not. */
        KEY
    }

    /** Written only between its copying and its hand-over to a new entry. */
    private static final class Values {
        final String job;
        final String name;
        final long token;
        final String node;
        final Instant startedAt;
        int attempt = 1;

        @Nullable
        String key;

        @Nullable
        Instant tick;

        @Nullable
        Outcome outcome;

        @Nullable
        Instant finishedAt;

        @Nullable
        HistoryFailure failure;

        @Nullable
        HistoryKeyCounts keyCounts;

        Values(String job, String name, long token, String node, Instant startedAt) {
            this.job = job;
            this.name = name;
            this.token = token;
            this.node = node;
            this.startedAt = startedAt;
        }

        Values(Values original) {
            this(original.job, original.name, original.token, original.node, original.startedAt);
            attempt = original.attempt;
            key = original.key;
            tick = original.tick;
            outcome = original.outcome;
            finishedAt = original.finishedAt;
            failure = original.failure;
            keyCounts = original.keyCounts;
        }

        List<@Nullable Object> all() {
            return Arrays.asList(
                    job, name, token, node, startedAt, attempt, key, tick, outcome, finishedAt, failure, keyCounts);
        }
    }
}
