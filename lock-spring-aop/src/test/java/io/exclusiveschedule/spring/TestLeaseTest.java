package io.exclusiveschedule.spring;

import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.TestLease;
import io.exclusiveschedule.Window;
import java.time.Instant;
import org.junit.jupiter.api.Test;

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
