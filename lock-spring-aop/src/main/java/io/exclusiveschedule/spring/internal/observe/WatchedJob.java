package io.exclusiveschedule.spring.internal.observe;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Schedule;
import io.exclusiveschedule.internal.record.UnreadableStateException;
import io.exclusiveschedule.internal.schedule.StorePoller;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.internal.runtime.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What this node last saw of one job in its store. It warns when the job falls silent, and says when that is over. */
public final class WatchedJob {
    private static final Logger log = LoggerFactory.getLogger(ExclusiveSchedule.class);
    private static final int MOST_SUSPECTS = 20;

    private final String name;
    private final Store store;
    private final JobTraits traits;
    /** The keys and dynamic names that are read along with the job's own record, while they may be silent. */
    private final Set<String> suspects = ConcurrentHashMap.newKeySet();

    private final Map<String, Silence.Cause> warnedOf = new ConcurrentHashMap<>();
    private final AtomicReference<LastSuccess> last = new AtomicReference<>();
    private volatile Duration gap;
    private volatile boolean paused;

    WatchedJob(JobTraits traits, Store store) {
        this.name = traits.spec().job();
        this.store = store;
        this.traits = traits;
        last.set(LastSuccess.unknown(store.leases().workers().instant(), nanoTime()));
        this.gap = traits.spec().lockAtLeastFor();
    }

    /** Takes in the job's own record. */
    public void seen(Ledger ledger, Instant storeTime) {
        long nanos = nanoTime();
        last.updateAndGet(before -> before.after(ledger, storeTime, nanos));
        paused = ledger.record().paused();
        judge(name, ledger.record(), storeTime);
    }

    private long nanoTime() {
        return store.leases().workers().nanoTime();
    }

    /** What silences this record, which is the job's own or that of one of its keys or names. */
    public Optional<Silence> silenceIn(@Nullable LockRecord record, Instant storeTime) {
        return Silence.in(record, storeTime, gap);
    }

    /** How long ago the first tick was due that no success has followed. */
    public Duration overdue() {
        List<Schedule> schedules = store.scheduler().dispatchersOf(name).stream()
                .flatMap(job -> job.schedules().stream())
                .toList();
        return requireNonNull(last.get()).overdue(schedules, nanoTime());
    }

    Duration successAge() {
        return requireNonNull(last.get()).age(nanoTime());
    }

    boolean isPaused() {
        return paused;
    }

    String name() {
        return name;
    }

    JobTraits traits() {
        return traits;
    }

    /** Of methods that share a name, any may have run last. */
    void allowGap(Duration other) {
        gap = Collections.max(List.of(gap, other));
    }

    /** Whether a skip of this lock as too soon is unexplained, and so worth a read. */
    boolean isSurprisedByTooSoon(String lock) {
        return gap.isZero() && !warnedOf.containsKey(lock) && (lock.equals(name) || suspect(lock));
    }

    /** Has a key or dynamic name read with the job from now on, unless there are enough of them. */
    boolean suspect(String lock) {
        return suspects.size() < MOST_SUSPECTS && suspects.add(lock);
    }

    StorePoller.Reading reading() {
        List<String> others = List.copyOf(suspects);
        return new StorePoller.Reading(
                Stream.concat(Stream.of(name), others.stream()).toList(),
                (snapshot, now) -> {
                    others.stream()
                            .filter(lock -> !judge(lock, snapshot.records().get(lock), now))
                            .forEach(suspects::remove);
                    try {
                        seen(Ledger.in(snapshot, name, name), now);
                    } catch (UnreadableStateException reportedByItsRuns) {
                        // The last success that was seen keeps ageing.
                    }
                },
                loggedByThePoller -> {});
    }

    /** Returns whether the lock is silent. */
    private boolean judge(String lock, @Nullable LockRecord record, Instant now) {
        Silence silence = silenceIn(record, now).orElse(null);
        if (silence == null) {
            if (warnedOf.remove(lock) != null) {
                log.info("\"{}\" is no longer held back", lock.strip());
            }
        } else if (warnedOf.put(lock, silence.cause()) != silence.cause()) {
            log.warn(
                    "\"{}\" is held back. {} (POST exclusiveschedules/reset, or JobHandle.reset)",
                    lock.strip(),
                    silence.description());
        }
        return silence != null;
    }
}
