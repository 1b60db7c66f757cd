package io.exclusiveschedule.jdbc;

import static io.exclusiveschedule.jdbc.Requests.recordOf;
import static io.exclusiveschedule.jdbc.Requests.release;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;

/** Fencing by hand, as the manual shows it. */
class TokenFencingTest {

    private final JdbcTemplate jdbc = new JdbcTemplate(SetUpTest.inMemory());

    private void publish(String body) {
        long token = Lease.current().token();
        int written =
                jdbc.update("UPDATE report SET body = ?, token = ? WHERE id = 1 AND token <= ?", body, token, token);
        if (written == 0) {
            throw new IllegalStateException("A newer holder has published");
        }
    }

    @Test
    void promise5_aResourceThatComparesTokensRefusesAStaleHolder() {
        jdbc.execute(
                "CREATE TABLE report (id INT, body VARCHAR(20), token BIGINT); INSERT INTO report VALUES (1, '', 0)");
        InMemoryLockProvider store = new InMemoryLockProvider();
        LockSpec spec = Requests.spec("report");
        try (ExclusiveRunner old = ExclusiveRunner.builder(store).build();
                ExclusiveRunner successor = ExclusiveRunner.builder(store).build()) {

            assertThatThrownBy(() -> old.run(spec, () -> {
                        publish("draft");
                        LockRecord.LeasePart holder = recordOf(store, "report").lease();
                        release(store, LockRequest.of(spec, holder.owner(), holder.node()), Outcome.FORCED);
                        CompletableFuture.runAsync(() -> successor.run(spec, () -> publish("fresh")))
                                .join();
                        publish("stale");
                    }))
                    .hasMessage("A newer holder has published");
        }

        assertThat(jdbc.queryForObject("SELECT body FROM report", String.class)).isEqualTo("fresh");
    }
}
