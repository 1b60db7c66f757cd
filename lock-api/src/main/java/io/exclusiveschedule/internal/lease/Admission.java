package io.exclusiveschedule.internal.lease;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/** Counts the runs in progress, from before their acquisition to after their release, so that shutdown can wait. */
final class Admission {

    private final AtomicInteger inside = new AtomicInteger();
    private final AtomicBoolean closed = new AtomicBoolean();
    private final ReentrantLock mutex = new ReentrantLock();
    private final Condition empty = mutex.newCondition();

    boolean enter() {
        inside.incrementAndGet();
        if (closed.get()) {
            leave();
            return false;
        }
        return true;
    }

    /** For work that is already under way, which shutdown must wait for although it has begun. */
    void enterAnyway() {
        inside.incrementAndGet();
    }

    boolean isClosed() {
        return closed.get();
    }

    void leave() {
        if (inside.decrementAndGet() == 0 && closed.get()) {
            mutex.lock();
            try {
                empty.signalAll();
            } finally {
                mutex.unlock();
            }
        }
    }

    void close() {
        closed.set(true);
    }

    void awaitEmpty(long nanos) throws InterruptedException {
        mutex.lock();
        try {
            long left = nanos;
            while (inside.get() > 0 && left > 0) {
                left = empty.awaitNanos(left);
            }
        } finally {
            mutex.unlock();
        }
    }
}
