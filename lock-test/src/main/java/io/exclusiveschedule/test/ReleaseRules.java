package io.exclusiveschedule.test;

import static io.exclusiveschedule.Outcome.FAILED;
import static io.exclusiveschedule.Outcome.NOT_STARTED;
import static io.exclusiveschedule.Outcome.SUCCEEDED;
import static io.exclusiveschedule.test.ContractSupport.LONG;
import static io.exclusiveschedule.test.ContractSupport.MOMENT;
import static io.exclusiveschedule.test.ContractSupport.SHORT;
import static io.exclusiveschedule.test.ContractSupport.STATE;
import static io.exclusiveschedule.test.ContractSupport.TICK;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.test.ContractSupport.Held;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Giving locks back, with or without a new state. */
abstract class ReleaseRules extends ClaimRules {

    @Test
    public void eachOutcomeEndsATickAndADirectCall() {
        for (Outcome outcome : Outcome.values()) {
            LockSpec spec = LockSpec.named(cluster.name + outcome).withLockAtMostFor(LONG);
            Held tick = cluster.a.acquireTick(spec);
            assertTrue(reference.release(
                    cluster.a, Release.of(tick.request(), outcome).withState(STATE, "ended")));

            Held direct = cluster.b.acquire(spec.withLockAtLeastFor(LONG).withDurableRelease(true));
            assertTrue(reference.release(cluster.b, Release.of(direct.request(), outcome)));
            assertEquals(outcome == NOT_STARTED, reference.claim(cluster.a, cluster.a.direct(spec)));
        }
    }

    @Test
    public void eachReleaseOfABatchHasItsOwnOutcomeAndState() {
        List<Release> releases = new ArrayList<>();
        for (Outcome outcome : Outcome.values()) {
            Held tick = cluster.a.acquireTick(cluster.key("tick " + outcome).withLockAtLeastFor(LONG));
            releases.add(Release.of(tick.request(), outcome).withState(STATE, "ended=" + outcome));
            Held plain = cluster.a.acquireTick(cluster.key("plain " + outcome));
            releases.add(Release.of(plain.request(), outcome));
        }
        releases.add(cluster.a.acquireTick(cluster.key("undone")).claim().undo());
        releases.add(
                Release.of(cluster.a.acquire(cluster.spec).request(), SUCCEEDED).withState(null, "NULL"));

        assertEquals(Collections.nCopies(releases.size(), true), reference.release(cluster.a, releases));
        cluster.b.run(cluster.spec);
    }

    @Test
    public void aReleaseComparesAndWritesTheStateExactly() {
        String stored = null;
        for (String state : AWKWARD_STATES) {
            Release release = Release.of(cluster.a.acquire(cluster.spec).request(), SUCCEEDED);
            assertFalse(reference.release(cluster.a, release.withState(state, "wrong")));
            if (stored != null) {
                assertFalse(reference.release(cluster.a, release.withState(null, "wrong")));
            }
            assertTrue(reference.release(cluster.a, release.withState(stored, state)));
            stored = state;
        }
        Release last = Release.of(cluster.a.acquire(cluster.spec).request(), FAILED);
        assertTrue(reference.release(cluster.a, last.withState(stored, null)));
    }

    @Test
    public void aReleaseKeepsWhatOperatorsAndRenewalsWrote() {
        Held held = cluster.a.acquireTick(cluster.spec);
        cluster.change(
                cluster.spec,
                record -> RecordVariants.with(record, "catchUpAfter", TICK)
                        .withPaused(true)
                        .withStopRequested(true)
                        .withState("paused")
                        .withProgress("1/2"));

        assertTrue(reference.release(cluster.a, Release.of(held.request(), SUCCEEDED)));
    }

    @Test
    public void aReleaseSentTwiceGivesTheSameAnswerAndCountsOnce() {
        Held held = cluster.a.acquireTick(cluster.spec);
        assertTrue(reference.release(cluster.a, held.claim().undo()));
        cluster.letPass(MOMENT);

        assertTrue(reference.release(cluster.a, held.claim().undo()));
        assertTrue(reference.release(cluster.a, Release.of(held.request(), NOT_STARTED)));
        assertFalse(reference.release(cluster.a, Release.of(held.request(), SUCCEEDED)));
        assertEquals(0, cluster.schedule().attempt());
    }

    @Test
    public void aBatchAnswersForEachReleaseInOrderAndMayBeSentAgain() {
        Held expired = cluster.a.acquireTick(cluster.key("expired").withLockAtMostFor(SHORT));
        Held superseded = cluster.crash(cluster.a, cluster.key("shared"));
        Held successor = cluster.a.acquireTick(cluster.key("shared"));
        Held failed = cluster.a.acquireTick(cluster.key("failed"));
        failed.release(FAILED);
        Held changed = cluster.a.acquireTick(cluster.key("changed"));
        cluster.change(cluster.key("changed"), record -> record.withState("other"));
        cluster.b.acquireTick(cluster.key("theirs"));
        List<Release> releases = Stream.of(
                        superseded.request(),
                        successor.request(),
                        cluster.a.request(cluster.key("absent")),
                        failed.request(),
                        expired.request(),
                        changed.request(),
                        cluster.a.request(cluster.key("theirs")))
                .map(request -> Release.of(request, SUCCEEDED).withState(STATE, "done"))
                .toList();

        List<Boolean> expected = List.of(false, true, false, false, true, false, false);
        assertEquals(expected, reference.release(cluster.a, releases));
        cluster.letPass(MOMENT);
        assertEquals(expected, reference.release(cluster.a, releases));
        assertNull(cluster.recordOrNull(cluster.key("absent").name()));
    }

    @Test
    public void anotherNodeForcesAReleaseAndTheHolderHearsAtItsNextRenewal() {
        Held held = cluster.a.acquireTick(cluster.spec);
        LockRequest asRead =
                LockRequest.of(LockSpec.named(cluster.name), cluster.lease().owner(), "node-b");

        assertTrue(
                reference.release(cluster.b, Release.of(asRead, Outcome.FORCED).withState(STATE, "forced")));

        assertEquals(Renewal.LOST, held.renew());
        assertFalse(held.release(Outcome.LOST));
        cluster.b.run(cluster.spec);
    }

    @Test
    public void aForcedReleaseThatIsSentAgainLeavesTheNextHolderAlone() {
        Release forced = Release.of(cluster.a.acquire(cluster.spec).request(), Outcome.FORCED);
        assertTrue(reference.release(cluster.b, forced));
        Held next = cluster.b.acquire(cluster.spec);

        assertFalse(reference.release(cluster.b, forced));

        assertEquals(Renewal.RENEWED, next.renew());
    }
}
