package io.exclusiveschedule.redis.support;

import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.redis.RedisLockSettings;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * Boot's view of {@link RedisLockSettings}; null stands for the default.
 *
 * @param keyPrefix see {@link RedisLockSettings#withKeyPrefix}
 * @param timeLimit see {@link RedisLockSettings#withTimeLimit}
 * @param idleExpiry see {@link RedisLockSettings#withIdleExpiry}
 */
@ConfigurationProperties("exclusive-schedule.redis")
public record RedisLockProperties(
        @Nullable String keyPrefix,
        @Nullable Duration timeLimit,
        @Nullable Duration idleExpiry) {

    /** Checks the values. */
    public RedisLockSettings toSettings() {
        RedisLockSettings defaults = RedisLockSettings.defaults();
        return defaults.withKeyPrefix(requireNonNullElse(keyPrefix, defaults.keyPrefix()))
                .withTimeLimit(requireNonNullElse(timeLimit, defaults.timeLimit()))
                .withIdleExpiry(requireNonNullElse(idleExpiry, defaults.idleExpiry()));
    }
}
