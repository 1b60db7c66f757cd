package io.exclusiveschedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.internal.lease.RoundResult;
import io.exclusiveschedule.internal.record.Due;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.KeyCounts;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** When a key that is given back unused asks for a retry of its round. */
class GiveBackTest extends RunnerFixture {

    private LockSpec key = JOB.withKey("a");

    @Test
    void aNodeThatFrozeForLongerThanTheLeaseAsks() {
        assertThat(asksRound(Outcome.FAILED, this::freeze)).isTrue();
    }

    @Test
    void aRoundThatHasSucceededIsLeftAlone() {
        assertThat(asksRound(Outcome.SUCCEEDED, this::freeze)).isFalse();
    }

    @Test
    void withinTheLeaseTheRoundIsStillWaitingForTheKey() {
        assertThat(asksRound(Outcome.FAILED, FaultyStore.failing(1))).isFalse();
    }

    @Test
    void aRoundThatHasLapsedIsAskedSinceItsReleaseMayYetArrive() {
        assertThat(asksRound(null, this::freeze)).isTrue();
    }

    @Test
    void aRoundThatFailedOnItsListKeepsItsDelay() {
        key = key.withRetryAfter(Duration.ofMinutes(10));

        assertThat(asksRound(Outcome.FAILED, this::freeze)).isFalse();
    }

    private void freeze() {
        workers.freeze(Duration.ofSeconds(31));
    }

    private boolean asksRound(Outcome ofRound, Runnable afterGrant) {
        Instant now = workers.instant();
        Step.Start round = firstAttempt(JOB, now).with(state -> state.with(Fact.ROUND, true));
        var run = runner.claim(Map.of(JOB, round)).get(0).begin().run();
        if (ofRound != null) {
            run.finishRound(new RoundResult(ofRound, null, KeyCounts.NONE, state -> state));
        }
        store.afterAcquire = afterGrant;

        try {
            assertThat(runner.claim(Map.of(key, firstAttempt(key, now)))
                            .get(0)
                            .begin()
                            .run())
                    .isNull();
        } catch (LockStoreException lostReply) {
            assertThat(events(RunEvent.Started.class)).hasSize(1);
        }
        pass(60);

        assertThat(records.read(List.of(key.name()))
                        .records()
                        .get(key.name())
                        .lease()
                        .outcome())
                .isEqualTo(Outcome.NOT_STARTED);
        return Ledger.in(records.read(List.of("job")), "job", "job").state().has(Fact.RETRY_AT);
    }

    private static Step.Start firstAttempt(LockSpec lock, Instant tick) {
        return Step.Start.of(lock, Ledger.blank(lock.name(), lock.job()), tick, Due.Cause.TICK, tick);
    }
}
