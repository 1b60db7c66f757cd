package io.exclusiveschedule.redis;

import io.exclusiveschedule.redis.internal.SpringDataClient;
import io.exclusiveschedule.redis.support.RedisRecordStore;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/**
 * Keeps the locks in Redis or Valkey, with one round trip for each step: a single server, Sentinel or Cluster, through
 * Lettuce or Jedis.
 *
 * <p>A failover or a restart without data can drop a lease, since no step waits for a replica. Its holder hears at its
 * next renewal, and another node may start before that; {@code fenced} keeps the stale holder from committing.
 *
 * <p>While Redis is silent, up to eight threads wait on the application's client, and as many on the provider's own
 * copy of it. At most one copy is opened a second, with one connection to a master with Lettuce and up to 8 with Jedis.
 * A Jedis pool that the application has used up counts as silence. A claim carries its caller's deadline, so a server
 * that reads it late grants nothing.
 */
public final class RedisLockProvider extends RedisRecordStore implements AutoCloseable {

    private final SpringDataClient scripts;

    /** With {@link RedisLockSettings#defaults()}. Does not connect yet. */
    public RedisLockProvider(RedisConnectionFactory connectionFactory) {
        this(connectionFactory, RedisLockSettings.defaults());
    }

    /** Does not connect yet. */
    public RedisLockProvider(RedisConnectionFactory connectionFactory, RedisLockSettings settings) {
        this(new SpringDataClient(connectionFactory, settings.timeLimit()), settings);
    }

    private RedisLockProvider(SpringDataClient scripts, RedisLockSettings settings) {
        super(scripts, settings);
        this.scripts = scripts;
    }

    /** Ends this provider's threads, and closes any connections that it opened itself. The connection factory stays open. */
    @Override
    public void close() {
        scripts.close();
    }
}
