package io.exclusiveschedule.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.KeysFailedException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RunEvent;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Events, meters and logs are enough to alert on. */
class SignalsTest extends WatchedTest {

    @Test
    void theEndOfAKeyHasItsJobTickAttemptAndKeyAndNoInternalName() {
        start(Keyed.class, "retryAfter=1s");
        failFor("13"::equals);

        night(1);

        List<RunEvent.Finished> failed = cluster.events(RunEvent.Finished.class).stream()
                .filter(run -> run.outcome() == Outcome.FAILED)
                .toList();
        assertThat(failed)
                .allMatch(run -> run.name().equals("job") && run.tick().equals(Optional.of(TWO_AM)))
                .noneMatch(run -> run.failure().getClass().getName().contains("internal"))
                .filteredOn(run -> run.key().equals(Optional.of("13")))
                .map(RunEvent.Finished::attempt)
                .containsExactly(1, 2);
    }

    @Test
    void retriesThatAreSpentAreReportedOnceWithTheCause() {
        start(Nightly.class, "retryAfter=1s, 1s");
        failFor(part -> true);

        runUntil(Duration.ofMinutes(5));

        assertThat(cluster.events(RunEvent.GaveUp.class)).singleElement().satisfies(event -> {
            assertThat(event.reason()).isEqualTo(RunEvent.GaveUp.Reason.ATTEMPTS_SPENT);
            assertThat(event.attempts()).isEqualTo(3);
            assertThat(event.failure().orElseThrow()).hasMessage("The bank is closed");
        });
        assertThat(countedByAll("ticks.given.up")).isOne();
    }

    @Test
    void soAreThoseOfARoundWithItsKeys() {
        start(Keyed.class, "retryAfter=1s");
        failFor(Set.of("13", "14")::contains);

        runUntil(Duration.ofMinutes(5));

        assertThat(cluster.events(RunEvent.GaveUp.class)).singleElement().satisfies(event -> {
            assertThat(event.keys()).containsExactly("13", "14");
            assertThat(event.failure().orElseThrow()).isInstanceOf(KeysFailedException.class);
        });
    }

    @Test
    void aHolderThatDiedShowsInAGaugeUntilTheNextRunCountsIt() {
        start(Nightly.class);
        takenBy(Duration.ofSeconds(30));

        runUntil(Duration.ofMinutes(1));
        assertThat(countedByAll("holder.lost")).isEqualTo(2);

        runUntil(Duration.ofDays(1).plusMinutes(1));
        assertThat(countedByAll("holder.lost")).isZero();
        assertThat(countedByAll("takeovers")).isOne();
        assertThat(cluster.events(RunEvent.TookOver.class))
                .map(RunEvent.TookOver::deadNode)
                .containsExactly("doomed");
    }

    @Test
    void anOverrunThatDropsATickIsCountedOnce() {
        start(Nightly.class, "cron=0,10 0 2 * * *");
        script.work = part -> cluster.pass(Duration.ofSeconds(12));

        runUntil(Duration.ofMinutes(1));

        assertThat(countedByAll("overruns")).isOne();
        assertThat(cluster.events(RunEvent.Overran.class))
                .map(RunEvent.Overran::skippedTick)
                .containsExactly(TWO_AM.plusSeconds(10));
    }

    @Test
    void theLogLineOfAFailureHasTheNameAndTheMdc() {
        start(Keyed.class);
        failFor("13"::equals);

        try (CapturedLog log = new CapturedLog()) {
            night(1);

            assertThat(log.contexts.get("ERROR \"job\" failed for key \"13\" at attempt 1 of tick " + TWO_AM))
                    .containsEntry("exclusiveJob", "job")
                    .containsEntry("exclusiveKey", "13")
                    .containsKey("exclusiveToken");
        }
    }
}
