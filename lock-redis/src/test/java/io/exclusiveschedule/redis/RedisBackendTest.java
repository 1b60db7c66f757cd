package io.exclusiveschedule.redis;

import static io.exclusiveschedule.redis.testing.Requests.HELD;
import static io.exclusiveschedule.redis.testing.Requests.PATIENT;
import static io.exclusiveschedule.redis.testing.Requests.acquire;
import static io.exclusiveschedule.redis.testing.Requests.hold;
import static io.exclusiveschedule.redis.testing.Requests.newJob;
import static io.exclusiveschedule.redis.testing.Requests.release;
import static io.exclusiveschedule.redis.testing.Requests.request;
import static io.exclusiveschedule.redis.testing.Requests.tick;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.redis.testing.Client;
import io.exclusiveschedule.redis.testing.RedisBackendSuite;
import io.exclusiveschedule.redis.testing.Target;
import io.exclusiveschedule.test.server.RedisServer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Client.class)
class RedisBackendTest extends RedisBackendSuite<RedisLockProvider> {

    @Parameter
    Client client;

    @Override
    protected RedisLockProvider connect(Target target, RedisLockSettings settings) {
        return closer.add(new RedisLockProvider(client.connect(target, closer), settings));
    }

    @Override
    protected String aclUser() {
        return "plain";
    }

    @Test
    void eachStepIsOneRoundTrip() {
        RedisServer server = closer.add(RedisServer.start());
        RedisLockProvider provider = connect(Target.of(server), PATIENT);
        List<LockRequest> leases =
                List.of(hold(provider, newJob()), hold(provider, newJob()), hold(provider, newJob()));
        provider.renew(leases);
        release(provider, leases.get(0), Outcome.SUCCEEDED);
        server.command("CONFIG", "RESETSTAT");

        LockRequest lease = hold(provider, job);
        assertThat(acquire(provider, request(job))).isEqualTo(HELD);
        assertThat(acquire(provider, tick(job, null))).isInstanceOf(Acquisition.Outdated.class);
        provider.renew(leases);
        release(provider, lease, Outcome.SUCCEEDED);

        assertThat(server.command("INFO", "commandstats"))
                .contains("cmdstat_evalsha:calls=5,")
                .doesNotContain("cmdstat_eval:");
    }

    @Test
    void namesItsServerWithoutCredentials() {
        assertThat(connect(Target.single().as("someone"), PATIENT))
                .hasToString("Redis at " + RedisServer.shared().address() + " (keys exclusive-schedule:{locks}:*)");
    }
}
