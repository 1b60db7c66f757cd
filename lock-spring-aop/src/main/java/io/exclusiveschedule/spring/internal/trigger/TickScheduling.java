package io.exclusiveschedule.spring.internal.trigger;

import io.exclusiveschedule.spring.internal.check.CapturesTicks;
import io.exclusiveschedule.spring.internal.declare.JobCatalog;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.runtime.Stores;
import io.exclusiveschedule.spring.internal.settings.Problems;
import io.micrometer.observation.ObservationRegistry;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ApplicationContextEvent;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor;
import org.springframework.scheduling.support.ScheduledMethodRunnable;

/** Spring's handling of {@code @Scheduled}, which also makes a running job of each exclusive one and ends it. */
final class TickScheduling extends ScheduledAnnotationBeanPostProcessor implements CapturesTicks {

    private final TickRegistrar registrar;
    private final ConfigurableApplicationContext context;
    private final JobCatalog catalog;

    /** By the bean's bare instance, which is what Spring later passes to be destroyed. */
    private final Map<Object, BeanJobs> byInstance = Collections.synchronizedMap(new IdentityHashMap<>());

    private final Queue<MethodJob> undeployed = new ConcurrentLinkedQueue<>();
    private volatile boolean started;

    static TickScheduling create(ConfigurableApplicationContext context, JobCatalog catalog) {
        return new TickScheduling(new TickRegistrar(), context, catalog);
    }

    private TickScheduling(TickRegistrar registrar, ConfigurableApplicationContext context, JobCatalog catalog) {
        super(registrar);
        this.registrar = registrar;
        this.context = context;
        this.catalog = catalog;
    }

    /** Null until scheduling has begun. */
    @Nullable
    TaskScheduler scheduler() {
        return registrar.getScheduler();
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        Object processed = super.postProcessAfterInitialization(bean, beanName);
        for (JobDeclaration job : catalog.jobsOf(AopProxyUtils.ultimateTargetClass(bean))) {
            if (job.leader().isPresent()) {
                processScheduled(AsFollower.class.getAnnotation(Scheduled.class), job.method(), bean);
            }
        }
        BeanJobs found = byInstance.get(JobDeclaration.bare(bean));
        if (found != null && !found.complete.getAndSet(true)) {
            found.jobs.values().forEach(job -> job.belongsTo(beanName));
            undeployed.addAll(found.jobs.values());
            deployIfStarted();
        }
        return processed;
    }

    @Override
    protected void processScheduled(Scheduled scheduled, Method method, Object bean) {
        JobDeclaration declaration = catalog.find(method, AopProxyUtils.ultimateTargetClass(bean));
        if (declaration == null) {
            super.processScheduled(scheduled, method, bean);
        } else if (declaration.problems().isEmpty() && !refusesAsSecondInstance(declaration, bean)) {
            // One with problems is left out, or Spring's own complaint would come ahead of the full list.
            Stores stores = context.getBean(Stores.class);
            MethodJob job = byInstance
                    .computeIfAbsent(JobDeclaration.bare(bean), absent -> new BeanJobs(bean))
                    .jobs
                    .computeIfAbsent(
                            declaration, absent -> new MethodJob(declaration, () -> bean, catalog, stores, registrar));
            registrar.register(job, () -> super.processScheduled(scheduled, method, declaration.receiverIn(bean)));
        }
    }

    /** A prototype, for one, is scheduled each time that it is made. */
    private boolean refusesAsSecondInstance(JobDeclaration declaration, Object bean) {
        boolean second = declaration.oncePerTick()
                && !declaration.hasDynamicName()
                && List.copyOf(byInstance.values()).stream()
                        .filter(other -> !other.isOf(bean))
                        .map(other -> other.jobs.get(declaration))
                        .anyMatch(job -> job != null && job.isTriggered());
        if (second) {
            context.getBean(Problems.class)
                    .add(declaration.problem("several instances of its bean are scheduled under one name, \""
                            + declaration.name() + "\", and would take each other's ticks. Make the bean a singleton,"
                            + " or give each instance a schedule and a name of its own with ExclusiveScheduler"));
        }
        return second;
    }

    /** Spring would refuse a method with a parameter. A job with keys is called by its rounds, never by this task. */
    @Override
    protected Runnable createRunnable(Object target, Method method, @Nullable String qualifier) {
        JobDeclaration declaration = catalog.find(method, AopProxyUtils.ultimateTargetClass(target));
        return (declaration != null && declaration.forEach().isPresent())
                ? new ScheduledMethodRunnable(target, method, qualifier, () -> ObservationRegistry.NOOP)
                : super.createRunnable(target, method, qualifier);
    }

    @Override
    public boolean requiresDestruction(Object bean) {
        return super.requiresDestruction(bean) || byInstance.containsKey(JobDeclaration.bare(bean));
    }

    @Override
    public void postProcessBeforeDestruction(Object bean, String beanName) {
        BeanJobs gone = byInstance.remove(JobDeclaration.bare(bean));
        if (gone != null) {
            gone.jobs.values().forEach(RunningJob::cancel);
            super.postProcessBeforeDestruction(gone.proxy, beanName);
        }
        super.postProcessBeforeDestruction(bean, beanName);
    }

    @Override
    public void onApplicationEvent(ApplicationContextEvent event) {
        super.onApplicationEvent(event);
        if (event instanceof ContextRefreshedEvent
                && event.getApplicationContext().equals(context)) {
            started = true;
            deployIfStarted();
            SharedThreadWarning.check(context.getBean(KnownJobs.class).hosts(MethodJob.class));
        }
    }

    private void deployIfStarted() {
        for (MethodJob job = started ? undeployed.poll() : null; job != null; job = undeployed.poll()) {
            if (job.isTriggered()) {
                context.getBean(KnownJobs.class).deploy(job);
            }
        }
    }

    /** Has Spring make its task for a follower, observed and subscribed to like any other. The registrar never times it. */
    @Scheduled(initialDelay = 0)
    private @interface AsFollower {}

    private static final class BeanJobs {
        final Object proxy;
        final Map<JobDeclaration, MethodJob> jobs = new ConcurrentHashMap<>();
        final AtomicBoolean complete = new AtomicBoolean();

        BeanJobs(Object proxy) {
            this.proxy = proxy;
        }

        @SuppressWarnings("ReferenceEquality") // Two instances of a bean may well be equal.
        boolean isOf(Object bean) {
            return JobDeclaration.bare(proxy) == JobDeclaration.bare(bean);
        }
    }
}
