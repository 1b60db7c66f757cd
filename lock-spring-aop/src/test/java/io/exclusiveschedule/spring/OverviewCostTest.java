package io.exclusiveschedule.spring;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.RunListener;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.util.Assert;
import tools.jackson.databind.JsonNode;

/** What a refresh of the overview asks of the store does not grow with a job's keys or names. */
class OverviewCostTest extends ScriptedTest {

    /** Every tenth key or name fails, so that the lists of those that are amiss are full. */
    static class Jobs {
        @Scheduled(cron = "0 1 * * * *", zone = "UTC")
        @ExclusiveSchedule(name = "keyed", forEach = "@keys", parallelism = 100)
        public void keyed(int key) {
            Assert.state(key % 10 != 0, "The bank is closed");
        }

        @ExclusiveSchedule(name = "named-#{#id}")
        public void named(int id) {}
    }

    record Cost(int calls, int recordsRead) {}

    @Test
    void threeHundredJobsCostAsMuchWith100000KeysAndNamesAsWith1000() {
        var log = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger(ExclusiveRunner.class);
        Level level = log.getLevel();
        log.setLevel(Level.OFF);
        try {
            Cost few = costWith(1_000);
            cluster.store.clear();
            cluster.time.set(TWO_AM);
            Cost many = costWith(100_000);

            // One read for all jobs, the first page of names, and a look whether more follow.
            assertThat(List.of(few, many)).map(Cost::calls).containsOnly(3);
            assertThat(List.of(few, many)).map(Cost::recordsRead).allMatch(records -> records <= 300 + 50);
        } finally {
            log.setLevel(level);
        }
    }

    private Cost costWith(int parts) {
        LockSpec named = LockSpec.named("named-#{#id}");
        for (int id = 0; id < parts; id++) {
            Claim claim = Claim.direct(LockRequest.of(named.withDynamicName("named-" + id), "owner", "node"));
            cluster.store.claim(List.of(claim));
            cluster.store.release(
                    List.of(Release.of(claim.request(), id % 10 == 0 ? Outcome.FAILED : Outcome.SUCCEEDED)));
        }
        TestCluster.Node node = prepare(Jobs.class);
        node.context.registerBean(
                "keys", List.class, () -> IntStream.range(0, parts).boxed().toList());
        // The cluster's list of events is copied at each one.
        node.context.registerBean("forgetful", RunListener.class, () -> event -> cluster.events.clear());
        SimulatedEndpoint endpoint = SimulatedEndpoint.start(node);
        IntStream.range(0, 298).forEach(job -> schedule(node, LockSpec.named("plain-" + job), "0 1 * * * *", () -> {}));
        cluster.runFor(Duration.ofSeconds(70));
        endpoint.read();
        node.link.calls.set(0);
        node.link.recordsRead.set(0);

        JsonNode overview = endpoint.read();

        Cost cost = new Cost(node.link.calls.get(), node.link.recordsRead.get());
        assertThat(overview.get("counts")).hasToString("{\"total\":300,\"attention\":2,\"running\":0,\"paused\":0}");
        assertThat(overview.at("/jobs/0/keys/total").asInt()).isEqualTo(parts);
        assertThat(overview.at("/jobs/0/keys/failed").asInt()).isEqualTo(parts / 10);
        node.stop();
        return cost;
    }
}
