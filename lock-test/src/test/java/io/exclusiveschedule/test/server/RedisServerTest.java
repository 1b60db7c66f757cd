package io.exclusiveschedule.test.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.UncheckedIOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class RedisServerTest {

    @Test
    void aRestartEmptiesAServerWithoutPersistence() {
        try (RedisServer redis = RedisServer.start("--requirepass", "secret")) {
            redis.command("RPUSH", "list", "один", "two");
            assertThat(redis.command("LRANGE", "list", "0", "-1")).isEqualTo("один\ntwo");
            assertThatThrownBy(() -> redis.command("GET", "list")).hasMessageContaining("WRONGTYPE");
            assertThatThrownBy(redis::startAgain).hasMessageContaining("call stop() or kill() first");
            redis.stop();
            assertThatThrownBy(() -> redis.command("PING")).isInstanceOf(UncheckedIOException.class);
            redis.startAgain();
            assertThat(redis.command("DBSIZE")).isEqualTo("0");
        }
    }

    @Test
    void anAppendOnlyServerKeepsItsDataOverACrash() {
        try (RedisServer redis = RedisServer.startAppendOnly()) {
            redis.command("SET", "key", "kept");
            redis.kill();
            redis.startAgain();
            assertThat(redis.command("GET", "key")).isEqualTo("kept");
        }
    }

    @Test
    void aServerThatCannotStartShowsItsLog() {
        assertThatThrownBy(() -> RedisServer.start("--no-such-option", "1"))
                .hasMessageContaining("did not start")
                .hasMessageContaining("no-such-option");
    }

    @Test
    void theSharedServerOutlivesAClose() {
        RedisServer.shared().close();
        assertThat(RedisServer.shared().command("PING")).isEqualTo("PONG");
    }

    @Test
    void aClusterSpreadsKeysOverThreeMasters() {
        try (RedisCluster cluster = RedisCluster.start()) {
            RedisServer last = cluster.nodes().get(2);
            assertThatThrownBy(() -> cluster.nodes().get(0).command("SET", "foo", "1"))
                    .hasMessage("MOVED 12182 " + last.address());
            assertThat(last.command("SET", "foo", "1")).isEqualTo("OK");
        }
    }

    @Test
    void aFailoverPromotesTheReplica() {
        try (RedisSentinel group = RedisSentinel.start()) {
            RedisServer replica = group.replica();
            group.master().command("SET", "count", "1");
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> replica.command("GET", "count").equals("1"));
            group.failOver();
            assertThat(group.master()).isSameAs(replica);
            assertThat(replica.command("INCR", "count")).isEqualTo("2");
        }
    }
}
