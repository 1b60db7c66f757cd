package io.exclusiveschedule.spring;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.TestLease;
import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.Window;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.util.Assert;
import tools.jackson.databind.JsonNode;

/** A job that a test calls through its proxy, under a lease of the test's own. */
class TestLeaseTest extends ScriptedTest {

    static class Export {
        @ExclusiveSchedule(name = "export")
        Window resume() {
            Lease lease = Lease.current();
            long done = lease.lastCheckpoint().map(Long::parseLong).orElse(0L) + 100;
            lease.checkpoint(Long.toString(done));
            lease.progress(done, 1_000);
            return lease.window();
        }
    }

    private final TestCluster.Node node = node(Export.class);
    private final Export export = node.bean(Export.class);

    @Test
    void itGivesAWindowAndACheckpointAndShowsWhatTheJobReported() {
        Instant start = TWO_AM.minus(ofDays(1));
        try (TestLease lease = TestLease.install("export").window(start, TWO_AM).lastCheckpoint("200")) {
            assertThat(export.resume()).isEqualTo(Window.of(start, TWO_AM));

            assertThat(lease.lastCheckpoint()).contains("300");
            assertThat(lease.progressDone()).isEqualTo(300);
            assertThat(lease.progressTotal()).isEqualTo(1_000);
        }
        assertThat(cluster.events(RunEvent.Started.class)).isEmpty();
    }

    @Test
    void byDefaultItIsAFirstRunThatEndsAtItsTick() {
        try (TestLease lease = TestLease.install("export").tick(TWO_AM)) {
            assertThat(export.resume()).isEqualTo(Window.of(null, TWO_AM));
            assertThat(lease.lastCheckpoint()).contains("100");
        }
    }

    @Test
    void itRefusesACheckpointThatIsTooLongAndKeepsTheLast() {
        String longest = "é".repeat(2_000);
        try (TestLease lease = TestLease.install("export").lastCheckpoint(longest)) {
            assertThatThrownBy(() -> lease.checkpoint(longest + "x"))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContainingAll("\"export\"", "4001");
            assertThat(lease.lastCheckpoint()).contains(longest);
        }
    }

    @Test
    void withoutItACheckpointOutsideAFencedTransactionIsRefusedWithTheCure() {
        assertThatThrownBy(export::resume)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll("\"export\"", "fenced");
    }
}
