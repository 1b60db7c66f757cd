package io.exclusiveschedule.internal.keys;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Run;
import io.exclusiveschedule.internal.lease.Leases;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads on which one node runs one job's keys. They outlast a round, as a slow key does. */
final class KeyWorkers {

    private static final Logger log = LoggerFactory.getLogger(ExclusiveRunner.class);

    private static final long LONGEST_GATHERING = Duration.ofMillis(1).toNanos();

    private final KeyedJob job;
    private final Leases leases;
    private final Executor threads;
    private final Semaphore slots;
    private final Set<Run> running = ConcurrentHashMap.newKeySet();

    KeyWorkers(KeyedJob job, Leases leases) {
        this.job = job;
        this.leases = leases;
        this.threads = leases.workers().newPool("key", job.parallelism());
        this.slots = new Semaphore(job.parallelism());
    }

    /** Waits for a free slot, and takes as many as are free and wanted. Returns 0 if none came in time. */
    int takeSlots(int wanted, long patienceNanos) throws InterruptedException {
        if (!slots.tryAcquire(patienceNanos, TimeUnit.NANOSECONDS)) {
            return 0;
        }
        // Short keys end together, and one claim for all of their slots costs the store little more than one for each.
        int others = Math.min(wanted, job.parallelism()) - 1;
        if (slots.tryAcquire(others, LONGEST_GATHERING, TimeUnit.NANOSECONDS)) {
            return 1 + others;
        }
        int free = 1 + slots.drainPermits();
        returnSlots(Math.max(0, free - wanted));
        return Math.min(free, wanted);
    }

    void returnSlots(int count) {
        slots.release(count);
    }

    /** Runs a key in a slot that the caller has taken, tells how it began and ended, and frees the slot. */
    void start(KeyList.Key key, Leases.Grant grant, Consumer<Lease> began, Consumer<Outcome> ended) {
        threads.execute(() -> {
            Outcome outcome = Outcome.NOT_STARTED;
            try {
                Run run = grant.begin().value().orElse(null);
                if (run != null) {
                    began.accept(run.lease());
                    outcome = execute(key, run);
                }
            } finally {
                ended.accept(outcome);
                slots.release();
            }
        });
    }

    void stopAll() {
        running.forEach(leases::stop);
    }

    private Outcome execute(KeyList.Key key, Run run) {
        Throwable failure = null;
        running.add(run);
        try {
            job.asTask(() -> run.execute(() -> {
                job.call(key);
                return null;
            }));
        } catch (Throwable thrown) {
            failure = thrown;
            log.error(
                    "\"{}\" failed for key \"{}\" at attempt {}",
                    job.spec().job(),
                    key.text(),
                    run.lease().attempt(),
                    thrown);
        } finally {
            running.remove(run);
        }
        return run.finish(failure);
    }
}
