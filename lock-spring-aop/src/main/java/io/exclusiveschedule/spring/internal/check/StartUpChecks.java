package io.exclusiveschedule.spring.internal.check;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.internal.declare.JobCatalog;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.runtime.Store;
import io.exclusiveschedule.spring.internal.runtime.Stores;
import io.exclusiveschedule.spring.internal.settings.BackendChoice;
import io.exclusiveschedule.spring.internal.settings.Problems;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor;

/** Stops start-up, before anything is scheduled, unless every job can keep its promises; else says what is guarded. */
public final class StartUpChecks implements SmartInitializingSingleton {

    private static final Logger log = LoggerFactory.getLogger(ExclusiveSchedule.class);

    private final ConfigurableListableBeanFactory beans;
    private final JobCatalog catalog;
    private final Stores stores;
    private final Problems problems;
    private final ProxyGaps proxyGaps;
    private final Map<Object, List<String>> checked = new ConcurrentHashMap<>();
    /** The checks that would have opened a connection before a checkpoint. */
    private final Map<Object, Supplier<List<String>>> postponed = new ConcurrentHashMap<>();

    private volatile boolean beforeCheckpoint = Restarts.checkpointsOnRefresh();

    public StartUpChecks(ConfigurableListableBeanFactory beans, JobCatalog catalog, Stores stores, Problems problems) {
        this.beans = beans;
        this.catalog = catalog;
        this.stores = stores;
        this.problems = problems;
        this.proxyGaps = new ProxyGaps(beans, catalog);
    }

    @Override
    public void afterSingletonsInstantiated() {
        UnprocessedBeans.inspect(beans, catalog, problems);
        List<String> providers = stores.providerNames();
        boolean ownProvider = !providers.isEmpty() && !providers.contains(BackendChoice.AUTO_CONFIGURED_PROVIDER);
        Optional<String> badChoice = stores.backendChoice()
                .problem(ownProvider || (providers.isEmpty() && catalog.jobs().isEmpty()));
        badChoice.ifPresent(problems::add);
        catalog.observe(() -> checkJobs(badChoice.isEmpty()));
        // Code that uses only the runner has no job to be checked by.
        if (badChoice.isEmpty() && beans.containsSingleton(Stores.RUNNER_BEAN)) {
            checkOnce(stores.named("").provider(), () -> stores.checkSetUp(stores.named("")));
        }
        problems.endStartUp();
        if (!beforeCheckpoint) {
            announce();
        }
        warnIfNotScheduling();
    }

    /** Makes up for what was postponed, and says which node this now is. */
    void afterRestore() {
        if (beforeCheckpoint) {
            beforeCheckpoint = false;
            postponed.forEach(this::checkOnce);
            checkJobs(true);
        }
        announce();
    }

    private boolean postpones(Object subject, Supplier<List<String>> check) {
        if (beforeCheckpoint) {
            postponed.putIfAbsent(subject, check);
        }
        return beforeCheckpoint;
    }

    private void checkJobs(boolean withStores) {
        List<JobDeclaration> jobs = catalog.jobs();
        checkSharedNames(jobs);
        String[] own = Arrays.stream(schedulingBeans())
                .filter(name -> !beans.isTypeMatch(name, CapturesTicks.class))
                .toArray(String[]::new);
        for (JobDeclaration job : jobs) {
            problems.addAll(proxyGaps.problemsAround(job));
            PipelineRules.fault(job, catalog).map(job::problem).ifPresent(problems::add);
            if (own.length > 0 && job.isScheduled() && job.oncePerTick()) {
                problems.add(
                        job.problem(
                                "its ticks cannot be captured, because bean \"" + own[0] + "\" is the application's own"
                                        + " ScheduledAnnotationBeanPostProcessor. Use @EnableScheduling alone, or oncePerTick = false with lockAtLeastFor"));
            }
            if (job.spec().fenced()) {
                checkFence(job, jobs);
            }
            if (withStores) {
                checkStore(job);
            }
        }
    }

    private void checkFence(JobDeclaration job, List<JobDeclaration> all) {
        FenceRules.unfencedNamesake(job, all).ifPresent(problems::add);
        Fence fence = stores.fenceOf(job).orElse(null);
        if (fence == null) {
            problems.add(job.problem(
                    "fenced = true needs one Fence bean. Add lock-jdbc or lock-mongo, whatever the lock backend is"));
        } else if (checkOnce(fence, () -> FenceRules.checkSetUp(job, fence, beans))) {
            FenceRules.uncoveredManager(job, fence, beans).ifPresent(problems::add);
        }
    }

