package io.exclusiveschedule.spring.internal.observe;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.RunListener;
import io.exclusiveschedule.spring.internal.trigger.KnownJob;
import io.exclusiveschedule.spring.internal.trigger.KnownJobs;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;

/**
 * The meters of all jobs. The registry is looked up only once all beans exist, since making it may need a bean that
 * calls a job; events that come before it are kept.
 */
public final class RunMeters implements RunListener, KnownJobs.Listener, SmartInitializingSingleton {

    public static final String PREFIX = "exclusive.schedule.";

    /** Not {@code job}, which Prometheus keeps for the scrape target. */
    public static final String JOB_TAG = "exclusive.job";

    public static final int UNDECLARED_LIMIT = 50;
    public static final String OTHER = "(other)";

    /** How many cancelled jobs keep their counters, for a run that is still ending or a schedule that comes back. */
    public static final int RETIRED_LIMIT = 100;

    private static final int EARLY_LIMIT = 1_000;

    private final KnownJobs jobs;
    private final JobWatch watch;
    private final HistoryService history;
    private final ObjectProvider<MeterRegistry> registries;
    private final Duration refreshInterval;
    private volatile @Nullable MeterRegistry registry;

    // Guarded by this.
    private final Map<String, JobMeters> byJob = new HashMap<>();
    private final Map<String, JobGauges> gauges = new HashMap<>();
    private final Set<String> undeclared = new HashSet<>();
    private final Set<String> retired = new LinkedHashSet<>();
    private @Nullable List<RunEvent> early = new ArrayList<>();

    RunMeters(
            KnownJobs jobs,
            JobWatch watch,
            HistoryService history,
            ObjectProvider<MeterRegistry> registries,
            Duration refreshInterval) {
        this.jobs = jobs;
        this.watch = watch;
        this.history = history;
        this.registries = registries;
        this.refreshInterval = refreshInterval;
    }

    @Override
    public void afterSingletonsInstantiated() {
        registries.ifUnique(this::bindTo);
    }

    private void bindTo(MeterRegistry target) {
        registry = target;
        jobs.listen(this);
        watch.keepFresh(refreshInterval);
        if (history.isOn()) {
            FunctionCounter.builder(PREFIX + "history.dropped", history, HistoryService::dropped)
                    .description("Runs that this node could not write to the history")
                    .register(target);
        }
        synchronized (this) {
            List<RunEvent> kept = requireNonNull(early);
            early = null;
            kept.forEach(this::onEvent);
        }
    }

    /** Shows the job's meters at zero, so that its first event is an increase. */
    @Override
    public synchronized void added(KnownJob job) {
        retired.remove(job.name());
        undeclared.remove(job.name());
        JobMeters meters = meters(job.name());
        job.forEach().ifPresent(keys -> meters.expectKeys());
        // A name that is used on two stores has one set of gauges, the first's.
        gauges.computeIfAbsent(job.name(), absent -> new JobGauges(job, requireNonNull(registry)));
    }

    @Override
    public synchronized void removed(KnownJob job) {
        JobGauges shown = gauges.get(job.name());
        if (shown != null && shown.show(job)) {
            gauges.remove(job.name());
            shown.remove();
        }
        retired.add(job.name());
        if (retired.size() > RETIRED_LIMIT) {
            String oldest = retired.iterator().next();
            retired.remove(oldest);
            Optional.ofNullable(byJob.remove(oldest)).ifPresent(JobMeters::remove);
        }
    }

    @Override
    public synchronized void onEvent(RunEvent event) {
        if (early == null) {
            meters(tagOf(event.job())).record(event);
        } else if (early.size() < EARLY_LIMIT) {
            early.add(event);
        }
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

    private JobMeters meters(String job) {
        return byJob.computeIfAbsent(job, absent -> new JobMeters(requireNonNull(registry), job));
    }
}
