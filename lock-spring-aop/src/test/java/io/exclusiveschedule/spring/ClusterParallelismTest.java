package io.exclusiveschedule.spring;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.Outcome;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.scheduling.annotation.Scheduled;

/** Three nodes with one thread each. A key that lets time pass has the other nodes' keys run within it. */
class ClusterParallelismTest extends ScriptedTest {

    private final KeysTest.Tenants tenants = new KeysTest.Tenants();

    static class TwoAtATime extends KeyOrdersTest.Billing {
        @Override
        @Scheduled(cron = NIGHTLY, zone = "UTC")
        @ExclusiveSchedule(name = "billing", forEach = "@tenants.ids()", clusterParallelism = 2)
        void bill(long tenant) {
            super.bill(tenant);
        }
    }

    static class OneAtATime extends KeyOrdersTest.Billing {
        @Override
        @Scheduled(cron = NIGHTLY, zone = "UTC")
        @ExclusiveSchedule(name = "billing", forEach = "@tenants.ids()", clusterParallelism = 1, rerunAbandoned = true)
        void bill(long tenant) {
            super.bill(tenant);
        }
    }

    @BeforeEach
    void beginShortlyBeforeTwo() {
        cluster.time.set(TWO_AM.minusSeconds(30));
    }

    private TestCluster.Node start(Class<?> job) {
        TestCluster.Node node = prepare(job);
        node.context.registerBean("tenants", KeysTest.Tenants.class, () -> tenants);
        return node.start();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theLimitIsReachedAndNeverPassed(boolean limited) {
        IntStream.range(0, 3).forEach(unused -> start(limited ? TwoAtATime.class : KeyOrdersTest.Billing.class));
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        tenants.work = bill -> {
            most.accumulateAndGet(running.incrementAndGet(), Math::max);
            cluster.runFor(ofSeconds(45));
            running.decrementAndGet();
        };

        runUntil(ofMinutes(10));

        assertThat(most).hasValue(limited ? 2 : 3);
        assertThat(tenants.billed(TWO_AM)).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
        assertThat(cluster.outcome("billing")).isEqualTo(Outcome.SUCCEEDED);
    }

    @Test
    void aDeadNodesShareIsFreeWhenItsLeaseHasLapsed() {
        CountingStore doomed = start(OneAtATime.class).link;
        tenants.work = bill -> doomed.cut();
        runUntil(ofSeconds(1));
        start(OneAtATime.class);

        runUntil(ofSeconds(29));
        assertThat(tenants.bills).hasSize(1);
        runUntil(ofSeconds(45));

        assertThat(tenants.bills).hasSize(7);
        assertThat(cluster.outcome("billing")).isEqualTo(Outcome.SUCCEEDED);
    }
}
