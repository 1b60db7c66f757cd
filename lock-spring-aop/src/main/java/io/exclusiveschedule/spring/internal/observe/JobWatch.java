package io.exclusiveschedule.spring.internal.observe;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.RunListener;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Records;
import io.exclusiveschedule.internal.record.UnreadableStateException;
import io.exclusiveschedule.internal.schedule.StorePoller;
import io.exclusiveschedule.internal.status.JobSnapshot;
import io.exclusiveschedule.internal.status.LockSnapshot;
import io.exclusiveschedule.internal.status.Parts;
import io.exclusiveschedule.internal.status.Silence;
import io.exclusiveschedule.internal.status.Watchlist;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.internal.runtime.Store;
import io.exclusiveschedule.spring.internal.runtime.StoreExtension;
import io.exclusiveschedule.spring.internal.trigger.KnownJob;
import io.exclusiveschedule.spring.internal.trigger.KnownJobs;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;

/** Reads the records of this node's jobs, on request and in the background, and warns of those that are held back. */
public final class JobWatch implements StoreExtension, RunListener, SmartLifecycle {

    /** The names that a job with dynamic names lists at once, and that are read along with it on request. */
    public static final int FIRST_NAMES = 100;

    private static final Logger log = LoggerFactory.getLogger(ExclusiveSchedule.class);
    private static final Duration READ_INTERVAL = Duration.ofMinutes(10);
    private static final int READS_PER_SURVEY = 6;

    private final KnownJobs jobs;
    private final InstantSource clock;
    private final Map<Store, OfStore> byStore = new ConcurrentHashMap<>();
    private volatile @Nullable Duration forGauges;
    private volatile boolean running;

    public JobWatch(KnownJobs jobs, InstantSource clock) {
        this.jobs = jobs;
        this.clock = clock;
    }

    /** How the job stands now. */
    public JobSnapshot read(KnownJob job) {
        return snapshot(job, fetch(List.of(job)));
    }

    /** What the snapshots of these jobs of one store need, in two calls at most. */
    public StoreSnapshot fetch(List<KnownJob> ofOneStore) {
        Records records = ofOneStore.get(0).store().leases().records();
        Set<String> names = namesToRead(ofOneStore);
        StoreSnapshot read = records.read(names);
        boolean more = false;
        for (KnownJob job : ofOneStore) {
            more |= names.addAll(partsIn(read, job));
        }
        return more ? records.read(names) : read;
    }

    /** The job's snapshot among what was fetched. Its first names are read too: the watchlist may be a second behind. */
    public JobSnapshot snapshot(KnownJob job, StoreSnapshot fetched) {
        JobSnapshot snapshot = seen(job, fetched);
        if (!job.hasDynamicName()) {
            return snapshot;
        }
        List<LockSnapshot> first = Parts.read(job.store().leases(), snapshot.plan(), null, null, FIRST_NAMES)
                .locks();
        Set<String> listed = JobSnapshot.partsOf(snapshot.ledger());
        first.stream()
                .filter(name -> name.isAmiss() && !listed.contains(name.name()) && !snapshot.hasMoreAmiss())
                .forEach(name -> watchlistOf(job).notice(job.name(), name.name()));
        return snapshot.with(first);
    }

    public Watchlist watchlistOf(KnownJob job) {
        return requireNonNull(byStore.get(job.store())).watchlist;
    }

    /** Has all records read at this interval too, and failures of that reported. */
    void keepFresh(Duration interval) {
        forGauges = interval;
        byStore.values().forEach(OfStore::startReading);
    }

