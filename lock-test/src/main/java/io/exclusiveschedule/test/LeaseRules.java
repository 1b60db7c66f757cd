package io.exclusiveschedule.test;

import static io.exclusiveschedule.Firing.cron;
import static io.exclusiveschedule.Firing.direct;
import static io.exclusiveschedule.SkipReason.HELD;
import static io.exclusiveschedule.SkipReason.TOO_SOON;
import static io.exclusiveschedule.test.ContractSupport.LONG;
import static io.exclusiveschedule.test.ContractSupport.SHORT;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.test.ContractSupport.Held;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The record's lease part. */
abstract class LeaseRules extends ContractBase {

    @Test
    public void promise1_aHeldLockRefusesEveryoneUntilItIsReleased() {
        Held held = cluster.a.acquire(cluster.spec);
        cluster.b.isRefused(HELD, cluster.spec, direct());
        cluster.a.isRefused(HELD, cluster.spec, direct());
        assertTrue(held.release(Outcome.SUCCEEDED));
        cluster.b.run(cluster.spec, direct());
    }

    @Test
    public void promise1_aLateReleaseOrRenewalLeavesTheSuccessorAlone() {
        Held stale = cluster.crash(cluster.a, cluster.spec, direct());
        Held successor = cluster.b.acquire(cluster.spec);
        LockRecord before = cluster.record();
        assertEquals(Renewal.LOST, stale.renew());
        assertFalse(stale.release(Outcome.SUCCEEDED));
        assertEquals(before, cluster.record());
        cluster.a.isRefused(HELD, cluster.spec, direct());
        assertEquals(Renewal.RENEWED, successor.renew());
    }

    @Test
    public void promise1_aNodeWhoseClockIsAheadOfTheLeaseIsStillRefused() {
        Instant now = cluster.storeTime();
        cluster.a.acquire(cluster.spec.withLockAtMostFor(Duration.ofMinutes(2)), cron(now));
        cluster.b.isRefused(HELD, cluster.spec, cron(now.plus(Duration.ofMinutes(3))));
    }

    @Test
    public void promise3_aDeadHolderLosesTheLockAndCannotReviveIt() {
        Held dead = cluster.crash(cluster.a, cluster.spec, direct());
        assertEquals(Renewal.LOST, dead.renew());
        assertFalse(cluster.record().isHeld(cluster.storeTime()));
        assertTrue(cluster.b.acquire(cluster.spec).token() > dead.token());
    }

    @Test
    public void promise3_renewalCountsEachLeaseAnewFromNow() {
        Held held = cluster.a.acquire(cluster.spec);
        Held other = cluster.a.acquire(
                cluster.spec.withDynamicName(cluster.name + "-other").withLockAtMostFor(LONG.multipliedBy(2)));
        cluster.letPass(Duration.ofMillis(5));
        Instant before = cluster.storeTime();
        assertEquals(
                List.of(Renewal.RENEWED, Renewal.RENEWED),
                cluster.a.provider().renew(List.of(other.request(), held.request())));
        Instant renewedAt = cluster.lease().lockedUntil().minus(LONG);
        assertFalse(renewedAt.isBefore(before) || renewedAt.isAfter(cluster.storeTime()), renewedAt::toString);
    }

    @Test
    public void aBatchAnswersForEachLeaseInOrder() {
        List<LockRequest> batch = new ArrayList<>();
        List<Renewal> expected = new ArrayList<>();
        for (int i = 0; i < 30; i++) {
            Held held = cluster.a.acquire(cluster.spec.withDynamicName(cluster.name + "-" + i));
            batch.add(held.request());
            if (i % 3 == 1) {
                held.release(Outcome.SUCCEEDED);
            } else if (i % 3 == 2) {
                cluster.admin.requestStop(held.request().name());
            }
            expected.add(List.of(Renewal.RENEWED, Renewal.LOST, Renewal.STOP_REQUESTED)
                    .get(i % 3));
        }
        batch.add(cluster.a.request(batch.get(0).spec(), direct()));
        batch.add(cluster.a.request(cluster.spec, direct()));
        expected.addAll(List.of(Renewal.LOST, Renewal.LOST));
        assertEquals(expected, cluster.a.provider().renew(batch));
        assertEquals(List.of(), cluster.a.provider().renew(List.of()));
    }

    @Test
    public void promise5_tokensRiseEvenAfterTheRecordIsDeleted() {
        long first = cluster.a.run(cluster.spec, direct()).token();
        long second = cluster.b.run(cluster.spec, direct()).token();
        assertTrue(second > first);
        deleteRecord(cluster.name);
        cluster.letPass(Duration.ofMillis(1));
        long storeMicros = cluster.storeTime().toEpochMilli() * 1_000;
        long third = cluster.a.run(cluster.spec, direct()).token();
        assertTrue(third > second && third >= storeMicros, () -> third + " after " + second + " at " + storeMicros);
    }

    @Test
    public void aRecordDeletedDuringARunLosesTheLeaseAndIsNotBroughtBack() {
        Held held = cluster.a.acquire(cluster.spec);
        deleteRecord(cluster.name);
        assertEquals(Renewal.LOST, held.renew());
        assertFalse(held.release(Outcome.LOST));
        assertEquals(Map.of(), cluster.admin.read(List.of(cluster.name)).records());
        cluster.a.run(cluster.spec, direct());
    }

