package io.exclusiveschedule.dashboard;

import static io.exclusiveschedule.dashboard.Shop.HOSTILE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.spring.JobHandle;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.support.CronTrigger;

/** The page says of a job, a key and a name what the endpoint does, and misses none. */
class HealthTest extends BrowserTest {

    @Test
    void oneFailedNameAmongManyComesFirstAndCanBeFound() {
        desk.fieldsOf(Jobs.class).broken.add("n119");
        Jobs jobs = desk.shop.getBean(Jobs.class);
        IntStream.range(0, 150).filter(i -> i != 119).forEach(i -> jobs.report("n%03d".formatted(i)));
        assertThatIllegalStateException().isThrownBy(() -> jobs.report("n119"));

        browser.open(desk.page + "?q=n119");
        browser.sees(".jobs tbody", "report-#{#tenant}", "Failing", "report-n119");
        browser.click(".jobs .name", "report-");
        browser.sees(".names tbody:first-of-type", "report-n119", "IllegalStateException: No payment method");
        browser.click("[aria-label='Which names'] a", "Need attention");
        browser.seesOnly(".names .name", "report-n119");

        browser.open(desk.page + "?q=n149");
        browser.click(".further a", "report-");
        browser.seesOnly(".names .name", "report-n149");
        browser.click(".names button", "Pause");
        browser.click("dialog[open] button", "Pause");
        browser.sees(".names tbody", "report-n149", "paused by operator");
    }

    @Test
    void aFailedKeyIsNamedPausedAndRetriedAlone() {
        desk.fieldsOf(Jobs.class).broken.add(HOSTILE);
        desk.runLeapDay("billing");
        desk.openJob("billing");
        browser.sees(".progress", "19 of 20 keys done");
        browser.sees(".callout", HOSTILE, "IllegalStateException");
        browser.sees(".keys tbody", HOSTILE, "Failing", "No payment method");
        browser.sees("[aria-label='Which keys'] a", "Failed1");
        assertThat(browser.texts(".keys tbody")).hasSize(1);

        browser.click("[aria-label='Which keys'] a", "All");
        browser.click("[aria-label=Keys] .pager a", "Next");
        browser.eventually(() -> assertThat(browser.texts(".keys tbody")).hasSize(5));
        browser.press("/", "TENANT-17");
        browser.seesOnly(".keys .name", "tenant-17");

        desk.openJob("billing");
        actOnTheKey("Pause");
        browser.sees(".keys tbody", HOSTILE, "paused by operator at", "GMT+5:30", "No payment method");
        actOnTheKey("Retry");
        browser.sees("#notice", HOSTILE + " of billing did not start", "The key", "is paused");
        browser.click(".back", "All jobs");
        browser.click(".filters a", "Paused");
        browser.sees(row("billing"), HOSTILE, "paused by operator");

        desk.fieldsOf(Jobs.class).broken.remove(HOSTILE);
        desk.openJob("billing");
        actOnTheKey("Resume");
        actOnTheKey("Retry");
        browser.sees(".progress", "20 of 20 keys done");
        browser.seesOnly(".title .badge", "Healthy");
    }

    @Test
    void aFailureStandsWhileTheNextRunGoesOn() {
        Semaphore mayFail = new Semaphore(1);
        JobHandle job = desk.schedule("stubborn", Jobs.LEAP_DAY, () -> {
            mayFail.acquireUninterruptibly();
            throw new IllegalStateException("Again");
        });
        job.runNow();
        browser.open(desk.page + "?show=trouble");
        browser.sees(row("stubborn"), "Failing", "Failed");

        job.runNow();
        try {
            browser.sees(row("stubborn"), "Failing", "Running for");
        } finally {
            mayFail.release();
        }
    }

    @Test
    void aRunThatPassesItsTimeLimitSaysSo() {
        LockSpec spec = LockSpec.named("dawdler").withMaxRunTime(Duration.ofMillis(50));
        Runnable untilInterrupted = () -> {
            while (!Lease.current().shouldStop()) {
                LockSupport.park();
            }
        };
        desk.keep(desk.scheduler().schedule(spec, new CronTrigger(Jobs.LEAP_DAY), untilInterrupted))
                .runNow();

        desk.openJob("dawdler");
        browser.sees(".callout", "passed its time limit");
        browser.sees(".runs tbody", "Timed out", "It passed its time limit.");
    }

    @Test
    void aDeadHolderIsNamedUntilARunSucceeds() {
        Semaphore mayEnd = new Semaphore(0);
        desk.schedule("orphan");
        desk.rewrite("orphan", record -> Leases.leftByDead("node-b", record));
        browser.open(desk.page);
        browser.sees(row("orphan"), "Lost", "node-b died");

        desk.schedule("orphan", "* * * * * *", () -> {
            mayEnd.acquireUninterruptibly();
            mayEnd.release();
        });
        try {
            browser.sees(row("orphan"), "Lost", "node-b died", "Running for");
        } finally {
            mayEnd.release();
        }
        browser.sees(row("orphan"), "Healthy", "Succeeded");
    }

    @Test
    void aRunThatHangsSaysForHowLongAndThenThatItIsStopping() {
        desk.rewrite("hanging", record -> Leases.heldBy("node-b", Duration.ofMinutes(7), record));
        desk.schedule("hanging", "*/10 * * * * *", () -> {});
        browser.open(desk.page + "?show=trouble");
        browser.sees(row("hanging"), "Overrunning", "Running for 7 min", "on node-b");

        browser.click(".jobs .name", "hanging");
        browser.act("Stop", "hanging");
        browser.seesOnly(".title .badge", "Stopping");
    }

    @Test
    void aJobThatIsHeldBackSaysUntilWhenAndIsReset() {
        desk.schedule("held-back");
        Instant then = Leases.now().minusSeconds(60);
        Instant far = Instant.parse("2999-03-01T00:00:00Z");
        desk.rewrite(
                "held-back",
                record -> record.withRuns(
                        new LockRecord.LeasePart(1, "owner", "node-b", then, then, far, then, Outcome.SUCCEEDED, then),
                        null));
        desk.openJob("held-back");
        browser.sees(".callout", "Nothing runs before 1 Mar 2999, 05:30:00 GMT+5:30");

        browser.act("Reset", "held-back");
        browser.seesOnly(".title .badge", "Healthy");
    }

    @Test
    void aHistoryThatCannotBeReadIsSaidToBeSoAndChangesNoHealth() {
        JdbcTemplate jdbc = new JdbcTemplate(desk.shop.getBean(DataSource.class));
        jdbc.execute("ALTER TABLE exclusive_history RENAME TO hidden");
        try {
            browser.open(desk.page);
            browser.sees(".callout", "The history cannot be read");
            assertThat(browser.texts(".strip")).isEmpty();
            browser.sees(row("sync"), "Failing", "IllegalStateException");

            browser.click(".jobs .name", "sync");
            browser.sees(".empty", "The history cannot be read");
        } finally {
            jdbc.execute("ALTER TABLE hidden RENAME TO exclusive_history");
        }
    }

    private static void actOnTheKey(String action) {
        browser.click(".keys button", action);
        browser.click("dialog[open] button", action);
    }
}
