package io.exclusiveschedule.redisson;

import static io.exclusiveschedule.redis.testing.Requests.HELD;
import static io.exclusiveschedule.redis.testing.Requests.PATIENT;
import static io.exclusiveschedule.redis.testing.Requests.hold;
import static io.exclusiveschedule.redis.testing.Requests.newJob;
import static io.exclusiveschedule.redis.testing.Requests.recordKey;
import static io.exclusiveschedule.redis.testing.Requests.request;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.redis.RedisLockSettings;
import io.exclusiveschedule.redis.testing.LibraryBackendSuite;
import io.exclusiveschedule.redis.testing.SlimClassPath;
import io.exclusiveschedule.redis.testing.Target;
import io.exclusiveschedule.test.server.RedisServer;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.codec.SerializationCodec;
import org.redisson.config.Config;

class RedissonBackendTest extends LibraryBackendSuite<RedissonLockProvider> {

    @Override
    protected RedissonLockProvider connect(Target target, RedisLockSettings settings) {
        return new RedissonLockProvider(Clients.connect(Clients.config(target), closer), settings);
    }

    @Override
    protected String aclUser() {
        return "redisson";
    }

    @Override
    protected Lock handWritten(String name) {
        return Clients.shared(Target.single()).getLock(name);
    }

    @Override
    protected String libraryKey(String name) {
        return name;
    }

    @Test
    void promise1_theThreadThatHoldsAnRLockByHandDoesNotReenterItAsAJob() {
        Lock lock = handWritten(job.name());
        assertThat(lock.tryLock()).isTrue();

        assertThat(new RedissonLockProvider(Clients.shared(Target.single()), PATIENT).tryAcquire(request(job)))
                .isEqualTo(HELD);
        lock.unlock();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void worksWithTheApplicationsCodecAndNameMapper(boolean cluster) throws Exception {
        Target target = cluster ? Target.cluster() : Target.single();
        Config config = Clients.config(target).setCodec(new SerializationCodec());
        prefixNames(cluster ? config.useClusterServers() : config.useSingleServer(), "shop:");
        RedissonClient client = Clients.connect(config, closer);
        RedissonLockProvider provider = new RedissonLockProvider(client, PATIENT);
        LockSpec tenant = job.withDynamicName(job.name() + "-a");

        LockRequest lease = hold(provider, tenant);

        assertThat(target.command("HGET", "shop:" + recordKey(tenant.name()), "owner"))
                .isEqualTo(lease.owner());
        assertThat(client.getLock(tenant.name()).isLocked()).isTrue();
        assertThat(provider.renew(List.of(lease))).containsExactly(Renewal.RENEWED);
        assertThat(provider.list(job.name(), 10).records()).containsOnlyKeys(tenant.name());
        assertThat(provider.release(lease, Outcome.SUCCEEDED)).isTrue();
        assertThat(client.getLock(tenant.name()).isLocked()).isFalse();
    }

    @Test
    void needsNoSpring() throws Exception {
        assertThat(SlimClassPath.without(
                        "(spring|lettuce|redisson-spring)-.*",
                        WithRedissonAlone.class,
                        RedisServer.shared().address()))
                .startsWith("RLock on Redis");
    }

    public static final class WithRedissonAlone implements UnaryOperator<String> {
        @Override
        public String apply(String address) {
            RedissonClient client =
                    Redisson.create(Clients.config(new Target(Target.Topology.SINGLE, List.of(address), null, null)));
            try {
                RedissonLockProvider provider = new RedissonLockProvider(client, PATIENT);
                provider.release(hold(provider, newJob()), Outcome.SUCCEEDED);
                return provider.toString();
            } finally {
                client.shutdown();
            }
        }
    }

    // By reflection, because NameMapper is in one package in Redisson 3 and in another in 4.
    private static void prefixNames(Object servers, String prefix) throws Exception {
        Method setter = Stream.of(servers.getClass().getMethods())
                .filter(method -> method.getName().equals("setNameMapper"))
                .findFirst()
                .orElseThrow();
        Class<?>[] mapper = setter.getParameterTypes();
        setter.invoke(
                servers,
                Proxy.newProxyInstance(
                        mapper[0].getClassLoader(),
                        mapper,
                        (proxy, method, arguments) -> method.getName().equals("map")
                                ? prefix + arguments[0]
                                : ((String) arguments[0]).substring(prefix.length())));
    }
}