    @Test
    public void anAcquireSentTwiceGivesTheSameGrantAndOneReleaseFreesIt() {
        Held held = cluster.a.acquire(cluster.spec.withLockAtLeastFor(LONG), cron(cluster.storeTime()));
        assertEquals(held.grant(), cluster.a.provider().tryAcquire(held.request()));
        assertTrue(held.release(Outcome.NOT_STARTED));
        assertEquals(0, cluster.schedule().attempt());
        cluster.b.run(cluster.spec, direct());
    }

    @Test
    public void aReleaseSentTwiceGivesTheSameAnswerAndCountsOnce() {
        Held held = cluster.a.acquire(cluster.spec, cron(cluster.storeTime()));
        assertTrue(held.release(Outcome.NOT_STARTED));
        assertTrue(held.release(Outcome.NOT_STARTED));
        assertFalse(held.release(Outcome.SUCCEEDED));
        assertEquals(0, cluster.schedule().attempt());
    }

    @Test
    public void acquireRenewAndReleaseMayEachComeFromAnotherThread() {
        Held held = cluster.a.acquire(cluster.spec);
        assertEquals(
                Renewal.RENEWED,
                CompletableFuture.supplyAsync(held::renew, LeaseRules::onNewThread)
                        .join());
        assertTrue(CompletableFuture.supplyAsync(() -> held.release(Outcome.SUCCEEDED), LeaseRules::onNewThread)
                .join());
        cluster.b.run(cluster.spec, direct());
    }

    @Test
    public void lockAtLeastForBindsEveryCallerAfterARelease() {
        cluster.a.run(cluster.spec.withLockAtLeastFor(LONG), direct());
        cluster.a.isRefused(TOO_SOON, cluster.spec, direct());
        cluster.b.isRefused(TOO_SOON, cluster.spec, cron(cluster.storeTime()));
    }

    @Test
    public void lockAtLeastForOutlastsACrashAndTheLease() {
        cluster.crash(cluster.a, cluster.spec.withLockAtLeastFor(LONG), direct());
        cluster.b.isRefused(TOO_SOON, cluster.spec, direct());
    }

    @Test
    public void lockAtLeastForPasses() {
        cluster.a.run(cluster.spec.withLockAtLeastFor(SHORT), direct());
        cluster.letPass(SHORT.multipliedBy(2));
        cluster.b.run(cluster.spec, direct());
    }

    @Test
    public void theRecordTellsWhoRanWhenAndHow() {
        Instant before = cluster.storeTime();
        Held held = cluster.a.acquire(cluster.spec.withLockAtLeastFor(Duration.ofMillis(1)));
        Instant start = cluster.lease().startedAt();
        assertFalse(start.isBefore(before) || start.isAfter(cluster.storeTime()), start::toString);
        LockRecord.LeasePart running = new LockRecord.LeasePart(
                held.token(),
                held.request().owner(),
                "node-a",
                start,
                start.plus(LONG),
                start.plusMillis(1),
                null,
                null,
                null);
        assertEquals(new LockRecord(cluster.name, cluster.name, running, null, false, false, null), cluster.record());
        assertEquals(new Acquisition.Granted(held.token(), null, 1), held.grant());

        held.release(Outcome.SUCCEEDED);
        Instant succeeded = requireNonNull(cluster.lease().finishedAt());
        assertEquals(succeeded, cluster.lease().lockedUntil());
        cluster.letPass(Duration.ofMillis(2));
        cluster.b.acquire(cluster.spec).release(Outcome.FAILED);
        assertEquals(Outcome.FAILED, cluster.lease().outcome());
        assertEquals(succeeded, cluster.lease().succeededAt());
    }

    @Test
    public void theStoresClockIsEpochTimeWhateverItsZone() {
        assertTrue(Duration.between(Instant.now(), cluster.storeTime()).abs().compareTo(Duration.ofMinutes(10)) < 0);
    }

    @Test
    public void namesAreExactInAnyScriptAndStayText() {
        String longest = "\uD83D\uDE00".repeat(199 - cluster.name.length());
        List<String> endings = List.of(
                "a",
                "A",
                "ä",
                "a\u0308",
                "ß",
                "ss",
                "a a",
                "a  a",
                "日本語",
                "Ж",
                "\uD83D\uDE00",
                "\uD83D\uDE01",
                "{",
                "}",
                "{}",
                "}{",
                "{a}",
                "{a}{b}",
                "%",
                "_",
                "*",
                "?",
                "[a]",
                ":",
                "\\",
                "\"",
                "'; --",
                "$1",
                ",",
                "%7B",
                longest + "1",
                longest + "2");
        List<String> names = endings.stream()
                .flatMap(ending -> List.of(cluster.name + ending, ending + cluster.name).stream())
                .toList();
        List<Held> held = names.stream()
                .map(name -> cluster.a.acquire(cluster.spec.withDynamicName(name)))
                .toList();
        assertEquals(Set.copyOf(names), cluster.admin.read(names).records().keySet());
        assertEquals(
                Collections.nCopies(names.size(), Renewal.RENEWED),
                cluster.a.provider().renew(held.stream().map(Held::request).toList()));
        for (Held one : held) {
            cluster.b.isRefused(HELD, one.request().spec(), direct());
            assertTrue(one.release(Outcome.SUCCEEDED), one.request().name());
        }
    }

    private static void onNewThread(Runnable task) {
        new Thread(task).start();
    }
}
