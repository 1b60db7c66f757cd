package io.exclusiveschedule.redis;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.redis.support.BackendCondition;
import io.exclusiveschedule.redis.support.RedisLockProperties;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** Gives an application that has a {@link RedisConnectionFactory} a {@link RedisLockProvider}. */
@AutoConfiguration(
        afterName = {
            "org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration",
            "org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration",
            "org.redisson.spring.starter.RedissonAutoConfigurationV2",
            "org.redisson.spring.starter.RedissonAutoConfigurationV4"
        })
@ConditionalOnClass(RedisConnectionFactory.class)
@ConditionalOnBean(RedisConnectionFactory.class)
@Conditional(RedisLockAutoConfiguration.Chosen.class)
@EnableConfigurationProperties(RedisLockProperties.class)
public final class RedisLockAutoConfiguration {

    RedisLockAutoConfiguration() {}

    @Bean
    @ConditionalOnMissingBean(LockProvider.class)
    RedisLockProvider exclusiveScheduleLockProvider(
            RedisConnectionFactory connectionFactory, RedisLockProperties properties) {
        return new RedisLockProvider(connectionFactory, properties.toSettings());
    }

    static final class Chosen extends BackendCondition {
        Chosen() {
            super(
                    "redis",
                    "io.exclusiveschedule.redis.registry.RedisRegistryLockProvider",
                    "io.exclusiveschedule.redisson.RedissonLockProvider");
        }
    }
}
