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

import io.exclusiveschedule.Claim;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RecordOperations;
import io.exclusiveschedule.RecordPage;
import io.exclusiveschedule.redis.testing.Client;
import io.exclusiveschedule.redis.testing.Closer;
import io.exclusiveschedule.redis.testing.Target;
import io.exclusiveschedule.test.server.RedisServer;
import java.time.Duration;
import java.time.Instant;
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
    private final RecordOperations operations = provider.asRecordOperations().orElseThrow();
    private final LockSpec job = newJob();
    private final LockSpec tenant = job.withDynamicName(job.name() + "-a");
    private final String index = "exclusive-schedule:{locks}:names:" + job.name();

    @Test
    void aJobsOwnRecordNeverExpires() {
        LockRequest lease = hold(provider, job);
        renewSoThatTheExpiryMoves(lease);
        provider.release(lease, Outcome.SUCCEEDED);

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

        renewSoThatTheExpiryMoves(hold(provider, tenant));
        provider.pause(tenant.name(), job.name());
        provider.resume(tenant.name());
        assertExpires(NEVER);
    }

    @Test
    void aPausedRecordDoesNotExpireUntilItIsResumed() {
        LockRequest lease = hold(provider, tenant);
        provider.pause(tenant.name(), job.name());
        renewSoThatTheExpiryMoves(lease);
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
        assertThat(operations.expiresIdleRecords())
                .as("the library need not sweep")
                .isTrue();
    }

    @Test
    void aClaimedRecordNeverExpiresAndLeavesNothingBehindWhenDeleted() {
        provider.release(hold(provider, tenant), Outcome.SUCCEEDED);

        operations.claim(List.of(Claim.of(request(tenant), Instant.now(), 1, stored())));
        assertExpires(NEVER);

        assertThat(operations.delete(stored())).isTrue();
        assertThat(redis.command("EXISTS", recordKey(tenant.name()), index)).isEqualTo("0");
    }

    @Test
    void aReplacedRecordExpiresOnlyIfItIsDynamicAndHasNeitherTickNorPause() {
        token(provider.tryAcquire(request(tenant, Firing.cron(Instant.now()))));
        LockRecord ticked = stored();
        LockRecord direct = new LockRecord(tenant.name(), job.name(), ticked.lease(), null, false, false, null);

        assertThat(operations.replace(ticked, direct)).isTrue();
        assertExpires(field("locked_until") + IDLE);
        assertThat(redis.command("HEXISTS", recordKey(tenant.name()), "tick"))
                .as("released nodes take an empty tick for a tick")
                .isEqualTo("0");

        assertThat(operations.replace(direct, ticked)).isTrue();
        assertExpires(NEVER);

        String sibling = " schedule:" + job.name();
        assertThat(operations.replace(null, new LockRecord(sibling, sibling, ticked.lease(), null, false, false, null)))
                .isTrue();
        assertThat(expiry(recordKey(sibling))).isEqualTo(NEVER);
    }

    @Test
    void pagesKeepTheirLimitAndMissNothingWhileALargeIndexShrinks() {
        List<Claim> claims = IntStream.range(0, 1000)
                .mapToObj(i -> Claim.of(request(job.withKey("key-" + i)), Instant.now(), 1, null))
                .toList();
        Set<String> unseen = new HashSet<>(operations.claim(claims).records().keySet());
        assertThat(unseen).hasSize(1000);

        String cursor = null;
        do {
            RecordPage page = operations.page(job.name(), "", cursor, 70);
            assertThat(page.snapshot().records()).hasSizeLessThanOrEqualTo(70);
            unseen.removeAll(page.snapshot().records().keySet());
            page.snapshot().records().values().stream().skip(5).forEach(operations::delete);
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
        return new LockRequest(longer, lease.firing(), lease.owner(), lease.node(), lease.maxClockSkew());
    }

    private LockRecord stored() {
        return provider.read(List.of(tenant.name())).records().get(tenant.name());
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
