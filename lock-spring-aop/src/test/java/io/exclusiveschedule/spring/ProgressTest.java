package io.exclusiveschedule.spring;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What a long job reports, as another node shows it. */
class ProgressTest extends ScriptedTest {

    private final List<JsonNode> shown = new ArrayList<>();
    private SimulatedEndpoint other;

    @BeforeEach
    void startANodeThatOnlyWatches() {
        cluster.time.set(TWO_AM.minusSeconds(30));
        other = SimulatedEndpoint.start(prepare());
        schedule(other.node(), JOB, "0 0 0 1 7 *", () -> {});
    }

    private void lookAfterARenewal() {
        cluster.runFor(ofSeconds(11));
        shown.add(other.job("job").findPath("progress"));
    }

    @Test
    void itTravelsWithTheRenewalAndEndsWithItsRun() {
        TestCluster.Node node = node();
        ExclusiveRunner runner = node.bean(ExclusiveRunner.class);

        runner.run(JOB, () -> {
            int calls = node.link.calls.get();
            IntStream.rangeClosed(1, 250).forEach(row -> Lease.current().progress(row, 1_000));
            assertThat(node.link.calls).hasValue(calls);
            lookAfterARenewal();
        });
        runner.run(JOB, this::lookAfterARenewal);

        assertThat(shown)
                .extracting(
                        progress -> progress.path("done").asInt(-1),
                        progress -> progress.path("total").asInt(-1))
                .containsExactly(tuple(250, 1_000), tuple(-1, -1));
    }

    @ParameterizedTest
    @ValueSource(longs = {Long.MIN_VALUE, 0, Long.MAX_VALUE})
    void anyTotalLeavesTheRunAloneAndWhatIsDoneShown(long total) {
        node().bean(ExclusiveRunner.class).run(JOB, () -> {
            Lease.current().progress(5, total);
            lookAfterARenewal();
        });

        assertThat(shown.get(0).path("done").asInt(-1)).isEqualTo(5);
        assertThat(cluster.outcome("job")).isEqualTo(Outcome.SUCCEEDED);
    }
}
