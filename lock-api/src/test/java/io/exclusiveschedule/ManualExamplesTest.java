package io.exclusiveschedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The manual's examples for this module. */
class ManualExamplesTest {

    private final List<String> sent = new ArrayList<>();

    void sendAll(List<String> invoices) {
        Lease lease = Lease.current();
        for (String invoice : invoices) {
            if (lease.shouldStop()) {
                return;
            }
            send(invoice, lease.token());
        }
    }

    private void send(String invoice, long token) {
        sent.add(invoice + " with token " + token);
    }

    @Test
    void aJobsBodyIsTestedWithNoStore() {
        try (TestLease lease = TestLease.install("send-invoices").token(42)) {
            sendAll(List.of("first"));
            lease.lose();
            sendAll(List.of("second"));
        }
        assertThat(sent).containsExactly("first with token 42");
        assertThatThrownBy(Lease::current).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void theRunnerNeedsNoAnnotation() {
        LockProvider provider = new InMemoryLockProvider();
        List<String> invoices = List.of("first");
        try (ExclusiveRunner runner = ExclusiveRunner.builder(provider).build()) {
            LockSpec spec = LockSpec.named("send-invoices").withMaxRunTime(Duration.ofMinutes(30));
            RunResult<Void> result = runner.run(spec, () -> sendAll(invoices));
            result.skipReason().ifPresent(reason -> System.out.println("Skipped: " + reason));
        }
        assertThat(sent).hasSize(1);
    }
}
