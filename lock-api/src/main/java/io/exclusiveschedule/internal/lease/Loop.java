package io.exclusiveschedule.internal.lease;

import io.exclusiveschedule.ExclusiveRunner;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one task whenever it is woken, never twice at once. Wake-ups that come while it runs make it run once more, so
 * the task need only look at what there is to do.
 */
public final class Loop {

    private static final Logger log = LoggerFactory.getLogger(ExclusiveRunner.class);

    private final Executor thread;
    private final Runnable task;
    private final Alarm alarm;
    private final AtomicInteger wakeUps = new AtomicInteger();

    public Loop(Workers workers, Executor thread, Runnable task) {
        this.thread = thread;
        this.task = task;
        this.alarm = new Alarm(workers, this::wake);
    }

    public void wake() {
        if (wakeUps.getAndIncrement() == 0) {
            thread.execute(this::drain);
        }
    }

    /** Wakes it at this monotonic time, unless an earlier one is set. The task then has to ask again. */
    public void wakeBy(long time) {
        alarm.ringBy(time);
    }

    /** Forgets the time that is set. */
    public void cancelAlarm() {
        alarm.cancel();
    }

    private void drain() {
        int served;
        do {
            served = wakeUps.get();
            try {
                task.run();
            } catch (RuntimeException | Error failure) {
                log.error("A background task of the lock failed, and goes on at its next turn", failure);
            }
        } while (!wakeUps.compareAndSet(served, 0));
    }
}
