package io.exclusiveschedule;

import java.time.Duration;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * Runs a job on at most one node at a time. A caller that cannot have the lock skips and never waits.
 *
 * <p>The lease is renewed while the job runs, and the job is interrupted before anyone else may start. A JVM that is
 * frozen cannot be told, and may outlive its lease: see {@link Lease#token()} and {@link Fence}.
 *
 * <p>A runner has no schedule, so by itself it makes no rerun, retry or catch-up.
 *
 * <p>One runner is one node. It is safe for many threads; close it before its provider's client.
 */
public abstract class ExclusiveRunner implements AutoCloseable {

    /** Only the library makes runners. */
    protected ExclusiveRunner() {}

    /** Starts to build a runner on this store. */
    public static Builder builder(LockProvider provider) {
        // Looked up and not named, so that this package depends on none of those that are built on it.
        return ServiceLoader.load(Builder.class, Builder.class.getClassLoader())
                .findFirst()
                .orElseThrow()
                .provider(provider);
    }

    /** How this runner appears in records: host, process id and a suffix. */
    public abstract String node();

    /** Runs the job on this thread if the lock is free. */
    public RunResult<@Nullable Void> run(LockSpec spec, Runnable job) {
        return this.<@Nullable Void, RuntimeException>call(spec, Firing.direct(), () -> {
            job.run();
            return null;
        });
    }

    /**
     * Runs the job on this thread if the lock is free and the firing is due. A call nested in a job of the same name on
     * the same thread joins its lease, under its own {@code maxRunTime} too, and is skipped if that lease is gone.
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
    public abstract RunResult<Run> start(LockSpec spec, Firing firing);

    /** Passes an event to this runner's listeners and log, for a layer above that decides some things itself. */
    public abstract void report(RunEvent event);

    /** Refuses new runs from now on, and starts the shutdown timeout, after which running jobs are interrupted. */
    public abstract void beginShutdown();

    /**
     * Begins shutdown if need be, and waits for running jobs, whose leases are renewed meanwhile. A job that is still
     * running five seconds after its interrupt is not unlocked: its lease lapses.
     */
    @Override
    public abstract void close();

    /** Settings of a runner. */
    public abstract static class Builder {

        /** Only the library makes builders. */
        protected Builder() {}

        /** The store. */
        protected abstract Builder provider(LockProvider provider);

        /** Adds a listener. */
        public abstract Builder listener(RunListener listener);

        /** The fence for {@linkplain LockSpec#withFenced fenced} jobs. */
        public abstract Builder fence(Fence fence);

        /** Whether a job whose lease is gone is interrupted, as well as flagged. True unless set. */
        public abstract Builder interruptOnLoss(boolean interruptOnLoss);

        /** How far a cron tick may be ahead of the store's clock. An hour unless set. */
        public abstract Builder maxClockSkew(Duration maxClockSkew);

        /** How long running jobs may go on after shutdown begins. 20 seconds unless set. */
        public abstract Builder shutdownTimeout(Duration shutdownTimeout);

        /** Makes the runner. Its threads start when they are first needed. */
        public abstract ExclusiveRunner build();
    }
}
