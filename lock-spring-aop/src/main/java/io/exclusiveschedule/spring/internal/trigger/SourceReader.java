package io.exclusiveschedule.spring.internal.trigger;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.exclusiveschedule.internal.lease.Workers;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has a source read on a thread of its own, one reading at a time, so that one which hangs keeps no scheduler's thread. */
final class SourceReader {

    private static final Logger log = LoggerFactory.getLogger(ExclusiveSchedule.class);
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final String job;
    private final Workers workers;
    private final Executor thread;
    private final Runnable read;
    private @Nullable Reading latest;

    /** How long ago a reading ended counts, so a slow source leaves time for runs between its readings. */
    private record Reading(long began, CompletableFuture<Long> ended) {}

    SourceReader(String job, Workers workers, Runnable read) {
        this.job = job;
        this.workers = workers;
        this.thread = workers.newPool("schedules", 1);
        this.read = read;
    }

    /** Starts a reading, unless one is going on. */
    void readSoon() {
        reading(Duration.ZERO);
    }

    /** Returns once a reading is younger than this, or has taken so long that the last list has to stand. */
    void awaitYoungerThan(Duration age) {
        Reading reading = reading(age);
        long left = reading.began + PATIENCE.toNanos() - workers.nanoTime();
        try {
            if (left > 0) {
                reading.ended.get(left, NANOSECONDS);
            }
        } catch (ExecutionException | TimeoutException slow) {
            log.warn("The source of \"{}\" has taken over {} s, so its last list stands", job, PATIENCE.toSeconds());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Reading reading(Duration age) {
        Reading next;
        synchronized (this) {
            long now = workers.nanoTime();
            if (latest != null && (!latest.ended.isDone() || Math.max(0, now - latest.ended.join()) < age.toNanos())) {
                return latest;
            }
            next = new Reading(now, new CompletableFuture<>());
            latest = next;
        }
        thread.execute(() -> {
            try {
                read.run();
            } finally {
                next.ended.complete(workers.nanoTime());
            }
        });
        return next;
    }
}
