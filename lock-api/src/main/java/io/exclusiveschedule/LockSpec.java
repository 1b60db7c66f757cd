package io.exclusiveschedule;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A lock's name and how it is held. Immutable; every method refuses a bad value with an
 * {@link IllegalArgumentException} that gives the cure. Durations count in whole milliseconds and are at most 365 days.
 */
public final class LockSpec {

    private static final Duration DEFAULT_LEASE = Duration.ofSeconds(30);
    private static final Duration SHORTEST_LEASE = Duration.ofMillis(100);
    private static final Duration LONGEST = Duration.ofDays(365);

    private final String name;
    private final String job;
    private final Duration lockAtMostFor;
    private final Duration lockAtLeastFor;
    private final @Nullable Duration maxRunTime;
    private final boolean fenced;
    private final boolean durableRelease;

    private LockSpec(
            String name,
            String job,
            Duration lockAtMostFor,
            Duration lockAtLeastFor,
            @Nullable Duration maxRunTime,
            boolean fenced,
            boolean durableRelease) {
        this.name = name;
        this.job = job;
        this.lockAtMostFor = lockAtMostFor;
        this.lockAtLeastFor = lockAtLeastFor;
        this.maxRunTime = maxRunTime;
        this.fenced = fenced;
        this.durableRelease = durableRelease;
    }

    /**
     * A job with a lease of 30 seconds and a lock of its own name. Names are exact and case-sensitive: 1 to 200
     * characters of any script, with no control character and no blank at either end.
     */
    public static LockSpec named(String job) {
        return new LockSpec(LockNames.checked(job), job, DEFAULT_LEASE, Duration.ZERO, null, false, false);
    }

    /** The same job under another lock, one per tenant for instance. A store may drop such records once idle. */
    public LockSpec withDynamicName(String name) {
        return new LockSpec(
                LockNames.checked(name), job, lockAtMostFor, lockAtLeastFor, maxRunTime, fenced, durableRelease);
    }

    /** The lease: the longest that the lock outlives a dead holder. At least 100 ms. */
    public LockSpec withLockAtMostFor(Duration lease) {
        checkRange("lockAtMostFor", lease, SHORTEST_LEASE, "is too short to be renewed");
        return new LockSpec(name, job, lease, lockAtLeastFor, maxRunTime, fenced, durableRelease);
    }

    /** The shortest time from one start to the next, even after a crash. It may be longer than the lease. */
    public LockSpec withLockAtLeastFor(Duration gap) {
        checkRange("lockAtLeastFor", gap, Duration.ZERO, "is negative");
        return new LockSpec(name, job, lockAtMostFor, gap, maxRunTime, fenced, durableRelease);
    }

    /** After this long the job is interrupted and its lease is no longer renewed. */
    public LockSpec withMaxRunTime(Duration limit) {
        checkRange("maxRunTime", limit, Duration.ofMillis(1), "leaves no time to run");
        return new LockSpec(name, job, lockAtMostFor, lockAtLeastFor, limit, fenced, durableRelease);
    }

    /** Whether the runner's {@link Fence} guards the job's transactions. */
    public LockSpec withFenced(boolean fenced) {
        return new LockSpec(name, job, lockAtMostFor, lockAtLeastFor, maxRunTime, fenced, durableRelease);
    }

    /**
     * Whether a release must be as durable as a grant. Without it a store that crashes may forget the release, which
     * only lets the lease lapse; ask for it where an unfinished record makes a tick run again.
     */
    public LockSpec withDurableRelease(boolean durableRelease) {
        return new LockSpec(name, job, lockAtMostFor, lockAtLeastFor, maxRunTime, fenced, durableRelease);
    }

    /** The lock. */
    public String name() {
        return name;
    }

    /** The declared name, which dynamic names share. */
    public String job() {
        return job;
    }

    /** See {@link #withLockAtMostFor}. */
    public Duration lockAtMostFor() {
        return lockAtMostFor;
    }

    /** See {@link #withLockAtLeastFor}. */
    public Duration lockAtLeastFor() {
        return lockAtLeastFor;
    }

    /** See {@link #withMaxRunTime}. */
    public Optional<Duration> maxRunTime() {
        return Optional.ofNullable(maxRunTime);
    }

    /** See {@link #withFenced}. */
    public boolean fenced() {
        return fenced;
    }

    /** See {@link #withDurableRelease}. */
    public boolean durableRelease() {
        return durableRelease;
    }

    @Override
    public String toString() {
        return name;
    }

    private static void checkRange(String attribute, Duration value, Duration least, String fault) {
        if (value.compareTo(least) < 0) {
            throw new IllegalArgumentException(
                    attribute + " of " + value + " " + fault + ": use at least " + least.toMillis() + "ms");
        }
        if (value.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException(
                    attribute + " of " + value + " is too long: use at most " + LONGEST.toDays() + "d");
        }
    }
}
