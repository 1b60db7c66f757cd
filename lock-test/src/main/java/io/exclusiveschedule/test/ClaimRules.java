package io.exclusiveschedule.test;

import static io.exclusiveschedule.Outcome.SUCCEEDED;
import static io.exclusiveschedule.test.ContractSupport.LONG;
import static io.exclusiveschedule.test.ContractSupport.MOMENT;
import static io.exclusiveschedule.test.ContractSupport.STATE;
import static io.exclusiveschedule.test.ContractSupport.TICK;
import static io.exclusiveschedule.test.ContractSupport.await;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.exclusiveschedule.Claim;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRecord.LeasePart;
import io.exclusiveschedule.LockRecord.SchedulePart;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.test.ContractSupport.Held;
import io.exclusiveschedule.test.ContractSupport.Node;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Claims on ticks, what they expect, and the state that comes and goes with them. */
abstract class ClaimRules extends LeaseRules {

    /** States that a collation, a cut, a number or a store's own syntax would confuse with one another or with none. */
    static final List<String> AWKWARD_STATES = List.of(
            "a=b",
            "A=b",
            "a=b ",
            "0",
            "0.0",
            "-",
            "NULL",
            "null",
            "$state",
            "{\"a\",'b'}\\%_?;--",
            "x".repeat(30_999) + "1",
            "x".repeat(30_999) + "2");

    @Test
    public void aClaimOnAnAbsentRecordWritesTheTickAndTheState() {
        LockRequest request = cluster.a.request(cluster.spec.withLockAtLeastFor(LONG.plusMillis(7)));

        assertTrue(reference.claim(cluster.a, Claim.of(request, null, TICK, 2, STATE)));

        LeasePart lease = cluster.lease();
        assertEquals(new SchedulePart(TICK, lease.token(), "node-a", lease.startedAt(), null, 2), cluster.schedule());
        assertEquals(STATE, cluster.record().state());
        cluster.b.isRefused(SkipReason.HELD, cluster.spec);
    }

    @Test
    public void aClaimFollowsAnyOutcomeAndKeepsWhatAGrantDoesNotWrite() {
        LockRecord filled =
                RecordVariants.filled(cluster.name, cluster.name, TICK).withStopRequested(true);
        for (Outcome outcome : Outcome.values()) {
            LeasePart lease = RecordVariants.with(requireNonNull(filled.lease()), "outcome", outcome);
            LockRecord seen = cluster.change(cluster.spec, any -> filled.withRuns(lease, filled.schedule()));
            Claim claim = Claim.of(cluster.b.request(cluster.spec), seen, TICK.minusSeconds(9), 103, STATE);

            assertTrue(reference.claim(cluster.b, claim));
            assertTrue(reference.release(cluster.b, claim.undo()));
        }
    }

    @Test
    public void aDirectGrantReturnsTheStateAndLeavesItAndTheTickAlone() {
        cluster.a.runTick(cluster.spec);
        for (String state : AWKWARD_STATES) {
            LockRecord before = cluster.change(
                    cluster.spec, record -> record.withState(state).withProgress("1/2"));
            Claim claim = cluster.b.direct(cluster.spec);

            assertTrue(reference.claim(cluster.b, claim));

            assertEquals(state, cluster.b.acquire(claim).succeed().grant().state());
            assertEquals(before, cluster.record().withRuns(before.lease(), cluster.schedule()));
        }
    }

    @Test
    public void aRecordThatWasNeverGrantedIsClaimedWithNoTokenAndItsState() {
        LockRecord seen = cluster.change(cluster.spec, record -> record.withState("a=b"));

        assertOutdated(cluster.b.tick(cluster.spec, null));
        assertTrue(reference.claim(cluster.b, cluster.b.tick(cluster.spec, seen)));
    }

    @Test
    public void aClaimComparesTheTokenTheOutcomeAndTheStateAndNothingElse() {
        Set<String> compared = Set.of("token", "outcome", "no outcome", "state", "no state");
        LockRecord stored = RecordVariants.filled(cluster.key("k").name(), cluster.name, TICK);
        RecordVariants.of(stored).forEach((field, seen) -> {
            cluster.change(cluster.key("k"), any -> stored);
            boolean granted = reference.claim(cluster.b, cluster.b.tick(cluster.key("k"), seen));
            assertEquals(!compared.contains(field), granted, field);
        });
        for (String field : List.of("no outcome", "no state")) {
            cluster.change(
                    cluster.key("k"),
                    any -> requireNonNull(RecordVariants.of(stored).get(field)));
            assertOutdated(cluster.b.tick(cluster.key("k"), stored));
        }
    }

    @Test
    public void aClaimComparesAndWritesTheStateExactly() {
        cluster.a.run(cluster.spec);
        for (String state : AWKWARD_STATES) {
            LockRecord seen = cluster.record();
            assertOutdated(cluster.b.tick(cluster.spec, seen.withState(state)));
            if (seen.state() != null) {
                assertOutdated(cluster.b.tick(cluster.spec, seen.withState(null)));
            }
            Claim claim = Claim.of(cluster.a.request(cluster.spec), seen, TICK, 1, state);
            assertTrue(reference.claim(cluster.a, claim));
            assertTrue(cluster.a.send(Release.of(claim.request(), SUCCEEDED)));
        }
    }

    @Test
    public void aClaimTakesOverALeaseThatHasExpired() {
        Held dead = cluster.crash(cluster.a, cluster.spec);

        // A library's own lock may last a moment longer than the record's lease.
        await("the take-over", () -> cluster.b.wins(cluster.b.tick(cluster.spec, cluster.record())));

        assertEquals(Renewal.LOST, dead.renew());
        assertFalse(dead.release(SUCCEEDED));
        assertEquals("node-b", cluster.schedule().node());
    }

