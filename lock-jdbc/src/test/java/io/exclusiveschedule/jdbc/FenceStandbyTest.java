package io.exclusiveschedule.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.test.server.SqlServer;
import java.time.Duration;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;

class FenceStandbyTest {
    @Test
    void promise5_aRaiseThatNoSynchronousStandbyHasConfirmedIsAFailure() {
        try (SqlServer server = SqlServer.start(SqlServer.Kind.POSTGRESQL)) {
            DataSource dataSource = new DriverManagerDataSource(server.jdbcUrl(), server.username(), server.password());
            JdbcTemplate jdbc = new JdbcTemplate(dataSource);
            Fence fence = FencedApplication.fenceOn(new JdbcTransactionManager(dataSource))
                    .timeLimit(Duration.ofSeconds(2))
                    .build();
            TestDatabase.eventually(() -> fence.raise("job", 1));
            jdbc.execute("ALTER SYSTEM SET synchronous_standby_names = 'absent'");
            server.stop();
            server.startAgain();
            // The server begins to wait for standbys a moment after it begins to take connections.
            await().atMost(TestDatabase.AMPLE_LIMIT)
                    .until(() -> !jdbc.queryForList(
                                    "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'CheckpointerMain'")
                            .isEmpty());

            assertThatThrownBy(() -> fence.raise("job", 2)).isInstanceOf(LockStoreException.class);

            jdbc.execute("ALTER SYSTEM RESET synchronous_standby_names");
            jdbc.execute("SELECT pg_reload_conf()");
            assertThat(TestDatabase.eventually(() -> fence.raise("job", 3))).isPresent();
        }
    }
}
