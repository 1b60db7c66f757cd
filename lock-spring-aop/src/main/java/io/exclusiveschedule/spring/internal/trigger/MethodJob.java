package io.exclusiveschedule.spring.internal.trigger;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.internal.keys.Rounds;
import io.exclusiveschedule.internal.schedule.ClusterScheduler;
import io.exclusiveschedule.internal.schedule.Dispatcher;
import io.exclusiveschedule.internal.schedule.Plan;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.internal.declare.JobCatalog;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.declare.ReturnShape;
import io.exclusiveschedule.spring.internal.runtime.Store;
import io.exclusiveschedule.spring.internal.runtime.Stores;
import io.exclusiveschedule.spring.internal.runtime.Tick;
import io.micrometer.observation.ObservationRegistry;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.KotlinDetector;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.util.ReflectionUtils;

/** The running job of one annotated method on one bean. */
final class MethodJob extends RunningJob {

    private static final Logger log = LoggerFactory.getLogger(ExclusiveSchedule.class);

    private final JobDeclaration declaration;
    private final Supplier<Object> bean;
    private final JobCatalog catalog;
    private final Stores stores;
    private final @Nullable ScheduledTaskRegistrar registrar;

    /** Spring's own, which calls the bean's proxy. */
    private volatile @Nullable Runnable springsTask;

    private volatile @Nullable Rounds rounds;
    private volatile String beanName = "";

    /** Without a registrar it has no schedule, and serves only an operator. */
    MethodJob(
            JobDeclaration declaration,
            Supplier<Object> bean,
            JobCatalog catalog,
            Stores stores,
            @Nullable ScheduledTaskRegistrar registrar) {
        this.declaration = declaration;
        this.bean = bean;
        this.catalog = catalog;
        this.stores = stores;
        this.registrar = registrar;
    }

    JobDeclaration declaration() {
        return declaration;
    }

    /** Whether a schedule or a leader makes it run by itself. */
    boolean isTriggered() {
        return !schedules().isEmpty() || (declaration.leader().isPresent() && isLive());
    }

    String beanName() {
        return beanName;
    }

    void belongsTo(String bean) {
        beanName = bean;
    }

    boolean isForOperators() {
        return registrar == null;
    }

    /** Whether it can be called with nothing but a tick. */
    boolean isCallable() {
        Method method = declaration.method();
        return declaration.forEach().isPresent()
                || method.getParameterCount() == (KotlinDetector.isSuspendingFunction(method) ? 1 : 0);
    }

    void callThrough(Runnable task) {
        springsTask = task;
    }

    @Override
    public String name() {
        return declaration.name();
    }

    @Override
    public Store store() {
        return stores.of(declaration);
    }

    @Override
    public void deliver(Tick tick) {
        Runnable task = springsTask;
        tick.deliver(declaration, task != null ? task::run : () -> callBean(failure -> report(failure, tick)));
    }

    /** Before the lock is decided on, a failure is the answer to the operator. After that, no caller is left to get it. */
    private void report(Throwable failure, Tick tick) {
        if (!tick.decision().completeExceptionally(failure)) {
            log.error("\"{}\" failed", name(), failure);
        }
    }

    /** As Spring's task would. */
    private void callBean(Consumer<Throwable> failed) {
        try {
            Object target = declaration.receiverIn(bean.get());
            Method method = AopUtils.selectInvocableMethod(declaration.method(), target.getClass());
            ReflectionUtils.makeAccessible(method);
            if (declaration.shape() == ReturnShape.REACTIVE) {
                ReactiveCall.subscribe(target, method, failed);
            } else if (method.invoke(target) instanceof CompletionStage<?> work) {
                work.whenComplete(
                        (value, failure) -> Optional.ofNullable(failure).ifPresent(failed));
            }
        } catch (InvocationTargetException e) {
            failed.accept(e.getTargetException());
        } catch (ReflectiveOperationException | RuntimeException e) {
            failed.accept(e);
        }
    }

    @Override
    Plan.Kind kind() {
        if (declaration.forEach().isPresent()) {
            return Plan.Kind.KEYED;
        }
        if (declaration.hasDynamicName()) {
            return Plan.Kind.DYNAMIC;
        }
        return declaration.oncePerTick() ? Plan.Kind.WHOLE : Plan.Kind.UNCOUNTED;
    }

    @Nullable
    String leader() {
        return declaration.leader().orElse(null);
    }

    @Override
    public String toString() {
        return beanName + "." + declaration.method().getName();
    }

    @Override
    public LockSpec spec() {
        return declaration.spec();
    }

    @Override
    public @Nullable Rounds rounds() {
        return rounds;
    }

    @Override
    @Nullable
    TaskScheduler scheduler() {
        return registrar == null ? null : registrar.getScheduler();
    }

    @Override
    Runnable asOwnTask(Runnable task) {
        return new TickingTask(requireNonNull(springsTask), task);
    }

    @Override
    Dispatcher newDispatcher() {
        ClusterScheduler cluster = store().scheduler();
        // A success that the store forgot would never reach the follower.
        LockSpec spec = catalog.isFollowed(declaration) ? spec().withDurableRelease(true) : spec();
        String leader = leader();
        if (declaration.forEach().isPresent()) {
            ObservationRegistry observations = registrar == null ? null : registrar.getObservationRegistry();
            rounds = new Rounds(
                    new KeyedMethod(this, declaration, catalog, bean, observations), this::dispatcher, cluster);
            return cluster.register(Rounds.specOfRound(spec), Plan.Kind.KEYED, leader, this);
        }

        return cluster.register(spec, declaration.oncePerTick() ? kind() : Plan.Kind.UNCOUNTED, leader, this);
    }
}
