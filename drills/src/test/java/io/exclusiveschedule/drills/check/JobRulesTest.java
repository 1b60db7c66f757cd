package io.exclusiveschedule.drills.check;

import static io.exclusiveschedule.drills.history.Event.STORE;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.drills.history.Event;
import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.Fault;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.history.Lock;
import io.exclusiveschedule.drills.history.Story;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The checker's rules for receipts, checkpoints, followers, the cluster's limit and {@code scheduleAll}. */
class JobRulesTest {

    private final Story story = new Story();

    /** These stories leave out all jobs but one or two. */
    private void assertViolations(Verdict... expected) {
        assertThat(Checker.check(story.history()))
                .map(Finding::verdict)
                .filteredOn(verdict -> verdict.isViolation() && verdict != Verdict.NO_PROGRESS)
                .containsExactlyInAnyOrder(expected);
    }

    private void invoice(Lock tenant, long token, long tick, long windowStart) {
        story.start(tick + token, "a", tenant, token, tick, 1).then(tick + token, Kind.FINISH);
        story.add(new Event(tick + token, STORE, Kind.BILLED, tenant.toString(), token, tick, 0));
        story.add(new Event(tick + token, STORE, Kind.WINDOW, tenant.toString(), token, tick, windowStart));
    }

    /** Bills two ticks for all tenants but the first, which gets only one and is returned. */
    private Lock billAllButOneTick() {
        List<Lock> tenants = Lock.allOf(Job.BILLING);
        tenants.forEach(tenant -> invoice(tenant, 1, 1_000, 0));
        tenants.stream().skip(1).forEach(tenant -> invoice(tenant, 2, 6_000, 1_000));
        story.fault(5_000, 6_500, STORE, Fault.WIPE);
        return tenants.get(0);
    }

    @Test
    void eachTenantHasOneInvoiceForEachTickEvenAfterAWipe() {
        Lock tenant = billAllButOneTick();
        assertViolations(Verdict.NOT_BILLED);
        invoice(tenant, 2, 6_000, 1_000);
        assertViolations();
        invoice(tenant, 3, 6_000, 6_000);
        assertViolations(Verdict.BILLED_TWICE, Verdict.CALLED_AFTER_COMMIT, Verdict.BROKEN_WINDOW);
    }

    @Test
    void aWindowBeginsWhereTheLastEnded() {
        invoice(billAllButOneTick(), 2, 6_000, 1_001);
        assertViolations(Verdict.BROKEN_WINDOW);
    }

    private void importAt6() {
        story.start(6_000, "a", Job.IMPORT, 1, 6_000, 1).released(7_200);
        LongStream.range(1, Job.CHUNKS).forEach(this::chunk);
    }

    private void chunk(long place) {
        story.add(new Event(7_200, STORE, Kind.CHUNK, "IMPORT", 1, 6_000, place));
    }

    @Test
    void aFinishedImportHasEachChunkOnce() {
        importAt6();
        assertViolations(Verdict.WRONG_CHUNKS);
        chunk(0);
        assertViolations();
        chunk(0);
        assertViolations(Verdict.WRONG_CHUNKS);
    }

    @Test
    void aFollowerRunsAfterItsLeaderAndNotBefore() {
        importAt6();
        chunk(0);
        story.until(12_000);
        assertViolations(Verdict.NOT_FOLLOWED);
        story.start(7_199, "b", Job.ARCHIVE, 1, 6_000, 1).released(7_500);
        assertViolations(Verdict.UNLED);
    }

    @Test
    void aKeyThatIsBehindItsRoundNeedNotBeFollowedYet() {
        story.start(6_100, "a", new Lock(Job.BILLING, "t0"), 1, 1_000, 1)
                .released(6_300)
                .until(12_000);
        assertThat(Checker.check(story.history())).map(Finding::verdict).contains(Verdict.NOT_FOLLOWED);
        story.add(new Event(6_050, "a", Kind.RECORD_OPEN, "BILLING", 1, 6_000, 1));
        assertThat(Checker.check(story.history())).map(Finding::verdict).doesNotContain(Verdict.NOT_FOLLOWED);
    }

    @Test
    void norNeedAKeyWhoseRoundIsStillOpen() {
        story.add(new Event(6_050, "a", Kind.RECORD_OPEN, "BILLING", 1, 6_000, 1));
        story.start(6_100, "a", new Lock(Job.BILLING, "t0"), 1, 6_000, 1).released(6_300);
        story.add(new Event(11_000, "a", Kind.RECORD_FINISHED, "BILLING", 1, 6_000, 1))
                .until(12_000);
        assertThat(Checker.check(story.history())).map(Finding::verdict).doesNotContain(Verdict.NOT_FOLLOWED);
        story.until(16_000);
        assertThat(Checker.check(story.history())).map(Finding::verdict).contains(Verdict.NOT_FOLLOWED);
    }

    @Test
    void aFourthKeyAtOnceIsExcusedOnlyBesideAFrozenHolder() {
        List<Lock> keys = Lock.allOf(Job.SHIP);
        story.start(9_000, "a", keys.get(0), 1, 9_000, 1).then(11_100, Kind.INTERRUPTED);
        keys.subList(1, 3)
                .forEach(key -> story.start(10_900, "b", key, 1, 9_000, 1).released(11_300));
        assertViolations();
        story.start(11_000, "b", keys.get(3), 1, 9_000, 1).released(11_400);
        assertViolations(Verdict.TOO_PARALLEL);
        story.fault(9_100, 11_090, "a", Fault.FREEZE);
        assertViolations();
    }

    @Test
    void aDeletedEntryDoesNotFire() {
        story.start(16_000, "a", Lock.FICKLE, 1, 12_000, 1).released(16_200);
        assertThat(new DeletedEntryRule(story.history()).findings()).isEmpty();
        story.start(17_000, "a", Lock.FICKLE, 2, 17_000, 1).released(17_200);
        assertThat(Checker.check(story.history())).map(Finding::verdict).containsOnlyOnce(Verdict.DELETED_ENTRY_RAN);
    }
}
