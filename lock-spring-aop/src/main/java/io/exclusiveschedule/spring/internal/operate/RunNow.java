package io.exclusiveschedule.spring.internal.operate;

import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.internal.lease.DaemonThreads;
import io.exclusiveschedule.internal.schedule.Attempt;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.internal.runtime.Tick;
import io.exclusiveschedule.spring.internal.trigger.RunningJob;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts a job, an annotated one through its bean's proxy, and waits only to hear whether it got the lock.
 *
 * <p>A scheduled job goes to its scheduler, whose decorators and error handler it may rely on. If that has no thread
 * free, the job gets those on a thread of its own: an operator must not queue behind the stuck job. A job without a
 * schedule gets only the thread.
 */
public final class RunNow {

    static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final Logger log = LoggerFactory.getLogger(ExclusiveSchedule.class);
    private static final Duration LONGEST_DECISION = Duration.ofMinutes(1);

    private final @Nullable ClassLoader classLoader;
    private final Duration patience;
    private final ThreadFactory threads = DaemonThreads.named("run-now");

    public RunNow(@Nullable ClassLoader classLoader, Duration patience) {
        this.classLoader = classLoader;
        this.patience = patience;
    }

    /** Returns why the job was skipped, or nothing if it has started. */
    public Optional<SkipReason> start(RunningJob job, Attempt attempt) {
        Tick tick = Tick.of(attempt);
        if (!job.offer(tick) || !arrives(tick, patience.dividedBy(10))) {
            tick = callOnNewThread(job, attempt);
            if (!arrives(tick, patience)) {
                throw Refusal.tryAgain(
                        "\"" + job.name() + "\" was not started: its executor had no thread for it within "
                                + patience.toSeconds() + " s");
            }
        }
        if (!isDecidedWithin(tick, LONGEST_DECISION)) {
            throw Refusal.tryAgain("The lock store has not answered, so \"" + job.name() + "\" may yet start");
        }
        return tick.decision().join();
    }

    /** If not, the tick is withdrawn, so that no run follows an answer which said that none had started. */
    private static boolean arrives(Tick tick, Duration limit) {
        return isDecidedWithin(tick, limit) || !tick.claim();
    }

    private static boolean isDecidedWithin(Tick tick, Duration limit) {
        try {
            tick.decision().get(limit.toMillis(), TimeUnit.MILLISECONDS);
            return true;
        } catch (TimeoutException e) {
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } catch (ExecutionException e) {
            String message = "The job was not started: " + e.getCause();
            throw e.getCause() instanceof RejectedExecutionException
                    ? Refusal.tryAgain(message)
                    : Refusal.failed(message, e.getCause());
        }
    }

    private Tick callOnNewThread(RunningJob job, Attempt attempt) {
        Tick tick = Tick.of(attempt);
        Thread thread = threads.newThread(() -> {
            try {
                job.asTask(() -> {
                    job.deliver(tick);
                    return null;
                });
            } catch (Throwable failure) {
                log.error("\"{}\" failed after it was asked to run now", job.name(), failure);
                tick.decision().completeExceptionally(failure);
            }
        });
        thread.setContextClassLoader(classLoader);
        thread.start();
        return tick;
    }
}
