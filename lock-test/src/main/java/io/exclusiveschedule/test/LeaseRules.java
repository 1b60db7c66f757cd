package io.exclusiveschedule.test;

import static io.exclusiveschedule.SkipReason.HELD;
import static io.exclusiveschedule.SkipReason.TOO_SOON;
import static io.exclusiveschedule.test.ContractSupport.LONG;
import static io.exclusiveschedule.test.ContractSupport.MOMENT;
import static io.exclusiveschedule.test.ContractSupport.SHORT;
import static io.exclusiveschedule.test.ContractSupport.TICK;
import static java.time.temporal.ChronoUnit.MILLIS;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.SkipReason;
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

/** Direct calls and renewals. */
abstract class LeaseRules extends ContractBase {

    @Test
    public void aHeldLockRefusesEveryoneUntilItIsReleased() {
        Held held = cluster.a.acquire(cluster.spec);
        cluster.b.isRefused(HELD, cluster.spec);
        cluster.a.isRefused(HELD, cluster.spec);
        assertTrue(held.release(Outcome.SUCCEEDED));
        cluster.b.run(cluster.spec);
    }

    @Test
    public void aLateReleaseOrRenewalLeavesTheSuccessorAlone() {
        Held stale = cluster.crash(cluster.a, cluster.spec);
        Held successor = cluster.b.acquire(cluster.spec);
        LockRecord before = cluster.record();
        assertEquals(Renewal.LOST, stale.renew());
        assertFalse(stale.release(Outcome.SUCCEEDED));
        assertEquals(before, cluster.record());
        cluster.a.isRefused(HELD, cluster.spec);
        assertEquals(Renewal.RENEWED, successor.renew());
    }

    @Test
    public void aDeadHolderLosesTheLockAndCannotReviveIt() {
        Held dead = cluster.crash(cluster.a, cluster.spec);
        assertEquals(Renewal.LOST, dead.renew());
        assertFalse(cluster.record().isHeld(cluster.storeTime()));
        assertTrue(cluster.b.acquire(cluster.spec).token() > dead.token());
    }

    @Test
    public void renewalCountsEachLeaseAnewFromNow() {
        Held held = cluster.a.acquire(cluster.spec);
        Held other = cluster.a.acquire(
                cluster.spec.withDynamicName(cluster.name + "-other").withLockAtMostFor(LONG.multipliedBy(2)));
        cluster.letPass(MOMENT);

        assertEquals(
                List.of(Renewal.RENEWED, Renewal.RENEWED),
                reference.renew(cluster.a, List.of(other.request(), held.request())));
    }

    @Test
    public void aRenewalNeverShortensALeaseAndStillWritesProgress() {
        Held held = cluster.a.acquire(cluster.spec);
        Held key = cluster.a.acquire(cluster.key("k"));
        // As a clock that was ahead left it.
        LockRecord.LeasePart longer =
                cluster.lease().withEnds(cluster.storeTime().truncatedTo(MILLIS).plus(LONG.multipliedBy(2)), TICK);
        cluster.change(cluster.spec, record -> record.withRuns(longer, null));

        assertEquals(List.of(Renewal.RENEWED), reference.renew(cluster.a, List.of(held.request())));
        reference.renew(cluster.a, List.of(held.request().withProgress("1/2"), key.request()));

        assertEquals(longer, cluster.lease());
        assertEquals("1/2", cluster.record().progress());
    }

    @Test
    public void onlyTheHoldersRenewalWritesProgressAndOneWithoutLeavesIt() {
        LockRequest held = cluster.a.acquireTick(cluster.spec).request();
        LockRequest key = cluster.a.acquire(cluster.key("k")).request();
        for (String progress : List.of("$1 of '2' \\", "NULL", "9".repeat(100))) {
            reference.renew(cluster.a, List.of(held.withProgress(progress)));
            reference.renew(cluster.a, List.of(held));
            reference.renew(cluster.a, List.of(held, key.withProgress(progress)));
            reference.renew(cluster.b, List.of(cluster.b.request(cluster.spec).withProgress("wrong")));

            assertEquals(progress, cluster.record().progress());
        }
    }

