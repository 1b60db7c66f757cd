package io.exclusiveschedule.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyInt;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.when;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryLimits;
import io.exclusiveschedule.HistoryStore;
import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What the endpoint's history says of runs that did not simply end, and of ticks that had none. */
class PastRunsTest extends WatchedTest {
    private static final String HISTORY = "exclusive-schedule.history.enabled=true";
    private static final String MINUTELY = "cron=0 * * * * *";

    @Test
    void aRunWhoseHolderWasKilledIsLostFromThenOnWhateverRunsNext() {
        start(Nightly.class, HISTORY, "cron=* 0 2 * * *");
        takenBy(Duration.ofMillis(2_500));
        long token = cluster.record("job").lease().token();
        HistoryEntry start = HistoryEntry.started("job", "job", token, "doomed", TWO_AM);
        cluster.store.asHistory().orElseThrow().write(List.of(start), HistoryLimits.defaults());

        for (long millis = 2_500; millis < 12_000; millis += 250) {
            runUntil(Duration.ofMillis(millis));

            assertThat(endpoint().history("job", "LOST", null, null).findValuesAsString("reason"))
                    .as("after %d ms", millis)
                    .containsExactly("It lost its lease: doomed died, stalled or could not reach the store.");
        }
        assertThat(cluster.outcome("job")).isEqualTo(Outcome.SUCCEEDED);
    }

    @ParameterizedTest
    @CsvSource({
        "stop, 1h, STOPPED, It was stopped by an operator.",
        "release, 1h, FORCED, It had its lock released by an operator.",
        "resume, 3s, TIMED_OUT, It passed its time limit."
    })
    void aRunThatWasInterruptedGivesTheRealReason(String order, String limit, String outcome, String reason) {
        start(Nightly.class, HISTORY, "maxRunTime=" + limit);
        script.work = part -> {
            post(order);
            sleep(Duration.ofSeconds(15));
        };
        runUntil(Duration.ofMinutes(1));
        script.work = part -> {};
        night(2);

        JsonNode runs = endpoint().history("job", outcome, null, null);

        assertThat(runs.findValuesAsString("reason")).containsExactly(reason);
    }

    @Test
    void aHistoryThatCannotBeReadSaysSoAndHidesNoJob() {
        HistoryStore broken = mock();
        when(broken.latest(any(), anyInt())).thenThrow(new LockStoreException("permission denied"));
        when(broken.read(any())).thenThrow(new LockStoreException("permission denied"));
        InMemoryLockProvider store = spy(cluster.store);
        doReturn(Optional.of(broken)).when(store).asHistory();
        SimulatedEndpoint endpoint = SimulatedEndpoint.start(
                prepare().withProvider(store).with("exclusive-schedule.history.enabled", "true"));
        schedule(endpoint.node(), JOB, NIGHTLY, this::failAtFirst);
        night(1);
        String error = "The history cannot be read: permission denied";

        assertThat(endpoint.read("recent", "5").get("historyError").asString()).isEqualTo(error);
        assertThat(endpoint.history("job", null, null, null).get("error").asString())
                .isEqualTo(error);
        assertThat(endpoint.job("job").has("recent")).isFalse();
        assertThat(endpoint.job("job").get("reason").asString()).contains("failed with IllegalStateException");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 50})
    void eachMissedTickIsOnExactlyOnePage(int pageSize) {
        start(Nightly.class, HISTORY, MINUTELY);
        cluster.runUntil(second(130));
        post("pause");
        cluster.runUntil(second(250));
        post("resume");
        cluster.runUntil(second(370));
        post("pause");
        cluster.runUntil(second(440));

        assertThat(missedTicks(pageSize)).containsExactlyInAnyOrder(second(180), second(240), second(420));
    }

    @Test
    void aRunThatLeftNoEntryIsNoMissedTick() {
        start(Nightly.class, HISTORY, MINUTELY);
        cluster.runUntil(second(179));
        cluster.time.set(second(180));
        cluster.bare.release(cluster.bare.take(JOB, Firing.cron(second(180))), Outcome.SUCCEEDED);
        cluster.runUntil(second(260));

        assertThat(endpoint().history("job", null, null, null).get("runs")).hasSize(3);
        assertThat(missedTicks(50)).isEmpty();
    }

    @Test
    void ticksThatOnlyANewScheduleWouldHaveGivenAreNotMissed() {
        start(Nightly.class, HISTORY, "cron=0 */5 * * * *");
        cluster.runUntil(second(730));
        nodes.forEach(endpoint -> endpoint.node().stop());
        nodes.clear();

        start(Nightly.class, HISTORY, MINUTELY);
        cluster.runUntil(second(860));

        assertThat(endpoint().history("job", null, null, null).get("runs")).hasSize(4);
        assertThat(missedTicks(50)).isEmpty();
    }

    private List<Instant> missedTicks(int pageSize) {
        List<Instant> missed = new ArrayList<>();
        String cursor = null;
        do {
            JsonNode page = endpoint().history("job", null, String.valueOf(pageSize), cursor);
            page.get("missedTicks").forEach(tick -> missed.add(Instant.parse(tick.asString())));
            cursor = page.path("nextCursor").asString(null);
        } while (cursor != null);
        return missed;
    }
}
