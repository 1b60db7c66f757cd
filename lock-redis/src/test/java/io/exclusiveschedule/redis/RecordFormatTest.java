package io.exclusiveschedule.redis;

import static io.exclusiveschedule.redis.testing.Requests.PATIENT;
import static io.exclusiveschedule.redis.testing.Requests.hold;
import static io.exclusiveschedule.redis.testing.Requests.newJob;
import static io.exclusiveschedule.redis.testing.Requests.recordKey;
import static io.exclusiveschedule.redis.testing.Requests.request;
import static io.exclusiveschedule.redis.testing.Requests.token;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.redis.testing.Client;
import io.exclusiveschedule.redis.testing.Closer;
import io.exclusiveschedule.redis.testing.Target;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordFormatTest {

    @RegisterExtension
    final Closer closer = new Closer();

    private final LockSpec job = newJob();

    @Test
    void theHashHasTheFieldsOfFormat1() {
        RedisLockProvider provider = provider(Target.single(), PATIENT);
        LockRequest lease = request(job, Firing.cron(Instant.now()));
        token(provider.tryAcquire(lease));
        provider.release(lease, Outcome.SUCCEEDED);
        provider.pause(job.name(), job.name());

        assertThat(Target.single().command("HKEYS", recordKey(job.name())).lines())
                .containsExactlyInAnyOrder(
                        ("name job token owner node started_at locked_until not_before finished_at outcome succeeded_at"
                                        + " tick tick_token tick_node tick_started_at tick_finished_at attempt paused stop_requested catch_up_after")
                                .split(" "));
    }

    @ParameterizedTest
    @ValueSource(longs = {8_000_000_000_000_000L - 1, 8_123_456_789_012_344L})
    void aTokenAheadOfTheClockRisesByExactlyOne(long previous) {
        RedisLockProvider provider = provider(Target.single(), PATIENT);
        provider.release(hold(provider, job), Outcome.SUCCEEDED);
        Target.single().command("HSET", recordKey(job.name()), "token", Long.toString(previous));

        assertThat(token(provider.tryAcquire(request(job)))).isEqualTo(previous + 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"billing", "{billing}", "bill{ing", "bill}ing", "}{"})
    void aPrefixSeparatesLocksAndKeepsThemInOneSlot(String prefix) {
        LockSpec tenant = job.withDynamicName(job.name() + "}");
        hold(provider(Target.cluster(), PATIENT), tenant);

        hold(provider(Target.cluster(), PATIENT.withKeyPrefix(prefix)), tenant);

        assertThat(Target.cluster().command("EXISTS", prefix + ":{locks}:record:" + tenant.name()))
                .isEqualTo("1");
    }

    private RedisLockProvider provider(Target target, RedisLockSettings settings) {
        return closer.add(new RedisLockProvider(Client.LETTUCE.shared(target), settings));
    }
}
