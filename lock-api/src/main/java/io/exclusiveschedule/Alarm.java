package io.exclusiveschedule;

import java.util.concurrent.Future;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Runs one task on the deadline thread at the earliest time asked for since it last began. */
final class Alarm {

    private final Timing timing;
    private final Runnable task;
    private final ReentrantLock mutex = new ReentrantLock();

    private @Nullable Future<?> pending;
    private long pendingAt;

    Alarm(Timing timing, Runnable task) {
        this.timing = timing;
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
            pending = timing.schedule(this::ring, time - timing.nanoTime());
        } finally {
            mutex.unlock();
        }
    }

    private void ring() {
        mutex.lock();
        try {
            disarm();
        } finally {
            mutex.unlock();
        }
        task.run();
    }

    private void disarm() {
        if (pending != null) {
            pending.cancel(false);
            pending = null;
        }
    }
}
