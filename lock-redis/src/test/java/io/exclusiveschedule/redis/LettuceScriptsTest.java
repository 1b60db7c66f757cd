package io.exclusiveschedule.redis;

import static io.exclusiveschedule.redis.testing.Requests.PATIENCE;
import static io.exclusiveschedule.redis.testing.Requests.PATIENT;
import static io.exclusiveschedule.redis.testing.Requests.acquire;
import static io.exclusiveschedule.redis.testing.Requests.hold;
import static io.exclusiveschedule.redis.testing.Requests.job;
import static io.exclusiveschedule.redis.testing.Requests.newJob;
import static io.exclusiveschedule.redis.testing.Requests.recordKey;
import static io.exclusiveschedule.redis.testing.Requests.release;
import static io.exclusiveschedule.redis.testing.Requests.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.redis.testing.Client;
import io.exclusiveschedule.redis.testing.Closer;
import io.exclusiveschedule.redis.testing.Target;
import io.exclusiveschedule.test.server.RedisServer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

class LettuceScriptsTest {

    @RegisterExtension
    final Closer closer = new Closer();

    @Test
    void followsAFactoryThatIsResetOrRestarted() {
        LettuceConnectionFactory factory = (LettuceConnectionFactory) Client.LETTUCE.connect(Target.single(), closer);
        RedisLockProvider provider = closer.add(new RedisLockProvider(factory, PATIENT));
        LockRequest lease = hold(provider, newJob());

        factory.resetConnection();
        assertThat(provider.renew(List.of(lease))).containsExactly(Renewal.RENEWED);

        factory.stop();
        assertThatThrownBy(() -> provider.renew(List.of(lease))).isInstanceOf(LockStoreException.class);
        factory.start();
        assertThat(provider.renew(List.of(lease))).containsExactly(Renewal.RENEWED);
    }

    @Test
    void worksWithoutASharedConnection() {
        LettuceConnectionFactory factory = (LettuceConnectionFactory) Client.LETTUCE.connect(Target.single(), closer);
        factory.setShareNativeConnection(false);
        RedisLockProvider provider = closer.add(new RedisLockProvider(factory, PATIENT));

        assertThat(release(provider, hold(provider, newJob()), Outcome.SUCCEEDED))
                .isTrue();
    }

    @Test
    void aCallThatTimedOutWhileDisconnectedIsNotSentLater() {
        RedisServer server = closer.add(RedisServer.start());
        server.command("ACL", "SETUSER", "locks", "on", ">" + Target.PASSWORD, "~*", "+@all");
        RedisLockProvider provider = closer.add(new RedisLockProvider(
                Client.LETTUCE.connect(Target.of(server).as("locks"), closer),
                PATIENT.withTimeLimit(Duration.ofMillis(400))));
        Runnable reconnect =
                () -> await().atMost(PATIENCE).ignoreExceptions().until(() -> hold(provider, newJob()) != null);
        reconnect.run();
        // The server keeps its scripts but lets this client in no more.
        server.command("ACL", "SETUSER", "locks", "off");
        server.command("CLIENT", "KILL", "USER", "locks");
        assertThatThrownBy(() -> acquire(provider, request(job("too-late")))).isInstanceOf(LockStoreException.class);

        server.command("ACL", "SETUSER", "locks", "on");
        reconnect.run();

        assertThat(server.command("EXISTS", recordKey("too-late"))).isEqualTo("0");
    }
}
