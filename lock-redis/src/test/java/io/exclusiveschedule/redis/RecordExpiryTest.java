package io.exclusiveschedule.redis;

import static io.exclusiveschedule.redis.testing.Requests.PATIENCE;
import static io.exclusiveschedule.redis.testing.Requests.PATIENT;
import static io.exclusiveschedule.redis.testing.Requests.acquire;
import static io.exclusiveschedule.redis.testing.Requests.change;
import static io.exclusiveschedule.redis.testing.Requests.hold;
import static io.exclusiveschedule.redis.testing.Requests.newJob;
import static io.exclusiveschedule.redis.testing.Requests.recordKey;
import static io.exclusiveschedule.redis.testing.Requests.recordOf;
import static io.exclusiveschedule.redis.testing.Requests.recordsOf;
import static io.exclusiveschedule.redis.testing.Requests.release;
import static io.exclusiveschedule.redis.testing.Requests.tick;
import static io.exclusiveschedule.redis.testing.Requests.token;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.Claim;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RecordPage;
import io.exclusiveschedule.redis.testing.Client;
import io.exclusiveschedule.redis.testing.Closer;
import io.exclusiveschedule.redis.testing.Target;
import io.exclusiveschedule.test.server.RedisServer;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
        renewSoThatTheExpiryMoves(lease);
        release(provider, lease, Outcome.SUCCEEDED);

        assertThat(expiry(recordKey(job.name()))).isEqualTo(NEVER);
        assertThat(redis.command("EXISTS", index)).isEqualTo("0");
    }

    @Test
    void aDynamicRecordOutlivesItsLeaseByTheIdleTimeAlsoAfterARenewal() {
        LockRequest lease = hold(provider, tenant);
        assertExpires(field("locked_until") + IDLE);

        redis.command("PEXPIRE", recordKey(tenant.name()), "600000");
        renewSoThatTheExpiryMoves(lease);
        assertExpires(field("locked_until") + IDLE);
    }

    @Test
    void eachLeaseOfABatchIsRenewedByItsOwnLength() {
        LockRequest brief = hold(provider, job.withLockAtMostFor(Duration.ofHours(1)));
        LockRequest lengthy = hold(provider, tenant.withLockAtMostFor(Duration.ofHours(3)));

        provider.renew(List.of(brief, lengthy));

        long briefEnd = Long.parseLong(redis.command("HGET", recordKey(job.name()), "locked_until"));
        assertThat(field("locked_until") - briefEnd)
                .isEqualTo(Duration.ofHours(2).toMillis());
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "{shop}", "größe%.-:{locks}:names:"})
    void aBatchMovesEachNameInItsOwnJobsIndexUnderAnyPrefix(String prefix) {
        RedisLockSettings settings = PATIENT.withKeyPrefix(prefix);
        RedisLockProvider prefixed = provider(settings);
        List<LockRequest> leases = Stream.of(job, newJob())
                .map(each -> hold(prefixed, each.withDynamicName(each.name() + "-é:{locks}:names:x")))
                .map(RecordExpiryTest::longEnoughToMoveTheExpiry)
                .toList();

        prefixed.renew(leases);

        assertThat(leases).allSatisfy(lease -> {
            LockRecord record = prefixed.read(List.of(lease.name())).records().get(lease.name());
            String ownIndex =
                    settings.keyPrefix() + ":{locks}:names:" + lease.spec().job();
            assertThat(expiry(ownIndex)).isEqualTo(record.lease().lockedUntil().toEpochMilli() + IDLE);
        });
    }

    @Test
    void expiryNeverCutsLockAtLeastForShort() {
        LockRequest lease = hold(provider, tenant.withLockAtLeastFor(Duration.ofDays(300)));
        assertExpires(field("not_before") + IDLE);

        renewSoThatTheExpiryMoves(lease);
        release(provider, lease, Outcome.SUCCEEDED);
        setPaused(true);
        setPaused(false);
        assertExpires(field("not_before") + IDLE);
    }

    @Test
    void aDynamicRecordWithATickNeverExpires() {
        release(provider, hold(provider, tenant), Outcome.SUCCEEDED);
        Claim yearly = tick(tenant, stored());
        token(acquire(provider, yearly));
        release(provider, yearly.request(), Outcome.SUCCEEDED);
        assertExpires(NEVER);

        renewSoThatTheExpiryMoves(hold(provider, tenant));
        setPaused(true);
        setPaused(false);
        assertExpires(NEVER);
    }

    @Test
    void aPausedRecordDoesNotExpireUntilItIsResumed() {
        LockRequest lease = hold(provider, tenant);
        setPaused(true);
        renewSoThatTheExpiryMoves(lease);
        assertExpires(NEVER);

        setPaused(false);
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

        assertThat(recordsOf(forgetful, job.name())).containsOnlyKeys(busy.name());
        forgetful.renew(List.of(lease));
        assertThat(redis.command("ZRANGE", index, "0", "-1")).isEqualTo(busy.name());
        assertThat(provider.expiresIdleRecords())
                .as("the library need not sweep")
                .isTrue();
    }

    @Test
    void aClaimedRecordNeverExpiresAndLeavesNothingBehindWhenDeleted() {
        release(provider, hold(provider, tenant), Outcome.SUCCEEDED);

        token(acquire(provider, tick(tenant, stored())));
        assertExpires(NEVER);

        assertThat(provider.delete(stored())).isTrue();
        assertThat(redis.command("EXISTS", recordKey(tenant.name()), index)).isEqualTo("0");
    }

    @Test
    void aReplacedRecordExpiresOnlyIfItIsDynamicAndHasNeitherTickNorPause() {
        token(acquire(provider, tick(tenant, null)));
        LockRecord ticked = stored();
        LockRecord direct = ticked.withRuns(ticked.lease(), null);

        assertThat(provider.replace(ticked, direct)).isTrue();
        assertExpires(field("locked_until") + IDLE);
        assertThat(redis.command("HEXISTS", recordKey(tenant.name()), "tick"))
                .as("released nodes take an empty tick for a tick")
                .isEqualTo("0");

        assertThat(provider.replace(direct, ticked)).isTrue();
        assertExpires(NEVER);

        String sibling = " schedule:" + job.name();
        assertThat(provider.replace(null, LockRecord.blank(sibling, sibling).withRuns(ticked.lease(), null)))
                .isTrue();
        assertThat(expiry(recordKey(sibling))).isEqualTo(NEVER);
    }

    @Test
    void pagesKeepTheirLimitAndMissNothingWhileALargeIndexShrinks() {
        List<Claim> claims = IntStream.range(0, 1000)
                .mapToObj(i -> tick(job.withKey("key-" + i), null))
                .toList();
        provider.claim(claims);
        Set<String> unseen = new HashSet<>(provider.read(
                        claims.stream().map(claim -> claim.request().name()).toList())
                .records()
                .keySet());
        assertThat(unseen).hasSize(1000);

        String cursor = null;
        do {
            RecordPage page = provider.page(job.name(), "", cursor, 70);
            assertThat(page.snapshot().records()).hasSizeLessThanOrEqualTo(70);
            unseen.removeAll(page.snapshot().records().keySet());
            page.snapshot().records().values().stream().skip(5).forEach(provider::delete);
            cursor = page.next().orElse(null);
        } while (cursor != null);

        assertThat(unseen).isEmpty();
    }

    private void renewSoThatTheExpiryMoves(LockRequest lease) {
        provider.renew(List.of(longEnoughToMoveTheExpiry(lease)));
    }

    /** The expiry may lag behind the lease's end by up to a hundredth of the idle time, and no more. */
    private static LockRequest longEnoughToMoveTheExpiry(LockRequest lease) {
        LockSpec longer =
                lease.spec().withLockAtMostFor(lease.spec().lockAtMostFor().plusMillis(IDLE / 100));
        return LockRequest.of(longer, lease.owner(), lease.node());
    }

    private void setPaused(boolean paused) {
        change(provider, tenant.name(), record -> record.withPaused(paused));
    }

    private LockRecord stored() {
        return recordOf(provider, tenant.name());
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
