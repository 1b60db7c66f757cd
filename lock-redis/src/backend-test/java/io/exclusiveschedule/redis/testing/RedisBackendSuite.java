package io.exclusiveschedule.redis.testing;

import static io.exclusiveschedule.redis.testing.Requests.HELD;
import static io.exclusiveschedule.redis.testing.Requests.PATIENCE;
import static io.exclusiveschedule.redis.testing.Requests.PATIENT;
import static io.exclusiveschedule.redis.testing.Requests.acquire;
import static io.exclusiveschedule.redis.testing.Requests.change;
import static io.exclusiveschedule.redis.testing.Requests.hold;
import static io.exclusiveschedule.redis.testing.Requests.job;
import static io.exclusiveschedule.redis.testing.Requests.newJob;
import static io.exclusiveschedule.redis.testing.Requests.recordOf;
import static io.exclusiveschedule.redis.testing.Requests.recordsOf;
import static io.exclusiveschedule.redis.testing.Requests.release;
import static io.exclusiveschedule.redis.testing.Requests.request;
import static io.exclusiveschedule.redis.testing.Requests.tick;
import static io.exclusiveschedule.redis.testing.Requests.token;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.RunResult;
import io.exclusiveschedule.test.server.FaultyLink;
import io.exclusiveschedule.test.server.RedisCluster;
import io.exclusiveschedule.test.server.RedisSentinel;
import io.exclusiveschedule.test.server.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What every Redis backend does beyond the contract: restarts, failovers, broken links, eviction, Cluster. */
public abstract class RedisBackendSuite<P extends LockProvider> extends StallSuite<P> {

    @Test
    void promise4_afterARestartWithNoDataTheHolderIsToldAndTokensStillRise() {
        RedisServer server = closer.add(RedisServer.start());
        P provider = connect(Target.of(server), PATIENT);
        LockRequest lease = request(job);
        long token = token(acquire(provider, lease));

        server.kill();
        server.startAgain();

        assertThat(onceHealed(() -> provider.renew(List.of(lease)))).containsExactly(Renewal.LOST);
        LockRequest next = request(job);
        assertThat(token(onceHealed(() -> acquire(provider, next)))).isGreaterThan(token);
        assertThat(onceHealed(() -> release(provider, lease, Outcome.LOST))).isFalse();
        assertThat(onceHealed(() -> provider.renew(List.of(next)))).containsExactly(Renewal.RENEWED);
    }

    @Test
    void promise4_aRunningJobIsInterruptedWhenRedisForgetsItsLease() {
        RedisServer server = closer.add(RedisServer.start());
        ExclusiveRunner runner = warmRunner(connect(Target.of(server), PATIENT));

        RunResult<Boolean> result = runner.call(job.withLockAtMostFor(Duration.ofSeconds(3)), Firing.direct(), () -> {
            server.command("FLUSHALL");
            assertThatThrownBy(() -> Thread.sleep(PATIENCE.toMillis())).isInstanceOf(InterruptedException.class);
            return Lease.current().isHeld();
        });

        assertThat(result.value()).contains(false);
        assertThat(result.outcome()).contains(Outcome.LOST);
        assertThat(runner.run(job, () -> {}).outcome()).contains(Outcome.SUCCEEDED);
    }

    @Test
    void everyStepSurvivesAScriptFlush() {
        P provider = connect(Target.single(), PATIENT);
        release(provider, hold(provider, job), Outcome.SUCCEEDED);

        RedisServer.shared().command("SCRIPT", "FLUSH");
        LockRequest lease = hold(provider, job);
        RedisServer.shared().command("SCRIPT", "FLUSH");
        assertThat(provider.renew(List.of(lease))).containsExactly(Renewal.RENEWED);
        RedisServer.shared().command("SCRIPT", "FLUSH");
        assertThat(release(provider, lease, Outcome.SUCCEEDED)).isTrue();

        hold(provider, job);
    }

