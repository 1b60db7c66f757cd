package io.exclusiveschedule.internal.lease;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.Fence;
import io.exclusiveschedule.Job;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Run;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** One piece of work under a lease: the run itself, or a nested call that has joined it. */
public final class ActiveRun extends Run {

    private static final Logger log = LoggerFactory.getLogger(ExclusiveRunner.class);
    private static final String MDC_JOB = "exclusiveJob";
    private static final String MDC_KEY = "exclusiveKey";
    private static final String MDC_TOKEN = "exclusiveToken";

    private final RunEnds ends;
    private final ActiveLease lease;
    private final @Nullable FencedRun fence;
    private final boolean nested;
    private final long timeLimit;
    private final AtomicBoolean finished = new AtomicBoolean();
    private volatile Runnable afterWork = () -> {};

    ActiveRun(RunEnds ends, ActiveLease lease, LockSpec spec, @Nullable FencedRun fence, boolean nested) {
        this.ends = ends;
        this.lease = lease;
        this.fence = fence;
        this.nested = nested;
        this.timeLimit = lease.begin(spec);
    }

    @Override
    public ActiveLease lease() {
        return lease;
    }

    @Override
    public <T extends @Nullable Object, X extends Throwable> @Nullable T execute(Job<T, X> job) throws X {
        if (finished.get()) {
            throw new IllegalStateException("The run of \"" + lease.name() + "\" has finished: start another");
        }
        if (lease.isDoneAlready()) {
            return null;
        }
        boolean outermost = lease.thread.bind();
        boolean wasNested = lease.inNestedCall;
        lease.inNestedCall = nested;
        Runnable restoreMdc = enterMdc();
        try (Lease.Scope current = Lease.Scope.open(lease);
                Fence.Scope guarded = fence == null ? null : fence.guard(() -> ends.keeper.superseded(lease))) {
            return job.run();
        } finally {
            lease.inNestedCall = wasNested;
            restoreMdc.run();
            // The thread has one flag, which an enclosing job may have been given too.
            if (outermost && lease.thread.unbind() && isInsideSignalledJob()) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Returns the way back to the MDC as it was. */
    private Runnable enterMdc() {
        String outerJob = MDC.get(MDC_JOB);
        String outerToken = MDC.get(MDC_TOKEN);
        String outerKey = MDC.get(MDC_KEY);
        MDC.put(MDC_JOB, lease.key().isPresent() ? lease.job() : lease.name());
        set(MDC_KEY, lease.key().orElse(null));
        MDC.put(MDC_TOKEN, Long.toString(lease.token()));
        return () -> {
            set(MDC_JOB, outerJob);
            set(MDC_KEY, outerKey);
            set(MDC_TOKEN, outerToken);
        };
    }

    /** Whoever gets the exception next, Spring's error handler for one, knows neither the job nor the run. */
    private void logFailure(Throwable failure) {
        Runnable restoreMdc = enterMdc();
        String subject = lease.key()
                .map(key -> "\"" + lease.job() + "\" failed for key \"" + key + "\"")
                .orElse("\"" + lease.name() + "\" failed");
        if (lease.tick().isPresent()) {
            log.error(
                    "{} at attempt {} of tick {}",
                    subject,
                    lease.attempt(),
                    lease.tick().get(),
                    failure);
        } else {
            log.warn(
                    "{} with {}, which its caller gets",
                    subject,
                    failure.getClass().getName());
        }
        restoreMdc.run();
    }

    private static boolean isInsideSignalledJob() {
        return Lease.Scope.find(outer -> outer instanceof ActiveLease active && active.thread.isSignalled())
                .isPresent();
    }

    @Override
    public void onInterrupt(Runnable cancel) {
        lease.thread.onSignal(cancel);
    }

    /**
     * Lets {@link #finish} return before the release, so that keys which end together share a call to the store.
     *
     * @param workEnded is run by whoever finishes the run
     * @param released is told on another thread
     */
    public void releaseInBackground(Runnable workEnded, Consumer<RunEnd> released) {
        afterWork = workEnded;
        lease.background = released;
    }

    @Override
    public Outcome finish(@Nullable Throwable failure) {
        ActiveLease.Ending work = end(failure);
        try {
            return ends.finish(lease, work, null);
        } finally {
            afterWork.run();
            if (failure != null && !nested) {
                logFailure(failure);
            }
        }
    }

    /** Finishes a round, whose outcome is that of its keys. A lease that was lost or cut short still says so. */
    public void finishRound(RoundResult round) {
        ActiveLease.Ending work = end(null);
        Outcome outcome = work.outcome() == Outcome.SUCCEEDED ? round.outcome() : work.outcome();
        ends.finish(lease, new ActiveLease.Ending(outcome, round.failure(), work.last(), work.lossReported()), round);
    }

    /** Tells the work to stop, as an operator's request in its own record would. */
    public void stop() {
        ends.keeper.cutShort(lease, Outcome.STOPPED);
    }

    /** Registers what is to be done, on the deadline or a renewal thread, if the lease is lost. It must not block. */
    public void onLoss(Runnable reaction) {
        lease.onLoss = reaction;
    }

    /** Ends the lease here, because something that it depends on is gone. */
    public void lose(String reason) {
        ends.keeper.lose(lease, reason);
    }

    private ActiveLease.Ending end(@Nullable Throwable failure) {
        if (finished.getAndSet(true)) {
            throw new IllegalStateException("The run of \"" + lease.name() + "\" has finished already");
        }
        // The enclosing job may well catch a nested call's exception.
        return lease.end(timeLimit, nested ? null : failure);
    }

    private static void set(String key, @Nullable String value) {
        if (value == null) {
            MDC.remove(key);
        } else {
            MDC.put(key, value);
        }
    }
}
