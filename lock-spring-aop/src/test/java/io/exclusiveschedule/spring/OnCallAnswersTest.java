package io.exclusiveschedule.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.support.CronTrigger;
import tools.jackson.databind.JsonNode;

/** What the endpoint says on the morning after. */
class OnCallAnswersTest extends ClusterTest {
    static class Jobs extends Worker {
        @Scheduled(cron = "0 * * * * *", zone = "UTC")
        @ExclusiveSchedule(name = "billing", retryAfter = "20s")
        public void billing() {
            runs.work(3_000);
            if (Lease.current().tick().orElseThrow().equals(second(120))
                    && Lease.current().attempt() == 1) {
                throw new IllegalStateException("no luck");
            }
        }
    }

    @Test
    void aFailedTickShowsItsOutcomeDurationLatenessAndRetry() {
        SimulatedEndpoint endpoint = SimulatedEndpoint.start(cluster.prepare(Jobs.class));
        assertThat(endpoint.job("billing").get("nextRun").asString())
                .isEqualTo(second(60).toString());

        assertThatThrownBy(() -> cluster.runFor(Duration.ofSeconds(125))).hasMessage("no luck");

        JsonNode job = endpoint.job("billing");
        assertThat(job.at("/lastTick/outcome").asString()).isEqualTo("FAILED");
        assertThat(job.at("/lastTick/durationMillis").asLong()).isEqualTo(3_000);
        assertThat(job.get("overdueMillis").asLong()).isBetween(3_000L, 30_000L);
        assertThat(job.get("nextRun").asString()).isEqualTo(second(143).toString());
        assertThat(job.get("nextRunKind").asString()).isEqualTo("RETRY");
        assertThat(job.has("recent")).isFalse();
    }

    @Test
    void historyIsPagedAndFilteredAndShowsTheTicksOfAPause() {
        SimulatedEndpoint endpoint =
                SimulatedEndpoint.start(cluster.prepare(Jobs.class).with("exclusive-schedule.history.enabled", "true"));
        assertThatThrownBy(() -> cluster.runFor(Duration.ofSeconds(125))).hasMessage("no luck");
        cluster.runFor(Duration.ofSeconds(30));
        endpoint.post("pause", "billing");
        cluster.runFor(Duration.ofMinutes(2));
        endpoint.post("resume", "billing");
        cluster.runFor(Duration.ofMinutes(1));

        JsonNode first = endpoint.history("billing", null, "2", null);
        JsonNode rest =
                endpoint.history("billing", null, "2", first.get("nextCursor").asString());
        JsonNode failed = endpoint.history("billing", " failed, timed-out", null, null);

        assertThat(first.findValuesAsString("tick")).containsExactly("" + second(300), "" + second(120));
        assertThat(first.get("missedTicks").values())
                .map(JsonNode::asString)
                .containsExactly("" + second(180), "" + second(240));
        assertThat(rest.findValuesAsString("outcome")).containsExactly("FAILED", "SUCCEEDED");
        assertThat(rest.get("missedTicks")).isEmpty();
        assertThat(failed.get("runs")).hasSize(1);
        assertThat(failed.at("/runs/0/error/stack").asString()).contains("billing");
        assertThat(endpoint.job("billing").at("/recent/2/error").propertyNames())
                .containsExactly("type", "message");
    }

    @Test
    void whoPausedIsKeptThroughTheEndOfARunButNotThroughAnOlderNodesResume() {
        SimulatedEndpoint endpoint = SimulatedEndpoint.start(cluster.prepare());
        ExclusiveScheduler scheduler = endpoint.node().bean(ExclusiveScheduler.class);
        scheduler.schedule(LockSpec.named("report"), new CronTrigger("0 * * * * *"), () -> {
            scheduler.job("report").pause();
            runs.work(1_000);
        });
        cluster.runFor(Duration.ofSeconds(70));
        endpoint.post("pause", "report");

        assertThat(endpoint.job("report").get("pausedBy").asString()).isEqualTo("(application)");
        assertThat(endpoint.job("report").get("pausedAt").asString())
                .isEqualTo(second(60).toString());
        assertThat(endpoint.job("report").at("/schedules/0").asString()).isEqualTo("cron 0 * * * * *");

        LockRecord paused = cluster.record("report");
        cluster.store.replace(paused, paused.withPaused(false));
        assertThat(endpoint.job("report").propertyNames()).doesNotContain("pausedBy", "pausedAt");
    }
}
