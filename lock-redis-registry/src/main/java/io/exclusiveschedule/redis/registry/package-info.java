/** The backend that also holds a lock of Spring Integration's {@code RedisLockRegistry}. */
@NullMarked
package io.exclusiveschedule.redis.registry;

import org.jspecify.annotations.NullMarked;
