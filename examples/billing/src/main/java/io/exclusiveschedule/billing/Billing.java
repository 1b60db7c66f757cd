package io.exclusiveschedule.billing;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** Writes one invoice for each tenant and night, and then sends it. */
@Component
class Billing {

    private static final Logger log = LoggerFactory.getLogger(Billing.class);

    private final JdbcTemplate jdbc;

    Billing(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    @Scheduled(cron = "0 0 2 * * *", zone = "UTC")
    @ExclusiveSchedule(
            name = "billing",
            forEach = "@tenants.ids()",
            fenced = true,
            everyTick = true,
            catchUpWithin = "30d",
            retryAfter = "1m, 10m, 1h")
    @Transactional
    public void bill(long tenant) {
        Instant night = Lease.current().tick().orElseThrow();
        jdbc.update(
                "INSERT INTO invoice (tenant, tick, amount) SELECT id, ?, monthly_fee / 30 FROM tenant WHERE id = ?",
                night.toEpochMilli(),
                tenant);
        requireCard();
    }

    // Mail is outside any transaction, so a node that dies between the two lines of the loop sends one invoice twice.
    @ExclusiveSchedule(name = "send-invoices", after = "billing", forEach = "@tenants.ids()")
    public void sendUnsent(long tenant) {
        for (Long tick :
                jdbc.queryForList("SELECT tick FROM invoice WHERE tenant = ? AND NOT sent", Long.class, tenant)) {
            mail(tenant, tick);
            jdbc.update("UPDATE invoice SET sent = TRUE WHERE tenant = ? AND tick = ?", tenant, tick);
        }
    }

    private void requireCard() {
        long tenant = TenantContext.current();
        if (jdbc.queryForObject("SELECT card FROM tenant WHERE id = ?", String.class, tenant) == null) {
            throw new IllegalStateException("Tenant " + tenant + " has no card");
        }
    }

    private static void mail(long tenant, @Nullable Long tick) {
        log.info("Sending tenant {} its invoice {}", tenant, tick);
    }
}
