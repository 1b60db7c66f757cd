package io.exclusiveschedule.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.test.server.RedisServer;
import io.exclusiveschedule.test.server.SqlServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackendsTest {

    @Test
    void aJobRunsOnJdbcWithNoSettingAtAll() throws Exception {
        try (Node node = Launch.on("jdbc").start()) {
            assertTicksOn(node, "jdbc");
        }
    }

    @ParameterizedTest
    @CsvSource({"redis, Redis at", "redis-registry, RedisLockRegistry", "redisson, RLock"})
    void aJobRunsOnRedisWithOnlyTheAddressSet(String backend, String store) throws Exception {
        try (RedisServer redis = RedisServer.start();
                Node node = Launch.on(backend).with(redis).start()) {
            assertTicksOn(node, store);
            assertThat(redis.command("KEYS", "exclusive-schedule*")).contains("cron");
        }
    }

    @Test
    void aJobRunsWithLazyInitialization() throws Exception {
        try (Node node =
                Launch.on("jdbc").set("spring.main.lazy-initialization", "true").start()) {
            assertTicksOn(node, "jdbc");
        }
    }

    @Test
    void promise7_twoBackendsAndNoChoiceStopStartUpWithAReportNamingBoth() throws Exception {
        try (RedisServer redis = RedisServer.start();
                Node node = Launch.on("jdbc", "redis").with(redis).start()) {
            assertThat(node.awaitExit()).isEqualTo(1);
            assertThat(node.output())
                    .containsSubsequence("APPLICATION FAILED TO START", "jdbc and redis", "exclusive-schedule.backend")
                    .doesNotContain("\tat ");
            assertThat(node.ticks()).isEmpty();
        }
    }

    @Test
    void promise5_aRedisLockFencesCommitsToTheDatabase() throws Exception {
        try (RedisServer redis = RedisServer.start();
                SqlServer database = SqlServer.start(SqlServer.Kind.H2);
                Connection connection = database.connect();
                Statement sql = connection.createStatement()) {
            sql.execute("CREATE TABLE invoice (token BIGINT)");
            try (Node node = Launch.on("jdbc", "redis")
                    .with(redis)
                    .with(database)
                    .set("exclusive-schedule.backend", "redis")
                    .set("spring.profiles.active", "fenced")
                    .start()) {
                assertTicksOn(node, "Redis at");
                node.letJobGoOn();
                String committed = node.awaitSaid("uncommitted", 2).get(0);

                // What a newer holder does before it starts.
                sql.execute("UPDATE exclusive_fence SET token = token + 1");
                node.letJobGoOn();

                assertThat(node.awaitSaid("finished billing", 2).get(1)).contains("FencedOutException");
                try (ResultSet invoices = sql.executeQuery("SELECT LISTAGG(token) FROM invoice")) {
                    assertThat(invoices.next()).isTrue();
                    assertThat(invoices.getString(1)).isEqualTo(committed);
                }
            }
        }
    }

    private static void assertTicksOn(Node node, String store) throws Exception {
        node.awaitSaid("finished cron SUCCEEDED", 2);

        assertThat(node.output()).containsPattern("Guarding \\[.*cron] on " + store);
        assertThat(node.ticks()).doesNotHaveDuplicates().isSorted().allMatch(tick -> tick.toEpochMilli() % 1000 == 0);
    }
}
