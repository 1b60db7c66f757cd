package io.exclusiveschedule.internal.lease;

import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where a run's work is, and the way to interrupt it.
 *
 * <p>The thread is interrupted only under the mutex and while it is bound, and unbinding takes the mutex and clears
 * that interrupt. So no interrupt reaches the thread's next task. An interrupt can block, so whoever signals neither
 * delivers it nor takes the mutex.
 */
final class JobThread {

    private final String name;
    private final Signals signals;
    private final ReentrantLock mutex = new ReentrantLock();
    private final ReentrantLock cancellationMutex = new ReentrantLock();
    private volatile @Nullable Thread thread;
    private volatile boolean signalled;
    private @Nullable Runnable cancellation;

    JobThread(String name, Signals signals) {
        this.name = name;
        this.signals = signals;
    }

    // Store clients give up at once on an interrupted thread, often after they have taken the lock.
    static <T> T uninterrupted(Supplier<T> call) {
        boolean interrupted = Thread.interrupted();
        try {
            return call.get();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /**
     * The threads that deliver a node's signals.
     *
     * @param interrupts never queues, because interrupting a thread that is stuck in a channel blocks until it is unstuck
     * @param cancellations for cancelling asynchronous work, which runs users' code
     */
    record Signals(Executor interrupts, Executor cancellations) {

        Signals(Workers workers) {
            this(workers.newPool("interrupt", Workers.UNLIMITED), workers.newPool("cancel", 2));
        }
    }

    boolean isSignalled() {
        return signalled;
    }

    boolean isBound() {
        return thread != null;
    }

    /** Interrupts the job's thread and cancels its asynchronous work. */
    void signal() {
        signalled = true;
        // A thread that binds after this look sees the flag, and interrupts itself.
        if (isBound()) {
            signals.interrupts.execute(this::interrupt);
        }
        onSignal(null);
    }

    private void interrupt() {
        mutex.lock();
        try {
            Thread bound = thread;
            if (bound != null) {
                bound.interrupt();
            }
        } finally {
            mutex.unlock();
        }
    }

    /** Adds a cancellation, if one is given, and runs those that are waiting if the signal has come. */
    void onSignal(@Nullable Runnable cancel) {
        cancellationMutex.lock();
        try {
            Runnable earlier = cancellation;
            if (cancel != null) {
                cancellation = earlier == null
                        ? cancel
                        : () -> {
                            earlier.run();
                            cancel.run();
                        };
            }
            if (signalled && cancellation != null) {
                signals.cancellations.execute(cancellation);
                cancellation = null;
            }
        } finally {
            cancellationMutex.unlock();
        }
    }

    /** Where the job is now; empty if its work is not on a thread that we know. */
    List<StackTraceElement> whereabouts() {
        Thread bound = thread;
        return bound == null ? List.of() : List.of(bound.getStackTrace());
    }

    /** Returns false if this thread was bound already. */
    boolean bind() {
        mutex.lock();
        try {
            Thread bound = thread;
            if (Thread.currentThread().equals(bound)) {
                return false;
            }
            if (bound != null) {
                throw new IllegalStateException("The run of \"" + name + "\" is executing on thread \""
                        + bound.getName() + "\": hand its Lease to other threads instead");
            }
            thread = Thread.currentThread();
            if (signalled) {
                Thread.currentThread().interrupt();
            }
            return true;
        } finally {
            mutex.unlock();
        }
    }

    /** Returns whether it has cleared an interrupt. */
    boolean unbind() {
        mutex.lock();
        try {
            thread = null;
            return signalled && Thread.interrupted();
        } finally {
            mutex.unlock();
        }
    }
}
