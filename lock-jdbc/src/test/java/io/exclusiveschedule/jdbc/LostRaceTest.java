package io.exclusiveschedule.jdbc;

import static io.exclusiveschedule.jdbc.Requests.acquire;
import static io.exclusiveschedule.jdbc.Requests.direct;
import static io.exclusiveschedule.jdbc.Requests.held;
import static io.exclusiveschedule.jdbc.Requests.onTick;
import static io.exclusiveschedule.jdbc.Requests.release;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.test.server.SqlServer.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;

/** Nodes that fire together meet at the row. On PostgreSQL, the statement that waits there has an older snapshot. */
class LostRaceTest {

    @Test
    void theLoserIsShownWhatTheWinnerWrote() throws Exception {
        Acquisition answer = afterARivalHasSet("state = 'won=1'", direct("job"));

        assertThat(answer)
                .isInstanceOfSatisfying(
                        Acquisition.Outdated.class,
                        outdated -> assertThat(outdated.record().state()).isEqualTo("won=1"));
    }

    @Test
    void aGrantThatWaitedForLongerThanItsLeaseIsStillReported() throws Exception {
        LockSpec brief = LockSpec.named("job").withLockAtMostFor(Duration.ofMillis(100));

        assertThat(afterARivalHasSet("token = token", LockRequest.of(brief, "owner", "node")))
                .isInstanceOf(Acquisition.Granted.class);
    }

    private static Acquisition afterARivalHasSet(String assignment, LockRequest request) throws SQLException {
        try (TestDatabase database = new TestDatabase(Kind.POSTGRESQL)) {
            JdbcLockProvider provider = database.provider();
            release(provider, held(provider, "job"), Outcome.SUCCEEDED);
            Claim claim = onTick(provider, request);
            JdbcTemplate sql = new JdbcTemplate(database.pool());
            String waiting = "SELECT COUNT(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE '%."
                    + database.table + " %' AND query_start < now() - INTERVAL '200 ms'";

            try (Connection rival = database.lockRow("job")) {
                Sql.send(rival, "UPDATE " + database.table + " SET " + assignment);
                CompletableFuture<Acquisition> answer = CompletableFuture.supplyAsync(() -> acquire(provider, claim));
                await().atMost(TestDatabase.AMPLE_LIMIT).until(() -> sql.queryForObject(waiting, Integer.class) == 1);
                rival.commit();
                return answer.join();
            }
        }
    }
}
