package io.exclusiveschedule.drills.node;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.util.List;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.Scheduled;

/** The annotated jobs of {@link Job} that need no database. */
class Jobs {

    private final NodeLog log;

    Jobs(NodeLog log) {
        this.log = log;
    }

    @Scheduled(cron = "* * * * * *", zone = "UTC")
    @ExclusiveSchedule(name = "PULSE")
    void pulse() {
        work(log, 20);
    }

    @Scheduled(fixedDelay = 300)
    @ExclusiveSchedule(name = "POLL")
    void poll() {
        work(log, 3_000);
    }

    @Scheduled(cron = "0/10 * * * * *", zone = "UTC")
    @ExclusiveSchedule(name = "INVOICE", rerunAbandoned = true, catchUpWithin = "1m")
    void invoice() {
        work(log, 1_800);
    }

    @Scheduled(cron = "5/10 * * * * *", zone = "UTC")
    @ExclusiveSchedule(name = "REPORT", rerunAbandoned = true, catchUpWithin = "1m")
    void report() {
        work(log, 800);
    }

    @Async
    @Scheduled(cron = "2/10 * * * * *", zone = "UTC")
    @ExclusiveSchedule(name = "EXPORT", rerunAbandoned = true, catchUpWithin = "1m")
    void export() {
        work(log, 1_200);
    }

    /** Of every four ticks one succeeds at once, two at a retry, and one never. */
    @Scheduled(cron = "3/10 * * * * *", zone = "UTC")
    @ExclusiveSchedule(name = "CHARGE", rerunAbandoned = true, catchUpWithin = "1m", retryAfter = "300ms, 700ms")
    void charge() {
        Lease lease = Lease.current();
        long failures = lease.tick().orElseThrow().toEpochMilli() / Job.CHARGE.interval() % 4;
        if (lease.attempt() > failures) {
            work(log, 400);
            return;
        }
        log.report(Kind.START, lease, lease.attempt());
        boolean undisturbed = sleep(400);
        log.report(undisturbed ? Kind.THROW : Kind.INTERRUPTED, lease, 0);
        if (undisturbed) {
            throw new IllegalStateException("This attempt fails on purpose");
        }
    }

    @Scheduled(cron = "8/10 * * * * *", zone = "UTC")
    @ExclusiveSchedule(
            name = "BILL",
            forEach = "@jobs.keysOf('BILL')",
            parallelism = Job.PARALLELISM,
            rerunAbandoned = true,
            catchUpWithin = "1m")
    void bill(String key) {
        work(log, Job.KEY_WORK);
    }

    @Scheduled(cron = "4/10 * * * * *", zone = "UTC")
    @ExclusiveSchedule(
            name = "TALLY",
            forEach = "@jobs.keysOf('TALLY')",
            parallelism = Job.PARALLELISM,
            catchUpWithin = "1m")
    void tally() {
        work(log, Job.KEY_WORK);
    }

    @Scheduled(cron = "9/10 * * * * *", zone = "UTC")
    @ExclusiveSchedule(
            name = "SHIP",
            forEach = "@jobs.keysOf('SHIP')",
            parallelism = Job.PARALLELISM,
            clusterParallelism = Job.CLUSTER_PARALLELISM,
            rerunAbandoned = true,
            catchUpWithin = "1m")
    void ship() {
        work(log, Job.KEY_WORK);
    }

    @ExclusiveSchedule(name = "ARCHIVE", after = "IMPORT", rerunAbandoned = true)
    void archive() {
        work(log, 300);
    }

    @ExclusiveSchedule(
            name = "NOTIFY",
            after = "BILLING",
            forEach = "@jobs.keysOf('NOTIFY')",
            parallelism = Job.PARALLELISM,
            rerunAbandoned = true)
    void notifyTenant() {
        work(log, 100);
    }

    public List<String> keysOf(Job job) {
        return job.keys();
    }

    static void work(NodeLog log, long millis) {
        Lease lease = Lease.current();
        log.report(Kind.START, lease, lease.attempt());
        log.report(sleep(millis) ? Kind.FINISH : Kind.INTERRUPTED, lease, 0);
    }

    /** Returns false, with the flag cleared, if it was interrupted. */
    static boolean sleep(long millis) {
        try {
            Thread.sleep(millis);
            return true;
        } catch (InterruptedException e) {
            return false;
        }
    }
}