    @Override
    public void attach(Store store) {
        OfStore watch = new OfStore(store);
        byStore.put(store, watch);
        store.leases().observe(watch.watchlist);
        store.scheduler()
                .onRecord((ledger, now) -> jobs.find(store, ledger.record().name())
                        .ifPresent(job -> {
                            JobSnapshot last = job.lastSeen();
                            job.seen(
                                    new LockSnapshot(job.spec(), ledger, now),
                                    last.leader(),
                                    last.parts(),
                                    JobWatch::logSilences);
                        }));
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
                            watch.readSoon(job);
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
        return KnownJobs.PHASE + 2;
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

    /** None if the job's own record is absent or damaged. */
    private static Set<String> partsIn(StoreSnapshot read, KnownJob job) {
        return LockSnapshot.allIn(read, job.spec(), List.of(job.name())).stream()
                .findFirst()
                .map(own -> JobSnapshot.partsOf(own.ledger()))
                .orElse(Set.of());
    }

    private static JobSnapshot seen(KnownJob job, StoreSnapshot read) {
        Ledger own = Ledger.in(read, job.name(), job.name());
        String leader = job.plan().leader();
        return job.seen(
                new LockSnapshot(job.spec(), own, read.time()),
                leader == null ? null : Ledger.in(read, leader, leader),
                LockSnapshot.allIn(read, job.spec(), JobSnapshot.partsOf(own)),
                JobWatch::logSilences);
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

    /** The background reads of one store. */
    private final class OfStore {

        private final Store store;
        private final ClockWatch clockWatch;
        private final Watchlist watchlist;
        private final Set<KnownJob> asked = ConcurrentHashMap.newKeySet();
        private final AtomicInteger reads = new AtomicInteger();
        private final StorePoller.Subscription slowly;
        private final StorePoller.Subscription often;
        private final StorePoller.Subscription once;

        OfStore(Store store) {
            StorePoller poller = store.scheduler().poller();
            this.store = store;
            this.clockWatch = new ClockWatch(store.provider(), clock);
            this.watchlist = new Watchlist(
                    store.leases(),
                    name -> jobs.find(store, name).map(KnownJob::plan),
                    name -> jobs.find(store, name).ifPresent(this::readSoon));
            this.slowly = poller.subscribe(this::slowReading);
            this.often = poller.subscribe(() -> reading(all(), read -> {}, this::reportFailure));
            this.once = poller.subscribe(() -> {
                List<KnownJob> these = List.copyOf(asked);
                these.forEach(asked::remove);
                return reading(these, read -> {}, (job, failure) -> asked.add(job));
            });
        }

        void startReading() {
            if (running) {
                slowly.every(READ_INTERVAL).refresh();
                Optional.ofNullable(forGauges)
                        .ifPresent(interval -> often.every(interval).refresh());
            }
        }

        void readSoon(KnownJob job) {
            asked.add(job);
            once.refresh();
        }

        private List<KnownJob> all() {
            return jobs.all().stream().filter(job -> job.store().equals(store)).toList();
        }

        /** It checks the clock, and now and then looks for names whose node died before it could list them. */
        private StorePoller.Reading slowReading() {
            Consumer<StoreSnapshot> checkClock = clockWatch.check();
            Consumer<StoreSnapshot> survey = read -> {
                if (reads.getAndIncrement() % READS_PER_SURVEY == 0) {
                    all().stream().filter(KnownJob::hasDynamicName).forEach(job -> watchlist.survey(job.name()));
                }
            };
            return reading(all(), checkClock.andThen(survey), (job, loggedByThePoller) -> {});
        }

        private StorePoller.Reading reading(
                List<KnownJob> these, Consumer<StoreSnapshot> answered, BiConsumer<KnownJob, RuntimeException> failed) {
            Set<String> names = namesToRead(these);
            return new StorePoller.Reading(
                    names,
                    (read, now) -> {
                        answered.accept(read);
                        these.forEach(job -> takeIn(job, read, names));
                    },
                    failure -> these.forEach(job -> failed.accept(job, failure)));
        }

        private void takeIn(KnownJob job, StoreSnapshot read, Set<String> names) {
            try {
                if (!names.containsAll(JobSnapshot.partsOf(seen(job, read).ledger()))) {
                    readSoon(job);
                }
            } catch (UnreadableStateException reportedByItsRuns) {
                // The last success that was seen keeps ageing.
            }
        }

        private void reportFailure(KnownJob job, RuntimeException failure) {
            store.leases().report(new RunEvent.StoreFailed(job.name(), RunEvent.Step.READ, failure));
        }
    }
}
