package io.exclusiveschedule;

import java.util.concurrent.Executor;
import java.util.concurrent.Future;

/** A runner's monotonic clock and threads. Each kind of work has its own, so that none can hold up another. */
interface Timing {

    long nanoTime();

    /** Runs a task on the deadline thread. It must not block, do I/O or call users' code. */
    Future<?> schedule(Runnable task, long delayNanos);

    Executor renewals();

    /** For releases that no job waits for. */
    Executor cleanUps();

    /** For cancelling asynchronous work, which runs users' code. */
    Executor cancellations();

    /** A further thread, for one listener. */
    Executor newListenerThread();

    /** Lets listeners catch up for a moment. Work handed in afterwards is dropped. */
    void shutdown();
}
