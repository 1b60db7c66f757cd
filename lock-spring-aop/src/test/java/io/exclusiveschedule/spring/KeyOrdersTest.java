package io.exclusiveschedule.spring;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.RunEvent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.util.Assert;

/** Keys under crashes and operators' orders, in simulated time. A node runs its keys one by one on the test's thread. */
class KeyOrdersTest extends ScriptedTest {

    private static final Instant THREE_AM = TWO_AM.plus(ofHours(1));

    private final KeysTest.Tenants tenants = new KeysTest.Tenants();

    static class Billing {
        @Autowired
        KeysTest.Tenants tenants;

        @Scheduled(cron = "${cron:0 0 2,3 * * *}", zone = "UTC")
        @ExclusiveSchedule(name = "billing", forEach = "@tenants.ids()", retryAfter = "${delays:}")
        void bill(long tenant) {
            Lease lease = Lease.current();
            tenants.bill(new KeysTest.Bill(
                    tenant, lease.tick().orElse(Instant.EPOCH), lease.attempt(), this, lease, Map.of()));
        }
    }

    static class Rerunning extends Billing {
        @Override
        @Scheduled(cron = "0 0 2,3 * * *", zone = "UTC")
        @ExclusiveSchedule(name = "billing", forEach = "@tenants.ids()", rerunAbandoned = true)
        void bill(long tenant) {
            super.bill(tenant);
        }
    }

    /** Without a stack trace, since thousands are logged. */
    @SuppressWarnings("serial")
    private static final class Declined extends RuntimeException {
        Declined() {
            super("declined", null, false, false);
        }
    }

    @BeforeEach
    void beginShortlyBeforeTwo() {
        cluster.time.set(TWO_AM.minusSeconds(30));
    }

    private SimulatedEndpoint start(Class<?> job, String... properties) {
        TestCluster.Node node = prepare(job);
        node.context.registerBean("tenants", KeysTest.Tenants.class, () -> tenants);
        for (int i = 0; i < properties.length; i += 2) {
            node.with(properties[i], properties[i + 1]);
        }
        return SimulatedEndpoint.start(node);
    }

    private List<Long> haveKeys(int count) {
        List<Long> keys = LongStream.rangeClosed(1, count).boxed().toList();
        tenants.ids = () -> keys;
        return keys;
    }

    private void failEveryKeyAtTwo() {
        tenants.work = bill -> {
            throw new Declined();
        };
        runUntil(ofMinutes(1));
        assertThat(cluster.outcome("billing")).isEqualTo(Outcome.FAILED);
        tenants.work = bill -> {};
        tenants.bills.clear();
    }

    /** Stops the round from within one of its keys, which then waits until its node has heard. */
    private void stopFromWithin() {
        cluster.bare.stop("billing");
        cluster.runFor(ofSeconds(11));
        Assert.state(!Thread.interrupted(), "Interrupted");
    }

    @Test
    void promise2_aTickThatWaitedBehindARoundOutlastsAPause() {
        SimulatedEndpoint endpoint = start(Billing.class, "cron", "0 0,1 2 * * *");
        List<Long> keys = haveKeys(3);
        tenants.work = bill -> {
            if (tenants.bills.size() == 1) {
                cluster.runFor(ofSeconds(70));
            } else if (tenants.bills.size() == keys.size()) {
                endpoint.post("pause", "billing");
            }
        };
        runUntil(ofSeconds(72));
        assertThat(tenants.billed(TWO_AM.plusSeconds(60))).isEmpty();

        endpoint.post("resume", "billing");
        cluster.runFor(ofSeconds(5));

        assertThat(tenants.billed(TWO_AM)).isEqualTo(keys);
        assertThat(tenants.billed(TWO_AM.plusSeconds(60))).isEqualTo(keys);
    }

