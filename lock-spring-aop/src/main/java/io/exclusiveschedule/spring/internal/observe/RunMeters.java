package io.exclusiveschedule.spring.internal.observe;

import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.RunListener;
import io.exclusiveschedule.spring.internal.runtime.Stores;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Counts what happens on this node. It is made without the registry, since making a registry may need a bean that
 * calls a job; events that come before it are kept.
 */
public final class RunMeters implements RunListener {

    public static final String PREFIX = "exclusive.schedule.";

    /** Not {@code job}, which Prometheus keeps for the scrape target. */
    public static final String JOB_TAG = "exclusive.job";

    public static final int UNDECLARED_LIMIT = 50;
    public static final String OTHER = "(other)";

    /** How many cancelled jobs keep their counters, for a run that is still ending or a schedule that comes back. */
    public static final int RETIRED_LIMIT = 100;

    private static final int EARLY_LIMIT = 1_000;

    private final Stores stores;
    private final ReentrantLock mutex = new ReentrantLock();
    private final Map<String, JobMeters> byJob = new ConcurrentHashMap<>();
    private final Set<String> undeclared = new HashSet<>();
    private final Set<String> retired = new LinkedHashSet<>();
    private final List<RunEvent> early = new ArrayList<>();
    private @Nullable MeterRegistry registry;

    RunMeters(Stores stores) {
        this.stores = stores;
    }

    void bindTo(MeterRegistry target) {
        locked(() -> {
            registry = target;
            early.forEach(event -> record(event, false, target));
            early.clear();
        });
    }

    /** Shows the job's meters at zero, so that its first event is an increase. */
    void declare(JobTraits traits, MeterRegistry target) {
        String job = traits.spec().job();
        locked(() -> {
            retired.remove(job);
            undeclared.remove(job);
            meters(job, target).expect(traits);
        });
    }

    /** The job's schedule was cancelled. */
    void retire(String job) {
        locked(() -> {
            retired.add(job);
            if (retired.size() > RETIRED_LIMIT) {
                String oldest = retired.iterator().next();
                retired.remove(oldest);
                Optional.ofNullable(byJob.remove(oldest)).ifPresent(JobMeters::remove);
            }
        });
    }

    @Override
    public void onEvent(RunEvent event) {
        // A new schedule's first run can come before the word that it was deployed.
        boolean newlyScheduled = !byJob.containsKey(event.job())
                && stores.inUse().stream()
                        .anyMatch(store ->
                                !store.scheduler().dispatchersOf(event.job()).isEmpty());
        locked(() -> {
            if (registry != null) {
                record(event, newlyScheduled, registry);
            } else if (early.size() < EARLY_LIMIT) {
                early.add(event);
            }
        });
    }

    private void record(RunEvent event, boolean scheduled, MeterRegistry target) {
        meters(scheduled ? event.job() : tagOf(event.job()), target).record(event);
    }

    // Code that uses the runner may make up a name for each call.
    private String tagOf(String job) {
        if (byJob.containsKey(job)) {
            return job;
        }
        if (undeclared.size() == UNDECLARED_LIMIT) {
            return OTHER;
        }
        undeclared.add(job);
        return job;
    }

    private JobMeters meters(String job, MeterRegistry target) {
        return byJob.computeIfAbsent(job, absent -> {
            JobMeters meters = new JobMeters(target, Tags.of(JOB_TAG, job));
            meters.expect(JobTraits.ofUndeclared());
            return meters;
        });
    }

    private void locked(Runnable change) {
        mutex.lock();
        try {
            change.run();
        } finally {
            mutex.unlock();
        }
    }
}
