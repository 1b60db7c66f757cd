package io.exclusiveschedule.jdbc;

import static io.exclusiveschedule.jdbc.Requests.acquire;
import static io.exclusiveschedule.jdbc.Requests.direct;
import static io.exclusiveschedule.jdbc.Requests.held;
import static io.exclusiveschedule.jdbc.Requests.onTick;
import static io.exclusiveschedule.jdbc.Requests.recordOf;
import static io.exclusiveschedule.jdbc.Requests.release;
import static io.exclusiveschedule.jdbc.Requests.spec;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.test.server.SqlServer;
import io.exclusiveschedule.test.server.SqlServer.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** A write that PostgreSQL's synchronous standby has not confirmed would not survive a failover. */
@Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SynchronousStandbyTest {
    private static final String WAITING = " FROM pg_stat_activity WHERE wait_event = 'SyncRep'";

    private static SqlServer server;

    private final TestDatabase database = new TestDatabase(server);
    // Its commits do not wait, so it can set the scene.
    private final DataSource local = database.pool(pool -> pool.setConnectionInitSql("SET synchronous_commit = local"));
    private final JdbcLockProvider otherNode = database.builder(local).build();
    private final JdbcTemplate monitor = new JdbcTemplate(local);

    @BeforeAll
    static void start() throws SQLException {
        server = SqlServer.start(Kind.POSTGRESQL);
        try (Connection connection = server.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("ALTER SYSTEM SET synchronous_standby_names = 'absent'");
        }
        server.stop();
        server.startAgain();
        // The server begins to wait for standbys a moment after it begins to take connections.
        try (TestDatabase database = new TestDatabase(server)) {
            JdbcTemplate monitor = new JdbcTemplate(database.pool());
            await().atMost(TestDatabase.AMPLE_LIMIT)
                    .until(() -> !monitor.queryForList(
                                    "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'CheckpointerMain'")
                            .isEmpty());
        }
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @AfterEach
    void disconnect() {
        database.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyWriteIsAStoreFailureAndLeavesNoProcessWaiting(boolean wrapped) {
        Stream.of("free", "claimed", "paused")
                .forEach(name -> release(otherNode, held(otherNode, name), Outcome.FAILED));
        LockRequest renewed = held(otherNode, "renewed");
        LockRequest released = Requests.of(spec("released").withDurableRelease(true));
        acquire(otherNode, released);
        Claim claim = onTick(otherNode, direct("claimed"));
        LockRecord unpaused = recordOf(otherNode, "paused");
        // Without the warning, only the time tells that a commit was cut short.
        DataSource pool = database.pool(settings -> settings.setConnectionInitSql("SET client_min_messages = error"));
        DataSource dataSource = wrapped ? new DelegatingDataSource(pool) : pool;
        JdbcLockProvider provider = database.impatient(dataSource);

        Stream.<Runnable>of(
                        () -> acquire(provider, direct("free")),
                        () -> provider.renew(List.of(renewed)),
                        () -> release(provider, released, Outcome.SUCCEEDED),
                        () -> provider.replace(unpaused, unpaused),
                        () -> acquire(provider, claim))
                .map(write -> CompletableFuture.runAsync(write, task -> new Thread(task).start()))
                .toList()
                .forEach(write -> assertThatThrownBy(write::join).hasCauseInstanceOf(LockStoreException.class));

        await().atMost(TestDatabase.AMPLE_LIMIT)
                .until(() -> monitor.queryForList("SELECT pid" + WAITING).isEmpty());
    }

    @Test
    void aWaitThatAnAdministratorCancelsIsNoGrant() {
        release(otherNode, held(otherNode, "job"), Outcome.SUCCEEDED);
        JdbcLockProvider provider = database.provider();
        CompletableFuture<Acquisition> answer = CompletableFuture.supplyAsync(() -> acquire(provider, direct("job")));

        await().atMost(TestDatabase.AMPLE_LIMIT).until(() -> {
            monitor.queryForList("SELECT pg_cancel_backend(pid)" + WAITING);
            return answer.isDone();
        });

        assertThatThrownBy(answer::join).hasMessageContaining("no synchronous standby has confirmed");
    }
}