    @Test
    void promise6_retryAfterAloneCoversANodeThatDiesInAKey() {
        CountingStore doomed = start(Billing.class, "delays", "1h").node().link;
        haveKeys(3);
        tenants.work = bill -> doomed.cut();
        runUntil(ofSeconds(1));

        start(Billing.class, "delays", "1h");
        runUntil(ofMinutes(2));

        assertThat(tenants.bills).extracting(KeysTest.Bill::attempt).containsExactlyInAnyOrder(1, 1, 1, 2);
        assertThat(cluster.outcome("billing")).isEqualTo(Outcome.SUCCEEDED);
    }

    @Test
    void promise6_aDirectCallDoesNotCountForAKeysAbandonedTick() {
        CountingStore doomed = start(Rerunning.class).node().link;
        haveKeys(1);
        tenants.work = bill -> doomed.cut();
        runUntil(ofMinutes(1));
        start(Billing.class, "cron", "-").node().bean(Billing.class).bill(1);

        start(Rerunning.class);
        runUntil(ofMinutes(2));

        assertThat(tenants.bills).extracting(KeysTest.Bill::tick).containsExactly(TWO_AM, Instant.EPOCH, TWO_AM);
    }

    @Test
    void aRetryOfAllKeysOutlivesTheNodeThatWasAsked() {
        SimulatedEndpoint asked = start(Billing.class);
        start(Billing.class);
        List<Long> keys = haveKeys(5_000);
        failEveryKeyAtTwo();
        tenants.work = bill -> {
            if (tenants.bills.size() == 60) {
                asked.node().link.cut();
            }
        };

        assertThat(asked.post("retry", "billing")).isEqualTo("STARTED");
        cluster.runFor(ofMinutes(2));

        assertThat(tenants.billed(TWO_AM)).isEqualTo(keys);
    }

    @Test
    void aRetryOfAllKeysCostsAtMostTwiceATicksCalls() {
        SimulatedEndpoint endpoint = start(Billing.class);
        List<Long> keys = haveKeys(1_000);
        AtomicInteger calls = endpoint.node().link.calls;
        failEveryKeyAtTwo();

        calls.set(0);
        endpoint.post("retry", "billing");
        cluster.runFor(ofSeconds(5));
        int ofRetry = calls.get();
        cluster.runUntil(THREE_AM.minusSeconds(1));
        calls.set(0);
        cluster.runFor(ofSeconds(5));

        assertThat(tenants.billed(TWO_AM)).isEqualTo(keys);
        assertThat(tenants.billed(THREE_AM)).isEqualTo(keys);
        // One more write for each key would still be within twice, so the bound is tighter than the promise.
        assertThat(ofRetry).isLessThan(calls.get() + keys.size() / 10);
    }

    @Test
    void keysOfARetryThatWasStoppedDoNotRunThatTickInALaterRound() {
        SimulatedEndpoint endpoint = start(Rerunning.class);
        List<Long> keys = haveKeys(4);
        failEveryKeyAtTwo();
        tenants.work = bill -> stopFromWithin();
        endpoint.post("retry", "billing");
        cluster.runFor(ofMinutes(1));
        assertThat(cluster.outcome("billing")).isEqualTo(Outcome.STOPPED);
        tenants.work = bill -> {};

        cluster.runUntil(THREE_AM.plusSeconds(60));

        assertThat(tenants.billed(TWO_AM)).hasSize(1);
        assertThat(tenants.billed(THREE_AM)).isEqualTo(keys);
    }

    @Test
    void aStopThatTheStoreHasLostInterruptsNoLaterKey() {
        start(Rerunning.class);
        List<Long> keys = haveKeys(4);
        tenants.work = bill -> stopFromWithin();
        runUntil(ofMinutes(1));
        assertThat(cluster.outcome("billing")).isEqualTo(Outcome.STOPPED);
        tenants.work = bill -> {};

        cluster.store.delete("billing");
        cluster.runUntil(THREE_AM.plusSeconds(60));

        assertThat(tenants.billed(THREE_AM)).isEqualTo(keys);
        assertThat(cluster.outcome("billing")).isEqualTo(Outcome.SUCCEEDED);
    }

