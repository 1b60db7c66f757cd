package io.exclusiveschedule.redis.testing;

import static io.exclusiveschedule.redis.testing.Requests.PATIENCE;
import static io.exclusiveschedule.redis.testing.Requests.PATIENT;
import static io.exclusiveschedule.redis.testing.Requests.acquire;
import static io.exclusiveschedule.redis.testing.Requests.change;
import static io.exclusiveschedule.redis.testing.Requests.hold;
import static io.exclusiveschedule.redis.testing.Requests.newJob;
import static io.exclusiveschedule.redis.testing.Requests.recordsOf;
import static io.exclusiveschedule.redis.testing.Requests.release;
import static io.exclusiveschedule.redis.testing.Requests.request;
import static io.exclusiveschedule.redis.testing.Requests.tick;
import static io.exclusiveschedule.redis.testing.Requests.token;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.Claim;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.redis.RedisLockSettings;
import io.exclusiveschedule.test.server.FaultyLink;
import io.exclusiveschedule.test.server.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the suites of a Redis backend share. */
@Timeout(180)
abstract class BackendFixture<P extends LockProvider> {

    protected static final RedisLockSettings HASTY = PATIENT.withTimeLimit(Duration.ofMillis(400));

    @RegisterExtension
    protected final Closer closer = new Closer();

    protected final LockSpec job = newJob();

    /** Another node, with a client of its own. */
    protected abstract P connect(Target target, RedisLockSettings settings);

    /** The user whose ACL docs/backends.md gives for this backend. */
    protected abstract String aclUser();

    /** Takes every step that a provider has. */
    final void tour(P provider, LockSpec spec) {
        LockSpec tenant = spec.withDynamicName(spec.name() + "-tenant");
        Claim tick = tick(spec, null);
        for (Claim claim : List.of(tick, Claim.direct(request(tenant)))) {
            LockRequest lease = claim.request();
            token(acquire(provider, claim));
            assertThat(provider.renew(List.of(lease.withProgress("1/2")))).containsExactly(Renewal.RENEWED);
            change(provider, lease.name(), record -> record.withStopRequested(true));
            assertThat(release(provider, lease, Outcome.STOPPED)).isTrue();
        }
        change(provider, tenant.name(), record -> record.withPaused(true));
        change(provider, tenant.name(), record -> record.withPaused(false));
        assertThat(release(provider, hold(provider, tenant), Outcome.FORCED)).isTrue();
        hold(provider, tenant);
        assertThat(recordsOf(provider, spec.job())).containsOnlyKeys(tenant.name());
        tourOfAKey(provider, spec.withKey("acme"));
    }

    private void tourOfAKey(P provider, LockSpec key) {
        Claim claim = tick(key, null);
        token(acquire(provider, claim));
        assertThat(provider.release(
                        List.of(Release.of(claim.request(), Outcome.FAILED), Release.of(request(key), Outcome.FAILED))))
                .containsExactly(true, false);
        LockRecord failed = recordsOf(provider, key.job()).get(key.name());
        LockRecord blank = LockRecord.blank(key.name(), key.job()).withPaused(true);
        assertThat(provider.replace(failed, blank)).isTrue();
        assertThat(provider.delete(failed)).isFalse();
        assertThat(provider.delete(blank)).isTrue();
        assertThat(provider.read(List.of(key.name())).records()).isEmpty();
    }

    final FaultyLink link() {
        return closer.add(
                FaultyLink.to(RedisServer.shared().host(), RedisServer.shared().port()));
    }

    // Redisson is given the same limit, and may be the first to notice.
    protected static void assertTimesOut(Callable<?> call) {
        assertThatThrownBy(call::call)
                .isInstanceOf(LockStoreException.class)
                .hasMessageMatching("(?s).*(exclusive-schedule.redis.time-limit|org.redisson.*TimeoutException).*");
    }

    protected static <T> T onceHealed(Callable<T> call) {
        return within(PATIENCE, call);
    }

    static <T> T within(Duration time, Callable<T> call) {
        return await().atMost(time)
                .pollDelay(Duration.ZERO)
                .ignoreExceptionsInstanceOf(LockStoreException.class)
                .until(call, answer -> true);
    }
}
