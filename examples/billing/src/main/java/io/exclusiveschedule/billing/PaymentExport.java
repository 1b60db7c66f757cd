package io.exclusiveschedule.billing;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.Window;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.time.Instant;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** Copies each payment once, however many nights have failed or were missed. */
@Component
class PaymentExport {

    private final JdbcTemplate jdbc;

    PaymentExport(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    @Scheduled(cron = "0 0 4 * * *", zone = "UTC")
    @ExclusiveSchedule(name = "export-payments", fenced = true)
    @Transactional
    public void export() {
        Window window = Lease.current().window();
        jdbc.update(
                "INSERT INTO exported_payment SELECT * FROM payment WHERE paid_at >= ? AND paid_at < ?",
                window.start().orElse(Instant.EPOCH).toEpochMilli(),
                window.end().toEpochMilli());
    }
}
