package io.exclusiveschedule;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Stops the transactions of a holder from committing once a newer holder has started, and keeps what they commit about
 * the job: its receipt and its checkpoint. Independent of the backend. {@link CommitGuard} does most of the work.
 */
public interface Fence {

    /**
     * Called once at start-up, and only if some job is fenced. A database that is merely down is no problem.
     *
     * @return why the fence cannot be enforced, each with its cure
     */
    List<String> checkSetUp();

    /**
     * Whether the application has a transaction manager of this fence's kind. Of several fence beans, all that apply
     * guard each fenced job. It calls no database.
     */
    default boolean isApplicable() {
        return true;
    }

    /** Whether commits through this transaction manager are checked. Asked only of a fence whose set-up is sound. */
    default boolean covers(Object transactionManager) {
        return true;
    }

    /**
     * Called on the job's thread before the lock is asked for.
     *
     * @throws IllegalStateException if a transaction is open, because it would commit after the release, unchecked
     */
    void checkCaller(String name);

    /**
     * Records the token before the job starts.
     *
     * @return the name's receipt, as it is once older holders are shut out; empty if a higher token stands
     * @throws LockStoreException if the answer is not known
     */
    Optional<Receipt> raise(String name, long token);

    /**
     * A short cut for names that were granted together. It must not wait for a name that an older holder has locked,
     * which would hold up the others.
     *
     * @return the receipts of the names that it has raised. Each of the rest gets a {@link #raise} of its own
     * @throws LockStoreException if the answer is not known
     */
    default Map<String, Receipt> raiseTogether(Map<String, Long> tokens) {
        return Map.of();
    }

    /**
     * Checks each transaction that this thread commits until the scope is closed. Scopes nest, and all open ones apply.
     *
     * @param superseded to be run when a commit is refused because a higher token stands
     */
    Scope guard(String name, long token, Runnable superseded);

    /** The text that was last committed to the slot, read outside any transaction. */
    Optional<String> readCheckpoint(Slot slot);

    /**
     * Removes entries that are no longer needed. None is removed whose token has reached the limit.
     *
     * @param unwanted is given the name of each entry below the limit, and answers with those to remove
     */
    void sweep(long belowToken, Function<String, List<String>> unwanted);

    /**
     * Where a checkpoint is kept.
     *
     * @param entry a name of its own in the fence, since a chunk that wrote the lock's entry would conflict with the
     *     receipt of the transaction around it
     * @param work what the checkpoint belongs to. The entry holds one checkpoint, and that of other work reads as none
     */
    record Slot(String entry, long work) {}

    /**
     * The transaction of the job's method, which has ended.
     *
     * @param transaction as the transaction manager shows it to its listeners
     * @param receipt to be committed with it; null if it must roll back
     */
    record OwnTransaction(Object transaction, @Nullable Receipt receipt) {}

    /** The stretch of a thread's work that a fence guards. */
    interface Scope extends AutoCloseable {

        /** Says what is to become of a transaction that is about to commit. */
        default void expect(OwnTransaction transaction) {}

        /** Writes to the slot in the thread's current transaction. Returns false if this scope guards none. */
        default boolean checkpoint(Slot slot, String text) {
            return false;
        }

        @Override
        void close();
    }
}
