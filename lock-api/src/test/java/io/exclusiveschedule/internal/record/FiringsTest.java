package io.exclusiveschedule.internal.record;

import static io.exclusiveschedule.Outcome.NOT_STARTED;
import static io.exclusiveschedule.Outcome.SHUT_DOWN;
import static io.exclusiveschedule.Outcome.SUCCEEDED;
import static io.exclusiveschedule.internal.record.Ledgers.BLANK;
import static io.exclusiveschedule.internal.record.Ledgers.JOB;
import static io.exclusiveschedule.internal.record.Ledgers.at;
import static io.exclusiveschedule.internal.record.Ledgers.ended;
import static io.exclusiveschedule.internal.record.Ledgers.ran;
import static io.exclusiveschedule.internal.record.Ledgers.started;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.SkipReason;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class FiringsTest {

    private static final Ledger RAN_10_S = ended(JOB, started(JOB, BLANK, 0, 0), SUCCEEDED, 10);
    private static final Firing RATE = Firing.fixedRate(Duration.ofSeconds(20));
    private static final Firing DELAY = Firing.fixedDelay(Duration.ofSeconds(20));
    private static final Step SERVED = new Step.Wait(SkipReason.TICK_SERVED, null);

    @Test
    void aCronTickStartsOnce() {
        assertThat(step(Firing.cron(at(0)), RAN_10_S, 11)).isEqualTo(SERVED);
        assertThat(((Step.Start) step(Firing.cron(at(60)), RAN_10_S, 61)).tick())
                .isEqualTo(at(60));
    }

    @Test
    void aRateCountsFromTheStartAndADelayFromTheEnd() {
        assertThat(step(RATE, RAN_10_S, 19)).isEqualTo(SERVED);
        assertThat(((Step.Start) step(RATE, RAN_10_S, 20)).firing()).isEqualTo(RATE);
        assertThat(step(DELAY, RAN_10_S, 29)).isEqualTo(SERVED);
        assertThat(((Step.Start) step(DELAY, RAN_10_S, 30)).tick()).isEqualTo(at(30));
    }

    @Test
    void noIntervalIsKeptAfterNoRunOrByTheNodeThatRanLast() {
        Ledger givenBack = ended(JOB, started(JOB, BLANK, 0, 0), NOT_STARTED, 0);

        assertThat(step(RATE, BLANK, 1)).isInstanceOf(Step.Start.class);
        assertThat(step(RATE, givenBack, 1)).isInstanceOf(Step.Start.class);
        assertThat(step(DELAY, ran(JOB, SHUT_DOWN), 2)).isInstanceOf(Step.Start.class);
        assertThat(Firings.step(JOB, RATE, "node", RAN_10_S, at(11))).isInstanceOf(Step.Start.class);
    }

    @Test
    void aHeldLockRefusesEveryFiring() {
        assertThat(step(Firing.cron(at(60)), started(JOB, BLANK, 0, 50), 60))
                .isEqualTo(new Step.Wait(SkipReason.HELD, null));
    }

    private static Step step(Firing firing, Ledger ledger, long now) {
        return Firings.step(JOB, firing, "another", ledger, at(now));
    }
}
