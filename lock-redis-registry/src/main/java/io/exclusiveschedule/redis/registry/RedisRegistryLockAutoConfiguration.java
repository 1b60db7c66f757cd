package io.exclusiveschedule.redis.registry;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.redis.RedisLockSettings;
import io.exclusiveschedule.redis.support.BackendCondition;
import io.exclusiveschedule.redis.support.RedisLockProperties;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.integration.redis.util.RedisLockRegistry;

/** Gives an application that has a {@link RedisConnectionFactory} a {@link RedisRegistryLockProvider}. */
@AutoConfiguration(
        afterName = {
            "org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration",
            "org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration",
            "org.redisson.spring.starter.RedissonAutoConfigurationV2",
            "org.redisson.spring.starter.RedissonAutoConfigurationV4"
        })
@ConditionalOnClass(RedisLockRegistry.class)
@ConditionalOnBean(RedisConnectionFactory.class)
@Conditional(RedisRegistryLockAutoConfiguration.Chosen.class)
@EnableConfigurationProperties(RedisLockProperties.class)
public final class RedisRegistryLockAutoConfiguration {

    private static final String REGISTRY_KEY = "exclusive-schedule.redis.registry-key";

    RedisRegistryLockAutoConfiguration() {}

    @Bean
    @ConditionalOnMissingBean(LockProvider.class)
    RedisRegistryLockProvider exclusiveScheduleLockProvider(
            RedisConnectionFactory connectionFactory, RedisLockProperties properties, ApplicationContext context) {
        RedisLockSettings settings = properties.toSettings();
        String registryKey = context.getEnvironment().getProperty(REGISTRY_KEY);
        if (registryKey == null) {
            registryKey = settings.keyPrefix() + ":registry";
            String[] own = context.getBeanNamesForType(RedisLockRegistry.class, true, false);
            if (own.length > 0) {
                throw new IllegalStateException("Jobs would not exclude the locks of the RedisLockRegistry bean \""
                        + own[0] + "\": set " + REGISTRY_KEY + " to its key, or to " + registryKey
                        + " to keep them apart");
            }
        }
        return new RedisRegistryLockProvider(connectionFactory, registryKey.strip(), settings);
    }

    static final class Chosen extends BackendCondition {
        Chosen() {
            super("redis-registry");
        }
    }
}