    private void checkSharedNames(List<JobDeclaration> jobs) {
        for (JobDeclaration keyed : jobs) {
            jobs.stream()
                    .filter(other -> keyed.forEach().isPresent()
                            && other.forEach().isEmpty()
                            && other.name().equals(keyed.name()))
                    .forEach(
                            other -> problems.add(
                                    other.problem(
                                            "it shares the name \"" + keyed.name() + "\" with " + keyed
                                                    + ", whose keys have locks of their own and would run beside it. Give it another name, or call that method with a key")));
        }
        jobs.stream()
                .filter(JobDeclaration::isScheduled)
                .collect(Collectors.groupingBy(JobDeclaration::name, TreeMap::new, Collectors.toList()))
                .forEach((name, sharing) -> {
                    List<String> methods = sharing.stream()
                            .flatMap(job ->
                                    catalog.beansWith(job).stream().map(bean -> job + " of bean \"" + bean + "\""))
                            .toList();
                    if (methods.size() > 1 && sharing.stream().anyMatch(JobDeclaration::oncePerTick)) {
                        problems.add(
                                String.join(" and ", methods) + " are scheduled under one name, \"" + name
                                        + "\", and would take each other's ticks. Give each its own name, or all of them oncePerTick = false");
                    }
                });
    }

    private void checkStore(JobDeclaration job) {
        Store store;
        try {
            store = stores.of(job);
        } catch (Stores.Missing missing) {
            problems.add(job.problem(String.valueOf(missing.getMessage())));
            return;
        }
        if (checkOnce(store.provider(), () -> stores.checkSetUp(store)) && !job.hasDynamicName()) {
            store.provider().checkLock(job.name()).forEach(fault -> problems.add(job.problem(fault)));
        }
        PipelineRules.otherStore(job, catalog, stores).map(job::problem).ifPresent(problems::add);
        ShedLockRules.leftoverAnnotation(job, store, beans).ifPresent(problems::add);
        StoreRules.faults(job.spec(), store).forEach(fault -> problems.add(job.problem(fault)));
    }

    /** What is wrong with a job that code schedules, each with its cure. */
    public List<String> problemsOf(LockSpec spec, Store store) {
        List<String> found = new ArrayList<>(whileFaulty(store.provider(), () -> stores.checkSetUp(store)));
        if (found.isEmpty() && !beforeCheckpoint) {
            found.addAll(store.provider().checkLock(spec.name()));
        }
        found.addAll(StoreRules.faults(spec, store));
        if (spec.fenced()) {
            found.addAll(stores.fenceOf(store)
                    .map(fence -> whileFaulty(fence, fence::checkSetUp))
                    .orElse(List.of(
                            "fenced needs a Fence bean. Add lock-jdbc or lock-mongo, whatever the lock backend is")));
        }
        return found;
    }

    // A fault may be mended while the application runs, so only a clean result is kept.
    private List<String> whileFaulty(Object subject, Supplier<List<String>> check) {
        if (postpones(subject, check)) {
            return List.of();
        }
        List<String> found = List.of().equals(checked.get(subject)) ? List.of() : check.get();
        if (found.isEmpty()) {
            checked.put(subject, found);
        }
        return found;
    }

    /** Returns whether all is known to be well. */
    private boolean checkOnce(Object subject, Supplier<List<String>> check) {
        if (postpones(subject, check)) {
            return false;
        }
        if (!checked.containsKey(subject)) {
            checked.put(subject, check.get());
        }
        List<String> found = checked.getOrDefault(subject, List.of());
        problems.addAll(found);
        return found.isEmpty();
    }

    private void announce() {
        List<JobDeclaration> jobs = catalog.jobs();
        if (jobs.isEmpty()) {
            return;
        }
        Map<Store, List<String>> byStore = jobs.stream()
                .collect(Collectors.groupingBy(
                        stores::of, LinkedHashMap::new, Collectors.mapping(JobDeclaration::name, Collectors.toList())));
        Set<String> exactlyOnce =
                jobs.stream().map(JobDeclaration::name).collect(Collectors.toCollection(TreeSet::new));
        jobs.stream().filter(job -> !job.isExactlyOnce()).forEach(job -> exactlyOnce.remove(job.name()));
        log.info(
                "Guarding {}{}",
                byStore.entrySet().stream()
                        .map(entry -> new TreeSet<>(entry.getValue()) + " on "
                                + entry.getKey().provider() + " as node "
                                + entry.getKey().leases().node())
                        .collect(Collectors.joining("; ")),
                exactlyOnce.isEmpty() ? "" : "; exactly once: " + exactlyOnce);
    }

    private void warnIfNotScheduling() {
        List<JobDeclaration> scheduled =
                catalog.jobs().stream().filter(JobDeclaration::isScheduled).toList();
        if (!scheduled.isEmpty() && schedulingBeans().length == 0) {
            log.warn(
                    "Scheduling is not enabled, so {} will never fire. Add @EnableScheduling to a configuration class",
                    scheduled);
        }
    }

    private String[] schedulingBeans() {
        return beans.getBeanNamesForType(ScheduledAnnotationBeanPostProcessor.class, true, false);
    }
}