    @Test
    void promise4_aFailoverKeepsReplicatedLeasesAndTellsTheHoldersOfTheOthers() {
        RedisSentinel sentinel = closer.add(RedisSentinel.start());
        P provider = connect(Target.of(sentinel), PATIENT.withTimeLimit(Duration.ofSeconds(5)));
        LockRequest replicated = request(newJob());
        token(onceHealed(() -> acquire(provider, replicated)));
        await().atMost(PATIENCE)
                .until(() -> sentinel.replica()
                        .command("DBSIZE")
                        .equals(sentinel.master().command("DBSIZE")));
        // The replica cannot log in again, so it misses all that follows.
        sentinel.replica().command("CONFIG", "SET", "masteruser", "nobody");
        sentinel.replica().command("CONFIG", "SET", "masterauth", "wrong");
        sentinel.master().command("CLIENT", "KILL", "TYPE", "replica");
        LockRequest unreplicated = request(job);
        long token = token(onceHealed(() -> acquire(provider, unreplicated)));

        sentinel.failOver();

        assertThat(onceHealed(() -> provider.renew(List.of(replicated, unreplicated))))
                .containsExactly(Renewal.RENEWED, Renewal.LOST);
        LockRequest next = request(job);
        assertThat(token(onceHealed(() -> acquire(provider, next)))).isGreaterThan(token);
    }

    @Test
    void promise7_aServerThatIsDownIsAFailureButNoSetUpProblemAndRunsResume() {
        RedisServer server = closer.add(RedisServer.start());
        P provider = connect(Target.of(server), HASTY);
        server.stop();

        assertThat(provider.checkSetUp()).isEmpty();
        assertThatThrownBy(() -> acquire(provider, request(job))).isInstanceOf(LockStoreException.class);

        server.startAgain();
        LockRequest next = request(newJob());
        token(onceHealed(() -> acquire(provider, next)));
    }

    @Test
    void promise7_aCallThatTimesOutIsAFailureNeverContention() {
        FaultyLink link = link();
        P provider = connect(Target.of(link), HASTY);
        onceHealed(() -> hold(provider, newJob()));
        LockRequest lease = request(job);
        token(onceHealed(() -> acquire(provider, lease)));

        link.goSilent();

        assertTimesOut(() -> acquire(provider, request(job)));
        assertTimesOut(() -> provider.renew(List.of(lease)));
        assertTimesOut(() -> provider.read(List.of(job.name())));
        link.heal();
        await().atMost(PATIENCE)
                .ignoreExceptions()
                .until(() -> provider.renew(List.of(lease)).equals(List.of(Renewal.RENEWED)));
        link.goSilent();
        assertTimesOut(() -> release(provider, lease, Outcome.SUCCEEDED));
        link.heal();
    }

    @Test
    void promise7_aLinkThatIsSilentBeforeTheFirstCallIsAFailureToo() {
        FaultyLink link = link();
        P provider = connect(Target.of(link), HASTY);
        link.goSilent();

        assertTimesOut(() -> acquire(provider, request(newJob())));

        link.heal();
        LockRequest next = request(job);
        token(onceHealed(() -> acquire(provider, next)));
    }

    @Test
    void anAcquisitionWhoseReplyIsLostCanBeUndone() {
        FaultyLink link = link();
        P provider = connect(Target.of(link), PATIENT.withTimeLimit(Duration.ofSeconds(1)));
        P other = connect(Target.single(), PATIENT);
        Claim unanswered = tick(job, null);
        onceHealed(() -> acquire(provider, request(newJob())));

        link.dropReplies();
        assertTimesOut(() -> acquire(provider, unanswered));
        await().atMost(PATIENCE).until(() -> recordOf(other, job.name()) != null);
        assertThat(acquire(other, request(job))).isEqualTo(HELD);

        link.heal();
        onceHealed(() -> provider.release(List.of(unanswered.undo())));
        LockRecord undone = recordOf(other, job.name());
        assertThat(undone.schedule().attempt()).isZero();
        assertThat(undone.state()).isNull();
        token(acquire(other, tick(job, undone)));
    }

