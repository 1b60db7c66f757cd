package io.exclusiveschedule;

import java.util.List;
import java.util.Optional;

/**
 * A store of {@linkplain LockRecord lock records}.
 *
 * <p>Each call is one atomic step on the store's clock, has a time limit, never waits for a lock to come free, and may
 * come from any thread. A call whose answer is not known throws {@link LockStoreException}; it is never passed off as
 * contention. {@code toString()} names the store for logs, without credentials and without I/O.
 *
 * <p>{@link InMemoryLockProvider} is the reference, and the contract suite in {@code lock-test} the definition. A
 * provider should also implement {@link LockAdmin}, which reruns, catching up, the gauges and the endpoint need.
 * Retries and keys need {@link RecordOperations} too. Extending {@link RecordLockProvider} gives both.
 */
public interface LockProvider {

    /**
     * Takes the lock if it is not paused, not held, past its {@code notBefore} (which is ignored where it equals the
     * start), and the {@link Firing} is due. A refusal gives the first of those four reasons that applies and writes
     * nothing. While its lease lasts, the same owner gets the same grant again.
     *
     * @throws ClockSkewException if the firing's tick is too far ahead of the store's clock, whatever else applies
     */
    Acquisition tryAcquire(LockRequest request);

    /**
     * Extends each lease by its {@code lockAtMostFor} from now, if that owner still holds it. An expired or released
     * lease is never revived.
     *
     * @return one answer for each lease, in the same order
     */
    List<Renewal> renew(List<LockRequest> leases);

    /**
     * Ends the lease and records the outcome, even if the lease has expired, unless another owner has come since.
     * Sent again with the same outcome, it writes nothing and answers true, since a client may repeat it by itself.
     *
     * @return false, with nothing written, if the record is gone, has another owner, or has another outcome
     */
    boolean release(LockRequest lease, Outcome outcome);

    /**
     * Called once at start-up. A store that is merely down is no problem.
     *
     * @return what must stop the application from starting, each with its cure
     */
    default List<String> checkSetUp() {
        return List.of();
    }

    /**
     * Called after a clean {@link #checkSetUp} for each job whose name is not dynamic. The lock may be held meanwhile.
     *
     * @return what keeps this one lock from ever being taken or freed, each with its cure
     */
    default List<String> checkLock(String name) {
        return List.of();
    }

    /** Says why renewals may be going unanswered right now, with the cure, or returns an empty text. Never blocks. */
    default String diagnoseStall() {
        return "";
    }

    /**
     * The reading and operating side of this store, with all that hangs on it: recovery, retries, keys, history, the
     * gauges and the endpoint. A decorator returns its delegate's, or loses them.
     */
    default Optional<LockAdmin> asAdmin() {
        return this instanceof LockAdmin admin ? Optional.of(admin) : Optional.empty();
    }
}
