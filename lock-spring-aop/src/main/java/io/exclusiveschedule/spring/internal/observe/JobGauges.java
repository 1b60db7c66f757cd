package io.exclusiveschedule.spring.internal.observe;

import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.internal.schedule.StorePoller;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.SmartLifecycle;

/**
 * Brings the meters to the registry once all beans exist, and keeps the cluster-wide gauges fresh with one read per
 * store. A scrape sees only what the last read left.
 */
public final class JobGauges implements SmartLifecycle {
    private final JobWatch watch;
    private final RunMeters runMeters;
    private final ObjectProvider<MeterRegistry> registries;
    private final Duration interval;
    private final List<StorePoller.Subscription> subscriptions = new CopyOnWriteArrayList<>();
    private final Map<String, Shown> shown = new ConcurrentHashMap<>();
    private final AtomicBoolean bound = new AtomicBoolean();
    private volatile boolean running;

    private record Shown(WatchedJob job, List<Meter> gauges) {}

    JobGauges(JobWatch watch, RunMeters runMeters, ObjectProvider<MeterRegistry> registries, Duration interval) {
        this.watch = watch;
        this.runMeters = runMeters;
        this.registries = registries;
        this.interval = interval;
    }

    @Override
    public void start() {
        MeterRegistry registry = registries.getIfUnique();
        if (registry == null) {
            return;
        }
        running = true;
        if (!bound.getAndSet(true)) {
            watch.forEveryStore(store -> follow(store, registry));
            runMeters.bindTo(registry);
        }
        subscriptions.forEach(StorePoller.Subscription::refresh);
    }

    @Override
    public void stop() {
        running = false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return JobWatch.PHASE;
    }

    private void follow(StoreWatch store, MeterRegistry registry) {
        subscriptions.add(store.store()
                .scheduler()
                .poller()
                .subscribe(() -> reading(store))
                .every(interval));
        store.follow(new StoreWatch.Follower() {
            @Override
            public void added(WatchedJob job) {
                runMeters.declare(job.traits(), registry);
                // A name that is used on two stores has one set of gauges, the first's.
                if (!shown.containsKey(job.name())) {
                    shown.put(job.name(), new Shown(job, gauges(job, registry)));
                }
            }

            @Override
            public void removed(WatchedJob job) {
                runMeters.retire(job.name());
                Shown gone = shown.get(job.name());
                if (gone != null && gone.job.equals(job)) {
                    gone.gauges.forEach(registry::remove);
                    shown.remove(job.name());
                }
            }
        });
    }

    private static StorePoller.Reading reading(StoreWatch store) {
        List<WatchedJob> jobs = store.jobs();
        return StoreWatch.reading(
                jobs,
                snapshot -> {},
                failure -> jobs.forEach(job -> store.store()
                        .leases()
                        .report(new RunEvent.StoreFailed(job.name(), RunEvent.Step.READ, failure))));
    }

    private static List<Meter> gauges(WatchedJob job, MeterRegistry registry) {
        Meter paused = Gauge.builder(RunMeters.PREFIX + "paused", () -> job.isPaused() ? 1 : 0)
                .tag(RunMeters.JOB_TAG, job.name())
                .description("1 while the whole job is paused")
                .register(registry);
        if (job.traits().dynamicNames()) {
            return List.of(paused);
        }
        return List.of(
                paused,
                timeGauge(job, "last.success.age", job::successAge)
                        .description("Time since the job last succeeded on any node")
                        .register(registry),
                timeGauge(job, "overdue", job::overdue)
                        .description("Time since the first tick that no success has followed")
                        .register(registry));
    }

    private static TimeGauge.Builder<?> timeGauge(WatchedJob job, String name, Supplier<Duration> value) {
        return TimeGauge.builder(RunMeters.PREFIX + name, () -> value.get().toMillis(), TimeUnit.MILLISECONDS)
                .tag(RunMeters.JOB_TAG, job.name());
    }
}
