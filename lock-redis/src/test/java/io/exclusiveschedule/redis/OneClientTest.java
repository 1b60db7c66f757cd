package io.exclusiveschedule.redis;

import static io.exclusiveschedule.redis.testing.Requests.PATIENT;
import static io.exclusiveschedule.redis.testing.Requests.hold;
import static io.exclusiveschedule.redis.testing.Requests.newJob;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.redis.testing.SlimClassPath;
import io.exclusiveschedule.test.server.RedisServer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisNode;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

class OneClientTest {

    private final String address = RedisServer.shared().address();

    @Test
    void jedisNeedsNoLettuceAndNoBoot() throws Exception {
        assertThat(SlimClassPath.without("(lettuce|spring-boot)-.*", WithJedis.class, address))
                .startsWith("Redis at " + address);
    }

    @Test
    void lettuceNeedsNoJedisAndNoBoot() throws Exception {
        assertThat(SlimClassPath.without("(jedis|spring-boot)-.*", WithLettuce.class, address))
                .startsWith("Redis at " + address);
    }

    public static final class WithJedis implements UnaryOperator<String> {
        @Override
        public String apply(String address) {
            JedisConnectionFactory factory = new JedisConnectionFactory(server(address));
            factory.afterPropertiesSet();
            try {
                return lockThrough(factory);
            } finally {
                factory.destroy();
            }
        }
    }

    public static final class WithLettuce implements UnaryOperator<String> {
        @Override
        public String apply(String address) {
            LettuceConnectionFactory factory = new LettuceConnectionFactory(server(address));
            factory.afterPropertiesSet();
            try {
                return lockThrough(factory);
            } finally {
                factory.destroy();
            }
        }
    }

    private static RedisStandaloneConfiguration server(String address) {
        RedisNode node = RedisNode.fromString(address);
        return new RedisStandaloneConfiguration(node.getHost(), node.getPort());
    }

    private static String lockThrough(RedisConnectionFactory factory) {
        try (RedisLockProvider provider = new RedisLockProvider(factory, PATIENT)) {
            hold(provider, newJob());
            return provider.toString();
        }
    }
}