    @Test
    void aThreadWhoseInterruptFlagIsSetStillAcquiresRenewsAndReleases() {
        P provider = connect(Target.single(), PATIENT);
        Thread.currentThread().interrupt();
        try {
            LockRequest lease = hold(provider, job);
            assertThat(provider.renew(List.of(lease))).containsExactly(Renewal.RENEWED);
            assertThat(release(provider, lease, Outcome.SUCCEEDED)).isTrue();
        } finally {
            assertThat(Thread.interrupted()).as("the flag is kept").isTrue();
        }
        hold(connect(Target.single(), PATIENT), job);
    }

    @Test
    void whereRedisEvictsKeysThatExpireNoRecordHasAnExpiry() {
        RedisServer server =
                closer.add(RedisServer.start("--maxmemory-policy", "volatile-lru", "--maxmemory", "100mb"));
        P provider = connect(Target.of(server), PATIENT);
        assertThat(provider.checkSetUp()).isEmpty();
        assertThat(provider.expiresIdleRecords()).as("so they are swept").isFalse();
        LockSpec tenant = job.withDynamicName(job.name() + "-a");
        LockRequest lease = hold(provider, tenant);
        assertThat(provider.renew(List.of(lease))).containsExactly(Renewal.RENEWED);
        LockRecord record = provider.read(List.of(tenant.name())).records().get(tenant.name());
        assertThat(provider.replace(record, record)).isTrue();

        server.command("SET", "cached", "value", "EX", "3600");
        server.command("CONFIG", "SET", "maxmemory", "1");
        await().atMost(PATIENCE).until(() -> server.command("EXISTS", "cached").equals("0"));
        server.command("CONFIG", "SET", "maxmemory", "100mb");

        assertThat(acquire(provider, request(tenant))).isInstanceOf(Acquisition.Refused.class);
    }

    @Test
    void startUpRefusesARedisThatEvictsAnyKeyAndAnEvictedLeaseIsLost() {
        RedisServer server = closer.add(RedisServer.start("--maxmemory-policy", "allkeys-lru"));
        P provider = connect(Target.of(server), PATIENT);
        assertThat(provider.checkSetUp())
                .as("with no memory limit nothing is evicted")
                .isEmpty();

        server.command("CONFIG", "SET", "maxmemory", "100mb");
        assertThat(provider.checkSetUp()).singleElement().asString().contains("allkeys-lru", "noeviction");

        LockRequest lease = hold(provider, job);
        server.command("CONFIG", "SET", "maxmemory", "1");
        await().atMost(PATIENCE).until(() -> server.command("DBSIZE").equals("0"));
        server.command("CONFIG", "SET", "maxmemory", "100mb");
        assertThat(provider.renew(List.of(lease))).containsExactly(Renewal.LOST);
    }

    @Test
    void atItsMemoryLimitARedisThatEvictsNothingRenewsNothingEither() {
        RedisServer server = closer.add(RedisServer.start("--maxmemory-policy", "noeviction"));
        P provider = connect(Target.of(server), PATIENT);
        LockRequest lease = hold(provider, job);

        server.command("CONFIG", "SET", "maxmemory", "1");

        assertThatThrownBy(() -> provider.renew(List.of(lease)))
                .isInstanceOf(LockStoreException.class)
                .hasMessageContaining("maxmemory");
        assertThatThrownBy(() -> acquire(provider, request(newJob()))).isInstanceOf(LockStoreException.class);
        server.command("CONFIG", "SET", "maxmemory", "0");
        assertThat(provider.renew(List.of(lease))).containsExactly(Renewal.RENEWED);
    }

