package io.exclusiveschedule.spring.internal.trigger;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.internal.keys.Rounds;
import io.exclusiveschedule.internal.schedule.ClusterScheduler;
import io.exclusiveschedule.internal.schedule.Dispatcher;
import io.exclusiveschedule.internal.schedule.Plan;
import io.exclusiveschedule.spring.internal.declare.JobCatalog;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.runtime.Store;
import io.exclusiveschedule.spring.internal.runtime.Stores;
import io.exclusiveschedule.spring.internal.runtime.Tick;
import io.micrometer.observation.ObservationRegistry;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;

/** The running job of one annotated method on one bean. */
final class MethodJob extends RunningJob {

    private final JobDeclaration declaration;
    private final Supplier<Object> bean;
    private final JobCatalog catalog;
    private final Stores stores;
    private final @Nullable ScheduledTaskRegistrar registrar;

    /** Spring's own, which calls the bean's proxy. */
    private volatile @Nullable Runnable springsTask;

    private volatile @Nullable Rounds rounds;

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
        tick.deliver(declaration, requireNonNull(springsTask)::run);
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
        String leader = declaration.leader().orElse(null);
        if (declaration.forEach().isPresent()) {
            ObservationRegistry observations = registrar == null ? null : registrar.getObservationRegistry();
            rounds = new Rounds(
                    new KeyedMethod(this, declaration, catalog, bean, observations), this::dispatcher, cluster);
            return cluster.register(Rounds.specOfRound(spec), Plan.Kind.KEYED, leader, this);
        }
        Plan.Kind counted = declaration.hasDynamicName() ? Plan.Kind.DYNAMIC : Plan.Kind.WHOLE;
        return cluster.register(spec, declaration.oncePerTick() ? counted : Plan.Kind.UNCOUNTED, leader, this);
    }
}
