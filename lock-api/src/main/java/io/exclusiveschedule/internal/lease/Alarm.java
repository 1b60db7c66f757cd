package io.exclusiveschedule.internal.lease;

import java.util.concurrent.Future;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Runs one task on the deadline thread at the earliest time asked for since it last began. */
final class Alarm {

    private final Workers workers;
    private final Runnable task;
    private final ReentrantLock mutex = new ReentrantLock();

    private @Nullable Future<?> pending;
    private long pendingAt;

    Alarm(Workers workers, Runnable task) {
        this.workers = workers;
        this.task = task;
    }

    void ringBy(long time) {
        mutex.lock();
        try {
            if (pending != null && pendingAt - time <= 0) {
                return;
            }
            disarm();
            pendingAt = time;
            pending = workers.schedule(this::ring, time - workers.nanoTime());
        } finally {
            mutex.unlock();
        }
    }

    void cancel() {
        mutex.lock();
        try {
            disarm();
        } finally {
            mutex.unlock();
        }
    }

    private void ring() {
        cancel();
        task.run();
    }

    private void disarm() {
        if (pending != null) {
            pending.cancel(false);
            pending = null;
        }
    }
}