    @Test
    public void aClaimIsOutdatedOnceAnotherRunHasStarted() {
        cluster.a.run(cluster.spec);
        assertOutdated(cluster.b.tick(cluster.spec, null));

        Claim onTheFirstRun = cluster.b.tick(cluster.spec, cluster.record());
        cluster.a.run(cluster.spec);
        assertOutdated(onTheFirstRun);
    }

    @Test
    public void aClaimOnAnAbandonedRunIsOutdatedOnceThatRunHasEndedAfterAll() {
        Held late = cluster.crash(cluster.a, cluster.spec);
        Claim rerun = cluster.b.tick(cluster.spec, cluster.record());

        assertTrue(reference.release(cluster.a, Release.of(late.request(), SUCCEEDED)));

        assertOutdated(rerun);
    }

    @Test
    public void aClaimOnARecordThatHasGoneIsOutdated() {
        cluster.a.runTick(cluster.spec);
        LockRecord seen = cluster.record();
        deleteRecord(cluster.name);

        assertOutdated(cluster.b.tick(cluster.spec, seen));
        assertOutdated(cluster.b.tick(cluster.spec, seen.withState(null)));
        assertOutdated(cluster.b.tick(cluster.spec, seen.withRuns(null, null)));
        cluster.b.runTick(cluster.spec);
    }

    @Test
    public void aClaimThatIsAsExpectedStillMeetsEachObstacle() {
        Held held = cluster.a.acquire(cluster.spec.withLockAtLeastFor(LONG));
        assertOutdated(cluster.b.tick(cluster.spec, cluster.record()));

        held.succeed();
        assertOutdated(cluster.b.tick(cluster.spec, cluster.record()));

        Claim claim = cluster.b.tick(cluster.key("k"), null);
        cluster.change(cluster.key("k"), record -> record.withPaused(true));
        assertOutdated(claim);
        cluster.change(cluster.key("k"), record -> record.withPaused(false));
        assertTrue(reference.claim(cluster.b, claim));
    }

    @Test
    public void aClaimSentAgainAfterALostReplyGetsTheSameGrantAndOneReleaseFreesIt() {
        for (boolean direct : List.of(false, true)) {
            LockSpec spec = cluster.spec.withLockAtLeastFor(LONG);
            Held held = direct ? cluster.a.acquire(spec) : cluster.a.acquireTick(spec);
            cluster.letPass(MOMENT);
            assertTrue(reference.claim(cluster.a, held.claim()));
            cluster.change(spec, record -> record.withPaused(true).withStopRequested(true));
            assertTrue(reference.claim(cluster.a, held.claim()));
            assertEquals(held.grant(), cluster.a.send(held.claim()));
            cluster.change(spec, record -> record.withPaused(false));

            assertTrue(reference.release(cluster.a, held.claim().undo()));
            if (!direct) {
                assertOutdated(held.claim());
            }
            cluster.b.runTick(cluster.spec);
        }
    }

    @Test
    public void eachClaimOfABatchIsJudgedAloneAndKeepsItsOwnValues() {
        Node a = cluster.a;
        cluster.b.acquire(cluster.key("held"));
        cluster.b.acquire(cluster.key("held too"));
        Stream.of("stale", "again", "direct").forEach(key -> cluster.b.runTick(cluster.key(key)));
        cluster.change(cluster.key("paused"), record -> record.withPaused(true));
        LockRecord again = cluster.record(cluster.key("again").name());
        List<Claim> claims = List.of(
                a.tick(cluster.key("held"), cluster.record(cluster.key("held").name())),
                Claim.of(
                        a.request(cluster.key("new").withLockAtMostFor(LONG.plus(LONG))),
                        null,
                        TICK.plusSeconds(1),
                        1,
                        "NULL"),
                a.tick(cluster.key("stale"), null),
                Claim.of(a.request(cluster.key("again").withLockAtLeastFor(LONG)), again, TICK, 2, "{\"a\",'b'}\\"),
                a.tick(cluster.key("paused"), null),
                a.direct(cluster.key("direct")),
                a.tick(cluster.key("gone"), again),
                a.tick(cluster.spec, null),
                a.direct(cluster.key("held too")));

        List<Boolean> expected = List.of(false, true, false, true, false, true, false, true, false);
        assertEquals(expected, reference.claim(a, claims));
        assertEquals(expected, reference.claim(a, claims));
    }

    @Test
    public void theLargestBatchIsClaimedRenewedAndReleased() {
        List<Claim> claims = IntStream.range(0, 1_000)
                .mapToObj(i -> Claim.of(cluster.a.request(cluster.key("tenant-" + i)), null, TICK, 1, "run=" + i))
                .toList();
        List<Release> releases = claims.stream()
                .map(claim -> Release.of(claim.request(), SUCCEEDED).withState(claim.state(), claim.state() + "&done"))
                .toList();

        assertEquals(Collections.nCopies(1_000, true), reference.claim(cluster.a, claims));
        assertEquals(
                Collections.nCopies(1_000, Renewal.RENEWED),
                cluster.a.provider().renew(claims.stream().map(Claim::request).toList()));
        assertEquals(Collections.nCopies(1_000, true), reference.release(cluster.a, releases));
    }

    /** Also that nothing was written, and that the answer brought the record. */
    final void assertOutdated(Claim claim) {
        assertFalse(reference.claim(cluster.b, claim), () -> claim + " was granted");
    }
}
