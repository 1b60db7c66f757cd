package io.exclusiveschedule;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A lock's name and how it is held. Immutable; every method refuses a bad value with an
 * {@link IllegalArgumentException} that gives the cure. Durations count in whole milliseconds and are at most 365 days.
 */
public final class LockSpec {

    private static final Duration DEFAULT_LEASE = Duration.ofSeconds(30);
    private static final Duration SHORTEST_LEASE = Duration.ofMillis(100);
    private static final Duration LONGEST = Duration.ofDays(365);

    private static final Duration LONGEST_CATCH_UP = Duration.ofDays(3650);
    private static final int MOST_RETRIES = 100;

    private final Values values;

    private LockSpec(Values values) {
        this.values = values;
    }

    private LockSpec with(Consumer<Values> change) {
        Values copy = new Values(values);
        change.accept(copy);
        return new LockSpec(copy);
    }

    /**
     * A job with a lease of 30 seconds and a lock of its own name. Names are exact and case-sensitive: 1 to 200
     * characters of any script, with no control character and no blank at either end.
     */
    public static LockSpec named(String job) {
        return new LockSpec(new Values(LockNames.checked(job)));
    }

    /** The same job under another lock, one per tenant for instance. A store may drop such records once idle. */
    public LockSpec withDynamicName(String name) {
        return with(copy -> {
            copy.name = LockNames.checked(name);
            copy.key = null;
        });
    }

    /** The lock of one of the job's keys. A key follows the rule for names, but may have 1,000 characters. */
    public LockSpec withKey(String key) {
        return with(copy -> {
            copy.key = LockNames.checkedKey(key);
            copy.name = RecordNames.ofKey(copy.job, key);
        });
    }

    /** A lock that the library holds for the job beside its runs: see {@link RecordNames#reserved}. */
    public LockSpec withReservedName(String kind, String name) {
        return with(copy -> {
            copy.key = null;
            copy.name = RecordNames.reserved(kind, name);
        });
    }

    /** The lease: the longest that the lock outlives a dead holder. At least 100 ms. */
    public LockSpec withLockAtMostFor(Duration lease) {
        checkRange("lockAtMostFor", lease, SHORTEST_LEASE, LONGEST, "is too short to be renewed");
        return with(copy -> copy.lockAtMostFor = lease);
    }

    /** The shortest time from one start to the next, even after a crash. It may be longer than the lease. */
    public LockSpec withLockAtLeastFor(Duration gap) {
        checkRange("lockAtLeastFor", gap, Duration.ZERO, LONGEST, "is negative");
        return with(copy -> copy.lockAtLeastFor = gap);
    }

    /** After this long the job is interrupted and its lease is no longer renewed. */
    public LockSpec withMaxRunTime(Duration limit) {
        checkRange("maxRunTime", limit, Duration.ofMillis(1), LONGEST, "leaves no time to run");
        return with(copy -> copy.maxRunTime = limit);
    }

    /** Whether the runner's {@link Fence} guards the job's transactions. */
    public LockSpec withFenced(boolean fenced) {
        return with(copy -> copy.fenced = fenced);
    }

    /**
     * Whether a release must be as durable as a grant. Without it a store that crashes may forget the release, which
     * only lets the lease lapse; ask for it where an unfinished record makes a tick run again. Keys, reruns, retries
     * and catching up imply it.
     */
    public LockSpec withDurableRelease(boolean durableRelease) {
        return with(copy -> copy.durableRelease = durableRelease);
    }

    /**
     * Whether a tick is run again if its holder died, lost its lease or was cut off by shutdown. It takes effect where
     * the job is given a schedule; an {@code ExclusiveRunner} by itself runs nothing again.
     */
    public LockSpec withRerunAbandoned(boolean rerunAbandoned) {
        return with(copy -> copy.rerunAbandoned = rerunAbandoned);
    }

    /**
     * Runs the latest cron tick that nobody ran, once, if it is no older than this; at most 3,650 days. It takes effect
     * where the job is given a schedule.
     */
    public LockSpec withCatchUpWithin(Duration window) {
        checkRange("catchUpWithin", window, Duration.ofMillis(1), LONGEST_CATCH_UP, "leaves no time to catch up");
        return with(copy -> copy.catchUpWithin = window);
    }

