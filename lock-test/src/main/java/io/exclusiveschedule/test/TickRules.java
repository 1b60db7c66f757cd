package io.exclusiveschedule.test;

import static io.exclusiveschedule.Firing.catchUp;
import static io.exclusiveschedule.Firing.cron;
import static io.exclusiveschedule.Firing.direct;
import static io.exclusiveschedule.Firing.fixedDelay;
import static io.exclusiveschedule.Firing.fixedRate;
import static io.exclusiveschedule.Firing.rerun;
import static io.exclusiveschedule.SkipReason.TICK_SERVED;
import static io.exclusiveschedule.test.ContractSupport.LONG;
import static io.exclusiveschedule.test.ContractSupport.SHORT;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.ClockSkewException;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.test.ContractSupport.Held;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The record's schedule part. */
abstract class TickRules extends LeaseRules {

    @Test
    public void promise2_aCronTickRunsOnceHoweverShortTheJob() {
        Instant tick = cluster.storeTime();
        Held held = cluster.a.run(cluster.spec, cron(tick));
        assertEquals(new Acquisition.Granted(held.token(), tick, 1), held.grant());
        LockRecord before = cluster.record();
        cluster.b.isRefused(TICK_SERVED, cluster.spec, cron(tick));
        cluster.a.isRefused(TICK_SERVED, cluster.spec, cron(tick));
        cluster.b.isRefused(TICK_SERVED, cluster.spec, cron(tick.minusSeconds(1)));
        assertEquals(before, cluster.record(), "A refusal writes nothing");
        cluster.b.run(cluster.spec, cron(tick.plusMillis(1)));
    }

    @Test
    public void promise2_aFixedRateCountsFromTheLastStart() {
        Held first = cluster.a.acquire(cluster.spec, fixedRate(LONG));
        assertEquals(cluster.lease().startedAt(), first.grant().tick());
        cluster.letPass(SHORT);
        first.release(Outcome.SUCCEEDED);
        cluster.b.isRefused(TICK_SERVED, cluster.spec, fixedRate(LONG));
        cluster.b.run(cluster.spec, fixedRate(SHORT));
    }

    @Test
    public void promise2_aFixedDelayCountsFromTheLastFinish() {
        cluster.a.run(cluster.spec, fixedDelay(LONG));
        cluster.b.isRefused(TICK_SERVED, cluster.spec, fixedDelay(LONG));
        cluster.letPass(SHORT);
        cluster.b.run(cluster.spec, fixedDelay(SHORT));
    }

    @Test
    public void promise2_aFixedDelayThatNeverFinishedIsDueButAFixedRateIsNot() {
        cluster.crash(cluster.a, cluster.spec, fixedDelay(LONG));
        cluster.b.isRefused(TICK_SERVED, cluster.spec, fixedRate(LONG));
        cluster.b.run(cluster.spec, fixedDelay(LONG));
    }

    @Test
    public void promise2_aLoneNodeIsAlwaysDueAndItsTicksRise() {
        Instant last = cluster.storeTime().plusSeconds(600);
        cluster.a.run(cluster.spec, cron(last));
        for (Firing firing : List.of(fixedRate(LONG), fixedDelay(LONG), fixedRate(LONG))) {
            Instant tick =
                    requireNonNull(cluster.a.run(cluster.spec, firing).grant().tick());
            assertTrue(tick.isAfter(last));
            last = tick;
        }
    }

    @Test
    public void promise2_aNodeAYearAheadIsAnErrorAndSilencesNothing() {
        Instant now = cluster.storeTime();
        Instant wrong = now.plus(Duration.ofDays(365));
        for (Instant tick : List.of(now, now.plusSeconds(1))) {
            ClockSkewException error = assertThrows(
                    ClockSkewException.class,
                    () -> cluster.a.provider().tryAcquire(cluster.a.request(cluster.spec, cron(wrong))));
            assertTrue(requireNonNull(error.getMessage()).contains(wrong.toString()));
            cluster.b.run(cluster.spec, cron(tick));
        }
    }

    @Test
    public void aDirectCallNeitherHidesNorFakesAnAbandonedTick() {
        Instant tick = cluster.storeTime();
        cluster.crash(cluster.a, cluster.spec, cron(tick));
        LockRecord.SchedulePart abandoned = cluster.schedule();
        assertNull(cluster.b.run(cluster.spec, direct()).grant().tick());
        assertEquals(abandoned, cluster.schedule());
        assertNull(cluster.record().catchUpAfter());

        cluster.b.run(cluster.spec, rerun(tick));
        cluster.b.acquire(cluster.spec).release(Outcome.LOST);
        cluster.b.isRefused(TICK_SERVED, cluster.spec, rerun(tick));
    }

