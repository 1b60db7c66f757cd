package io.exclusiveschedule.redisson;

import static io.exclusiveschedule.redis.testing.Requests.HELD;
import static io.exclusiveschedule.redis.testing.Requests.PATIENCE;
import static io.exclusiveschedule.redis.testing.Requests.PATIENT;
import static io.exclusiveschedule.redis.testing.Requests.acquire;
import static io.exclusiveschedule.redis.testing.Requests.hold;
import static io.exclusiveschedule.redis.testing.Requests.newJob;
import static io.exclusiveschedule.redis.testing.Requests.recordKey;
import static io.exclusiveschedule.redis.testing.Requests.recordsOf;
import static io.exclusiveschedule.redis.testing.Requests.release;
import static io.exclusiveschedule.redis.testing.Requests.request;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.redis.RedisLockSettings;
import io.exclusiveschedule.redis.testing.LibraryBackendSuite;
import io.exclusiveschedule.redis.testing.SlimClassPath;
import io.exclusiveschedule.redis.testing.Target;
import io.exclusiveschedule.test.server.FaultyLink;
import io.exclusiveschedule.test.server.RedisSentinel;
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
    protected List<String> rulesOfTheClient() {
        return List.of("+ping");
    }

    @Override
    protected RedissonLockProvider connectLazily(Target target) {
        return new RedissonLockProvider(
                Clients.connect(Clients.config(target).setLazyInitialization(true), closer), PATIENT);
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

        assertThat(acquire(new RedissonLockProvider(Clients.shared(Target.single()), PATIENT), request(job)))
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
        assertThat(recordsOf(provider, job.name())).containsOnlyKeys(tenant.name());
        assertThat(release(provider, lease, Outcome.SUCCEEDED)).isTrue();
        assertThat(client.getLock(tenant.name()).isLocked()).isFalse();
    }

    @Test
    void promise7_aLazyClientOnASilentLinkFailsAtTheTimeLimit() {
        FaultyLink link = closer.add(
                FaultyLink.to(RedisServer.shared().host(), RedisServer.shared().port()));
        RedissonLockProvider provider = new RedissonLockProvider(
                Clients.connect(Clients.config(Target.of(link)).setLazyInitialization(true), closer), HASTY);
        link.goSilent();

        assertThatThrownBy(() -> acquire(provider, request(job))).hasMessageContaining("time-limit");

        link.heal();
        LockRequest next = request(job);
        onceHealed(() -> acquire(provider, next));
    }

    @Test
    void aClientOfOurOwnEndsWithTheApplications() {
        FaultyLink link = closer.add(
                FaultyLink.to(RedisServer.shared().host(), RedisServer.shared().port()));
        RedissonClient client = Clients.connect(Clients.config(Target.of(link)), closer);
        RedissonLockProvider provider = new RedissonLockProvider(client, HASTY);
        link.strandConnections();
        onceHealed(() -> provider.read(List.of()));

        client.shutdown(0, 5, SECONDS);

        await().atMost(PATIENCE).until(() -> link.openConnections() == 0);
    }

    @Test
    void whileAReplicaIsFrozenLeasesAreRenewedButNoneIsGrantedUnlessRedissonsCheckIsOff() {
        RedisSentinel sentinel = closer.add(RedisSentinel.start());
        Config config = Clients.config(Target.of(sentinel)).setSlavesSyncTimeout(100);
        RedissonLockProvider checking = new RedissonLockProvider(Clients.connect(config, closer), PATIENT);
        RedissonLockProvider trusting = new RedissonLockProvider(
                Clients.connect(new Config(config).setCheckLockSyncedSlaves(false), closer), PATIENT);
        LockRequest lease = request(job);
        onceHealed(() -> acquire(checking, lease));

        sentinel.replica().freeze();

        assertThat(checking.renew(List.of(lease))).containsExactly(Renewal.RENEWED);
        assertThatThrownBy(() -> hold(checking, newJob())).hasMessageContaining("None of slaves were synced");
        hold(trusting, newJob());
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
                release(provider, hold(provider, newJob()), Outcome.SUCCEEDED);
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
