package io.exclusiveschedule;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The part of a {@link Fence} that is the same in every database: which runs a thread's transactions belong to, and
 * whether they may commit. A subclass tells it of transactions, and gives the statements.
 *
 * <p>A statement's {@code depth} is the number of transactions that are suspended around the current one.
 */
public abstract class CommitGuard implements Fence {

    @SuppressWarnings("ThreadLocalUsage") // Each fence guards its own runs, and there are few fences.
    private final ThreadLocal<@Nullable Open> open = new ThreadLocal<>();

    private final Function<String, RuntimeException> refusal;

    /** The function makes the exception that rolls a transaction back, from its message. */
    protected CommitGuard(Function<String, RuntimeException> refusal) {
        this.refusal = refusal;
    }

    /** Has the transaction managers report here. It is called for every run, in case their listeners were replaced. */
    protected abstract void listen();

    /** The name's token, read outside any transaction. */
    protected abstract long committedToken(String name);

    /** Reads the name's token in the current transaction, so that it cannot be raised until that ends; 0 if it has none. */
    protected abstract long hold(String name, long token, int depth);

    /**
     * Writes the receipt in the current transaction, if the name has this very token and one of the receipt's times is
     * later than the stored one. Returns whether it did.
     */
    protected abstract boolean writeReceipt(String name, long token, Receipt receipt, int depth);

    /** Writes the checkpoint in the current transaction. Returns false if the thread has none that can write. */
    protected abstract boolean writeCheckpoint(Fence.Slot slot, long token, String text);

    /** Whether this thread has a transaction open. */
    protected abstract boolean isInTransaction();

    @Override
    public final void checkCaller(String name) {
        if (isInTransaction()) {
            throw new IllegalStateException(
                    "The fenced job \"" + name + "\" was called inside a transaction, which would"
                            + " commit unchecked after the lock is released: call it outside, and begin transactions within it");
        }
    }

    @Override
    public final Fence.Scope guard(String name, long token, Runnable superseded) {
        listen();
        Open thread = Objects.requireNonNullElseGet(open.get(), Open::new);
        Guarded run = new Guarded(thread, name, token, superseded);
        thread.runs.add(run);
        open.set(thread);
        return run;
    }

    /** The exception that rolls the transaction back. */
    protected final RuntimeException refusal(String name, long token, String why) {
        return refusal.apply(
                "The transaction of \"" + name + "\" with the token " + token + " was rolled back: " + why);
    }

    /** Whether this thread is in a fenced run. */
    protected final boolean isGuarding() {
        return open.get() != null;
    }

    /** This thread has begun a transaction. A savepoint is none. */
    protected final void began(Object transaction, boolean readOnly, BooleanSupplier isCompleted) {
        Open thread = open.get();
        if (thread != null) {
            thread.transactions().add(new Begun(transaction, !readOnly, isCompleted));
        }
    }

    /**
     * The transaction is about to commit or roll back, so what its callbacks still write is not part of it.
     *
     * @return its depth
     */
    protected final int ending(Object transaction) {
        Open thread = open.get();
        List<Begun> all = thread == null ? List.of() : thread.transactions();
        for (int depth = 0; depth < all.size(); depth++) {
            if (all.get(depth).transaction.equals(transaction)) {
                all.get(depth).takesWrites = false;
                return depth;
            }
        }
        return 0;
    }

    /** To be called as the last thing before a commit. It writes the receipt that is due, or throws. */
    protected final void check(Object transaction, boolean readOnly) {
        Open thread = open.get();
        if (thread != null) {
            int depth = ending(transaction);
            thread.runs.forEach(run -> run.check(transaction, depth, readOnly));
        }
    }

    /** A thread's fenced runs, and the transactions that it has begun within them; the outermost first. */
    private static final class Open {

        final List<Guarded> runs = new CopyOnWriteArrayList<>();
        private final List<Begun> transactions = new ArrayList<>();

        List<Begun> transactions() {
            transactions.removeIf(begun -> begun.isCompleted.getAsBoolean());
            return transactions;
        }
    }

    private static final class Begun {

        final Object transaction;
        final BooleanSupplier isCompleted;
        boolean takesWrites;

        Begun(Object transaction, boolean takesWrites, BooleanSupplier isCompleted) {
            this.transaction = transaction;
            this.takesWrites = takesWrites;
            this.isCompleted = isCompleted;
        }
    }

    private final class Guarded implements Fence.Scope {

        private final Open thread;
        private final String name;
        private final long token;
        private final Runnable superseded;
        private Fence.@Nullable OwnTransaction own;

        Guarded(Open thread, String name, long token, Runnable superseded) {
            this.thread = thread;
            this.name = name;
            this.token = token;
            this.superseded = superseded;
        }

        @Override
        public void expect(Fence.OwnTransaction transaction) {
            own = transaction;
        }

        @Override
        public boolean checkpoint(Fence.Slot slot, String text) {
            List<Begun> all = thread.equals(open.get()) ? thread.transactions() : List.of();
            return !all.isEmpty()
                    && all.get(all.size() - 1).takesWrites
                    && writeCheckpoint(slot, token, Checkpoints.checked(name, text));
        }

        void check(Object transaction, int depth, boolean readOnly) {
            Fence.OwnTransaction due = own != null && own.transaction().equals(transaction) ? own : null;
            Receipt receipt = due == null ? null : due.receipt();
            long standing;
            try {
                if (receipt != null && writeReceipt(name, token, receipt, depth)) {
                    return;
                }
                standing = hold(name, token, depth);
            } catch (RuntimeException failure) {
                standing = higherToken(failure);
            }
            if (standing > token) {
                superseded.run();
                throw refusal(name, token, "a newer holder has started, with the token " + standing);
            }
            // A read-only transaction may be on a replica that has yet to see the raise.
            if (standing < token && !readOnly) {
                throw refusal(name, token, "its entry in exclusive_fence was deleted or set back during the run");
            }
            if (due != null) {
                throw refusal(
                        name,
                        token,
                        receipt != null
                                ? "this run has committed once already"
                                : "its method was told to stop or threw, so it may be half done, and its work may commit again");
            }
        }

        /** In a snapshot, a raised fence shows as a conflict. Returns the higher token, or throws the failure. */
        private long higherToken(RuntimeException failure) {
            try {
                long standing = committedToken(name);
                if (standing > token) {
                    return standing;
                }
            } catch (LockStoreException e) {
                failure.addSuppressed(e);
            }
            throw failure;
        }

        @Override
        public void close() {
            if (thread.runs.remove(this) && thread.runs.isEmpty()) {
                open.remove();
            }
        }
    }
}
