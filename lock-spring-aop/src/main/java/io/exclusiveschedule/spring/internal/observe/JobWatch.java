package io.exclusiveschedule.spring.internal.observe;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.RunListener;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.record.Records;
import io.exclusiveschedule.internal.schedule.StorePoller;
import io.exclusiveschedule.internal.status.JobSnapshot;
import io.exclusiveschedule.internal.status.LockSnapshot;
import io.exclusiveschedule.internal.status.Silence;
import io.exclusiveschedule.internal.status.Watchlist;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.internal.runtime.Store;
import io.exclusiveschedule.spring.internal.runtime.StoreExtension;
import io.exclusiveschedule.spring.internal.trigger.KnownJob;
import io.exclusiveschedule.spring.internal.trigger.KnownJobs;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;

/** Reads the records of this node's jobs, on request and in the background, and warns of those that are held back. */
public final class JobWatch implements StoreExtension, RunListener, SmartLifecycle {

    private static final Logger log = LoggerFactory.getLogger(ExclusiveSchedule.class);
    private static final Duration READ_INTERVAL = Duration.ofMinutes(10);
    private static final long SURVEY_INTERVAL = Duration.ofHours(1).toNanos();

    private final KnownJobs jobs;
    private final Map<Store, OfStore> byStore = new ConcurrentHashMap<>();
    private volatile @Nullable Duration forGauges;
    private volatile boolean running;

    public JobWatch(KnownJobs jobs) {
        this.jobs = jobs;
    }

    /** How the job stands now. */
    public JobSnapshot read(KnownJob job) {
        return snapshot(job, fetch(List.of(job)));
    }

    /** What the snapshots of these jobs of one store need, in two reads at most. */
    public StoreSnapshot fetch(List<KnownJob> ofOneStore) {
        // So that a caller who has just seen a name fail on this node is not told that all is well.
        ofOneStore.forEach(job -> watchlistOf(job).update(job.spec(), List.of()));
        Records records = ofOneStore.get(0).store().leases().records();
        Set<String> names = namesToRead(ofOneStore);
        StoreSnapshot read = records.read(names);
        return addPartsOf(ofOneStore, read, names) ? records.read(names) : read;
    }

    /** The job's snapshot among what was fetched, which the job also keeps for its gauges. */
    public JobSnapshot snapshot(KnownJob job, StoreSnapshot fetched) {
        LockSnapshot own = LockSnapshot.in(fetched, job.spec(), job.name());
        String after = job.plan().leader();
        LockSnapshot leader = after == null ? null : LockSnapshot.in(fetched, job.spec(), after);
        return job.seen(
                leader == null ? own : own.following(leader),
                leader == null ? null : leader.ledger(),
                LockSnapshot.allIn(fetched, job.spec(), JobSnapshot.partsOf(own.ledger())),
                JobWatch::logSilences);
    }

    /** The snapshot, read again if these keys or names show a trouble that its watchlist has missed so far. */
    public JobSnapshot inLightOf(KnownJob job, JobSnapshot snapshot, List<LockSnapshot> parts) {
        Set<String> listed = JobSnapshot.partsOf(snapshot.ledger());
        List<String> missed = parts.stream()
                .filter(LockSnapshot::isAmiss)
                .map(part -> part.record().name())
                .filter(name -> !listed.contains(name))
                .toList();
        if (missed.isEmpty() || snapshot.hasMoreAmiss()) {
            return snapshot;
        }
        watchlistOf(job).update(job.spec(), missed);
        return read(job);
    }

    public Watchlist watchlistOf(KnownJob job) {
        return requireNonNull(byStore.get(job.store())).watchlist;
    }

    /** Has all records read at this interval once the context has started, and failures of that reported. */
    void keepFresh(Duration interval) {
        forGauges = interval;
    }

    @Override
    public void attach(Store store) {
        OfStore watch = new OfStore(store);
        byStore.put(store, watch);
        store.leases().observe(watch.watchlist);
        watch.startReading();
    }

    /** A job without {@code lockAtLeastFor} that is skipped as too soon is probably held back. */
    @Override
    public void onEvent(RunEvent event) {
        if (event instanceof RunEvent.Skipped skipped && skipped.reason() == SkipReason.TOO_SOON) {
            byStore.forEach((store, watch) -> jobs.find(store, skipped.job())
                    .filter(job -> job.spec().lockAtLeastFor().isZero())
                    .filter(job -> !silences(job.lastSeen()).containsKey(skipped.name()))
                    .ifPresent(job -> {
                        if (skipped.name().equals(job.name())) {
                            watch.reading.refresh();
                        } else {
                            watch.watchlist.notice(job.name(), skipped.name());
                        }
                    }));
        }
    }

