package io.exclusiveschedule.internal.lease;

import java.time.Instant;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.random.RandomGenerator;

/** A runner's threads and clocks. Each kind of work has its own threads, so that none holds up another. */
public interface Workers {

    /** The size of a pool that never queues. */
    int UNLIMITED = Integer.MAX_VALUE;

    /** The purpose of the pools that shutdown waits for. */
    String LISTENER = "listener";

    long nanoTime();

    /** This node's own clock. Nothing is decided by it. */
    Instant instant();

    /** For spreading work over the nodes. */
    RandomGenerator random();

    /** Keeps this thread awake for a moment, which spares busy publishers the cost of waking it for each event. */
    void linger();

    /** Runs a task on the deadline thread. It must not block, do I/O or call users' code. */
    Future<?> schedule(Runnable task, long delayNanos);

    /** Further threads, which exist only while they have work. */
    Executor newPool(String purpose, int size);

    /** Ends all timers, and lets listeners catch up for a moment. */
    void shutdown();
}
