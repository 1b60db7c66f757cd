package io.exclusiveschedule.redis.testing;

import static io.exclusiveschedule.redis.testing.Requests.PATIENCE;

import io.lettuce.core.resource.ClientResources;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisNode;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisClientConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** The clients of Spring Data Redis, with timeouts so long that only the provider's own can end a call. */
public enum Client {
    LETTUCE,
    JEDIS;

    private static final ClientResources EVENT_LOOPS = ClientResources.create();

    @SuppressWarnings("ImmutableEnumChecker")
    private final Map<Target, RedisConnectionFactory> shared = new ConcurrentHashMap<>();

    /** This JVM's factory for that target. */
    public RedisConnectionFactory shared(Target target) {
        return shared.computeIfAbsent(target, this::start);
    }

    public RedisConnectionFactory connect(Target target, Closer closer) {
        RedisConnectionFactory factory = start(target);
        closer.add(((DisposableBean) factory)::destroy);
        return factory;
    }

    private RedisConnectionFactory start(Target target) {
        RedisConfiguration where = configuration(target);
        if (this == LETTUCE) {
            LettuceConnectionFactory factory = new LettuceConnectionFactory(
                    where,
                    LettuceClientConfiguration.builder()
                            .clientResources(EVENT_LOOPS)
                            .shutdownTimeout(Duration.ZERO)
                            .build());
            factory.afterPropertiesSet();
            return factory;
        }
        JedisClientConfiguration pooled = JedisClientConfiguration.builder()
                .readTimeout(PATIENCE)
                .connectTimeout(PATIENCE)
                .usePooling()
                .build();
        JedisConnectionFactory factory = switch (target.topology()) {
            case SINGLE -> new JedisConnectionFactory((RedisStandaloneConfiguration) where, pooled);
            case SENTINEL -> new JedisConnectionFactory((RedisSentinelConfiguration) where, pooled);
            case CLUSTER -> new JedisConnectionFactory((RedisClusterConfiguration) where, pooled);
        };
        factory.afterPropertiesSet();
        return factory;
    }

    private static RedisConfiguration configuration(Target target) {
        return switch (target.topology()) {
            case SENTINEL -> new RedisSentinelConfiguration(target.masterName(), Set.copyOf(target.addresses()));
            case CLUSTER -> new RedisClusterConfiguration(target.addresses());
            case SINGLE -> {
                RedisNode node = RedisNode.fromString(target.addresses().get(0));
                RedisStandaloneConfiguration single = new RedisStandaloneConfiguration(node.getHost(), node.getPort());
                if (target.user() != null) {
                    single.setUsername(target.user());
                    single.setPassword(Target.PASSWORD);
                }
                yield single;
            }
        };
    }
}
