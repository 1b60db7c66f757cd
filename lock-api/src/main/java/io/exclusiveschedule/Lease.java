package io.exclusiveschedule;

import java.time.Instant;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A running job's view of its lock. It may be handed to other threads. A reactive job finds it in the Reactor context
 * under the key {@code Lease.class}.
 *
 * <p>Do not implement it, since later releases add methods. A test of a job's body installs a {@code TestLease}.
 */
public interface Lease {

    /**
     * The lease of the innermost job on this thread.
     *
     * @throws IllegalStateException outside a job, so this doubles as the assertion that the code is locked
     */
    static Lease current() {
        return find().orElseThrow(() ->
                new IllegalStateException("Thread \"" + Thread.currentThread().getName()
                        + "\" is not running an exclusive job. Call the method through its bean, not from within the same"
                        + " class; hand the Lease to other threads yourself; in a unit test, use TestLease.install"));
    }

    /** As {@link #current()}, for code that also runs outside jobs. */
    static Optional<Lease> find() {
        return Optional.ofNullable(Scope.INNERMOST.get()).map(scope -> scope.lease);
    }

    /** The lock's name. */
    String name();

    /** Higher than the token of every earlier lease of this name, so a resource can refuse a stale holder. */
    long token();

    /** Turns false, for good, before anyone else may start. It does not call the store. */
    boolean isHeld();

    /** Whether the job should end now: its lease is gone, its time is up, or an operator or shutdown stops it. */
    boolean shouldStop();

    /**
     * The tick that this run serves, the same for every attempt: the nominal fire time of a cron job, or the store's
     * time at an interval job's first attempt. Empty for a direct call.
     */
    Optional<Instant> tick();

    /** 1, or more when a tick is run again because it failed or was abandoned. */
    int attempt();

    /** The key that this run is for, in a job with keys. */
    Optional<String> key();

    /** The time that this run is to cover. */
    Window window();

    /**
     * Says how far the run has come. Other nodes see it by the next renewal. It never blocks or throws, and may be
     * called for every row.
     *
     * @param total 0 if it is not known
     */
    void progress(long done, long total);

    /**
     * Notes how far the work has come, in the current transaction, so that both commit or neither does.
     *
     * @param position up to 4,000 bytes of UTF-8
     * @throws IllegalStateException unless the job is fenced, and a read-write transaction is open on its thread
     */
    void checkpoint(String position);

    /**
     * The latest checkpoint that was committed for this tick and key, by an earlier attempt or by this one. A direct
     * call and a backfill see only their own. It reads the database.
     */
    Optional<String> lastCheckpoint();

    /** The stretch of a thread's work in which a lease is {@linkplain #current() current}. Scopes nest. */
    final class Scope implements AutoCloseable {

        private static final ThreadLocal<@Nullable Scope> INNERMOST = new ThreadLocal<>();

        private final Lease lease;
        private final @Nullable Scope outer;

        private Scope(Lease lease) {
            this.lease = lease;
            this.outer = INNERMOST.get();
        }

        /** Makes the lease current on this thread. That neither interrupts nor fences the thread. */
        public static Scope open(Lease lease) {
            Scope scope = new Scope(lease);
            INNERMOST.set(scope);
            return scope;
        }

        /** The innermost of this thread's leases that is wanted. */
        public static Optional<Lease> find(Predicate<Lease> wanted) {
            Scope scope = INNERMOST.get();
            while (scope != null && !wanted.test(scope.lease)) {
                scope = scope.outer;
            }
            return scope == null ? Optional.empty() : Optional.of(scope.lease);
        }

        /** Also closes those that were opened inside and left open, so that a pooled thread keeps nothing. */
        @Override
        public void close() {
            for (Scope scope = INNERMOST.get(); scope != null; scope = scope.outer) {
                if (scope.equals(this)) {
                    INNERMOST.set(outer);
                }
            }
        }
    }
}
