package io.exclusiveschedule.spring.internal.operate;

import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.internal.lease.DaemonThreads;
import io.exclusiveschedule.internal.schedule.Attempt;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.internal.declare.ReturnShape;
import io.exclusiveschedule.spring.internal.runtime.Tick;
import io.exclusiveschedule.spring.internal.trigger.RunningJob;
import io.exclusiveschedule.spring.internal.trigger.RunningJobs;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ReflectionUtils;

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

    private final ConfigurableListableBeanFactory beans;
    private final RunningJobs running;
    private final Duration patience;
    private final ThreadFactory threads = DaemonThreads.named("run-now");

    public RunNow(ConfigurableListableBeanFactory beans, RunningJobs running, Duration patience) {
        this.running = running;
        this.beans = beans;
        this.patience = patience;
    }

    /** Returns why the job was skipped, or nothing if it has started. */
    public Optional<SkipReason> start(KnownJob job, Attempt attempt) {
        Tick tick = Tick.of(attempt);
        RunningJob offered = offerToScheduler(job, tick);
        if (offered == null || !arrives(tick, patience.dividedBy(10))) {
            tick = callOnNewThread(job, offered, attempt);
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

    /** Returns the running job whose scheduler took the tick, if any did. */
    private @Nullable RunningJob offerToScheduler(KnownJob job, Tick tick) {
        RunningJob scheduled = job.given();
        // Beans of one class share their declaration, so its running job could be another bean's.
        if (scheduled == null && job.callableMethod().onlyBean()) {
            scheduled =
                    running.of(job.callableMethod().job()).stream().findFirst().orElse(null);
        }
        return scheduled != null && scheduled.offer(tick) ? scheduled : null;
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

    private Tick callOnNewThread(KnownJob job, @Nullable RunningJob offered, Attempt attempt) {
        Tick tick = Tick.of(attempt);
        Consumer<Throwable> failed = failure -> {
            log.error("\"{}\" failed after it was asked to run now", job.name(), failure);
            tick.decision().completeExceptionally(failure);
        };
        Thread thread = threads.newThread(() -> {
            if (offered == null) {
                deliver(job, tick, failed);
            } else {
                deliverAsTask(offered, tick, failed);
            }
        });
        thread.setUncaughtExceptionHandler((ended, failure) -> failed.accept(failure));
        thread.setContextClassLoader(beans.getBeanClassLoader());
        thread.start();
        return tick;
    }

    private static void deliverAsTask(RunningJob job, Tick tick, Consumer<Throwable> failed) {
        try {
            job.asTask(() -> {
                job.deliver(tick);
                return null;
            });
        } catch (Throwable failure) {
            failed.accept(failure);
        }
    }

    private void deliver(KnownJob job, Tick tick, Consumer<Throwable> failed) {
        if (job.given() != null) {
            job.given().deliver(tick);
        } else {
            KnownJob.BeanMethod target = job.callableMethod();
            tick.deliver(target.job(), () -> call(target, failed));
        }
    }

    private void call(KnownJob.BeanMethod target, Consumer<Throwable> failed) {
        try {
            Object bean = target.job().receiverIn(beans.getBean(target.bean()));
            Method method = AopUtils.selectInvocableMethod(target.job().method(), bean.getClass());
            ReflectionUtils.makeAccessible(method);
            if (target.job().shape() == ReturnShape.REACTIVE) {
                ReactiveCall.subscribe(bean, method, failed);
            } else if (method.invoke(bean) instanceof CompletionStage<?> work) {
                work.whenComplete(
                        (value, failure) -> Optional.ofNullable(failure).ifPresent(failed));
            }
        } catch (InvocationTargetException e) {
            failed.accept(e.getTargetException());
        } catch (ReflectiveOperationException | RuntimeException e) {
            failed.accept(e);
        }
    }
}
