package io.exclusiveschedule.spring.test;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.test.context.transaction.TestTransaction;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Does the work of one advance, and fails it if a step takes too long in real time. */
final class Watchdog {

    private static final boolean HAS_TRANSACTIONS =
            ClassUtils.isPresent("org.springframework.transaction.TransactionManager", Watchdog.class.getClassLoader());

    private final Duration patience;
    private final Supplier<String> culprit;
    private volatile long lastStep = System.nanoTime();
    private volatile @Nullable AssertionError verdict;

    Watchdog(Duration patience, Supplier<String> culprit) {
        this.patience = patience;
        this.culprit = culprit;
    }

    /** Whether this thread is in the transaction of a test such as {@code @DataJpaTest}. */
    static boolean isInTestTransaction() {
        return HAS_TRANSACTIONS && TestTransaction.isActive();
    }

    void stepped() {
        lastStep = System.nanoTime();
    }

    boolean hasGivenUp() {
        return verdict != null;
    }

    /**
     * The work gets a thread of its own, so that even a job which ignores its interrupt can be left behind. But only
     * the test's thread sees the rows of the test's transaction, so there the two change places.
     */
    void run(Runnable work) {
        FutureTask<Boolean> task = new FutureTask<>(work, true);
        if (isInTestTransaction()) {
            Thread test = Thread.currentThread();
            start(() -> watch(task, test));
            task.run();
        } else {
            watch(task, start(task));
        }
        AssertionError stuck = verdict;
        if (stuck != null) {
            Thread.interrupted();
            throw stuck;
        }
        try {
            task.get();
        } catch (ExecutionException failed) {
            ReflectionUtils.rethrowRuntimeException(requireNonNull(failed.getCause()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("The test was interrupted while its time passed", e);
        }
    }

    private void watch(FutureTask<Boolean> task, Thread worker) {
        while (!task.isDone()) {
            try {
                task.get(patience.toNanos() / 10, TimeUnit.NANOSECONDS);
            } catch (ExecutionException toldToTheCaller) {
                return;
            } catch (TimeoutException stillAtWork) {
                if (System.nanoTime() - lastStep > patience.toNanos()) {
                    giveUp(
                            task,
                            worker,
                            culprit.get() + " has not ended after " + patience.toSeconds() + " s of real time."
                                    + " The manual clock stands still while a job runs, so the job must not wait for it");
                }
            } catch (InterruptedException e) {
                giveUp(task, worker, "The test was interrupted while " + culprit.get() + " was running");
            }
        }
    }

    private void giveUp(FutureTask<Boolean> task, Thread worker, String message) {
        AssertionError stuck = new AssertionError(message);
        stuck.setStackTrace(worker.getStackTrace());
        verdict = stuck;
        task.cancel(true);
    }

    private static Thread start(Runnable task) {
        Thread thread = new Thread(task, "test-schedule");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
