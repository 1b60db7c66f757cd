package io.exclusiveschedule.test;

import static io.exclusiveschedule.test.ContractSupport.MOMENT;
import static io.exclusiveschedule.test.ContractSupport.STATE;
import static io.exclusiveschedule.test.ContractSupport.TICK;
import static java.time.temporal.ChronoUnit.MILLIS;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRecord.LeasePart;
import io.exclusiveschedule.LockRecord.SchedulePart;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.test.ContractSupport.Held;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Writing and removing whole records, and the records that only a wrong clock leaves behind. */
abstract class ReplaceRules extends ReleaseRules {

    @Test
    public void replaceCreatesARecordOnlyWhereThereIsNone() {
        LockRecord record = filled();
        LockRecord paused = RecordVariants.with(record, "paused", true);
        assertFalse(cluster.a.provider().replace(record, paused));
        assertNull(cluster.recordOrNull(cluster.name));
        cluster.write(null, record);
        assertFalse(cluster.b.provider().replace(null, paused));
        assertEquals(record, cluster.record());
    }

    @Test
    public void everyFieldIsWrittenAndComparedByReplace() {
        LockRecord record = cluster.write(null, filled());
        LockRecord other = RecordVariants.filled(cluster.name, cluster.name, TICK.plusSeconds(9));
        RecordVariants.of(record).forEach((field, variant) -> {
            assertFalse(cluster.a.provider().replace(variant, other), () -> "Expected with " + field);
            cluster.write(record, variant);
            assertFalse(cluster.a.provider().replace(record, other), () -> "Stored with " + field);
            cluster.write(variant, record);
        });
        assertFalse(cluster.a.provider().replace(ofAnotherJob(record), other), "Expected with another job");
        assertEquals(record, cluster.record());
    }

    @Test
    public void everyFieldIsComparedByDelete() {
        LockRecord record = cluster.write(null, filled());
        RecordVariants.of(record)
                .forEach((field, variant) -> assertFalse(cluster.a.provider().delete(variant), field));
        assertFalse(cluster.a.provider().delete(ofAnotherJob(record)), "another job");
        assertEquals(record, cluster.record());
        assertTrue(cluster.a.provider().delete(record));
        assertNull(cluster.recordOrNull(cluster.name));
        assertFalse(cluster.a.provider().delete(record));
    }

    @Test
    public void aRecordMayLoseAndGainWholeParts() {
        LockRecord paused = LockRecord.blank(cluster.name, cluster.name).withPaused(true);
        cluster.write(null, paused);
        cluster.write(paused, filled());
        assertFalse(cluster.a.provider().delete(paused));
        cluster.write(filled(), paused);
        assertTrue(cluster.a.provider().delete(paused));
    }

    @Test
    public void replacingARecordWithItselfSucceeds() {
        cluster.write(cluster.write(null, filled()), filled());
    }

    @Test
    public void aBlankRecordIsARecord() {
        LockRecord blank = cluster.write(null, LockRecord.blank(cluster.name, cluster.name));

        assertFalse(cluster.b.provider().replace(null, blank));
        cluster.write(blank, blank);
        cluster.a.acquire(cluster.a.tick(cluster.spec, null));
    }

    @Test
    public void replaceAndDeleteCompareTheStateExactly() {
        LockRecord record = cluster.write(null, filled().withState(null));
        for (String state : AWKWARD_STATES) {
            assertFalse(cluster.a.provider().replace(record.withState(state), filled()));
            assertFalse(cluster.a.provider().delete(record.withState(state)));
            record = cluster.write(record, record.withState(state));
        }
        assertTrue(cluster.a.provider().delete(record));
    }

    @Test
    public void aRenewalAPauseAndAStopRequestEachSpoilAnEarlierRead() {
        Held held = cluster.a.acquireTick(cluster.spec);
        List<Runnable> steps = List.of(
                held::renew,
                () -> cluster.change(cluster.spec, record -> record.withPaused(true)),
                () -> cluster.change(cluster.spec, record -> record.withStopRequested(true)));
        for (Runnable step : steps) {
            LockRecord before = cluster.record();
            cluster.letPass(MOMENT);
            step.run();
            assertFalse(cluster.b.provider().replace(before, filled()));
            assertFalse(cluster.b.provider().delete(before));
        }
    }

    @Test
    public void aHolderKeepsItsLeaseThroughAReplaceThatLeavesTheLeaseAlone() {
        Held held = cluster.a.acquireTick(cluster.spec);
        cluster.write(cluster.record(), cluster.record().withState("other"));
        cluster.b.isRefused(SkipReason.HELD, cluster.spec);
        assertEquals(Renewal.RENEWED, held.renew());
        assertTrue(held.release(Outcome.SUCCEEDED));
    }

    @Test
    public void aDeletedRecordIsAsIfItHadNeverBeenButTokensStillRise() {
        String name = cluster.key("gone").name();
        long token = cluster.a.runTick(cluster.key("gone")).token();
        assertTrue(cluster.b.provider().delete(cluster.record(name)));
        assertEquals(
                Map.of(),
                cluster.b.provider().page(cluster.name, "", null, 10).snapshot().records());
        cluster.letPass(MOMENT);
        cluster.a.acquire(cluster.a.tick(cluster.key("gone"), null));
        LeasePart lease = requireNonNull(cluster.record(name).lease());
        assertTrue(lease.token() > token);
        assertNull(lease.succeededAt());
        assertTrue(cluster.b.provider().delete(cluster.record(name)));
        cluster.write(null, RecordVariants.filled(name, cluster.name, TICK));
    }

    @Test
    public void afterAStepBackOfTheClockAFinishedRunHoldsUpNobody() {
        LockRecord ahead = leftByAClockAhead(Duration.ZERO);
        long token = requireNonNull(ahead.lease()).token();
        cluster.write(null, ahead);
        assertTrue(cluster.a.runTick(cluster.spec).token() > token, "A token fell");
        cluster.write(cluster.record(), ahead);
        assertTrue(cluster.b.run(cluster.spec).token() > token, "A token fell");
    }

    @Test
    public void afterAStepBackOfTheClockLockAtLeastForStillBinds() {
        LockRecord ahead = cluster.write(null, leftByAClockAhead(Duration.ofMillis(1)));

        cluster.a.isRefused(SkipReason.TOO_SOON, cluster.spec);
        assertOutdated(cluster.b.tick(cluster.spec, ahead));
    }

    /** What a successful run wrote while the store's clock was ten minutes ahead. Its tick came from a node's clock. */
    private LockRecord leftByAClockAhead(Duration lockAtLeastFor) {
        Instant start = cluster.storeTime().truncatedTo(MILLIS).plus(Duration.ofMinutes(10));
        Instant end = start.plusSeconds(1);
        long token = start.toEpochMilli() * 1_000;
        LeasePart lease = new LeasePart(
                token, "owner-1", "node-c", start, end, start.plus(lockAtLeastFor), end, Outcome.SUCCEEDED, end);
        SchedulePart schedule = new SchedulePart(TICK, token, "node-c", start, end, 1);
        return new LockRecord(cluster.name, cluster.name, lease, schedule, false, false, null, STATE, null);
    }

    private LockRecord filled() {
        return RecordVariants.filled(cluster.name, cluster.name, TICK);
    }

    private static LockRecord ofAnotherJob(LockRecord record) {
        return RecordVariants.with(record, "job", record.job().toUpperCase(Locale.ROOT));
    }
}
