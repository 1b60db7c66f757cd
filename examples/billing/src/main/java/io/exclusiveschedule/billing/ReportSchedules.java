package io.exclusiveschedule.billing;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.spring.ExclusiveScheduler;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.Trigger;
import org.springframework.stereotype.Component;

/** Writes each report of the table {@code report_schedule} at the times that its row names. */
@Component
class ReportSchedules {

    private final JdbcTemplate jdbc;

    ReportSchedules(JdbcTemplate jdbc, ExclusiveScheduler scheduler) {
        this.jdbc = jdbc;
        scheduler.scheduleAll(
                LockSpec.named("reports").withCatchUpWithin(Duration.ofHours(6)), this::read, this::write);
    }

    private Map<String, Trigger> read() {
        Map<String, Trigger> schedules = new HashMap<>();
        jdbc.query("SELECT name, cron FROM report_schedule", row -> {
            schedules.put(row.getString("name"), ExclusiveScheduler.cron(row.getString("cron"), "UTC"));
        });
        return schedules;
    }

    private void write(String name) {
        jdbc.update(
                "INSERT INTO report (name, tick, revenue) SELECT ?, ?, COALESCE(SUM(amount), 0) FROM invoice",
                name,
                Lease.current().window().end().toEpochMilli());
    }
}