    @Test
    void aKeysRetryInAStoppedRoundRunsThatKeyAndNoOther() {
        SimulatedEndpoint endpoint = start(Rerunning.class);
        haveKeys(12);
        tenants.work = bill -> stopFromWithin();
        runUntil(ofMinutes(1));
        long stopped = tenants.bills.get(0).tenant();
        tenants.work = bill -> {};

        endpoint.post("retry", "billing", "key", "" + stopped);
        runUntil(ofMinutes(10));

        assertThat(tenants.billed(TWO_AM)).containsExactly(stopped, stopped);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aKeyThatIsRetriedAsItsRoundStopsOrClosesRuns(boolean stopping) {
        CountingStore holder = start(Billing.class).node().link;
        SimulatedEndpoint other = start(Billing.class, "cron", "-");
        haveKeys(2);
        List<String> answers = new ArrayList<>();
        Runnable retryTheFirst = () -> answers.add(
                other.post("retry", "billing", "key", "" + tenants.bills.get(0).tenant()));
        tenants.work = bill -> {
            if (tenants.bills.size() == 1) {
                throw new Declined();
            } else if (tenants.bills.size() == 2 && stopping) {
                cluster.bare.stop("billing");
                retryTheFirst.run();
            }
        };
        holder.beforeWrite = name -> {
            if (name.equals("billing") && tenants.bills.size() == 2 && answers.isEmpty()) {
                retryTheFirst.run();
            }
        };

        runUntil(ofMinutes(2));

        assertThat(answers).containsExactly("QUEUED");
        assertThat(tenants.bills).hasSize(3).last().returns(tenants.bills.get(0).tenant(), KeysTest.Bill::tenant);
    }

    @Test
    void aRoundThatWaitsForOneSlowKeyDoesNotReadThoseThatHaveFailed() {
        CountingStore link = start(Billing.class).node().link;
        haveKeys(10_001);
        cluster.bare.take(LockSpec.named("billing").withKey("1").withLockAtMostFor(ofMinutes(30)), Firing.direct());
        tenants.work = bill -> {
            throw new Declined();
        };
        runUntil(ofMinutes(1));
        assertThat(tenants.bills).hasSize(10_000);
        link.recordsRead.set(0);

        cluster.runFor(ofSeconds(60));

        assertThat(cluster.isHeld("billing")).isTrue();
        assertThat(link.recordsRead).hasValueBetween(1, 60 * 5);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void promise2_aKeyThatIsGivenBackAfterItsRoundHasEndedStillRuns(boolean roundCannotBeWrittenAtFirst) {
        CountingStore link = start(Billing.class).node().link;
        loseTheGrantOfKeyTwo(link);
        runUntil(ofMinutes(2));
        assertThat(cluster.outcome("billing")).isEqualTo(Outcome.FAILED);

        refuseWrites(link, roundCannotBeWrittenAtFirst ? "billing" : "");
        runUntil(ofMinutes(3));
        refuseWrites(link, "");
        runUntil(ofMinutes(4));

        assertThat(tenants.billed(TWO_AM)).containsExactly(1L, 2L, 3L);
        assertThat(cluster.outcome("billing")).isEqualTo(Outcome.SUCCEEDED);
    }

    @Test
    void promise6_aStopHoldsForAKeyThatIsGivenBackAfterwards() {
        CountingStore link = start(Billing.class, "delays", "1m").node().link;
        loseTheGrantOfKeyTwo(link);
        runUntil(ofSeconds(5));
        cluster.bare.stop("billing");
        runUntil(ofMinutes(2));

        refuseWrites(link, "");
        runUntil(ofMinutes(4));

        assertThat(cluster.outcome(RecordNames.ofKey("billing", "2"))).isEqualTo(Outcome.NOT_STARTED);
        assertThat(tenants.billed(TWO_AM)).containsExactly(1L, 3L);
        assertThat(cluster.outcome("billing")).isEqualTo(Outcome.STOPPED);
        assertThat(cluster.events(RunEvent.GaveUp.class)).hasSize(1);
    }

    @Test
    void promise2_aKeyThatIsGivenBackWhileItsRoundWaitsForAnotherStillRuns() {
        CountingStore link = start(Billing.class).node().link;
        loseTheGrantOfKeyTwo(link);
        cluster.bare.take(LockSpec.named("billing").withKey("1").withLockAtMostFor(ofMinutes(5)), Firing.direct());
        runUntil(ofMinutes(2));

        refuseWrites(link, "");
        runUntil(ofMinutes(3));
        assertThat(tenants.billed(TWO_AM)).containsExactly(2L, 3L);
        runUntil(ofMinutes(6));

        assertThat(tenants.billed(TWO_AM)).containsExactly(1L, 2L, 3L);
        assertThat(cluster.outcome("billing")).isEqualTo(Outcome.SUCCEEDED);
    }

    @Test
    void anOperatorsRepeatReachesAKeyThatIsGivenBackLate() {
        SimulatedEndpoint endpoint = start(Billing.class);
        haveKeys(3);
        runUntil(ofMinutes(1));
        loseTheGrantOfKeyTwo(endpoint.node().link);
        endpoint.post("run", "billing");
        runUntil(ofMinutes(3));

        refuseWrites(endpoint.node().link, "");
        runUntil(ofMinutes(4));

        assertThat(tenants.billed(TWO_AM)).containsExactly(1L, 1L, 2L, 2L, 3L, 3L);
    }

    @Test
    void aKeyThatIsGivenBackAsAnotherIsRetriedStillRuns() {
        SimulatedEndpoint endpoint = start(Billing.class);
        CountingStore link = endpoint.node().link;
        loseTheGrantOfKeyTwo(link);
        tenants.work = bill -> Assert.state(bill.tenant() != 1 || bill.attempt() > 1, "Declined");
        runUntil(ofMinutes(2));
        tenants.ids = () -> {
            refuseWrites(link, "");
            cluster.runFor(ofSeconds(5));
            return haveKeys(3);
        };

        endpoint.post("retry", "billing", "key", "1");
        runUntil(ofMinutes(4));

        assertThat(tenants.billed(TWO_AM)).containsExactly(1L, 1L, 2L, 3L);
        assertThat(cluster.outcome("billing")).isEqualTo(Outcome.SUCCEEDED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "10m"})
    void aKeysRetryAfterTheListThrewLeavesNoKeyOut(String delays) {
        SimulatedEndpoint endpoint = start(Billing.class, "delays", delays);
        tenants.ids = () -> {
            throw new Declined();
        };
        runUntil(ofMinutes(1));
        haveKeys(3);

        endpoint.post("retry", "billing", "key", "2");
        runUntil(ofMinutes(15));

        assertThat(tenants.billed(TWO_AM)).containsExactly(1L, 2L, 3L);
        assertThat(cluster.outcome("billing")).isEqualTo(Outcome.SUCCEEDED);
    }

    /** The store grants it, the reply is lost, and the give-back does not get through. */
    private void loseTheGrantOfKeyTwo(CountingStore link) {
        haveKeys(3);
        link.afterClaim = request -> {
            if (request.spec().key().equals(Optional.of("2"))) {
                link.afterClaim = later -> {};
                refuseWrites(link, request.name());
                throw new LockStoreException("Connection reset");
            }
        };
    }

    private static void refuseWrites(CountingStore link, String record) {
        link.beforeWrite = name -> {
            if (name.equals(record)) {
                throw new LockStoreException("Connection refused");
            }
        };
    }

    @Test
    void promise7_aKeyWhoseStateCannotBeReadFailsAlone() {
        start(Billing.class);
        haveKeys(3);
        LockRecord damaged =
                LockRecord.blank(RecordNames.ofKey("billing", "2"), "billing").withState("damaged");
        cluster.store.replace(null, damaged);

        runUntil(ofMinutes(1));

        assertThat(tenants.billed(TWO_AM)).containsExactly(1L, 3L);
        assertThat(cluster.outcome("billing")).isEqualTo(Outcome.FAILED);
        assertThat(cluster.record(damaged.name())).isEqualTo(damaged);
    }
}