    @Test
    void onAClusterEveryStepWorksWhileTheSlotIsBeingMoved() {
        // The tag puts the records and a library's locks into one slot.
        String tag = "{" + job.name() + "}";
        P provider = connect(Target.cluster(), PATIENT.withKeyPrefix(tag));
        // Redisson 4.8 cannot load its lock script on the master that a slot moves to, so each master has run it.
        Stream.of("{a}", "{b}", "{c}").forEach(master -> hold(provider, job(master + job.name())));
        LockSpec tagged = job(tag);
        LockRequest stays = hold(provider, tagged);
        LockRequest tenant = hold(provider, tagged.withDynamicName(tag + "-a"));
        RedisCluster.SlotMove slot = closer.add(Target.sharedCluster().beginMovingSlotOf(tag));

        assertThat(provider.renew(List.of(stays))).containsExactly(Renewal.RENEWED);
        slot.move(tag + ":{locks}:record:" + tenant.name());

        assertThat(provider.renew(List.of(stays, tenant))).containsExactly(Renewal.RENEWED, Renewal.RENEWED);
        assertThat(provider.read(List.of(tag, tenant.name(), "unused")).records())
                .containsOnlyKeys(tag, tenant.name());
        LockRequest newcomer = hold(provider, tagged.withDynamicName(tag + "-b"));
        assertThat(provider.claim(List.of(tick(tagged.withKey("x"), null), tick(tagged.withKey("y"), null))))
                .hasSize(2)
                .hasOnlyElementsOfType(Acquisition.Granted.class);
        List<Release> releases = Stream.of(stays, tenant, newcomer)
                .map(lease -> Release.of(lease, Outcome.SUCCEEDED))
                .toList();
        assertThat(onceHealed(() -> provider.release(releases))).containsOnly(true);
        hold(provider, tagged);
    }

    @Test
    void onAClusterNamesWithBracesOrInAnyScriptWork() {
        P provider = connect(Target.cluster(), PATIENT);
        P other = connect(Target.cluster(), PATIENT);
        for (String shape : List.of(
                "{%s}", "a{%s", "%s}b", "}%s{", "{}%s", "}{%s}", "{{%s}}", "%s{a}{b}", "請求書-счёт-🔒%s", "%s*?[']")) {
            LockSpec odd = job(shape.formatted(job.name()));
            tour(provider, odd);
            LockRequest lease = hold(provider, odd);
            assertThat(acquire(other, request(odd))).isEqualTo(HELD);
            release(provider, lease, Outcome.SUCCEEDED);
            hold(other, odd);
        }
    }

    @Test
    void onAClusterManyLeasesAreRenewedReadAndListedInOneCall() {
        P provider = connect(Target.cluster(), PATIENT);
        List<LockRequest> leases = IntStream.range(0, 1100)
                .mapToObj(i -> hold(provider, job.withDynamicName(job.name() + "-{" + i + "}")))
                .toList();
        release(provider, leases.get(7), Outcome.SUCCEEDED);
        change(provider, leases.get(1050).name(), record -> record.withStopRequested(true));

        List<Renewal> answers = new ArrayList<>(provider.renew(leases));

        assertThat(answers.remove(1050)).isEqualTo(Renewal.STOP_REQUESTED);
        assertThat(answers.remove(7)).isEqualTo(Renewal.LOST);
        assertThat(answers).hasSize(1098).containsOnly(Renewal.RENEWED);
        assertThat(provider.read(leases.stream().map(LockRequest::name).toList())
                        .records())
                .hasSize(1100);
        assertThat(recordsOf(provider, job.name())).hasSize(1100);
    }

    /** A runner whose first connection will not count against a short lease. */
    protected final ExclusiveRunner warmRunner(P provider) {
        ExclusiveRunner runner = closer.add(ExclusiveRunner.builder(provider).build());
        assertThat(runner.run(newJob(), () -> {}).ran()).isTrue();
        return runner;
    }
}
