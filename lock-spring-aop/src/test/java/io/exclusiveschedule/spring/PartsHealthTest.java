package io.exclusiveschedule.spring;

import static io.exclusiveschedule.Health.FAILING;
import static io.exclusiveschedule.Health.HEALTHY;
import static io.exclusiveschedule.Health.PARTLY_PAUSED;
import static io.exclusiveschedule.Health.RETRYING;
import static io.exclusiveschedule.Health.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.Health;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.RecordNames;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.support.CronTrigger;
import org.springframework.util.Assert;
import tools.jackson.databind.JsonNode;

/** A job's health covers each of its keys and dynamic names. */
class PartsHealthTest extends WatchedTest {
    private static final String HISTORY = "exclusive-schedule.history.enabled=true";

    static class KeyedEveryTick extends Scripted {
        @Scheduled(cron = "0 0 2 * * *", zone = "UTC")
        @ExclusiveSchedule(name = "job", forEach = "@keys", everyTick = true, catchUpWithin = "30d")
        public void job(int key) throws Exception {
            script.work.run(String.valueOf(key));
        }
    }

    @Test
    void theOneNameOf150ThatHasFailedComesFirstWithItsException() {
        start(Named.class, HISTORY);
        failFor("219"::equals);
        callNames(100, 250);

        JsonNode job = assertHealth(FAILING, true, "\"job-219\" failed with IllegalStateException.");

        assertThat(job.at("/names/0/name").asString()).isEqualTo("job-219");
        assertThat(names(endpoint().job(NAMED, "attention", "true"))).containsExactly("job-219");
        assertThat(endpoint().job(NAMED).at("/names/0/failure/error/message").asString())
                .isEqualTo("The bank is closed");
        assertThat(names(endpoint().job(NAMED, "cursor", job.get("nextCursor").asString())))
                .hasSize(49)
                .doesNotContain("job-219");

        failFor(id -> false);
        call("219");
        assertHealth(HEALTHY, false);
    }

    @Test
    void aNameIsFoundWhateverItsCaseAndAccents() {
        start(Named.class);
        callNames(100, 250);
        call("İSTANBUL");
        call("café");

        assertThat(names(endpoint().job(NAMED, "search", "istanbul"))).containsExactly("job-İSTANBUL");
        assertThat(names(endpoint().job(NAMED, "search", " CAFE"))).containsExactly("job-café");
    }

    @Test
    void aFailureShowsAtOnceOnItsOwnNodeAndWhereverItsNameIsShown() {
        start(Named.class);
        failFor(id -> true);

        call("a");
        assertThat(nodes.get(0)
                        .node()
                        .bean(ExclusiveScheduler.class)
                        .job(NAMED)
                        .status()
                        .health())
                .isEqualTo(FAILING);

        call("b");
        assertThat(endpoint().job(NAMED).at("/troubled/failed").asInt()).isEqualTo(2);
    }

    @Test
    void aNameThatAlwaysFailsStaysWhileItRunsAgain() {
        start(Named.class);
        failFor(id -> true);
        call("a");
        List<JsonNode> seen = new ArrayList<>();
        script.work = id -> seen.add(assertHealth(FAILING, true, "\"job-a\" failed"));

        call("a");

        assertThat(seen)
                .singleElement()
                .matches(job -> job.at("/names/0/attention").asBoolean());
    }

    @Test
    void aNameThatRunsShowsAndOneThatWasStoppedNeedsAttention() {
        start(Named.class);
        script.work = id -> {
            sleep(Duration.ofSeconds(1));
            assertHealth(RUNNING, false);
            post("stop", "name", "job-a");
            sleep(Duration.ofSeconds(15));
        };

        call("a");

        assertHealth(FAILING, true, "\"job-a\" was stopped by an operator.");
    }

    @Test
    void aNameWhoseNodeDiedBeforeItCouldBeListedIsFoundWithinTheHour() {
        start(Named.class);
        callNames(100, 250);
        cluster.runFor(Duration.ofMinutes(1));
        cluster.bare.take(LockSpec.named(NAMED).withDynamicName("job-z"), Firing.direct());

        cluster.runFor(Duration.ofHours(1));

        assertHealth(FAILING, true, "\"job-z\" lost its lease: doomed died");
        assertThat(countedByAll("holder.lost")).isEqualTo(2);
    }

