package io.exclusiveschedule;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Runs a job on at most one node at a time. A caller that cannot have the lock skips and never waits.
 *
 * <p>The lease is renewed while the job runs, and the job is interrupted before anyone else may start. A JVM that is
 * frozen cannot be told, and may outlive its lease: see {@link Lease#token()} and {@link Fence}.
 *
 * <p>One runner is one node. It is safe for many threads; close it before its provider's client.
 */
public final class ExclusiveRunner implements AutoCloseable {

    private static final long TIME_TO_REACT = Duration.ofSeconds(5).toNanos();

    private final LockProvider provider;
    private final @Nullable Fence fence;
    private final Duration maxClockSkew;
    private final Duration shutdownTimeout;
    private final Timing timing;
    private final Listeners listeners;
    private final Releaser releaser;
    private final LeaseKeeper keeper;
    private final Admission admission = new Admission();
    private final String node = NodeName.create();
    private final String ownerPrefix = UUID.randomUUID() + "-";
    private final AtomicLong acquisitions = new AtomicLong();
    private final AtomicReference<@Nullable Long> cutOffAt = new AtomicReference<>();
    private volatile boolean closed;

    private ExclusiveRunner(Builder builder, Timing timing) {
        this.provider = builder.provider;
        this.fence = builder.fence;
        this.maxClockSkew = builder.maxClockSkew;
        this.shutdownTimeout = builder.shutdownTimeout;
        this.timing = timing;
        List<RunListener> all = new ArrayList<>(builder.listeners);
        all.add(new RunLog(provider));
        this.listeners = new Listeners(all, timing);
        this.releaser = new Releaser(provider, timing, listeners);
        this.keeper = new LeaseKeeper(provider, timing, listeners, releaser, builder.interruptOnLoss);
    }

    /** Starts to build a runner on this store. */
    public static Builder builder(LockProvider provider) {
        return new Builder(provider);
    }

    /** How this runner appears in records: host, process id and a suffix. */
    public String node() {
        return node;
    }

    /** Runs the job on this thread if the lock is free. */
    public RunResult<@Nullable Void> run(LockSpec spec, Runnable job) {
        return this.<@Nullable Void, RuntimeException>call(spec, Firing.direct(), () -> {
            job.run();
            return null;
        });
    }

    /**
     * Runs the job on this thread if the lock is free and the firing is due. A call nested in a job of the same name on
     * the same thread joins its lease.
     */
    public <T extends @Nullable Object, X extends Throwable> RunResult<T> call(
            LockSpec spec, Firing firing, Job<T, X> job) throws X {
        RunResult<Run> started = start(spec, firing);
        if (!started.ran()) {
            return RunResult.ofSkip(
                    started.skipReason().orElseThrow(), started.storeFailure().orElse(null));
        }
        Run run = started.value().orElseThrow();
        T value;
        try {
            value = run.execute(job);
        } catch (Throwable failure) {
            run.finish(failure);
            throw failure;
        }
        return RunResult.ofRun(value, run.finish(null));
    }

    /**
     * Takes the lock as {@link #call} does, and leaves the work and its end to the caller.
     *
     * @throws IllegalStateException if the spec is fenced, and a transaction is open or this runner has no fence
     */
    public RunResult<Run> start(LockSpec spec, Firing firing) {
        ActiveLease outer = ThreadLeases.find(
                lease -> lease.keeper.equals(keeper) && lease.name().equals(spec.name()));
        Fence needed = spec.fenced() && (outer == null || !outer.request.spec().fenced()) ? requiredFence(spec) : null;
        // Store clients give up at once on an interrupted thread, often after they have taken the lock.
        boolean interrupted = Thread.interrupted();
        try {
            return outer == null ? admit(spec, firing, needed) : join(outer, needed);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Passes an event to this runner's listeners and log, for a layer above that decides some things itself. */
    public void report(RunEvent event) {
        listeners.publish(event);
    }

    /** Refuses new runs from now on, and starts the shutdown timeout, after which running jobs are interrupted. */
    public void beginShutdown() {
        cutOffTime();
    }

    /**
     * Begins shutdown if need be, and waits for running jobs, whose leases are renewed meanwhile. A job that is still
     * running five seconds after its interrupt is not unlocked: its lease lapses.
     */
    @Override
    public void close() {
        try {
            admission.awaitEmpty(cutOffTime() + TIME_TO_REACT - timing.nanoTime());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        closed = true;
        keeper.abandonAll();
        timing.shutdown();
    }

    private long cutOffTime() {
        long proposed = timing.nanoTime() + shutdownTimeout.toNanos();
        Long earlier = cutOffAt.compareAndExchange(null, proposed);
        long time = earlier == null ? proposed : earlier;
        admission.close();
        keeper.cutAllShortAt(time);
        return time;
    }

    private Fence requiredFence(LockSpec spec) {
        if (fence == null) {
            throw new IllegalStateException(
                    "\"" + spec.name() + "\" is fenced, but this runner has no fence: give it one, from lock-jdbc");
        }
        fence.checkCaller(spec.name());
        return fence;
    }

    private RunResult<Run> join(ActiveLease outer, @Nullable Fence needed) {
        try {
            raise(needed, outer);
        } catch (RuntimeException failure) {
            return failed(outer.request.spec(), RunEvent.Step.FENCE, failure);
        }
        outer.join();
        return RunResult.ofRun(new Run(this, outer, needed, true), null);
    }

    private RunResult<Run> admit(LockSpec spec, Firing firing, @Nullable Fence needed) {
        if (!admission.enter()) {
            return skipped(spec, SkipReason.SHUTTING_DOWN, null);
        }
        boolean running = false;
        try {
            String owner = ownerPrefix + acquisitions.incrementAndGet();
            RunResult<Run> result = acquire(new LockRequest(spec, firing, owner, node, maxClockSkew), needed);
            running = result.ran();
            return result;
        } finally {
            if (!running) {
                admission.leave();
            }
        }
    }

    private RunResult<Run> acquire(LockRequest request, @Nullable Fence needed) {
        LockSpec spec = request.spec();
        long sentAt = timing.nanoTime();
        Acquisition answer;
        try {
            answer = provider.tryAcquire(request);
        } catch (ClockSkewException refused) {
            return failed(spec, RunEvent.Step.ACQUIRE, refused);
        } catch (RuntimeException failure) {
            // The request may have been applied and only its reply lost.
            releaser.releaseLater(request, Outcome.NOT_STARTED);
            return failed(spec, RunEvent.Step.ACQUIRE, failure);
        }
        if (answer instanceof Acquisition.Refused refused) {
            return skipped(spec, refused.reason(), null);
        }
        ActiveLease lease = new ActiveLease(request, (Acquisition.Granted) answer, sentAt, keeper, timing);
        try {
            raise(needed, lease);
        } catch (RuntimeException failure) {
            releaser.release(request, Outcome.NOT_STARTED);
            return failed(spec, RunEvent.Step.FENCE, failure);
        }
        if (!lease.isHeld()) {
            releaser.release(request, Outcome.NOT_STARTED);
            return failed(spec, RunEvent.Step.ACQUIRE, tooLate(spec, timing.nanoTime() - sentAt));
        }
        keeper.add(lease);
        // Checked after adding, so that either close() sees the lease or this sees close().
        if (closed) {
            keeper.remove(lease);
            releaser.release(request, Outcome.NOT_STARTED);
            return skipped(spec, SkipReason.SHUTTING_DOWN, null);
        }
        listeners.publish(new RunEvent.Started(
                spec.job(), spec.name(), lease.token(), request.firing(), lease.attempt(), Instant.now()));
        return RunResult.ofRun(new Run(this, lease, needed, false), null);
    }

    private static void raise(@Nullable Fence needed, ActiveLease lease) {
        if (needed != null && !needed.raise(lease.name(), lease.token())) {
            throw new LockStoreException("The fence of \"" + lease.name() + "\" holds a token above " + lease.token()
                    + ": a newer holder has started, or the lock store lost its record and its clock is behind");
        }
    }

    private static LockStoreException tooLate(LockSpec spec, long nanos) {
        return new LockStoreException("Taking \"" + spec.name() + "\" took " + nanos / 1_000_000
                + " ms, which used up its lease of " + spec.lockAtMostFor() + ": raise lockAtMostFor");
    }

    Outcome end(ActiveLease lease, @Nullable Throwable failure) {
        ActiveLease.Ending ending = lease.end(failure);
        if (!ending.last()) {
            return ending.outcome();
        }
        try {
            keeper.remove(lease);
            Duration took = Duration.ofNanos(timing.nanoTime() - lease.startedAt);
            boolean stillOurs = releaser.release(lease.request, ending.outcome());
            Outcome outcome = stillOurs || lease.isTimedOutWhileHeld() ? ending.outcome() : Outcome.LOST;
            if (outcome == Outcome.LOST && !ending.lossReported()) {
                listeners.publish(new RunEvent.LeaseLost(
                        lease.job(), lease.name(), lease.token(), "it was found to be gone when the job ended"));
            }
            listeners.publish(
                    new RunEvent.Finished(lease.job(), lease.name(), lease.token(), outcome, took, ending.failure()));
            return outcome;
        } finally {
            admission.leave();
        }
    }

    private RunResult<Run> failed(LockSpec spec, RunEvent.Step step, RuntimeException failure) {
        listeners.publish(new RunEvent.StoreFailed(spec.job(), step, failure));
        return skipped(spec, SkipReason.STORE_FAILURE, failure);
    }

    private RunResult<Run> skipped(LockSpec spec, SkipReason reason, @Nullable RuntimeException failure) {
        listeners.publish(new RunEvent.Skipped(spec.job(), spec.name(), reason));
        return RunResult.ofSkip(reason, failure);
    }

    /** Settings of a runner. */
    public static final class Builder {

        private static final Duration LONGEST = Duration.ofDays(365);

        private final LockProvider provider;
        private final List<RunListener> listeners = new ArrayList<>();
        private @Nullable Fence fence;
        private boolean interruptOnLoss = true;
        private Duration maxClockSkew = Duration.ofHours(1);
        private Duration shutdownTimeout = Duration.ofSeconds(20);

        private Builder(LockProvider provider) {
            this.provider = provider;
        }

        /** Adds a listener. */
        public Builder listener(RunListener listener) {
            listeners.add(listener);
            return this;
        }

        /** The fence for {@linkplain LockSpec#withFenced fenced} jobs. */
        public Builder fence(Fence fence) {
            this.fence = fence;
            return this;
        }

        /** Whether a job whose lease is gone is interrupted, as well as flagged. True unless set. */
        public Builder interruptOnLoss(boolean interruptOnLoss) {
            this.interruptOnLoss = interruptOnLoss;
            return this;
        }

        /** How far a cron tick may be ahead of the store's clock. An hour unless set. */
        public Builder maxClockSkew(Duration maxClockSkew) {
            this.maxClockSkew = checked("maxClockSkew", maxClockSkew);
            return this;
        }

        /** How long running jobs may go on after shutdown begins. 20 seconds unless set. */
        public Builder shutdownTimeout(Duration shutdownTimeout) {
            this.shutdownTimeout = checked("shutdownTimeout", shutdownTimeout);
            return this;
        }

        /** Makes the runner. Its threads start when they are first needed. */
        public ExclusiveRunner build() {
            return build(new SystemTiming());
        }

        ExclusiveRunner build(Timing timing) {
            return new ExclusiveRunner(this, timing);
        }

        private static Duration checked(String setting, Duration value) {
            if (value.isNegative() || value.compareTo(LONGEST) > 0) {
                throw new IllegalArgumentException(setting + " of " + value + " is out of range: use 0 to 365d");
            }
            return value;
        }
    }
}
