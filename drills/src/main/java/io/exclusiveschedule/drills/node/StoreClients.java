package io.exclusiveschedule.drills.node;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.zaxxer.hikari.HikariDataSource;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.ClusterTopologyRefreshOptions;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.Delay;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.jdbc.support.JdbcTransactionManager;

/** The clients that an application would have anyway, with few threads, and as quick to reconnect as the lease is short. */
@Configuration(proxyBeanMethods = false)
class StoreClients {

    private final boolean tls;

    StoreClients(@Value("${drill.tls:false}") boolean tls) {
        this.tls = tls;
    }

    @Bean
    @ConfigurationProperties("drill.sql")
    HikariDataSource dataSource() {
        HikariDataSource pool = new HikariDataSource();
        pool.setMinimumIdle(2);
        pool.setConnectionTimeout(1_000);
        pool.setValidationTimeout(500);
        // As the manual advises for PostgreSQL: a stranded login would otherwise block the pool for good.
        pool.addDataSourceProperty("loginTimeout", "2");
        return pool;
    }

    @Bean
    JdbcTransactionManager transactionManager(DataSource dataSource) {
        return new JdbcTransactionManager(dataSource);
    }

    @Bean
    @ConditionalOnProperty("drill.lettuce-port")
    LettuceConnectionFactory redisConnectionFactory(@Value("${drill.lettuce-port}") int port) {
        var client = lettuce();
        if (tls) {
            client.useSsl();
        }
        return new LettuceConnectionFactory(new RedisStandaloneConfiguration("127.0.0.1", port), client.build());
    }

    /** With topology refresh, as the manual advises. */
    @Bean
    @ConditionalOnProperty("drill.redis-cluster")
    LettuceConnectionFactory redisClusterConnectionFactory(@Value("${drill.redis-cluster}") String[] seeds) {
        var options = ClusterClientOptions.builder()
                .topologyRefreshOptions(ClusterTopologyRefreshOptions.builder()
                        .enablePeriodicRefresh(Duration.ofSeconds(1))
                        .build())
                .build();
        return new LettuceConnectionFactory(
                new RedisClusterConfiguration(List.of(seeds)),
                lettuce().clientOptions(options).build());
    }

    private static LettuceClientConfiguration.LettuceClientConfigurationBuilder lettuce() {
        return LettuceClientConfiguration.builder()
                .clientResources(ClientResources.builder()
                        .reconnectDelay(Delay.constant(Duration.ofMillis(200)))
                        .build());
    }

    @Bean
    @ConditionalOnProperty("drill.mongo-uri")
    MongoClient mongo(@Value("${drill.mongo-uri}") String uri) {
        return MongoClients.create(uri + "&heartbeatFrequencyMS=500");
    }

    @Bean
    @ConditionalOnProperty("drill.redisson-port")
    RedissonClient redisson(@Value("${drill.redisson-port}") int port) {
        Config config = new Config()
                .setLazyInitialization(true)
                .setNettyThreads(2)
                .setThreads(2)
                .setCodec(StringCodec.INSTANCE);
        config.useSingleServer()
                .setAddress((tls ? "rediss" : "redis") + "://127.0.0.1:" + port)
                .setConnectionMinimumIdleSize(2);
        return Redisson.create(config);
    }
}
