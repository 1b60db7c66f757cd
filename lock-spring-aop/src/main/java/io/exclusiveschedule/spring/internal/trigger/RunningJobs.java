package io.exclusiveschedule.spring.internal.trigger;

import io.exclusiveschedule.spring.internal.declare.JobCatalog;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.runtime.Stores;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.SmartLifecycle;

/** The annotated jobs that are running on this node. One declaration has one for each bean that Spring has scheduled. */
public final class RunningJobs implements SmartLifecycle {

    private final JobCatalog catalog;
    private final Stores stores;
    private final BeanFactory beans;
    private final List<MethodJob> scheduled = new CopyOnWriteArrayList<>();
    private final Map<JobDeclaration, MethodJob> unscheduled = new ConcurrentHashMap<>();
    private final AtomicBoolean observing = new AtomicBoolean();
    private volatile boolean running;

    public RunningJobs(JobCatalog catalog, Stores stores, BeanFactory beans) {
        this.catalog = catalog;
        this.stores = stores;
        this.beans = beans;
    }

    /** Empty if its schedule is switched off or cancelled, or its bean is not yet made. */
    public List<RunningJob> of(JobDeclaration declaration) {
        return scheduled.stream()
                .filter(job -> job.declaration().equals(declaration) && job.isLive())
                .map(RunningJob.class::cast)
                .toList();
    }

    /** The job through which an operator retries or opens a round, whether or not it is scheduled here. */
    public RunningJob forOperator(JobDeclaration declaration, String beanName) {
        return of(declaration).stream()
                .findFirst()
                .orElseGet(() -> unscheduled.computeIfAbsent(
                        declaration,
                        absent -> new MethodJob(declaration, () -> beans.getBean(beanName), catalog, stores, null)));
    }

    void deploy(MethodJob job) {
        JobDeclaration declaration = job.declaration();
        scheduled.removeIf(earlier -> !earlier.isLive());
        ScheduleWarnings.ofNoTicks(job.name(), job.schedules());
        ScheduleWarnings.ofRetries(declaration.spec(), job.schedules());
        scheduled.add(job);
        job.dispatcher().deploy();
    }

    List<MethodJob> all() {
        return List.copyOf(scheduled);
    }

    @Override
    public void start() {
        running = true;
        stores.inUse().forEach(store -> store.scheduler().suspend(false));
        if (!observing.getAndSet(true)) {
            catalog.observe(() -> catalog.jobs().forEach(this::watchOtherRecords));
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

    /** Starts ahead of the web server, and stops ahead of the runners and the stores' clients. */
    @Override
    public int getPhase() {
        return Integer.MAX_VALUE / 2;
    }

    private void watchOtherRecords(JobDeclaration job) {
        if (job.hasDynamicName()) {
            stores.of(job).scheduler().sweeper().watchDynamicNames(job.name());
        }
    }
}
