package io.exclusiveschedule;

import org.jspecify.annotations.Nullable;

/**
 * A lock taken by {@code ExclusiveRunner.start}, for work that outlasts a method call. It is renewed until
 * {@link #finish}, which must be called on every path, from any thread.
 */
public abstract class Run {

    /** Only the library makes runs. */
    protected Run() {}

    /** The lease, to hand to the work. */
    public abstract Lease lease();

    /**
     * Runs part of the work on this thread: {@link Lease#current()}, the logging context and the fence apply, and the
     * thread is interrupted if the job must stop. One thread at a time. It does not finish the run. If the fence
     * has a {@link Receipt} for the tick, the job is not called, and the answer is null.
     */
    public abstract <T extends @Nullable Object, X extends Throwable> @Nullable T execute(Job<T, X> job) throws X;

    /** Registers what stands in for an interrupt where the work has no thread. It is run once, on another thread. */
    public abstract void onInterrupt(Runnable cancel);

    /**
     * Ends the run and releases the lock, which blocks for a call to the store. A store failure is reported to the
     * listeners, not thrown.
     *
     * @param failure what the work threw, or null
     * @throws IllegalStateException the second time
     */
    public abstract Outcome finish(@Nullable Throwable failure);
}
