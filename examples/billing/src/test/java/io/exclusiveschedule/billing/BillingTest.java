package io.exclusiveschedule.billing;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Instant.parse;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.spring.ExclusiveScheduler;
import io.exclusiveschedule.spring.test.AutoConfigureTestSchedule;
import io.exclusiveschedule.spring.test.TestSchedule;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.jdbc.core.JdbcTemplate;

@SpringBootTest
@AutoConfigureTestSchedule(start = "2026-01-01T00:00:00Z")
class BillingTest {

    @Autowired
    TestSchedule schedule;

    @Test
    void everyNightIsBilledOnceThroughAnOutageAndACrash() {
        schedule.advance(ofDays(10));
        schedule.outage(ofDays(3));
        schedule.crashNextRun("billing");
        schedule.advance(ofDays(17));

        assertThat(invoicesPerTenant()).containsOnly(30);
    }

    @Autowired
    JdbcTemplate jdbc;

    @BeforeEach
    void resetTables() {
        jdbc.batchUpdate(
                "DELETE FROM invoice",
                "DELETE FROM report",
                "DELETE FROM report_schedule",
                "UPDATE tenant SET card = 'card', monthly_fee = 3000");
    }

    @Test
    void aTenantThatFailedForTwoNightsGetsBothInvoicesOnceItHasACard() {
        jdbc.update("UPDATE tenant SET card = NULL WHERE id = 13");
        schedule.advance(ofDays(2));
        assertThat(invoicesPerTenant()).containsExactly(2, 2, 0, 2, 2);

        jdbc.update("UPDATE tenant SET card = 'card-13' WHERE id = 13");
        schedule.advance(ofDays(1));

        assertThat(invoicesPerTenant()).containsOnly(3);
        assertThat(jdbc.queryForList("SELECT sent FROM invoice", Boolean.class)).containsOnly(true);
    }

    @Test
    void nightsFromBeforeTheJobExistedAreBilledByHand(@Autowired ExclusiveScheduler scheduler) {
        scheduler.job("billing").backfill(parse("2025-12-01T00:00:00Z"), parse("2025-12-04T00:00:00Z"), "13");
        schedule.advance(Duration.ZERO);

        assertThat(invoicesPerTenant()).containsExactly(0, 0, 3, 0, 0);
    }

    @Test
    void runningItAgainBillsNobodyTwice(@Autowired ExclusiveScheduler scheduler) {
        schedule.advance(ofDays(1));

        assertThat(scheduler.job("billing").runNow().toString()).contains("backfill");
        schedule.advance(ofHours(1));

        assertThat(invoicesPerTenant()).containsOnly(1);
    }

    @Test
    void eachPaymentIsExportedOnceThroughAnOutageAndACrash() {
        for (int hour = 0; hour < 6 * 24; hour++) {
            jdbc.update(
                    "INSERT INTO payment VALUES (?, 1)",
                    schedule.clock().millis() + ofHours(hour).toMillis());
        }

        schedule.advance(ofDays(1));
        schedule.crashNextRun("export-payments");
        schedule.advance(ofDays(1));
        schedule.outage(ofDays(3));
        schedule.advance(ofDays(2));

        assertThat(jdbc.queryForList("SELECT paid_at FROM exported_payment", Long.class))
                .hasSize(6 * 24)
                .doesNotHaveDuplicates();
    }

    @Test
    void feesAreRaisedOnceThoughTheNodeDiesBeforeItsRelease() {
        schedule.outage(Duration.between(schedule.clock().instant(), parse("2026-07-01T00:00:00Z")));
        schedule.crashNextRun("raise-fees");

        schedule.advance(ofDays(1));

        assertThat(schedule.runs("raise-fees")).hasSize(2);
        assertThat(jdbc.queryForList("SELECT monthly_fee FROM tenant", Integer.class))
                .containsOnly(3060);
    }

    @Test
    void aReportRunsUntilItsRowIsDeletedAndABadRowHarmsNoOther() {
        jdbc.update("INSERT INTO report_schedule VALUES ('broken', 'whenever'), ('hourly', '0 0 * * * *')");
        schedule.advance(ofHours(3));

        jdbc.update("DELETE FROM report_schedule WHERE name = 'hourly'");
        schedule.advance(ofHours(3));

        assertThat(jdbc.queryForList("SELECT name FROM report", String.class))
                .containsExactly("hourly", "hourly", "hourly");
    }

    private List<@Nullable Integer> invoicesPerTenant() {
        return jdbc.queryForList(
                "SELECT (SELECT COUNT(*) FROM invoice WHERE tenant = id) FROM tenant ORDER BY id", Integer.class);
    }
}
