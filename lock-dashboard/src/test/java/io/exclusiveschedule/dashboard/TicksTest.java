package io.exclusiveschedule.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.LockSpec;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.support.CronTrigger;

/** Owed ticks, backfills, followers and schedules from a table. */
class TicksTest extends BrowserTest {

    @Test
    void aKeyThatIsBehindHoldsUpItsFollowerUntilItsTicksAreSkippedOrDone() {
        Pipeline pipeline = desk.fieldsOf(Pipeline.class);
        browser.open(desk.page);
        browser.sees(row("ledger"), "every tick", "exactly once");
        assertThat(browser.texts(row("billing"))).singleElement().asString().doesNotContain("exactly once");
        browser.sees(row("statements"), "After ledger", "Succeeded");

        pipeline.globexIsBroken = true;
        Instant oldest;
        try {
            browser.click(".jobs .name", "statements");
            browser.sees(".facts", "Waits for", "its tick of");
            browser.sees(".keys tbody", "globex", "It waits for this key of ledger");

            browser.click(".facts a", "ledger");
            browser.sees(".keys [data-key=globex] [data-label=Owes]", " ticks", " to ");
            browser.click(".keys [data-key=globex] button", "Skip");
            browser.sees(".tally", "This gives up 1 run, for 1 tick");
            LocalDateTime through = LocalDateTime.parse(
                    (String) browser.script("return document.querySelector('[name=through]').value"));
            oldest = through.atZone(ZoneId.of("Asia/Kolkata")).toInstant();
            browser.fill("through", through.plusSeconds(2).toString());
            browser.sees(".tally", "This gives up 2 runs, for 2 ticks");
            browser.click("dialog[open] button", "Skip");
            browser.sees("#notice", "globex of ledger has given up 2 runs.");
        } finally {
            pipeline.globexIsBroken = false;
        }

        browser.sees(".facts [data-key=Owes]", "Nothing");
        browser.patiently(() -> assertThat(pipeline.ticksOfGlobex).contains(oldest.plusSeconds(4)));
        assertThat(pipeline.ticksOfGlobex).doesNotContain(oldest, oldest.plusSeconds(2));
    }

    @Test
    void aBackfillSaysHowManyRunsItRepeatsAndOnlyThenCanBeConfirmed() {
        desk.openJob("ledger");
        browser.click(".title button", "Backfill");
        browser.sees("dialog[open]", "A backfill repeats work");

        browser.fill("from", "2020-01-01T05:30:04");
        browser.fill("to", "2020-01-01T05:30:00");
        browser.sees(".tally", "Swap them");
        browser.seesOnly("dialog [aria-disabled]", "Backfill");

        browser.fill("to", "2020-01-01T05:30:08");
        browser.sees(
                ".tally", "This starts 6 runs, for 3 ticks: 1 Jan 2020, 05:30:04 GMT+5:30 to 1 Jan 2020, 05:30:08");
        browser.fill("key", "globex");
        browser.sees(".tally", "This starts 3 runs");
        List<Instant> ran = desk.fieldsOf(Pipeline.class).ticksOfGlobex;
        Instant first = Instant.parse("2020-01-01T00:00:04Z");
        assertThat(ran).doesNotContain(first);

        browser.click("dialog[open] button", "Backfill");
        browser.sees("#notice", "ledger has started a backfill of 3 runs.");
        browser.patiently(() -> assertThat(ran).containsSubsequence(first, first.plusSeconds(2), first.plusSeconds(4)));
    }

    @Test
    void aBackfillOfKeysIsShownAndCanBeStoppedThoughItsJobsLockIsFree() {
        Pipeline pipeline = desk.fieldsOf(Pipeline.class);
        Instant first = Instant.parse("2020-02-29T02:00:00Z");
        pipeline.archived.clear();
        desk.scheduler().job("archive").backfill(first, first);
        try {
            desk.openJob("archive");
            browser.sees(".callout", "A backfill is going on");
            browser.sees(".facts [data-key=Lock]", "Free");
            browser.sees(".title [aria-disabled]", "Backfill");
            browser.patiently(() -> assertThat(pipeline.archived).containsExactly("acme"));

            browser.click(".title button", "Stop");
            browser.click("dialog[open] button", "Stop");
            browser.sees("#notice", "archive has been asked to stop.");
        } finally {
            pipeline.archiveMayEnd.release();
        }

        browser.sees(".title [aria-disabled]", "Stop");
        assertThat(pipeline.archived).containsExactly("acme");
    }

    @Test
    void aKeyThatIsRetriedWhileItsRoundIsOpenIsQueuedForIt() {
        Pipeline pipeline = desk.fieldsOf(Pipeline.class);
        pipeline.archiveMayEnd.drainPermits();
        pipeline.brokenArchive = "acme";
        desk.runLeapDay("archive");
        try {
            desk.openJob("archive");
            browser.sees(".keys [data-key=acme]", "Failing");
            pipeline.brokenArchive = "";

            browser.click(".keys [data-key=acme] button", "Retry");
            browser.click("dialog[open] button", "Retry");
            browser.sees("#notice", "acme of archive is queued.");
        } finally {
            pipeline.archiveMayEnd.release(2);
        }

        browser.sees(".progress", "2 of 2 keys done");
        browser.seesOnly(".title .badge", "Healthy");
    }

    @Test
    void theEntriesOfScheduleAllAreOneJobThatCanBeSearched() {
        Map<String, Trigger> table = new HashMap<>(Map.of("Zoë's café", new CronTrigger("0 30 8 29 2 *")));
        IntStream.range(0, 120).forEach(i -> table.put("customer-" + i, new CronTrigger(Jobs.LEAP_DAY)));
        List<String> ran = new CopyOnWriteArrayList<>();
        desk.keep(desk.scheduler().scheduleAll(LockSpec.named("digests"), () -> table, ran::add));
        browser.open(desk.page + "?q=digests");
        browser.seesOnly(".jobs .name", "digests");
        browser.sees(row("digests"), "entries", "A schedule for each entry");

        browser.click(".jobs .name", "digests");
        browser.sees(".names", "digests/");
        browser.press("/", "zoe's cafe");
        browser.seesOnly(".names .name", "digests/Zoë's café");
        browser.sees(".names tbody", "0 30 8 29 2 *", "29 Feb");

        browser.click(".names button", "Run now");
        browser.click("dialog[open] button", "Run now");
        browser.sees(".names tbody", "Healthy", "Succeeded");
        browser.click(".names button", "Backfill");
        browser.fill("from", "2024-01-01T00:00");
        browser.fill("to", "2025-01-01T00:00");
        browser.sees(".tally", "This starts 1 run");
        browser.click("dialog[open] button", "Backfill");
        browser.sees(".runs tbody", "Zoë's café", "Backfill");
        assertThat(ran).containsExactly("Zoë's café", "Zoë's café");
    }
}