    @Test
    void moreFailedNamesThanAreListedHideNoPauseAndNoneIsForgotten() {
        start(Named.class);
        failFor(id -> true);
        callNames(100, 250);
        post("pause", "name", "job-z");
        assertHealth(FAILING, true, "In all, at least 20 names failed.", "\"job-z\" was paused by alice");

        post("resume", "name", "job-z");
        failFor(id -> false);
        callNames(100, 249);
        assertHealth(FAILING, true);
        cluster.runFor(Duration.ofMinutes(1));
        assertHealth(FAILING, true, "\"job-249\" failed");

        call("249");
        assertHealth(HEALTHY, false);
    }

    @Test
    void aRoundNamesTheKeyThatFailedAndItsException() {
        start(Keyed.class, HISTORY);
        failFor("13"::equals);
        night(1);

        JsonNode job = assertHealth(FAILING, true, "Key \"13\" failed with IllegalStateException.");

        assertThat(job.get("keys"))
                .hasToString("{\"total\":60,\"done\":59,\"running\":0,\"failed\":1,\"waiting\":0,\"skipped\":0}");
        assertThat(endpoint().job("job").at("/troubled/keys/0/error/message").asString())
                .isEqualTo("The bank is closed");

        failFor(key -> false);
        night(2);
        assertHealth(HEALTHY, false);
    }

    @Test
    void moreFailedKeysThanAreListedAreCountedExactly() {
        start(Keyed.class, "retryAfter=1h");
        failFor(key -> !key.equals("1"));
        night(1);
        assertHealth(RETRYING, true, "In all, 59 keys failed.");

        post("pause", "key", "60");
        assertHealth(
                RETRYING,
                true,
                "In all, 58 keys failed.",
                "Key \"60\" failed with IllegalStateException, and was paused");
    }

    @Test
    void aKeyThatTheNextTickFoundUnfinishedIsNamed() {
        start(Keyed.class);
        runUntil(Duration.ofMillis(-1));
        cluster.bare.take(JOB.withLockAtMostFor(Duration.ofDays(3)).withKey("7"), Firing.direct());

        night(2);

        assertHealth(FAILING, true, "The next tick came before the round had finished the keys [7].");
    }

    @Test
    void aPausedKeySaysWhoPausedItAndWhen() {
        start(Keyed.class);
        night(1);
        post("pause", "key", "7");
        String reason = "Key \"7\" was paused by alice at 2026-01-05T02:00:05Z.";
        assertHealth(PARTLY_PAUSED, true, reason);

        night(2);
        assertThat(assertHealth(PARTLY_PAUSED, true, reason)
                        .at("/troubled/paused")
                        .asInt())
                .isOne();

        post("resume", "key", "7");
        night(3);
        assertHealth(HEALTHY, false);
    }

    @Test
    void aKeyThatFailedAndWasPausedWhileTheJobWasRetriedKeepsItsException() {
        start(Keyed.class, "retryAfter=1m", HISTORY);
        failFor(key -> key.equals("13") || (key.equals("14") && Lease.current().attempt() == 1));
        night(1);
        post("pause", "key", "13");
        assertHealth(RETRYING, true, "Key \"14\" failed");

        runUntil(Duration.ofMinutes(2));
        assertHealth(PARTLY_PAUSED, true, "Key \"13\" failed with IllegalStateException, and was paused by alice at");
        assertThat(endpoint()
                        .keys("job", "outcome", "PAUSED")
                        .at("/keys/0/error/message")
                        .asString())
                .isEqualTo("The bank is closed");

        post("resume", "key", "13");
        assertHealth(FAILING, true, "Key \"13\" failed with IllegalStateException.");
    }

    @Test
    void keysThatAreBehindAreListedWithTheirTicks() {
        start(KeyedEveryTick.class);
        failFor("13"::equals);
        night(1);
        post("pause", "key", "7");
        night(3);

        assertHealth(FAILING, true, "It owes 3 ticks, from " + TWO_AM, "the keys [7, 13]");

        JsonNode behind = endpoint().keys("job", "outcome", "BEHIND").get("keys");
        assertThat(behind.findValuesAsString("key")).containsExactly("7", "13");
        assertThat(behind.findValuesAsString("owedTicks")).containsExactly("2", "3");
        assertThat(behind.findValuesAsString("attention")).containsOnly("true");

        failFor(key -> false);
        night(4);
        assertHealth(Health.BEHIND, true, "It owes 3 ticks", "the keys [7]");

        post("resume", "key", "7");
        night(5);
        assertHealth(HEALTHY, false);
    }

