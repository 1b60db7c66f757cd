package io.exclusiveschedule.redis;

import static io.exclusiveschedule.redis.testing.Requests.PATIENT;
import static io.exclusiveschedule.redis.testing.Requests.acquire;
import static io.exclusiveschedule.redis.testing.Requests.change;
import static io.exclusiveschedule.redis.testing.Requests.hold;
import static io.exclusiveschedule.redis.testing.Requests.newJob;
import static io.exclusiveschedule.redis.testing.Requests.recordKey;
import static io.exclusiveschedule.redis.testing.Requests.release;
import static io.exclusiveschedule.redis.testing.Requests.request;
import static io.exclusiveschedule.redis.testing.Requests.tick;
import static io.exclusiveschedule.redis.testing.Requests.token;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.Claim;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.redis.testing.Client;
import io.exclusiveschedule.redis.testing.Closer;
import io.exclusiveschedule.redis.testing.Target;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordFormatTest {

    @RegisterExtension
    final Closer closer = new Closer();

    private final LockSpec job = newJob();

    @Test
    void theHashHasTheFieldsOfFormat2() {
        RedisLockProvider provider = provider(Target.single(), PATIENT);
        Claim claim = tick(job, null);
        token(acquire(provider, claim));
        provider.renew(List.of(claim.request().withProgress("1/2")));
        release(provider, claim.request(), Outcome.SUCCEEDED);
        change(provider, job.name(), record -> record.withPaused(true));

        assertThat(Target.single().command("HKEYS", recordKey(job.name())).lines())
                .containsExactlyInAnyOrder(
                        ("name job token owner node started_at locked_until not_before finished_at outcome succeeded_at"
                                        + " tick tick_token tick_node tick_started_at tick_finished_at attempt paused stop_requested state progress")
                                .split(" "));
    }

    // The scripts of format 1 take an empty token for a lease.
    @Test
    void theFieldsOfAMissingPartAreAbsent() {
        RedisLockProvider provider = provider(Target.single(), PATIENT);
        token(acquire(provider, tick(job, null)));

        change(provider, job.name(), record -> record.withRuns(null, null));

        assertThat(Target.single().command("HKEYS", recordKey(job.name())).lines())
                .containsExactlyInAnyOrder("name", "job", "state");
    }

    @ParameterizedTest
    @ValueSource(longs = {8_000_000_000_000_000L - 1, 8_123_456_789_012_344L})
    void aTokenAheadOfTheClockRisesByExactlyOne(long previous) {
        RedisLockProvider provider = provider(Target.single(), PATIENT);
        release(provider, hold(provider, job), Outcome.SUCCEEDED);
        Target.single().command("HSET", recordKey(job.name()), "token", Long.toString(previous));

        assertThat(token(acquire(provider, request(job)))).isEqualTo(previous + 1);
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
