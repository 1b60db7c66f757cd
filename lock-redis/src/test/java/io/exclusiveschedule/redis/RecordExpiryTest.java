package io.exclusiveschedule.redis;

import static io.exclusiveschedule.redis.testing.Requests.PATIENCE;
import static io.exclusiveschedule.redis.testing.Requests.PATIENT;
import static io.exclusiveschedule.redis.testing.Requests.hold;
import static io.exclusiveschedule.redis.testing.Requests.newJob;
import static io.exclusiveschedule.redis.testing.Requests.recordKey;
import static io.exclusiveschedule.redis.testing.Requests.request;
import static io.exclusiveschedule.redis.testing.Requests.token;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.redis.testing.Client;
import io.exclusiveschedule.redis.testing.Closer;
import io.exclusiveschedule.redis.testing.Target;
import io.exclusiveschedule.test.server.RedisServer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RecordExpiryTest {

    private static final long NEVER = -1;
    private static final long IDLE = Duration.ofDays(7).toMillis();

    @RegisterExtension
    final Closer closer = new Closer();

    private final RedisServer redis = RedisServer.shared();
    private final RedisLockProvider provider = provider(PATIENT);
    private final LockSpec job = newJob();
    private final LockSpec tenant = job.withDynamicName(job.name() + "-a");
    private final String index = "exclusive-schedule:{locks}:names:" + job.name();

    @Test
    void aJobsOwnRecordNeverExpires() {
        LockRequest lease = hold(provider, job);
        provider.renew(List.of(lease));
        provider.release(lease, Outcome.SUCCEEDED);

        assertThat(expiry(recordKey(job.name()))).isEqualTo(NEVER);
        assertThat(redis.command("EXISTS", index)).isEqualTo("0");
    }

    @Test
    void aDynamicRecordOutlivesItsLeaseByTheIdleTimeAlsoAfterARenewal() {
        LockRequest lease = hold(provider, tenant);
        assertExpires(field("locked_until") + IDLE);

        redis.command("PEXPIRE", recordKey(tenant.name()), "600000");
        provider.renew(List.of(lease));
        assertExpires(field("locked_until") + IDLE);
    }

    @Test
    void expiryNeverCutsLockAtLeastForShort() {
        LockRequest lease = hold(provider, tenant.withLockAtLeastFor(Duration.ofDays(300)));
        assertExpires(field("not_before") + IDLE);

        provider.renew(List.of(lease));
        provider.release(lease, Outcome.SUCCEEDED);
        provider.pause(tenant.name(), job.name());
        provider.resume(tenant.name());
        assertExpires(field("not_before") + IDLE);
    }

    @Test
    void aDynamicRecordWithATickNeverExpires() {
        provider.release(hold(provider, tenant), Outcome.SUCCEEDED);
        LockRequest yearly = request(tenant, Firing.cron(Instant.now()));
        token(provider.tryAcquire(yearly));
        provider.release(yearly, Outcome.SUCCEEDED);
        assertExpires(NEVER);

        provider.renew(List.of(hold(provider, tenant)));
        provider.pause(tenant.name(), job.name());
        provider.resume(tenant.name());
        assertExpires(NEVER);
    }

    @Test
    void aPausedRecordDoesNotExpireUntilItIsResumed() {
        LockRequest lease = hold(provider, tenant);
        provider.pause(tenant.name(), job.name());
        provider.renew(List.of(lease));
        assertExpires(NEVER);

        provider.resume(tenant.name());
        assertExpires(field("locked_until") + IDLE);
    }

    @Test
    void idleNamesLeaveNothingBehind() {
        RedisLockProvider forgetful = provider(PATIENT.withIdleExpiry(Duration.ofMillis(1)));
        LockSpec busy = job.withDynamicName(job.name() + "-busy");
        LockRequest lease = hold(forgetful, busy);
        hold(forgetful, tenant.withLockAtMostFor(Duration.ofMillis(100)));
        await().atMost(PATIENCE)
                .until(() -> redis.command("EXISTS", recordKey(tenant.name())).equals("0"));

        assertThat(forgetful.list(job.name(), 10).records()).containsOnlyKeys(busy.name());
        forgetful.renew(List.of(lease));
        assertThat(redis.command("ZRANGE", index, "0", "-1")).isEqualTo(busy.name());
    }

    private void assertExpires(long time) {
        assertThat(expiry(recordKey(tenant.name()))).as("record").isEqualTo(time);
        assertThat(expiry(index)).as("index").isEqualTo(time);
    }

    private long expiry(String key) {
        return Long.parseLong(redis.command("PEXPIRETIME", key));
    }

    private long field(String name) {
        return Long.parseLong(redis.command("HGET", recordKey(tenant.name()), name));
    }

    private RedisLockProvider provider(RedisLockSettings settings) {
        return closer.add(new RedisLockProvider(Client.LETTUCE.shared(Target.single()), settings));
    }
}
