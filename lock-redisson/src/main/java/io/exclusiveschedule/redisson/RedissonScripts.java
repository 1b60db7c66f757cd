package io.exclusiveschedule.redisson;

import io.exclusiveschedule.redis.support.ClientSwitch;
import io.exclusiveschedule.redis.support.Deadline;
import io.exclusiveschedule.redis.support.LuaScript;
import io.exclusiveschedule.redis.support.ScriptRunner;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.BaseConfig;
import org.redisson.config.BaseMasterSlaveServersConfig;
import org.redisson.config.Config;
import org.redisson.config.ReadMode;
import org.redisson.config.SubscriptionMode;

/** Redis through the application's Redisson client, or through a copy once that has gone silent. */
final class RedissonScripts implements ScriptRunner, ClientSwitch.Source<RedissonSession> {

    private static final int THREADS = 2;

    final Duration timeLimit;
    private final RedissonSession original;
    private final ClientSwitch<RedissonSession> clients;

    RedissonScripts(RedissonClient redisson, Duration timeLimit) {
        this.original = new RedissonSession(redisson, timeLimit);
        this.timeLimit = timeLimit;
        this.clients = new ClientSwitch<>(this, timeLimit);
    }

    @Override
    public List<String> run(LuaScript script, List<String> keys, List<String> arguments, Deadline deadline) {
        return call(
                deadline,
                session -> deadline.await(session.<List<String>>send(script.source(), keys, arguments.toArray())));
    }

    <T> T call(Deadline deadline, Function<RedissonSession, T> call) {
        return clients.call(deadline, session -> {
            session.awaitConnection(deadline);
            return call.apply(session);
        });
    }

    @Override
    public void awaitConnection() {
        clients.awaitConnection();
    }

    @Override
    public RedissonSession original() {
        return original;
    }

    /** One for a single server, Sentinel or Cluster is. */
    @Override
    public boolean isCopyable() {
        Config config = original.client.getConfig();
        return (config.isSingleConfig() || config.isSentinelConfig() || config.isClusterConfig())
                && !original.client.isShuttingDown();
    }

    /** With far fewer threads and connections than the default. */
    @Override
    public RedissonSession openCopy(Duration timeout) {
        Config config = new Config(original.client.getConfig());
        config.setThreads(THREADS)
                .setNettyThreads(THREADS)
                .setLazyInitialization(false)
                .setConnectionListener(null);
        BaseConfig<?> servers = config.isSingleConfig()
                ? config.useSingleServer()
                        .setConnectionMinimumIdleSize(1)
                        .setConnectionPoolSize(RedissonLockProvider.EXTENSIONS_IN_FLIGHT)
                        .setSubscriptionConnectionMinimumIdleSize(0)
                : mastersOnly(config.isSentinelConfig() ? config.useSentinelServers() : config.useClusterServers());
        int millis = (int) Math.min(timeout.toMillis(), Integer.MAX_VALUE);
        servers.setConnectTimeout(millis);
        servers.setTimeout(millis);
        servers.setRetryAttempts(0);
        return new RedissonSession(Redisson.create(config), timeLimit);
    }

    @Override
    public void close(RedissonSession copy) {
        copy.client.shutdown(0, 5, TimeUnit.SECONDS);
    }

    @Override
    public String toString() {
        return "Redis through Redisson";
    }

    private static BaseConfig<?> mastersOnly(BaseMasterSlaveServersConfig<?> servers) {
        servers.setReadMode(ReadMode.MASTER);
        servers.setSubscriptionMode(SubscriptionMode.MASTER);
        servers.setMasterConnectionMinimumIdleSize(1);
        servers.setMasterConnectionPoolSize(RedissonLockProvider.EXTENSIONS_IN_FLIGHT);
        servers.setSubscriptionConnectionMinimumIdleSize(0);
        return servers;
    }
}
