package io.exclusiveschedule.internal.schedule;

import static java.time.temporal.ChronoUnit.MICROS;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.internal.lease.FencedRun;
import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.lease.Workers;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.State;
import io.exclusiveschedule.internal.record.UnreadableStateException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Removes records that nobody needs any more, in the background. A failure is a warning, and is tried again later. */
public final class RecordSweeper {

    /** How long a record must have been unused. */
    private static final Duration IDLE_TIME = Duration.ofDays(7);

    private static final Logger log = LoggerFactory.getLogger(ExclusiveRunner.class);
    private static final long SWEEP_INTERVAL = Duration.ofHours(6).toNanos();
    private static final int MOST_WATCHED_JOBS = 1_000;

    private final Leases leases;
    private final Workers workers;
    private final Executor thread;
    private final Set<String> dynamicJobs = ConcurrentHashMap.newKeySet();
    private final Map<String, Long> listsSweptAt = new ConcurrentHashMap<>();
    private final AtomicBoolean warned = new AtomicBoolean();

    RecordSweeper(Leases leases) {
        this.leases = leases;
        this.workers = leases.workers();
        this.thread = workers.newPool("sweeper", 1);
    }

    /** From now on removes the job's idle dynamic names that never served a tick, with their entries in the fence. */
    public void watchDynamicNames(LockSpec spec) {
        if ((spec.fenced() || !leases.provider().expiresIdleRecords())
                && !dynamicJobs.contains(spec.job())
                && dynamicJobs.size() < MOST_WATCHED_JOBS
                && dynamicJobs.add(spec.job())) {
            sweepDynamicNames(spec);
        }
    }

    private void sweepDynamicNames(LockSpec spec) {
        String job = spec.job();
        // The text before a template's first expression begins every name, and spares SQL a look at other rows.
        String prefix = job.substring(0, Math.max(0, job.indexOf("#{")));
        thread.execute(() -> {
            if (!leases.provider().expiresIdleRecords()) {
                Set<String> removed = sweep(
                        job,
                        prefix,
                        IDLE_TIME,
                        record -> record.schedule() == null && !RecordNames.isReserved(record.name()));
                sweepFence(spec, IDLE_TIME, removed::contains);
            } else if (!prefix.isEmpty()) {
                // The store does not say which records it has dropped, and the fence does not know a name's job.
                sweepFence(spec, IDLE_TIME, name -> name.startsWith(prefix));
            }
            if (!leases.isShuttingDown()) {
                var unused = workers.schedule(() -> sweepDynamicNames(spec), SWEEP_INTERVAL);
            }
        });
    }

    /** Removes the idle records of keys that this round's list lacked, unless that was done in the last hours. */
    public void sweepKeys(LockSpec job, Instant tick, Supplier<Set<String>> listedNames) {
        sweepUnlisted(job, RecordNames.keyPrefix(job.job()), tick, listedNames);
    }

    /** The same for dynamic names that have schedules. Those on the list stay, however long they are idle. */
    public void sweepEntries(LockSpec job, String prefix, Set<String> listedNames) {
        // Keeps watchDynamicNames from taking them up.
        dynamicJobs.add(job.job());
        sweepUnlisted(job, prefix, Instant.MAX, () -> listedNames);
    }

    /** Notes in an entry's record that it has left its list, unless it is back by then. */
    public void unschedule(LockSpec entry, BooleanSupplier isStillGone) {
        thread.execute(() -> attempt(
                entry.job(),
                leases.provider(),
                () -> leases.records()
                        .apply(
                                entry.name(),
                                entry.job(),
                                (ledger, now) -> isStillGone.getAsBoolean() ? ledger.unscheduled() : ledger)));
    }

    /** How long the record of a key or entry stays. One that left while it was behind may come back for what it is owed. */
    public static Duration idleTimeOf(LockSpec job) {
        Duration owedFor = job.catchUpWithin().filter(window -> job.everyTick()).orElse(IDLE_TIME);
        return Collections.max(List.of(IDLE_TIME, owedFor));
    }

    private void sweepUnlisted(LockSpec job, String prefix, Instant tick, Supplier<Set<String>> listedNames) {
        long now = workers.nanoTime();
        Long last = listsSweptAt.get(job.job());
        if (last != null && now - last < SWEEP_INTERVAL) {
            return;
        }
        listsSweptAt.put(job.job(), now);
        thread.execute(() -> {
            Set<String> listed = listedNames.get();
            Duration idleTime = idleTimeOf(job);
            sweep(job.job(), prefix, idleTime, record -> {
                LockRecord.SchedulePart served = record.schedule();
                return !listed.contains(record.name())
                        && (served == null || served.tick().isBefore(tick));
            });
            sweepFence(job, idleTime, name -> name.startsWith(prefix) && !listed.contains(name));
        });
    }

    /** Returns the names that it removed. */
    private Set<String> sweep(String job, String prefix, Duration idleTime, Predicate<LockRecord> unwanted) {
        Set<String> removed = new HashSet<>();
        attempt(
                job,
                leases.provider(),
                () -> leases.records().visit(job, prefix, (record, now) -> {
                    if (isUnusedSince(record, now.minus(idleTime))
                            && unwanted.test(record)
                            && leases.provider().delete(record)) {
                        removed.add(record.name());
                    }
                    return !leases.isShuttingDown();
                }));
        return removed;
    }

    /** Removes the idle entries of those names that are unwanted and have no record any more. */
    private void sweepFence(LockSpec job, Duration idleTime, Predicate<String> unwanted) {
        if (!job.fenced()) {
            return;
        }
        attempt(job.job(), "exclusive_fence", () -> {
            // A token is no lower than the store's time of its grant, in microseconds.
            Instant longAgo = leases.provider().read(List.of(job.job())).time().minus(idleTime);
            leases.fence()
                    .ifPresent(fence -> fence.sweep(
                            MICROS.between(Instant.EPOCH, longAgo),
                            name -> unwanted.test(name) && hasNoRecord(name) ? FencedRun.entriesOf(name) : List.of()));
        });
    }

    private boolean hasNoRecord(String name) {
        return !leases.isShuttingDown()
                && leases.provider().read(List.of(name)).records().isEmpty();
    }

    private void attempt(String job, Object place, Runnable sweep) {
        if (leases.isShuttingDown()) {
            return;
        }
        try {
            sweep.run();
        } catch (RuntimeException failure) {
            if (!leases.isShuttingDown() && !warned.getAndSet(true)) {
                log.warn(
                        "Cannot remove unused records of \"{}\" from {}. They do no harm, but pile up: {}",
                        job,
                        place,
                        failure.getMessage());
            }
        }
    }

    private static boolean isUnusedSince(LockRecord record, Instant longAgo) {
        LockRecord.LeasePart lease = record.lease();
        return !record.paused()
                && (lease == null
                        || (lease.lockedUntil().isBefore(longAgo)
                                && lease.notBefore().isBefore(longAgo)))
                && listedAt(record).isBefore(longAgo);
    }

    /** A key may owe the tick of a round that listed it and never got to run it. */
    private static Instant listedAt(LockRecord record) {
        try {
            return State.parse(record.name(), record.state()).time(Fact.LISTED);
        } catch (UnreadableStateException saysNothing) {
            return Instant.EPOCH;
        }
    }
}
