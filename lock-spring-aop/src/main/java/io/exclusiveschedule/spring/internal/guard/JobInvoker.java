package io.exclusiveschedule.spring.internal.guard;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.Job;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.Run;
import io.exclusiveschedule.TestLease;
import io.exclusiveschedule.internal.lease.ActiveLease;
import io.exclusiveschedule.spring.internal.declare.JobCatalog;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.declare.ReturnShape;
import io.exclusiveschedule.spring.internal.runtime.Store;
import io.exclusiveschedule.spring.internal.runtime.Stores;
import io.exclusiveschedule.spring.internal.runtime.Tick;
import io.exclusiveschedule.spring.internal.settings.SetUpException;
import java.lang.reflect.Method;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;

/**
 * Guards one call of a job, whether it came through {@link ProxyAdvice} or through {@link WovenCalls}. Exclusion is
 * enforced here, at the method, so no wrapper of a task can turn it off.
 */
public final class JobInvoker {
    private final JobCatalog catalog;
    private final Stores stores;
    private final FutureGuard futures = new FutureGuard();

    public JobInvoker(JobCatalog catalog, Stores stores) {
        this.catalog = catalog;
        this.stores = stores;
    }

    JobDeclaration jobOf(Method method, Object target) {
        return requireNonNull(catalog.find(method, AopProxyUtils.ultimateTargetClass(target)));
    }

    /**
     * @param handedOver the tick, if it was taken on another thread
     * @param body calls the method. For a reactive job that happens later, once for each subscription
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The future goes to the caller.
    @Nullable
    Object invoke(
            JobDeclaration job, @Nullable Object[] arguments, @Nullable Tick handedOver, Job<Object, Throwable> body)
            throws Throwable {
        if (!job.problems().isEmpty()) {
            throw new SetUpException(job.problems());
        }
        if (job.shape() == ReturnShape.REACTIVE) {
            return ReactiveGuard.guard(job, body, tick -> start(job, arguments, tick));
        }
        Tick tick = handedOver != null ? handedOver : Tick.take(job);
        if (tick != null && tick.isUnderLease()) {
            return body.run();
        }
        Run run = start(job, arguments, tick);
        if (run == null) {
            return job.shape().whenSkipped(job.method());
        }
        if (run.lease() instanceof ActiveLease lease && lease.isDoneAlready()) {
            run.finish(null);
            return job.shape().whenSkipped(job.method());
        }
        Object result = execute(run, body);
        if (result instanceof CompletionStage<?> stage
                && job.method().getReturnType().isAssignableFrom(CompletableFuture.class)) {
            return futures.finishAfter(stage, run);
        }
        run.finish(
                job.shape() == ReturnShape.PLAIN_FUTURE && result != null
                        ? FutureGuard.failureOf((Future<?>) result)
                        : null);
        return result;
    }

    /** Runs the method's body, and finishes the run if that throws. */
    static @Nullable Object execute(Run run, Job<Object, Throwable> body) throws Throwable {
        try {
            return run.execute(body);
        } catch (Throwable failure) {
            run.finish(failure);
            throw failure;
        }
    }

    private @Nullable Run start(JobDeclaration job, @Nullable Object[] arguments, @Nullable Tick tick) {
        if (tick == null && Lease.find().orElse(null) instanceof TestLease installed) {
            return job.conditionHolds(arguments) ? new TestLeaseRun(installed) : null;
        }
        Store store = stores.of(job);
        return (tick == null ? Tick.direct(store) : tick)
                .admit(store, job.name(), () -> job.conditionHolds(arguments), () -> job.specFor(arguments));
    }
}
