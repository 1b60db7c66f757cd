package io.exclusiveschedule.spring.internal.observe;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.lease.ActiveLease;
import io.exclusiveschedule.internal.lease.DaemonThreads;
import io.exclusiveschedule.internal.lease.RunObserver;
import io.exclusiveschedule.internal.record.KeyCounts;
import io.exclusiveschedule.internal.schedule.StorePoller;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.runtime.Store;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The jobs that this node has on one store, annotated or scheduled at run time, and the reads that keep them fresh. */
final class StoreWatch implements RunObserver {
    private static final Logger log = LoggerFactory.getLogger(ExclusiveSchedule.class);
    private static final Duration CLOCK_INTERVAL = Duration.ofMinutes(10);
    private static final int KEYS_LOOKED_AT = 1_000;

    private final Store store;
    private final ClockWatch clock;
    private final Map<String, WatchedJob> jobs = new ConcurrentHashMap<>();
    private final Set<String> annotated = ConcurrentHashMap.newKeySet();
    private final Set<WatchedJob> surprised = ConcurrentHashMap.newKeySet();
    private final Map<String, Long> keysLookedAt = new ConcurrentHashMap<>();
    private final List<Follower> followers = new CopyOnWriteArrayList<>();
    private final ReentrantLock mutex = new ReentrantLock();
    private final Executor keyReader = DaemonThreads.pool("key-watch", 1);
    private final StorePoller.Subscription onSurprise;

    /** Hears of each job that comes or goes. */
    interface Follower {
        void added(WatchedJob job);

        void removed(WatchedJob job);
    }

    StoreWatch(Store store, InstantSource nodeClock) {
        this.store = store;
        this.clock = new ClockWatch(store.provider(), nodeClock);
        this.onSurprise = store.scheduler().poller().subscribe(this::readingOfSurprised);
    }

    Store store() {
        return store;
    }

    /** Reads nothing yet. */
    void listen() {
        store.leases().observe(this);
        store.scheduler().onChange(this::scheduleChanged);
        store.scheduler()
                .onRecord((ledger, now) -> find(ledger.record().name()).ifPresent(job -> job.seen(ledger, now)));
    }

    /** The read that checks the clock also carries every job's name, so that no silence goes unseen for longer. */
    void startReading() {
        store.scheduler()
                .poller()
                .subscribe(() -> reading(jobs(), clock.check(), failure -> {}))
                .every(CLOCK_INTERVAL)
                .refresh();
    }

    List<WatchedJob> jobs() {
        return List.copyOf(jobs.values());
    }

    Optional<WatchedJob> find(String job) {
        return Optional.ofNullable(jobs.get(job));
    }

    void follow(Follower follower) {
        locked(() -> {
            followers.add(follower);
            jobs.values().forEach(follower::added);
        });
    }

    void declare(JobDeclaration job) {

        locked(() -> {
            if (annotated.add(job.name())) {
                remove(job.name());
            }
            add(JobTraits.of(job));
        });
    }

    void skippedAsTooSoon(String job, String lock) {
        find(job).filter(watched -> watched.isSurprisedByTooSoon(lock)).ifPresent(this::readSoon);
    }

    /** One read for all these jobs. */
    static StorePoller.Reading reading(
            List<WatchedJob> watched, Consumer<StoreSnapshot> answered, Consumer<RuntimeException> failed) {
        List<StorePoller.Reading> parts =
                watched.stream().map(WatchedJob::reading).toList();
        return new StorePoller.Reading(
                parts.stream().flatMap(part -> part.names().stream()).toList(),
                (snapshot, now) -> {
                    answered.accept(snapshot);
                    parts.forEach(part -> part.answered().accept(snapshot, now));
                },
                failed);
    }

    @Override
    public void started(ActiveLease lease) {}

    /** A round passes over a key that is held back, with no event, and may still succeed. */
    @Override
    public void ended(ActiveLease lease, RunEnd end) {
        KeyCounts keys = end.keys();
        if (keys == null || keys.skipped() == 0) {
            return;
        }
        long now = System.nanoTime();
        Long before = keysLookedAt.get(lease.name());
        if (before == null || now - before > CLOCK_INTERVAL.toNanos()) {
            keysLookedAt.put(lease.name(), now);
            find(lease.name()).ifPresent(job -> keyReader.execute(() -> lookAtKeys(job)));
        }
    }

    private void lookAtKeys(WatchedJob job) {
        try {
            StoreSnapshot keys = store.provider()
                    .page(job.name(), RecordNames.keyPrefix(job.name()), null, KEYS_LOOKED_AT)
                    .snapshot();
            for (LockRecord key : keys.records().values()) {
                if (job.silenceIn(key, keys.time()).isPresent() && job.suspect(key.name())) {
                    readSoon(job);
                }
            }
        } catch (RuntimeException failure) {
            log.debug("Cannot see why keys of \"{}\" were skipped", job.name(), failure);
        }
    }

    private void readSoon(WatchedJob job) {
        surprised.add(job);
        onSurprise.refresh();
    }

    private StorePoller.Reading readingOfSurprised() {
        List<WatchedJob> asked = List.copyOf(surprised);
        asked.forEach(surprised::remove);
        return reading(asked, snapshot -> {}, failure -> surprised.addAll(asked));
    }

    private void scheduleChanged(String job) {
        locked(() -> {
            if (!annotated.contains(job)) {
                store.scheduler().dispatchersOf(job).stream()
                        .findFirst()
                        .ifPresentOrElse(running -> add(JobTraits.ofGiven(running.spec())), () -> remove(job));
            }
        });
    }

    private void add(JobTraits traits) {
        WatchedJob added = new WatchedJob(traits, store);
        WatchedJob known = jobs.putIfAbsent(added.name(), added);
        if (known == null) {
            followers.forEach(follower -> follower.added(added));
        } else {
            known.allowGap(traits.spec().lockAtLeastFor());
        }
    }

    private void remove(String job) {
        WatchedJob removed = jobs.remove(job);
        if (removed != null) {
            followers.forEach(follower -> follower.removed(removed));
        }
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
