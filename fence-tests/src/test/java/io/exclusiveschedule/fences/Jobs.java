package io.exclusiveschedule.fences;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.time.Instant;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.resilience.annotation.Retryable;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.transaction.annotation.Transactional;

/** Nightly jobs that book their tick, each as a whole and with keys. */
class Jobs {

    static final String NIGHTLY = "0 0 2 * * *";
    private static final String KEYS = "@script.keys()";

    @Autowired
    private Books books;

    @Autowired
    private Script script;

    @Scheduled(cron = NIGHTLY, zone = "UTC")
    @ExclusiveSchedule(name = "plain", fenced = true, maxRunTime = "1m")
    @Transactional
    public void plain() throws Exception {
        book();
    }

    @Scheduled(cron = NIGHTLY, zone = "UTC")
    @ExclusiveSchedule(name = "plain-keys", forEach = KEYS, parallelism = 3, fenced = true, maxRunTime = "1m")
    @Transactional
    public void plain(String key) throws Exception {
        book();
    }

    @Scheduled(cron = NIGHTLY, zone = "UTC")
    @ExclusiveSchedule(name = "retried", fenced = true, retryAfter = "10m", maxRunTime = "1m")
    @Transactional(noRollbackFor = ArithmeticException.class)
    public void retried() throws Exception {
        book();
    }

    @Scheduled(cron = NIGHTLY, zone = "UTC")
    @ExclusiveSchedule(name = "retried-keys", forEach = KEYS, fenced = true, retryAfter = "10m", maxRunTime = "1m")
    @Transactional(noRollbackFor = ArithmeticException.class)
    public void retried(String key) throws Exception {
        book();
    }

    @Scheduled(cron = NIGHTLY, zone = "UTC")
    @ExclusiveSchedule(name = "owing", fenced = true, everyTick = true, catchUpWithin = "30d")
    @Transactional
    public void owing() throws Exception {
        book();
    }

    @Scheduled(cron = NIGHTLY, zone = "UTC")
    @ExclusiveSchedule(name = "owing-keys", forEach = KEYS, fenced = true, everyTick = true, catchUpWithin = "30d")
    @Transactional
    public void owing(String key) throws Exception {
        book();
    }

    @Scheduled(cron = NIGHTLY, zone = "UTC")
    @ExclusiveSchedule(name = "retryable", fenced = true, retryAfter = "10m")
    @Retryable(maxRetries = 1, delay = 1)
    @Transactional
    public void retryable() throws Exception {
        book();
    }

    @Scheduled(cron = NIGHTLY, zone = "UTC")
    @ExclusiveSchedule(name = "read-only", fenced = true, retryAfter = "10m")
    @Transactional(readOnly = true)
    public void readOnly() throws Exception {
        script.play();
    }

    @Scheduled(cron = NIGHTLY, zone = "UTC")
    @ExclusiveSchedule(name = "bare", fenced = true, retryAfter = "10m")
    public void bare() throws Exception {
        script.play();
    }

    /** Joins the lease of "bare" when that calls it. */
    @ExclusiveSchedule(name = "bare", fenced = true)
    @Transactional
    public void partOfBare() {
        books.add("part");
    }

    @ExclusiveSchedule(name = "other", fenced = true)
    @Transactional
    public void other() {
        books.add("other");
    }

    @ExclusiveSchedule(name = "export-#{#p0}", fenced = true)
    @Transactional
    public void export(String tenant) {
        books.add(tenant);
    }

    @ExclusiveSchedule(name = "unfenced")
    @Transactional
    public void unfenced() throws Exception {
        script.play();
    }

    private void book() throws Exception {
        books.add(Lease.current().tick().map(Instant::toString).orElse("no tick"));
        script.play();
    }
}
