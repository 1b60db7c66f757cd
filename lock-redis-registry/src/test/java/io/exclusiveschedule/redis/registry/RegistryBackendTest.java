package io.exclusiveschedule.redis.registry;

import static io.exclusiveschedule.redis.testing.Requests.LEASE;
import static io.exclusiveschedule.redis.testing.Requests.PATIENT;
import static io.exclusiveschedule.redis.testing.Requests.acquire;
import static io.exclusiveschedule.redis.testing.Requests.hold;
import static io.exclusiveschedule.redis.testing.Requests.newJob;
import static io.exclusiveschedule.redis.testing.Requests.release;
import static io.exclusiveschedule.redis.testing.Requests.request;
import static io.exclusiveschedule.redis.testing.Requests.token;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.redis.RedisLockSettings;
import io.exclusiveschedule.redis.testing.Client;
import io.exclusiveschedule.redis.testing.LibraryBackendSuite;
import io.exclusiveschedule.redis.testing.Target;
import io.exclusiveschedule.test.server.RedisServer;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.integration.redis.util.RedisLockRegistry;
import org.springframework.integration.support.locks.LockRegistry;

@ParameterizedClass
@EnumSource(Client.class)
class RegistryBackendTest extends LibraryBackendSuite<RedisRegistryLockProvider> {

    private static final String KEY = "billing-locks";

    @Parameter
    Client client;

    @Override
    protected RedisRegistryLockProvider connect(Target target, RedisLockSettings settings) {
        return closer.add(new RedisRegistryLockProvider(client.connect(target, closer), KEY, settings));
    }

    @Override
    protected String aclUser() {
        return "registry";
    }

    @Override
    protected Lock handWritten(String name) {
        RedisLockRegistry registry = new RedisLockRegistry(client.shared(Target.single()), KEY);
        closer.add(registry::destroy);
        return ((LockRegistry<?>) registry).obtain(name);
    }

    @Override
    protected String libraryKey(String name) {
        return KEY + ":" + name;
    }

    // Spring Integration 6.5 would switch to DEL, which the ACL lacks.
    @Test
    void promise7_underTheDocumentedAclLocksAreStillFreedAfterAnUnlockTimedOut() throws IOException {
        RedisServer server = closer.add(RedisServer.start());
        RedisRegistryLockProvider provider = connect(withAcl(server, documentedAcl()), HASTY);
        LockRequest lease = request(job);
        token(onceHealed(() -> acquire(provider, lease)));
        server.freeze();
        assertThatThrownBy(() -> release(provider, lease, Outcome.SUCCEEDED)).isInstanceOf(LockStoreException.class);
        server.thaw();
        onceHealed(() -> release(provider, lease, Outcome.SUCCEEDED));

        LockRequest next = request(job);
        token(onceHealed(() -> acquire(provider, next)));
        onceHealed(() -> release(provider, next, Outcome.SUCCEEDED));

        assertThat(server.command("EXISTS", libraryKey(job.name()))).isEqualTo("0");
    }

    // Spring Integration 6.5 caches 256 locks and shares 256 local locks between all names.
    @Test
    void holdsManyLeasesOfManyLengthsOnFourThreads() {
        RedisRegistryLockProvider provider = connect(Target.single(), PATIENT);
        Set<Thread> before = Thread.getAllStackTraces().keySet();

        List<LockRequest> leases = IntStream.range(0, 1400)
                .mapToObj(i -> hold(provider, newJob().withLockAtMostFor(LEASE.plusSeconds(i < 1200 ? 0 : i))))
                .toList();
        assertThat(provider.renew(leases)).containsOnly(Renewal.RENEWED);
        leases.forEach(lease -> release(provider, lease, Outcome.SUCCEEDED));

        assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(
                        thread -> !before.contains(thread) && thread.getName().contains("registry"))
                .hasSize(4);
        Stream<String> keys = leases.stream().map(lease -> libraryKey(lease.name()));
        assertThat(Target.single()
                        .command(Stream.concat(Stream.of("EXISTS"), keys).toArray(String[]::new)))
                .isEqualTo("0");
    }
}
