package io.exclusiveschedule.drills.node;

import static io.exclusiveschedule.drills.node.Jobs.sleep;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.jdbc.FencedOutException;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.time.Instant;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import javax.sql.DataSource;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The jobs of {@link Job} that write to SQL. No table has a unique key, so whatever is committed twice shows. */
class FencedJobs {

    /** Long enough for the driver to strike between a commit and its release. */
    private static final long AFTER_COMMIT = 150;

    private final NodeLog log;
    private final JdbcTemplate sql;
    private final TransactionTemplate transaction;

    FencedJobs(NodeLog log, DataSource dataSource, JdbcTransactionManager transactions) {
        this.log = log;
        this.sql = new JdbcTemplate(dataSource);
        this.transaction = new TransactionTemplate(transactions);
    }

    /** One first attempt in ten throws before its commit, and another after it. */
    @Scheduled(cron = "1/5 * * * * *", zone = "UTC")
    @ExclusiveSchedule(
            name = "BILLING",
            forEach = "@jobs.keysOf('BILLING')",
            parallelism = Job.PARALLELISM,
            fenced = true,
            everyTick = true,
            catchUpWithin = "1h",
            retryAfter = "300ms, 700ms")
    @Transactional
    void bill(String tenant) {
        Lease lease = Lease.current();
        long tick = lease.tick().orElseThrow().toEpochMilli();
        long lot = (tick / Job.BILLING.interval() + 3L * Job.BILLING.keys().indexOf(tenant)) % 10;
        reported(lease, () -> {
            sql.update(
                    "INSERT INTO invoice (tenant, tick, token, window_start, window_end) VALUES (?, ?, ?, ?, ?)",
                    tenant,
                    tick,
                    lease.token(),
                    lease.window().start().orElse(Instant.EPOCH).toEpochMilli(),
                    lease.window().end().toEpochMilli());
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    log.report(Kind.COMMITTED, lease, 0);
                    sleep(AFTER_COMMIT);
                    failIf(lot == 0 && lease.attempt() == 1);
                }
            });
            failIf(lot == 5 && lease.attempt() == 1);
            // It returns normally even if it is interrupted, and leaves the rest to the fence.
            return sleep(150);
        });
    }

    /** Every third tick throws half-way through its first attempt. */
    @Scheduled(cron = "6/10 * * * * *", zone = "UTC")
    @ExclusiveSchedule(name = "IMPORT", fenced = true, retryAfter = "300ms, 700ms")
    void importChunks() {
        Lease lease = Lease.current();
        long tick = lease.tick().orElseThrow().toEpochMilli();
        reported(lease, () -> {
            for (int next = lease.lastCheckpoint().map(Integer::parseInt).orElse(0); next < Job.CHUNKS; next++) {
                int chunk = next;
                transaction.executeWithoutResult(status -> {
                    sql.update("INSERT INTO chunk (tick, token, place) VALUES (?, ?, ?)", tick, lease.token(), chunk);
                    lease.checkpoint(String.valueOf(chunk + 1));
                    sleep(200);
                    failIf(chunk == Job.CHUNKS / 2 && lease.attempt() == 1 && tick / Job.IMPORT.interval() % 3 == 0);
                });
                lease.progress(chunk + 1, Job.CHUNKS);
                if (lease.shouldStop()) {
                    return false;
                }
            }
            return true;
        });
    }

    /** The worst of jobs: it ignores interrupts and refusals alike, and tries every one of its commits. */
    @Scheduled(fixedDelay = 800)
    @ExclusiveSchedule(name = "LEDGER", fenced = true)
    void ledger() {
        Lease lease = Lease.current();
        log.report(Kind.START, lease, lease.attempt());
        tolerate(lease, () -> {
            Long older = sql.queryForObject("SELECT COUNT(*) FROM ledger WHERE token < ?", Long.class, lease.token());
            log.report(Kind.LEDGER_SEEN, lease, Objects.requireNonNull(older));
        });
        for (long until = log.now() + 4_000; log.now() < until; ) {
            tolerate(
                    lease,
                    () -> transaction.executeWithoutResult(status -> {
                        sql.update("INSERT INTO ledger (token) VALUES (?)", lease.token());
                        sleep(350);
                    }));
            sleep(50);
        }
        log.report(Kind.FINISH, lease, 0);
    }

    private void tolerate(Lease lease, Runnable step) {
        try {
            step.run();
        } catch (FencedOutException refused) {
            log.report(Kind.FENCED_OUT, lease, 0);
        } catch (DataAccessException | TransactionException ignored) {
            // The database is down or cut off. Whatever was committed all the same shows in the ledger.
        }
    }

    /** The body answers whether it did all its work. */
    private void reported(Lease lease, BooleanSupplier body) {
        log.report(Kind.START, lease, lease.attempt());
        Kind ending = Kind.THROW;
        try {
            ending = body.getAsBoolean() ? Kind.FINISH : Kind.INTERRUPTED;
        } finally {
            log.report(ending, lease, 0);
        }
    }

    private static void failIf(boolean chosen) {
        if (chosen) {
            throw new IllegalStateException("This attempt fails on purpose");
        }
    }
}
