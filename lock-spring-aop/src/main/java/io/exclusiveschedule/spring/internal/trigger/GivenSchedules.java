package io.exclusiveschedule.spring.internal.trigger;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.spring.internal.check.StartUpChecks;
import io.exclusiveschedule.spring.internal.declare.DefaultCondition;
import io.exclusiveschedule.spring.internal.declare.JobCatalog;
import io.exclusiveschedule.spring.internal.runtime.Stores;
import io.exclusiveschedule.spring.internal.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.config.TaskSchedulerRouter;

/**
 * The schedules that code gives at run time. They fire on the scheduler of the application's {@code @Scheduled}
 * methods, and like those not before the context has started.
 */
public final class GivenSchedules implements ApplicationListener<ContextRefreshedEvent>, DisposableBean {

    private final ConfigurableApplicationContext context;
    private final JobCatalog catalog;
    private final Stores stores;
    private final StartUpChecks checks;
    private final BooleanSupplier condition;
    private final TaskSchedulerRouter router = new TaskSchedulerRouter();
    private final ReentrantLock mutex = new ReentrantLock();
    private final KnownJobs jobs;

    private volatile @Nullable TaskScheduler scheduler;

    public GivenSchedules(
            ConfigurableApplicationContext context,
            JobCatalog catalog,
            Stores stores,
            StartUpChecks checks,
            Settings settings,
            KnownJobs jobs) {
        this.jobs = jobs;
        this.context = context;
        this.catalog = catalog;
        this.stores = stores;
        this.checks = checks;
        this.condition = new DefaultCondition(settings, context.getBeanFactory());
        router.setBeanFactory(context.getBeanFactory());
    }

    /**
     * Replaces any schedule that this node has under the name. A call that is refused changes nothing.
     *
     * @throws IllegalArgumentException with the cure, if the job cannot keep its promises as it is given
     */
    public KnownJobs.Entry schedule(LockSpec spec, Trigger trigger, Runnable task) {
        requireNonNull(trigger, "The trigger is null: give a CronTrigger or a PeriodicTrigger");
        requireNonNull(task, "The task is null: give a Runnable");
        return give(new GivenJob(spec, trigger, task, stores.named(""), condition, () -> {}));
    }

    /** The same for a job that has a schedule for each entry of the source's map. */
    public KnownJobs.Entry scheduleAll(LockSpec spec, Supplier<Map<String, Trigger>> source, Consumer<String> task) {
        requireNonNull(source, "The source is null: give a method that reads the schedules");
        requireNonNull(task, "The task is null: give a method that takes an entry's key");
        return give(new GivenEntries(new GivenEntries.Given(spec, source, task), stores.named(""), condition));
    }

    private KnownJobs.Entry give(GivenHost job) {
        checkName(job.spec());
        // Until the context has started, its migrations may not have run. The store is checked then.
        if (scheduler != null) {
            checkStore(job);
        }
        mutex.lock();
        try {
            return jobs.give(job, given -> Optional.ofNullable(scheduler).ifPresent(given::startOn));
        } finally {
            mutex.unlock();
        }
    }

    @Override
    public void onApplicationEvent(ContextRefreshedEvent event) {
        if (!event.getApplicationContext().equals(context) || scheduler != null) {
            return;
        }
        TickScheduling scheduling =
                context.getBeanProvider(TickScheduling.class).getIfUnique();
        TaskScheduler shared = scheduling == null ? null : scheduling.scheduler();
        TaskScheduler chosen = shared == null ? router : shared;
        mutex.lock();
        try {
            scheduler = chosen;
            for (GivenHost job : jobs.hosts(GivenHost.class)) {
                checkName(job.spec());
                checkStore(job);
                job.startOn(chosen);
            }
        } finally {
            mutex.unlock();
        }
    }

    @Override
    public void destroy() {
        jobs.hosts(GivenHost.class).forEach(GivenHost::cancel);
        router.destroy();
    }

    private void checkName(LockSpec spec) {
        if (!spec.name().equals(spec.job())) {
            throw new IllegalArgumentException(
                    "\"" + spec.job() + "\" cannot be scheduled under a key or a dynamic name."
                            + " Give each schedule a name of its own with LockSpec.named");
        }
        catalog.jobs().stream()
                .filter(declared -> declared.name().equals(spec.job()))
                .findFirst()
                .ifPresent(declared -> {
                    throw new IllegalArgumentException("\"" + spec.job() + "\" cannot be scheduled: " + declared
                            + " is annotated with that name. Choose another, or remove the annotation");
                });
    }

    private void checkStore(GivenHost job) {
        List<String> problems = checks.problemsOf(job.spec(), job.store());
        if (!problems.isEmpty()) {
            throw new IllegalArgumentException(
                    "\"" + job.name() + "\" cannot be scheduled: " + String.join("; ", problems));
        }
    }
}
