package io.exclusiveschedule.internal.schedule;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.lease.Workers;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Removes records that nobody needs any more, in the background. A failure is a warning, and is tried again later. */
public final class RecordSweeper {

    /** How long a record must have been unused. */
    public static final Duration IDLE_TIME = Duration.ofDays(7);

    private static final Logger log = LoggerFactory.getLogger(ExclusiveRunner.class);
    private static final long SWEEP_INTERVAL = Duration.ofHours(6).toNanos();
    private static final int MOST_WATCHED_JOBS = 1_000;

    private final Leases leases;
    private final Workers workers;
    private final Executor thread;
    private final Set<String> dynamicJobs = ConcurrentHashMap.newKeySet();
    private final Map<String, Long> keysSweptAt = new ConcurrentHashMap<>();
    private final AtomicBoolean warned = new AtomicBoolean();

    RecordSweeper(Leases leases) {
        this.leases = leases;
        this.workers = leases.workers();
        this.thread = workers.newPool("sweeper", 1);
    }

    /** From now on removes the job's idle dynamic names that never served a tick, unless the store does so itself. */
    public void watchDynamicNames(String job) {
        if (!leases.provider().expiresIdleRecords()
                && !dynamicJobs.contains(job)
                && dynamicJobs.size() < MOST_WATCHED_JOBS
                && dynamicJobs.add(job)) {
            sweepDynamicNames(job);
        }
    }

    private void sweepDynamicNames(String job) {
        // The text before a template's first expression begins every name, and spares SQL a look at other rows.
        String prefix = job.substring(0, Math.max(0, job.indexOf("#{")));
        thread.execute(() -> {
            sweep(
                    job,
                    prefix,
                    IDLE_TIME,
                    record -> record.schedule() == null && !RecordNames.isReserved(record.name()));
            if (!leases.isShuttingDown()) {
                var unused = workers.schedule(() -> sweepDynamicNames(job), SWEEP_INTERVAL);
            }
        });
    }

    /** Removes the idle records of keys that this round's list lacked, unless that was done in the last hours. */
    public void sweepKeys(LockSpec job, Instant tick, Supplier<Set<String>> listedNames) {
        long now = workers.nanoTime();
        Long last = keysSweptAt.get(job.job());
        if (last != null && now - last < SWEEP_INTERVAL) {
            return;
        }
        keysSweptAt.put(job.job(), now);
        // A key that left while it was behind may come back for what it is owed.
        Duration owedFor = job.catchUpWithin().filter(window -> job.everyTick()).orElse(IDLE_TIME);
        thread.execute(() -> {
            Set<String> listed = listedNames.get();
            sweep(job.job(), RecordNames.keyPrefix(job.job()), Collections.max(List.of(IDLE_TIME, owedFor)), record -> {
                LockRecord.SchedulePart served = record.schedule();
                return !listed.contains(record.name())
                        && (served == null || served.tick().isBefore(tick));
            });
        });
    }

    private void sweep(String job, String prefix, Duration idleTime, Predicate<LockRecord> unwanted) {
        if (leases.isShuttingDown()) {
            return;
        }
        try {
            leases.records().visit(job, prefix, (record, now) -> {
                if (isUnusedSince(record, now.minus(idleTime)) && unwanted.test(record)) {
                    leases.provider().delete(record);
                }
                return !leases.isShuttingDown();
            });
        } catch (RuntimeException failure) {
            if (!leases.isShuttingDown() && !warned.getAndSet(true)) {
                log.warn(
                        "Cannot remove unused records of \"{}\" from {}. They do no harm, but pile up: {}",
                        job,
                        leases.provider(),
                        failure.getMessage());
            }
        }
    }

    private static boolean isUnusedSince(LockRecord record, Instant longAgo) {
        LockRecord.LeasePart lease = record.lease();
        return !record.paused()
                && (lease == null
                        || (lease.lockedUntil().isBefore(longAgo)
                                && lease.notBefore().isBefore(longAgo)));
    }
}