    /**
     * One delay for each further attempt at a tick whose run threw or timed out; at most 100. A tick whose holder died
     * is then run again too. It takes effect where the job is given a schedule.
     */
    public LockSpec withRetryAfter(Duration... delays) {
        if (delays.length > MOST_RETRIES) {
            throw new IllegalArgumentException(
                    "retryAfter has " + delays.length + " delays: use at most " + MOST_RETRIES);
        }
        List<Duration> checked = List.of(delays);
        checked.forEach(delay -> checkRange("retryAfter", delay, Duration.ZERO, LONGEST, "is negative"));
        return with(copy -> copy.retryAfter = checked);
    }

    /**
     * Whether each cron tick is owed until it has succeeded, and not only the latest. Owed ticks run oldest first. It
     * needs a cron schedule and {@link #withCatchUpWithin}, which says how long a tick stays owed.
     */
    public LockSpec withEveryTick(boolean everyTick) {
        return with(copy -> copy.everyTick = everyTick);
    }

    /** The lock. */
    public String name() {
        return values.name;
    }

    /** The declared name, which keys and dynamic names share. */
    public String job() {
        return values.job;
    }

    /** See {@link #withKey}. */
    public Optional<String> key() {
        return Optional.ofNullable(values.key);
    }

    /** See {@link #withLockAtMostFor}. */
    public Duration lockAtMostFor() {
        return values.lockAtMostFor;
    }

    /** See {@link #withLockAtLeastFor}. */
    public Duration lockAtLeastFor() {
        return values.lockAtLeastFor;
    }

    /** See {@link #withMaxRunTime}. */
    public Optional<Duration> maxRunTime() {
        return Optional.ofNullable(values.maxRunTime);
    }

    /** See {@link #withFenced}. */
    public boolean fenced() {
        return values.fenced;
    }

    /** See {@link #withDurableRelease}. */
    public boolean durableRelease() {
        return values.durableRelease
                || values.key != null
                || values.rerunAbandoned
                || values.catchUpWithin != null
                || !values.retryAfter.isEmpty();
    }

    /** See {@link #withRerunAbandoned}. */
    public boolean rerunAbandoned() {
        return values.rerunAbandoned;
    }

    /** See {@link #withCatchUpWithin}. */
    public Optional<Duration> catchUpWithin() {
        return Optional.ofNullable(values.catchUpWithin);
    }

    /** See {@link #withRetryAfter}. */
    public List<Duration> retryAfter() {
        return values.retryAfter;
    }

    /** See {@link #withEveryTick}. */
    public boolean everyTick() {
        return values.everyTick;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof LockSpec spec && values.all().equals(spec.values.all()));
    }

    @Override
    public int hashCode() {
        return name().hashCode();
    }

    @Override
    public String toString() {
        return name();
    }

    private static void checkRange(String attribute, Duration value, Duration least, Duration most, String fault) {
        if (value.compareTo(least) < 0) {
            throw new IllegalArgumentException(
                    attribute + " of " + value + " " + fault + ": use at least " + least.toMillis() + "ms");
        }
        if (value.compareTo(most) > 0) {
            throw new IllegalArgumentException(
                    attribute + " of " + value + " is too long: use at most " + most.toDays() + "d");
        }
    }

    /** Written only between its copying and its hand-over to a new spec. */
    private static final class Values {
        final String job;
        String name;

        @Nullable
        String key;

        Duration lockAtMostFor = DEFAULT_LEASE;
        Duration lockAtLeastFor = Duration.ZERO;

        @Nullable
        Duration maxRunTime;

        boolean fenced;
        boolean durableRelease;
        boolean rerunAbandoned;
        boolean everyTick;

        @Nullable
        Duration catchUpWithin;

        List<Duration> retryAfter = List.of();

        Values(String job) {
            this.job = job;
            this.name = job;
        }

        Values(Values original) {
            job = original.job;
            name = original.name;
            key = original.key;
            lockAtMostFor = original.lockAtMostFor;
            lockAtLeastFor = original.lockAtLeastFor;
            maxRunTime = original.maxRunTime;
            fenced = original.fenced;
            durableRelease = original.durableRelease;
            rerunAbandoned = original.rerunAbandoned;
            everyTick = original.everyTick;
            catchUpWithin = original.catchUpWithin;
            retryAfter = original.retryAfter;
        }

        List<@Nullable Object> all() {
            return Arrays.asList(
                    job,
                    name,
                    key,
                    lockAtMostFor,
                    lockAtLeastFor,
                    maxRunTime,
                    fenced,
                    durableRelease,
                    rerunAbandoned,
                    everyTick,
                    catchUpWithin,
                    retryAfter);
        }
    }
}