    @Test
    public void aPauseRefusesEveryCallerAndLetsTheRunInProgressGoOn() {
        cluster.change(cluster.spec, record -> record.withPaused(true));
        cluster.a.isRefused(SkipReason.PAUSED, cluster.spec);
        cluster.change(cluster.spec, record -> record.withPaused(false));
        Held held = cluster.a.acquire(cluster.spec);

        cluster.change(cluster.spec, record -> record.withPaused(true));

        cluster.b.isRefused(SkipReason.PAUSED, cluster.spec);
        assertEquals(Renewal.RENEWED, held.renew());
        held.succeed();
        cluster.b.isRefused(SkipReason.PAUSED, cluster.spec);
    }

    @Test
    public void aStopRequestReachesOnlyTheCurrentHolderAndKeepsTheLock() {
        Held held = cluster.a.acquire(cluster.spec);
        cluster.change(cluster.spec, record -> record.withStopRequested(true));

        assertEquals(List.of(Renewal.STOP_REQUESTED), reference.renew(cluster.a, List.of(held.request())));
        cluster.b.isRefused(HELD, cluster.spec);
        held.release(Outcome.STOPPED);
        assertEquals(Renewal.RENEWED, cluster.b.acquire(cluster.spec).renew());
    }

    @Test
    public void aWorkingStoreHasNoSetUpProblem() {
        assertEquals(List.of(), cluster.a.provider().checkSetUp());
        assertEquals(List.of(), cluster.a.provider().checkLock(cluster.name));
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
                cluster.change(held.request().spec(), record -> record.withStopRequested(true));
            }
            expected.add(List.of(Renewal.RENEWED, Renewal.LOST, Renewal.STOP_REQUESTED)
                    .get(i % 3));
        }
        batch.add(cluster.a.request(batch.get(0).spec()));
        batch.add(cluster.a.request(cluster.spec));
        expected.addAll(List.of(Renewal.LOST, Renewal.LOST));
        assertEquals(expected, reference.renew(cluster.a, batch));
        assertEquals(List.of(), cluster.a.provider().renew(List.of()));
    }

    @Test
    public void tokensRiseEvenAfterTheRecordIsDeleted() {
        long first = cluster.a.run(cluster.spec).token();
        long second = cluster.b.run(cluster.spec).token();
        assertTrue(second > first);
        deleteRecord(cluster.name);
        cluster.letPass(Duration.ofMillis(1));
        long storeMicros = cluster.storeTime().toEpochMilli() * 1_000;
        long third = cluster.a.run(cluster.spec).token();
        assertTrue(third > second && third >= storeMicros, () -> third + " after " + second + " at " + storeMicros);
    }

    @Test
    public void aRecordDeletedDuringARunLosesTheLeaseAndIsNotBroughtBack() {
        Held held = cluster.a.acquire(cluster.spec);
        deleteRecord(cluster.name);
        assertEquals(Renewal.LOST, held.renew());
        assertFalse(held.release(Outcome.LOST));
        assertEquals(Map.of(), cluster.records(List.of(cluster.name)));
        cluster.a.run(cluster.spec);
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
        cluster.b.run(cluster.spec);
    }

    @Test
    public void lockAtLeastForBindsEveryCallerAfterARelease() {
        cluster.a.run(cluster.spec.withLockAtLeastFor(LONG));
        cluster.a.isRefused(TOO_SOON, cluster.spec);
        cluster.b.isRefused(TOO_SOON, cluster.spec);
    }

    @Test
    public void lockAtLeastForOutlastsACrashAndTheLease() {
        cluster.crash(cluster.a, cluster.spec.withLockAtLeastFor(LONG));
        cluster.b.isRefused(TOO_SOON, cluster.spec);
    }

    @Test
    public void lockAtLeastForPasses() {
        cluster.a.run(cluster.spec.withLockAtLeastFor(SHORT));
        cluster.letPass(SHORT.multipliedBy(2));
        cluster.b.run(cluster.spec);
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
        assertEquals(
                new LockRecord(cluster.name, cluster.name, running, null, false, false, null, null, null),
                cluster.record());
        assertEquals(new Acquisition.Granted(held.token(), start, null), held.grant());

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
        assertEquals(Set.copyOf(names), cluster.records(names).keySet());
        assertEquals(
                Collections.nCopies(names.size(), Renewal.RENEWED),
                cluster.a.provider().renew(held.stream().map(Held::request).toList()));
        for (Held one : held) {
            cluster.b.isRefused(HELD, one.request().spec());
            assertTrue(one.release(Outcome.SUCCEEDED), one.request().name());
        }
    }

    private static void onNewThread(Runnable task) {
        new Thread(task).start();
    }
}
