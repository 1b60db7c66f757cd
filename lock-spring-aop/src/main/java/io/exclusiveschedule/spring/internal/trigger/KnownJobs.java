package io.exclusiveschedule.spring.internal.trigger;

import io.exclusiveschedule.spring.internal.declare.JobCatalog;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.runtime.Store;
import io.exclusiveschedule.spring.internal.runtime.Stores;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.SmartLifecycle;

/** The one registry of this node's jobs: those that are annotated, and those that code has scheduled. */
public final class KnownJobs implements SmartLifecycle {

    /** Starts ahead of the web server, and stops ahead of the runners and the stores' clients. */
    public static final int PHASE = Integer.MAX_VALUE / 2;

    private final JobCatalog catalog;
    private final Stores stores;
    private final BeanFactory beans;
    private final Map<Key, KnownJob> jobs = new ConcurrentHashMap<>();
    private final List<Listener> listeners = new ArrayList<>();
    private final ReentrantLock mutex = new ReentrantLock();
    private final AtomicBoolean observing = new AtomicBoolean();
    private volatile boolean running;

    /** Hears of each job that comes or goes. */
    public interface Listener {
        void added(KnownJob job);

        void removed(KnownJob job);
    }

    /**
     * A job as it was at one moment.
     *
     * @param given which of the schedules that code has given it was in force
     */
    public record Entry(KnownJob job, int given) {

        public static Entry of(KnownJob job) {
            return new Entry(job, job.given.get());
        }
    }

    public KnownJobs(JobCatalog catalog, Stores stores, BeanFactory beans) {
        this.catalog = catalog;
        this.stores = stores;
        this.beans = beans;
    }

    /** By name. */
    public List<KnownJob> all() {
        return jobs.values().stream()
                .sorted(Comparator.comparing(KnownJob::name))
                .toList();
    }

    public Optional<KnownJob> find(Store store, String name) {
        return Optional.ofNullable(jobs.get(new Key(store, name)));
    }

    /** More than one only if the name is used on several stores. */
    public List<KnownJob> named(String name) {
        if (!observing.get()) {
            declareAll();
        }
        return stores.inUse().stream()
                .flatMap(store -> find(store, name).stream())
                .toList();
    }

    /** Tells the listener of the jobs that there are, and of all changes from now on. */
    public void listen(Listener listener) {
        locked(() -> {
            listeners.add(listener);
            jobs.values().forEach(listener::added);
        });
    }

    /** Ends the job's schedule on this node. One that code has given is forgotten, unless it has been replaced. */
    public void cancel(Entry entry) {
        KnownJob job = entry.job;
        locked(() -> {
            if (entry.given == job.given.get()) {
                job.hosts.stream().filter(host -> !isForOperators(host)).forEach(RunningJob::cancel);
                if (job.declarations().findAny().isEmpty()) {
                    remove(job);
                }
            }
        });
    }

    /** Puts a method's schedule in force. */
    void deploy(MethodJob method) {
        Store store = method.store();
        locked(() -> add(method, store).hosts.removeIf(earlier -> !earlier.isLive()));
        ScheduleWarnings.of(method);
        method.dispatcher().deploy();
    }

    /** Makes this the job's only schedule. With the same trigger as the one before, that one goes on in its place. */
    Entry give(GivenHost schedule, Consumer<GivenHost> start) {
        mutex.lock();
        try {
            KnownJob job = jobs.get(new Key(schedule.store(), schedule.name()));
            RunningJob before = job == null ? null : job.hosts.get(0);
            if (job == null || !(before instanceof GivenHost earlier && earlier.absorb(schedule))) {
                job = add(schedule, schedule.store());
                if (before != null) {
                    job.hosts.remove(before);
                    before.cancel();
                }
                start.accept(schedule);
            }
            job.given.incrementAndGet();
            return Entry.of(job);
        } finally {
            mutex.unlock();
        }
    }

    <T extends RunningJob> List<T> hosts(Class<T> kind) {
        return all().stream()
                .flatMap(job -> job.hosts.stream())
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    @Override
    public void start() {
        running = true;
        stores.inUse().forEach(store -> store.scheduler().suspend(false));
        if (!observing.getAndSet(true)) {
            catalog.observe(() -> {
                declareAll();
                all().stream()
                        .filter(job -> job.hasDynamicName() && job.entries().isEmpty())
                        .forEach(job -> job.store().scheduler().sweeper().watchDynamicNames(job.spec()));
            });
        }
    }

    /** A context that is stopped, for a checkpoint for instance, must not use its stores. */
    @Override
    public void stop() {
        running = false;
        stores.inUse().forEach(store -> store.scheduler().suspend(true));
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }

    private void declareAll() {
        for (JobDeclaration declaration : catalog.jobs()) {
            // Outside the mutex, since looking up the store may make beans.
            Store store = stores.of(declaration);
            catalog.beansWith(declaration).forEach(bean -> locked(() -> declare(declaration, bean, store)));
        }
    }

    /** A lazy bean, once it is made, may turn out to be of a subclass, whose methods take the place of the others. */
    private void declare(JobDeclaration declaration, String bean, Store store) {
        KnownJob job = jobs.get(new Key(store, declaration.name()));
        List<MethodJob> ofBean = job == null
                ? List.of()
                : job.hosts.stream()
                        .filter(KnownJobs::isForOperators)
                        .map(MethodJob.class::cast)
                        .filter(method -> method.beanName().equals(bean))
                        .toList();
        if (ofBean.stream().noneMatch(method -> method.declaration().equals(declaration))) {
            MethodJob method = new MethodJob(declaration, () -> beans.getBean(bean), catalog, stores, null);
            method.belongsTo(bean);
            add(method, store)
                    .hosts
                    .removeAll(ofBean.stream()
                            .filter(other -> !other.declaration().beanClass().equals(declaration.beanClass()))
                            .toList());
        }
    }

    private KnownJob add(RunningJob host, Store store) {
        KnownJob known = jobs.get(new Key(store, host.name()));
        if (known != null) {
            known.hosts.add(isForOperators(host) ? known.hosts.size() : 0, host);
            return known;
        }
        KnownJob job = new KnownJob(host, store);
        jobs.put(new Key(store, job.name()), job);
        listeners.forEach(listener -> listener.added(job));
        return job;
    }

    private void remove(KnownJob job) {
        if (jobs.remove(new Key(job.store(), job.name()), job)) {
            listeners.forEach(listener -> listener.removed(job));
        }
    }

    private static boolean isForOperators(RunningJob host) {
        return host instanceof MethodJob method && method.isForOperators();
    }

    private void locked(Runnable change) {
        mutex.lock();
        try {
            change.run();
        } finally {
            mutex.unlock();
        }
    }

    private record Key(Store store, String name) {}
}
