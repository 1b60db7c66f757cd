package io.exclusiveschedule.billing;

import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Raises every tenant's fee once a year, in chunks, so that a rerun goes on where the last attempt got to. */
@Component
class FeeIndexation {

    private static final long CHUNK = 1_000;

    private final JdbcTemplate jdbc;
    private final TransactionTemplate transaction;

    FeeIndexation(JdbcTemplate jdbc, TransactionTemplate transaction) {
        this.jdbc = jdbc;
        this.transaction = transaction;
    }

    @Scheduled(cron = "0 0 1 1 7 *", zone = "UTC")
    @ExclusiveSchedule(name = "raise-fees", fenced = true, rerunAbandoned = true)
    public void raiseFees() {
        Lease lease = Lease.current();
        long last = highestTenant();
        for (long done = lease.lastCheckpoint().map(Long::parseLong).orElse(0L); done < last; done += CHUNK) {
            long from = done;
            transaction.executeWithoutResult(status -> {
                raiseFeesBetween(from + 1, from + CHUNK);
                lease.checkpoint(Long.toString(from + CHUNK));
            });
            lease.progress(Math.min(last, from + CHUNK), last);
        }
    }

    private long highestTenant() {
        return requireNonNullElse(jdbc.queryForObject("SELECT MAX(id) FROM tenant", Long.class), 0L);
    }

    private void raiseFeesBetween(long first, long last) {
        jdbc.update("UPDATE tenant SET monthly_fee = monthly_fee * 102 / 100 WHERE id BETWEEN ? AND ?", first, last);
    }
}
