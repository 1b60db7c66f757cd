package io.exclusiveschedule.spring.internal.trigger;

import io.exclusiveschedule.Job;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.util.ReflectionUtils;

/**
 * Work that gets what a scheduler puts around its tasks, such as a decorator, a security context or an error handler,
 * without waiting for one of the scheduler's threads.
 *
 * <p>A scheduler does not show what it adds. But one that is built on the JDK's executor returns a future which is the
 * task itself, fully wrapped, and which any thread can run. So the work is scheduled for a moment later, and its future
 * is run at once. A scheduler with a thread for each task then starts that thread.
 *
 * @param <T> what the work returns
 */
final class BorrowedTask<T> {
    private static final Logger log = LoggerFactory.getLogger(ExclusiveSchedule.class);

    /** If this passes before the future is run here, the scheduler's own thread does the work, which is as good. */
    private static final Duration HEAD_START = Duration.ofSeconds(1);

    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Job<T, Throwable> work;

    /** Set once: by the thread that does the work, or by the caller who gives it up. */
    private final AtomicBoolean claimed = new AtomicBoolean();

    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile @Nullable T result;
    private volatile @Nullable Throwable failure;

    BorrowedTask(Job<T, Throwable> work) {
        this.work = work;
    }

    /** Returns or throws as the work did, once that has ended. If it was not begun by then, it never will be. */
    @Nullable
    T runAsTaskOf(TaskScheduler scheduler, UnaryOperator<Runnable> asOwnTask) throws Throwable {
        Runnable task = asOwnTask.apply(this::doWork);
        TaskScheduler target = SpringFields.targetOf(scheduler, task);
        Future<?> queued = target.schedule(task, target.getClock().instant().plus(HEAD_START));
        if (queued instanceof RunnableFuture<?> wrapped) {
            // Left in the queue, it would have the decorator called once more, around nothing.
            if (target instanceof ThreadPoolTaskScheduler pool
                    && pool.getScheduledExecutor() instanceof ThreadPoolExecutor executor) {
                executor.remove(wrapped);
            }
            run(wrapped);
        } else if (claim()) {
            // This scheduler keeps its tasks to itself.
            queued.cancel(false);
            return work.run();
        }
        awaitEnd();
        Throwable thrown = failure;
        if (thrown != null) {
            throw thrown;
        }
        return result;
    }

    private void run(RunnableFuture<?> wrapped) throws Throwable {
        try {
            wrapped.run();
            if (!claimed.get() && wrapped.isDone()) {
                // Throws if the scheduler has shut down, or a decorator has failed.
                wrapped.get();
            }
        } catch (Throwable around) {
            if (claim()) {
                throw around;
            }
            // Work that was done must not count as failed, or it would be done again.
            log.error("What the scheduler puts around a task failed after the task had begun", around);
        }
    }

    private void awaitEnd() throws InterruptedException {
        if (ended.getCount() > 0 && !ended.await(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            if (claim()) {
                throw new RejectedExecutionException("The scheduler did not begin the task within "
                        + PATIENCE.toSeconds() + " s. See that its TaskDecorator runs each task that it is given");
            }
            ended.await();
        }
    }

    private void doWork() {
        if (!claim()) {
            return;
        }
        try {
            result = work.run();
        } catch (Throwable thrown) {
            failure = thrown;
            // For the error handler, in the form that it gets from a @Scheduled method.
            ReflectionUtils.rethrowRuntimeException(thrown);
        } finally {
            ended.countDown();
        }
    }

    private boolean claim() {
        return claimed.compareAndSet(false, true);
    }
}
