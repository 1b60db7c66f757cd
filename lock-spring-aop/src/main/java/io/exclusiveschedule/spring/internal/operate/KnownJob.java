package io.exclusiveschedule.spring.internal.operate;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Schedule;
import io.exclusiveschedule.internal.schedule.Dispatcher;
import io.exclusiveschedule.spring.internal.declare.ForEach;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.runtime.Store;
import io.exclusiveschedule.spring.internal.trigger.GivenSchedules;
import io.exclusiveschedule.spring.internal.trigger.RunningJob;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;

/**
 * A job as operators see it: one declared name on one store.
 *
 * @param methods the annotated methods that share the name; none for a job that code has scheduled
 * @param schedule the schedule that code has given, if it is such a job
 */
public record KnownJob(String name, Store store, List<BeanMethod> methods, GivenSchedules.@Nullable Given schedule) {
    /** One annotated method of one bean. */
    record BeanMethod(String bean, JobDeclaration job, boolean onlyBean) {
        @Override
        public String toString() {
            return bean + "." + job.method().getName();
        }

        /** Whether it can be called with nothing but a tick. */
        boolean isCallable() {
            Method method = job.method();
            return job.forEach().isPresent()
                    || method.getParameterCount() == (KotlinDetector.isSuspendingFunction(method) ? 1 : 0);
        }
    }

    public static KnownJob of(GivenSchedules.Given given) {
        return new KnownJob(given.job().name(), given.job().store(), List.of(), given);
    }

    @Nullable
    RunningJob given() {
        return schedule == null ? null : schedule.job();
    }

    LockSpec spec() {
        return schedule != null ? schedule.job().spec() : methods.get(0).job.spec();
    }

    boolean hasDynamicName() {
        return schedule == null && methods.get(0).job.hasDynamicName();
    }

    Optional<ForEach> forEach() {
        return methods.stream().flatMap(method -> method.job.forEach().stream()).findFirst();
    }

    boolean isCallable() {
        return schedule != null || methods.stream().anyMatch(BeanMethod::isCallable);
    }

    /** The one method that a run or a retry would call. */
    BeanMethod callableMethod() {
        List<BeanMethod> callable =
                methods.stream().filter(BeanMethod::isCallable).toList();
        if (callable.isEmpty()) {
            throw Refusal.badRequest("\"" + name + "\" cannot be run from here, because " + methods
                    + " takes arguments. Run a job without arguments that calls it");
        }
        if (callable.size() > 1) {
            throw Refusal.badRequest(
                    "Several methods share the name \"" + name + "\". Set method to one of " + callable);
        }
        return callable.get(0);
    }

    List<Dispatcher> dispatchers() {
        return store.scheduler().dispatchersOf(name);
    }

    /** Those in force on this node. */
    List<Schedule> schedules() {
        return schedule != null
                ? schedule.job().schedules()
                : dispatchers().stream()
                        .flatMap(job -> job.schedules().stream())
                        .toList();
    }

    StoreSnapshot read(Collection<String> locks) {
        return ask(() -> store.leases().records().read(locks));
    }

    Ledger ledgerIn(StoreSnapshot snapshot, String lock) {
        return ask(() -> Ledger.in(snapshot, lock, name));
    }

    /** Makes calls to the store, and turns a failure into the advice to try again. */
    <T> T ask(Supplier<T> calls) {
        try {
            return calls.get();
        } catch (Refusal refusal) {
            throw refusal;
        } catch (RuntimeException failure) {
            throw Refusal.storeFailed(
                    "The lock store " + store.provider() + " failed: " + failure.getMessage(), failure);
        }
    }
}