    @Test
    public void aRunThatNeverStartedDoesNotCount() {
        Instant tick = cluster.storeTime();
        assertTrue(cluster.a
                .acquire(cluster.spec.withLockAtLeastFor(LONG), cron(tick))
                .release(Outcome.NOT_STARTED));
        assertEquals(tick, cluster.schedule().tick());
        cluster.b.isRefused(TICK_SERVED, cluster.spec, cron(tick.minusMillis(1)));
        assertEquals(1, cluster.b.run(cluster.spec, cron(tick)).grant().attempt());

        cluster.b.acquire(cluster.spec, fixedRate(LONG)).release(Outcome.NOT_STARTED);
        cluster.a.run(cluster.spec, fixedRate(LONG));
    }

    @ParameterizedTest
    @EnumSource(Outcome.class)
    public void promise6_onlyAnUnfinishedTickIsRunAgain(Outcome outcome) {
        Instant tick = cluster.storeTime();
        cluster.a.acquire(cluster.spec, cron(tick)).release(outcome);
        assertEquals(outcome, cluster.lease().outcome());
        assertEquals(!outcome.finishesTick(), cluster.record().isAbandoned(cluster.storeTime()));
        if (outcome.finishesTick()) {
            cluster.b.isRefused(TICK_SERVED, cluster.spec, rerun(tick));
        } else {
            int attempt = cluster.b.run(cluster.spec, rerun(tick)).grant().attempt();
            assertEquals(outcome == Outcome.NOT_STARTED ? 1 : 2, attempt);
        }
    }

    @Test
    public void promise6_anAbandonedTickHasThreeAttemptsInAll() {
        Instant tick = cluster.storeTime();
        cluster.b.isRefused(TICK_SERVED, cluster.spec, rerun(tick));
        cluster.crash(cluster.a, cluster.spec, cron(tick));
        cluster.b.isRefused(TICK_SERVED, cluster.spec, cron(tick));
        cluster.b.isRefused(TICK_SERVED, cluster.spec, rerun(tick.plusMillis(1)));
        cluster.b.acquire(cluster.spec, rerun(tick)).release(Outcome.NOT_STARTED);
        for (int attempt = 2; attempt <= 3; attempt++) {
            Held again = cluster.b.acquire(cluster.spec, rerun(tick));
            assertEquals(new Acquisition.Granted(again.token(), tick, attempt), again.grant());
            assertFalse(cluster.record().isAbandoned(cluster.storeTime()));
            again.release(Outcome.LOST);
        }
        cluster.b.isRefused(TICK_SERVED, cluster.spec, rerun(tick));
        assertEquals(
                1,
                cluster.b.run(cluster.spec, cron(tick.plusSeconds(1))).grant().attempt());
    }

    @Test
    public void promise6_aLateReleaseStillFinishesTheTickIfNobodyCame() {
        Instant tick = cluster.storeTime();
        assertTrue(cluster.crash(cluster.a, cluster.spec, cron(tick)).release(Outcome.TIMED_OUT));
        cluster.b.isRefused(TICK_SERVED, cluster.spec, rerun(tick));
    }

    @Test
    public void promise6_onlyATickAfterTheFirstStartUpIsCaughtUpAndOnlyOnce() {
        cluster.a.isRefused(TICK_SERVED, cluster.spec, catchUp(cluster.storeTime()));
        assertEquals(Map.of(), cluster.admin.read(List.of(cluster.name)).records());
        cluster.admin.enableCatchUp(cluster.name);
        Instant deployed = requireNonNull(cluster.record().catchUpAfter());
        cluster.letPass(Duration.ofMillis(2));
        cluster.admin.enableCatchUp(cluster.name);
        assertEquals(new LockRecord(cluster.name, cluster.name, null, null, false, false, deployed), cluster.record());

        cluster.a.isRefused(TICK_SERVED, cluster.spec, catchUp(deployed));
        Instant missed = deployed.plusMillis(1);
        assertEquals(
                missed, cluster.a.run(cluster.spec, catchUp(missed)).grant().tick());
        cluster.b.isRefused(TICK_SERVED, cluster.spec, catchUp(missed));
        cluster.b.isRefused(TICK_SERVED, cluster.spec, cron(missed));
    }

    @Test
    public void promise6_aTickSkippedDuringARunOrAPauseIsNotCaughtUp() {
        cluster.admin.enableCatchUp(cluster.name);
        Held slow = cluster.a.acquire(cluster.spec, cron(cluster.storeTime()));
        cluster.letPass(Duration.ofMillis(2));
        Instant duringRun = cluster.storeTime();
        slow.release(Outcome.FAILED);
        cluster.b.isRefused(TICK_SERVED, cluster.spec, catchUp(duringRun));

        cluster.admin.pause(cluster.name, cluster.name);
        cluster.letPass(Duration.ofMillis(2));
        Instant duringPause = cluster.storeTime();
        cluster.admin.resume(cluster.name);
        cluster.b.isRefused(TICK_SERVED, cluster.spec, catchUp(duringPause));
    }
}
