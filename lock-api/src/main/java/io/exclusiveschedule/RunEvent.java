package io.exclusiveschedule;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Something that happened to a job on this node. Later releases may add kinds. */
public interface RunEvent {

    /** The declared name, never an expanded dynamic one. */
    String job();

    /** An event of one run. */
    interface OfRun extends RunEvent {

        /** All that the run knows of itself. */
        Lease lease();

        /** The lock; for the run of a key, the job. */
        default String name() {
            return key().isPresent() ? job() : lease().name();
        }

        /** See {@link Lease#token()}. */
        default long token() {
            return lease().token();
        }

        /** See {@link Lease#tick()}. */
        default Optional<Instant> tick() {
            return lease().tick();
        }

        /** See {@link Lease#attempt()}. */
        default int attempt() {
            return lease().attempt();
        }

        /** See {@link Lease#key()}. */
        default Optional<String> key() {
            return lease().key();
        }
    }

    /**
     * A run began.
     *
     * @param at on this node's clock
     */
    record Started(String job, Lease lease, Firing firing, Instant at) implements OfRun {}

    /**
     * A run ended and its lock was given back.
     *
     * @param failure what the job threw, if anything
     */
    record Finished(
            String job,
            Lease lease,
            Outcome outcome,
            Duration duration,
            @Nullable Throwable failure) implements OfRun {}

    /** A lease ended before its job did. */
    record LeaseLost(String job, Lease lease, String reason) implements OfRun {}

    /**
     * A job that still holds its lease was told to stop.
     *
     * @param reason {@link Outcome#TIMED_OUT}, {@link Outcome#STOPPED} or {@link Outcome#SHUT_DOWN}
     * @param where for a time-out, the stack of the job's thread
     */
    record Interrupted(String job, Lease lease, Outcome reason, List<StackTraceElement> where) implements OfRun {}

    /**
     * A run has begun in the place of a scheduled one whose holder died or was cut off from the store.
     *
     * @param deadNode that holder
     */
    record TookOver(String job, Lease lease, String deadNode) implements OfRun {}

    /**
     * A run has ended during which a cron tick came. That tick is skipped.
     *
     * @param skippedTick the latest, if there were several
     */
    record Overran(String job, Lease lease, Instant skippedTick) implements OfRun {}

    /**
     * A call did not run. For {@link SkipReason#STORE_FAILURE}, a {@link StoreFailed} came just before.
     *
     * @param name the lock; for a key, the job
     */
    record Skipped(String job, String name, SkipReason reason) implements RunEvent {}

    /** One call to the store renewed leases of this job. */
    record Renewed(String job, Duration duration) implements RunEvent {}

    /** A call to the store failed. */
    record StoreFailed(String job, Step step, RuntimeException cause) implements RunEvent {}

    /** A tick has not succeeded, and will not run again by itself. One node reports it. */
    final class GaveUp implements RunEvent {

        private final String job;
        private final Reason reason;
        private final Instant tick;
        private final Instant through;
        private final int attempts;
        private final List<String> keys;
        private final @Nullable Throwable failure;

        private GaveUp(
                String job,
                Reason reason,
                Instant tick,
                Instant through,
                int attempts,
                List<String> keys,
                @Nullable Throwable failure) {
            this.job = job;
            this.reason = reason;
            this.tick = tick;
            this.through = through;
            this.attempts = attempts;
            this.keys = List.copyOf(keys);
            this.failure = failure;
        }

        /** The event for the ticks from one time through another, without keys or a failure. */
        public static GaveUp of(String job, Reason reason, Instant tick, Instant through, int attempts) {
            return new GaveUp(job, reason, tick, through, attempts, List.of(), null);
        }

        /** The same event with {@link #keys()}. */
        public GaveUp withKeys(List<String> keys) {
            return new GaveUp(job, reason, tick, through, attempts, keys, failure);
        }

        /** The same event with a {@link #failure()}. */
        public GaveUp withFailure(@Nullable Throwable failure) {
            return new GaveUp(job, reason, tick, through, attempts, keys, failure);
        }

        @Override
        public String job() {
            return job;
        }

        /** Why. */
        public Reason reason() {
            return reason;
        }

        /** The tick; the first, if several are given up at once. */
        public Instant tick() {
            return tick;
        }

        /** All ticks from {@link #tick()} up to this time are given up. */
        public Instant through() {
            return through;
        }

        /** How many runs of {@link #tick()} started. */
        public int attempts() {
            return attempts;
        }

        /** In a job with keys, the first ten of those that it concerns; empty if it concerns them all. */
        public List<String> keys() {
            return keys;
        }

        /** What the last attempt threw, if it ended on this node. */
        public Optional<Throwable> failure() {
            return Optional.ofNullable(failure);
        }

        @Override
        public String toString() {
            return "GaveUp[job=" + job + ", reason=" + reason + ", tick=" + tick + ", through=" + through
                    + ", attempts=" + attempts + ", keys=" + keys + "]";
        }

        /** Why a tick is given up. */
        public enum Reason {
            /** Its retries or reruns are used up. */
            ATTEMPTS_SPENT,
            /** An operator stopped it while it had attempts left. */
            STOPPED,
            /** A newer tick started while it waited for a retry. */
            REPLACED,
            /** No node could start it within an hour, or within {@code catchUpWithin}. */
            TOO_LATE,
            /** It was owed under {@code everyTick} when that was taken off, or the schedule was changed. */
            SCHEDULE_CHANGED
        }
    }

    /** What a store was asked to do. */
    enum Step {
        /** Take the lock. */
        ACQUIRE,
        /** Record the token in the fence. */
        FENCE,
        /** Extend the lease. */
        RENEW,
        /** Give the lock back. */
        RELEASE,
        /** Read records in the background. */
        READ
    }
}
