package io.exclusiveschedule.internal.lease;

import java.time.Instant;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.random.RandomGenerator;

/** A runner's threads and monotonic clock. Each kind of work has its own threads, so that none holds up another. */
public interface Workers {

    long nanoTime();

    /** This node's own clock. Nothing is decided by it. */
    Instant instant();

    /** For spreading work over the nodes. */
    RandomGenerator random();

    /** Keeps this thread awake for a moment, which spares busy publishers the cost of waking it for each event. */
    void linger();

    /** Runs a task on the deadline thread. It must not block, do I/O or call users' code. */
    Future<?> schedule(Runnable task, long delayNanos);

    Executor renewals();

    /** For releases that no job waits for. */
    Executor cleanUps();

    /** For cancelling asynchronous work, which runs users' code. */
    Executor cancellations();

    /** Never queues, because interrupting a thread that is stuck in a channel blocks until it is unstuck. */
    Executor interrupts();

    /** A further thread, for one listener. */
    Executor newListenerThread();

    /** Further threads, which exist only while they have work. */
    Executor newPool(String purpose, int size);

    /** Lets listeners catch up for a moment. Work handed to the runner's own threads afterwards is dropped. */
    void shutdown();
}