    @Test
    void theEntriesOfAMapAreTheNamesOfOneJobWithTheirSchedules() {
        SimulatedEndpoint endpoint = SimulatedEndpoint.start(prepare());
        nodes.add(endpoint);
        Map<String, Trigger> entries = new HashMap<>();
        List.of("acme", "zeta").forEach(key -> entries.put(key, new CronTrigger(NIGHTLY, ZoneOffset.UTC)));
        endpoint.node()
                .bean(ExclusiveScheduler.class)
                .scheduleAll(JOB, () -> entries, key -> Assert.state(key.equals("acme"), "Closed"));
        night(1);

        JsonNode job = endpoint.job("job", "search", "ZET");
        assertThat(endpoint.read().get("jobs")).hasSize(1);
        assertThat(job.get("entries").asBoolean()).isTrue();
        assertThat(job.get("reason").asString()).isEqualTo("\"job/zeta\" failed with IllegalStateException.");
        assertThat(names(job)).containsExactly("job/zeta");
        assertThat(job.at("/names/0/schedules/0").asString()).startsWith("cron " + NIGHTLY);
        assertThat(job.at("/names/0/nextRun").asString()).isEqualTo("2026-01-06T02:00:00Z");

        entries.remove("zeta");
        runUntil(Duration.ofMinutes(2));
        assertThat(endpoint.job("job").get("health").asString()).isEqualTo("HEALTHY");
        assertThat(names(endpoint.job("job"))).containsExactly("job/acme");
    }

    @Test
    void anEntryThatCannotRunFailsItsJobUntilItIsMended() {
        Map<String, Trigger> entries = new HashMap<>();
        List.of("a", "b", "c", "d", "e").forEach(key -> entries.put(key, ExclusiveScheduler.cron("0 6 * * *", "UTC")));
        scheduleAll(() -> entries);
        assertHealth(
                FAILING, true, "The entry \"a\"", "0 6 * * *", "Write six fields", "In all, 5 entries do not run.");

        entries.replaceAll((key, bad) -> ExclusiveScheduler.cron(NIGHTLY, "UTC"));
        cluster.runFor(Duration.ofSeconds(35));
        assertHealth(HEALTHY, false);
    }

    @Test
    void aSourceOfEntriesThatThrowsFailsItsJobWithoutShowingItsMessage() {
        scheduleAll(() -> {
            throw new IllegalStateException("secret");
        });

        JsonNode job = assertHealth(FAILING, true, "Its source failed with IllegalStateException");

        assertThat(job.toString()).doesNotContain("secret");
    }

    @Test
    void aNameWhoseStateCannotBeReadShowsUntilThatIsCleared() {
        start(Named.class);
        callNames(100, 250);
        cluster.runFor(Duration.ofMinutes(1));
        setState("job-249", "tick=soon");

        cluster.runFor(Duration.ofHours(1));
        assertHealth(Health.UNKNOWN, true, "\"job-249\"", "tick=soon", "set it to null");
        assertThat(names(endpoint().job(NAMED, "attention", "true"))).containsExactly("job-249");

        setState("job-249", null);
        assertHealth(HEALTHY, false);
    }

    @Test
    void aKeyWhoseStateCannotBeReadIsNamed() {
        start(Keyed.class);
        night(1);
        setState(RecordNames.ofKey("job", "13"), "tick=soon");
        night(2);

        JsonNode job = endpoint().job("job");

        assertThat(job.get("health").asString()).isEqualTo("UNKNOWN");
        assertThat(job.get("reason").asString()).contains("job/13", "tick=soon", "set it to null");
        assertThat(job.at("/keys/failed").asInt()).isOne();
        assertThat(job.at("/keys/total").asInt()).isPositive();
    }

    private void scheduleAll(Supplier<Map<String, Trigger>> source) {
        for (int i = 0; i < 2; i++) {
            SimulatedEndpoint endpoint = SimulatedEndpoint.start(cluster.prepare(SimpleMeterRegistry.class));
            nodes.add(endpoint);
            endpoint.node().bean(ExclusiveScheduler.class).scheduleAll(JOB, source, key -> {});
        }
    }

    private void callNames(int from, int to) {
        IntStream.range(from, to).forEach(id -> call(String.valueOf(id)));
    }

    private static List<String> names(JsonNode job) {
        return job.get("names").findValuesAsString("name");
    }
}
