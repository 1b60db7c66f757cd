package io.exclusiveschedule.spring.internal.runtime;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.RunListener;
import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.lease.LeasesBuilder;
import io.exclusiveschedule.internal.lease.Workers;
import io.exclusiveschedule.internal.schedule.ClusterScheduler;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.settings.BackendChoice;
import io.exclusiveschedule.spring.internal.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;

/** Finds providers by bean name and gives each one runner. Lazy, because the aspect exists before any of them. */
public final class Stores implements DisposableBean {

    public static final String RUNNER_BEAN = "exclusiveScheduleRunner";

    /** The store of a test in virtual time, which takes the place of every other. */
    public static final String STAND_IN_BEAN = "exclusiveScheduleTestStore";

    private final ConfigurableApplicationContext context;
    private final Settings settings;
    private final Map<String, Store> byName = new ConcurrentHashMap<>();
    private final Map<LockProvider, Store> byProvider = new ConcurrentHashMap<>();
    private final Map<Boolean, Fence> fences = new ConcurrentHashMap<>();
    private volatile List<StoreExtension> extensions = List.of();
    private volatile boolean shuttingDown;

    public Stores(ConfigurableApplicationContext context, Settings settings) {
        this.context = context;
        this.settings = settings;
    }

    public Store of(JobDeclaration job) {
        return named(job.provider());
    }

    /** The empty name stands for the only or primary provider. */
    public Store named(String name) {
        Store known = byName.get(name);
        if (known != null) {
            return known;
        }
        // Beans are looked up outside the maps' locks, since making one may call a job.
        LockProvider provider = lookUp(name);
        LeasesBuilder runner = builder(provider);
        extensions = context.getBeanProvider(StoreExtension.class).stream().toList();
        // Only a test has such a bean, to turn the schedule's time by hand.
        Workers workers = context.getBeanProvider(Workers.class).getIfUnique();
        Store store = byProvider.computeIfAbsent(
                provider, absent -> newStore(workers == null ? runner.build() : runner.build(workers)));
        byName.put(name, store);
        if (shuttingDown) {
            store.leases().beginShutdown();
        }
        return store;
    }

    private Store newStore(Leases leases) {
        Store store = new Store(leases, new ClusterScheduler(leases));
        extensions.forEach(extension -> extension.attach(store));
        return store;
    }

    /** What must stop start-up, each with its cure. */
    public List<String> checkSetUp(Store store) {
        List<String> problems = store.provider().checkSetUp();
        return !problems.isEmpty()
                ? problems
                : extensions.stream()
                        .flatMap(extension -> extension.checkSetUp(store).stream())
                        .toList();
    }

    /** Those that have been asked for so far. */
    public List<Store> inUse() {
        return List.copyOf(byProvider.values());
    }

    public BackendChoice backendChoice() {
        return new BackendChoice(settings.backend(), name -> ClassUtils.isPresent(name, context.getClassLoader()));
    }

    public List<String> providerNames() {
        return List.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(context, LockProvider.class));
    }

    /** The fence of the jobs on this provider, or on one that is missing. */
    private Optional<Fence> fence(@Nullable LockProvider provider) {
        boolean inTest =
                provider instanceof InMemoryLockProvider && backendChoice().isMemory();
        ObjectProvider<Fence> beans = context.getBeanProvider(Fence.class);
        Fence only = beans.getIfUnique();
        List<Fence> all = only == null ? beans.orderedStream().toList() : List.of(only);
        return all.isEmpty() && !inTest
                ? Optional.empty()
                : Optional.of(fences.computeIfAbsent(inTest, absent -> new Fences(all, inTest)));
    }

    public Optional<Fence> fenceOf(Store store) {
        return fence(store.provider());
    }

    public Optional<Fence> fenceOf(JobDeclaration job) {
        try {
            return fence(lookUp(job.provider()));
        } catch (Missing reportedElsewhere) {
            return fence(null);
        }
    }

    public void beginShutdown() {
        shuttingDown = true;
        byProvider.values().forEach(store -> store.leases().beginShutdown());
        byProvider.values().forEach(store -> store.scheduler().close());
    }

    /** Also reached without a graceful shutdown, when start-up fails. */
    @Override
    public void destroy() {
        beginShutdown();
        byProvider.values().forEach(store -> store.leases().close());
        byProvider.values().forEach(store -> extensions.forEach(extension -> extension.detach(store)));
    }

    private LockProvider lookUp(String name) {
        if (context.containsBean(STAND_IN_BEAN)) {
            return context.getBean(STAND_IN_BEAN, LockProvider.class);
        }
        List<String> names = providerNames();
        if (!name.isEmpty()) {
            if (!context.containsBean(name) || !context.isTypeMatch(name, LockProvider.class)) {
                throw new Missing("provider = \"" + name + "\" is not the name of a LockProvider bean. Use one of "
                        + names + ", or declare it");
            }
            return context.getBean(name, LockProvider.class);
        }
        LockProvider only = context.getBeanProvider(LockProvider.class).getIfUnique();
        if (only == null) {
            throw new Missing(
                    names.isEmpty()
                            ? backendChoice().whyNone()
                            : "There are several LockProvider beans, " + names
                                    + ". Make one @Primary, or name one with provider = \"...\"");
        }
        return only;
    }

    private LeasesBuilder builder(LockProvider provider) {
        LeasesBuilder runner = new LeasesBuilder().provider(provider);
        settings.configure(runner);
        fence(provider).ifPresent(runner::fence);
        context.getBeanProvider(RunListener.class).orderedStream().forEach(runner::listener);
        return runner.listener(context::publishEvent);
    }

    /** There is no such provider; the message has the cure. */
    public static final class Missing extends IllegalStateException {

        private static final long serialVersionUID = 1L;

        Missing(String message) {
            super(message);
        }
    }
}