    @Override
    public void start() {
        running = true;
        byStore.values().forEach(OfStore::startReading);
    }

    /** The stores' pollers rest by themselves while the context is stopped. */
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
        return KnownJobs.PHASE + 1;
    }

    private static Set<String> namesToRead(Collection<KnownJob> jobs) {
        Set<String> names = new LinkedHashSet<>();
        for (KnownJob job : jobs) {
            JobSnapshot last = job.lastSeen();
            names.add(job.name());
            Optional.ofNullable(last.plan().leader()).ifPresent(names::add);
            names.addAll(JobSnapshot.partsOf(last.ledger()));
        }
        return names;
    }

    /** Adds the keys and names that the jobs' records now point to, and says whether any is new. */
    private static boolean addPartsOf(List<KnownJob> jobs, StoreSnapshot read, Set<String> names) {
        return names.addAll(jobs.stream()
                .flatMap(job -> LockSnapshot.allIn(read, job.spec(), List.of(job.name())).stream())
                .flatMap(own -> JobSnapshot.partsOf(own.ledger()).stream())
                .toList());
    }

    private static void logSilences(JobSnapshot earlier, JobSnapshot later) {
        Map<String, Silence> before = silences(earlier);
        silences(later).forEach((lock, silence) -> {
            Silence known = before.remove(lock);
            if (known == null || known.cause() != silence.cause()) {
                log.warn(
                        "\"{}\" is held back. {} (POST exclusiveschedules/reset, or JobHandle.reset)",
                        lock,
                        silence.description());
            }
        });
        before.keySet().forEach(lock -> log.info("\"{}\" is no longer held back", lock));
    }

    private static Map<String, Silence> silences(JobSnapshot job) {
        Map<String, Silence> silences = new HashMap<>();
        Stream.concat(Stream.of(job.own()), job.parts().stream())
                .forEach(lock -> lock.silence()
                        .ifPresent(silence -> silences.put(lock.record().name().strip(), silence)));
        return silences;
    }

    /** The background read of all jobs of one store. */
    private final class OfStore {

        private final Store store;
        private final ClockWatch clockWatch;
        private final StorePoller.Subscription reading;
        private final Watchlist watchlist;

        // Only the poller uses this.
        private long nextSurvey;

        OfStore(Store store) {
            this.store = store;
            this.clockWatch = new ClockWatch(store.provider(), store.leases().workers()::instant);
            this.nextSurvey = store.leases().workers().nanoTime();
            this.reading = store.scheduler().poller().subscribe(this::nextReading);
            this.watchlist =
                    new Watchlist(store.leases(), name -> jobs.find(store, name).map(KnownJob::plan), reading::refresh);
        }

        void startReading() {
            if (running) {
                reading.every(Collections.min(List.of(READ_INTERVAL, requireNonNullElse(forGauges, READ_INTERVAL))))
                        .refresh();
            }
        }

        private StorePoller.Reading nextReading() {
            List<KnownJob> all =
                    jobs.all().stream().filter(job -> job.store().equals(store)).toList();
            Set<String> names = namesToRead(all);
            Consumer<StoreSnapshot> checkClock = clockWatch.check();
            return new StorePoller.Reading(
                    names,
                    (read, now) -> {
                        checkClock.accept(read);
                        all.forEach(job -> snapshot(job, read));
                        if (addPartsOf(all, read, names)) {
                            reading.refresh();
                        }
                        surveyIfDue(all);
                    },
                    failure -> all.stream()
                            .filter(job -> forGauges != null)
                            .forEach(job -> store.leases()
                                    .report(new RunEvent.StoreFailed(job.name(), RunEvent.Step.READ, failure))));
        }

        /** Finds names whose node died before it could list them, and the keys of a round of an earlier release. */
        private void surveyIfDue(List<KnownJob> all) {
            long now = store.leases().workers().nanoTime();
            if (running && now - nextSurvey >= 0) {
                nextSurvey = now + SURVEY_INTERVAL;
                all.stream().filter(job -> job.lastSeen().needsSurveys()).forEach(job -> watchlist.survey(job.name()));
            }
        }
    }
}
