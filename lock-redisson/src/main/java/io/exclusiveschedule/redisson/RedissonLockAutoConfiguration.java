package io.exclusiveschedule.redisson;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.redis.support.BackendCondition;
import io.exclusiveschedule.redis.support.RedisLockProperties;
import org.redisson.api.RedissonClient;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;

/** Gives an application that has a {@link RedissonClient} a {@link RedissonLockProvider}. */
@AutoConfiguration(
        afterName = {
            "org.redisson.spring.starter.RedissonAutoConfigurationV2",
            "org.redisson.spring.starter.RedissonAutoConfigurationV4"
        })
@ConditionalOnClass(RedissonClient.class)
@ConditionalOnBean(RedissonClient.class)
@Conditional(RedissonLockAutoConfiguration.Chosen.class)
@EnableConfigurationProperties(RedisLockProperties.class)
public final class RedissonLockAutoConfiguration {

    RedissonLockAutoConfiguration() {}

    @Bean
    @ConditionalOnMissingBean(LockProvider.class)
    RedissonLockProvider exclusiveScheduleLockProvider(RedissonClient redisson, RedisLockProperties properties) {
        return new RedissonLockProvider(redisson, properties.toSettings());
    }

    static final class Chosen extends BackendCondition {
        Chosen() {
            super("redisson");
        }
    }
}
