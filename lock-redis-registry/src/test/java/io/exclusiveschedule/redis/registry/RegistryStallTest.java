package io.exclusiveschedule.redis.registry;

import static io.exclusiveschedule.redis.testing.Requests.PATIENCE;
import static io.exclusiveschedule.redis.testing.Requests.PATIENT;
import static io.exclusiveschedule.redis.testing.Requests.acquire;
import static io.exclusiveschedule.redis.testing.Requests.hold;
import static io.exclusiveschedule.redis.testing.Requests.newJob;
import static io.exclusiveschedule.redis.testing.Requests.release;
import static io.exclusiveschedule.redis.testing.Requests.request;
import static io.exclusiveschedule.redis.testing.Requests.token;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.redis.testing.Client;
import io.exclusiveschedule.redis.testing.Closer;
import io.exclusiveschedule.redis.testing.Target;
import io.exclusiveschedule.test.server.FaultyLink;
import io.exclusiveschedule.test.server.RedisServer;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.data.redis.RedisConnectionFailureException;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.util.ReflectionUtils;

/** Faults that strike between the record's step and the registry's. */
class RegistryStallTest {

    @RegisterExtension
    final Closer closer = new Closer();

    private final LockSpec job = newJob();
    private final String key = "locks:" + job.name();
    private final FaultyLink link = closer.add(
            FaultyLink.to(RedisServer.shared().host(), RedisServer.shared().port()));
    private final RedisRegistryLockProvider provider = closer.add(new RedisRegistryLockProvider(
            registryBehindTheLink(), "locks", PATIENT.withTimeLimit(Duration.ofSeconds(2))));

    private volatile boolean registryIsRefused;

    @BeforeEach
    void connect() {
        await().atMost(PATIENCE)
                .ignoreExceptions()
                .until(() -> hold(provider, job.withDynamicName(newJob().name())) != null);
    }

    @Test
    void promise7_aLockThatTimesOutYetIsTakenIsAFailureAndIsCleanedUp() {
        LockRequest request = request(job);
        link.dropReplies();
        assertThatThrownBy(() -> acquire(provider, request)).isInstanceOf(LockStoreException.class);
        await().atMost(PATIENCE)
                .until(() -> Target.single().command("EXISTS", key).equals("1"));
        link.heal();

        await().atMost(PATIENCE)
                .ignoreExceptions()
                .untilAsserted(() -> release(provider, request, Outcome.NOT_STARTED));

        assertThat(Target.single().command("EXISTS", key)).isEqualTo("0");
    }

    @Test
    void promise7_aRenewalThatTimesOutIsNotALoss() {
        LockRequest lease = request(job);
        await().atMost(PATIENCE).ignoreExceptions().untilAsserted(() -> token(acquire(provider, lease)));
        link.goSilent();
        assertThatThrownBy(() -> provider.renew(List.of(lease))).isInstanceOf(LockStoreException.class);
        link.heal();

        assertThat(await().atMost(PATIENCE)
                        .ignoreExceptions()
                        .until(() -> provider.renew(List.of(lease)), answer -> true))
                .containsExactly(Renewal.RENEWED);
    }

    @Test
    void promise7_anUnlockThatFailedIsMadeUpForByTheNextRelease() {
        LockRequest lease = request(job);
        await().atMost(PATIENCE).ignoreExceptions().untilAsserted(() -> token(acquire(provider, lease)));
        registryIsRefused = true;
        assertThatThrownBy(() -> release(provider, lease, Outcome.SUCCEEDED)).isInstanceOf(LockStoreException.class);
        registryIsRefused = false;

        await().atMost(PATIENCE).ignoreExceptions().untilAsserted(() -> release(provider, lease, Outcome.SUCCEEDED));

        assertThat(Target.single().command("EXISTS", key)).isEqualTo("0");
    }

    private RedisConnectionFactory registryBehindTheLink() {
        RedisConnectionFactory direct = Client.LETTUCE.shared(Target.single());
        RedisConnectionFactory linked = Client.LETTUCE.connect(Target.of(link), closer);
        RedisConnection routing = proxy(RedisConnection.class, (proxy, method, arguments) -> {
            if (method.getName().equals("close")) {
                return null;
            }
            // The records' scripts go through scriptingCommands(), and the registry's commands do not.
            boolean registry = !method.getName().equals("scriptingCommands");
            if (registry && registryIsRefused) {
                throw new RedisConnectionFailureException("refused");
            }
            return ReflectionUtils.invokeMethod(method, (registry ? linked : direct).getConnection(), arguments);
        });
        return proxy(RedisConnectionFactory.class, (proxy, method, arguments) -> routing);
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
