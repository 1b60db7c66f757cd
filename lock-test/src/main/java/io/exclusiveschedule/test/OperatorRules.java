package io.exclusiveschedule.test;

import static io.exclusiveschedule.Firing.cron;
import static io.exclusiveschedule.Firing.direct;
import static io.exclusiveschedule.SkipReason.HELD;
import static io.exclusiveschedule.SkipReason.PAUSED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.test.ContractSupport.Held;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The record's control part, and reading. */
abstract class OperatorRules extends TickRules {

    @Test
    public void aPauseRefusesEveryCallerEvenBeforeTheFirstRun() {
        cluster.admin.pause(cluster.name, cluster.name);
        assertEquals(new LockRecord(cluster.name, cluster.name, null, null, true, false, null), cluster.record());
        cluster.a.isRefused(PAUSED, cluster.spec, direct());
        cluster.a.isRefused(PAUSED, cluster.spec, cron(cluster.storeTime()));
        cluster.admin.resume(cluster.name);
        cluster.a.run(cluster.spec, direct());
    }

    @Test
    public void aPauseLetsTheRunInProgressGoOn() {
        Held held = cluster.a.acquire(cluster.spec);
        cluster.admin.pause(cluster.name, cluster.name);
        cluster.b.isRefused(PAUSED, cluster.spec, direct());
        assertEquals(Renewal.RENEWED, held.renew());
        assertTrue(held.release(Outcome.SUCCEEDED));
        assertTrue(cluster.record().paused());
    }

    @Test
    public void aStopRequestReachesOnlyTheCurrentHolderAndKeepsTheLock() {
        Held held = cluster.a.acquire(cluster.spec);
        assertTrue(cluster.admin.requestStop(cluster.name));
        assertTrue(cluster.admin.requestStop(cluster.name));
        assertEquals(Renewal.STOP_REQUESTED, held.renew());
        cluster.b.isRefused(HELD, cluster.spec, direct());
        held.release(Outcome.STOPPED);
        assertEquals(Renewal.RENEWED, cluster.b.acquire(cluster.spec).renew());
    }

    @Test
    public void aForcedReleaseFinishesTheTickAndTheHolderHearsAtItsNextRenewal() {
        Held held = cluster.a.acquire(cluster.spec, cron(cluster.storeTime()));
        assertTrue(cluster.admin.forceRelease(cluster.name));
        assertEquals(Renewal.LOST, held.renew());
        assertFalse(held.release(Outcome.LOST));
        assertEquals(Outcome.FORCED, cluster.lease().outcome());
        assertNotNull(cluster.schedule().finishedAt());
        cluster.b.run(cluster.spec, direct());
    }

    @Test
    public void operatorActionsOnAFreeLockWriteNothing() {
        for (int round = 0; round < 2; round++) {
            Map<String, LockRecord> before =
                    cluster.admin.read(List.of(cluster.name)).records();
            assertFalse(cluster.admin.requestStop(cluster.name));
            assertFalse(cluster.admin.forceRelease(cluster.name));
            cluster.admin.resume(cluster.name);
            assertEquals(before, cluster.admin.read(List.of(cluster.name)).records());
            cluster.a.run(cluster.spec, direct());
        }
    }

    @Test
    public void aJobsDynamicNamesAreListedUpToTheLimit() {
        LockSpec job = LockSpec.named(cluster.name + "-#{#tenant}*");
        Set<String> names = new HashSet<>();
        for (int i = 0; i < 5; i++) {
            names.add(cluster.a
                    .run(job.withDynamicName(i + cluster.name), direct())
                    .request()
                    .name());
        }
        cluster.a.run(LockSpec.named(job.name() + "x"), direct());
        StoreSnapshot all = cluster.admin.list(job.job(), 10);
        assertEquals(names, all.records().keySet());
        all.records().values().forEach(record -> assertEquals(job.job(), record.job()));
        assertEquals(3, cluster.admin.list(job.job(), 3).records().size());
    }

    @Test
    public void aWorkingStoreHasNoSetUpProblem() {
        assertEquals(List.of(), cluster.a.provider().checkSetUp());
    }
}
