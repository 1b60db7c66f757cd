package io.exclusiveschedule.redis.testing;

import static io.exclusiveschedule.redis.testing.Requests.HELD;
import static io.exclusiveschedule.redis.testing.Requests.PATIENCE;
import static io.exclusiveschedule.redis.testing.Requests.PATIENT;
import static io.exclusiveschedule.redis.testing.Requests.acquire;
import static io.exclusiveschedule.redis.testing.Requests.hold;
import static io.exclusiveschedule.redis.testing.Requests.newJob;
import static io.exclusiveschedule.redis.testing.Requests.recordKey;
import static io.exclusiveschedule.redis.testing.Requests.release;
import static io.exclusiveschedule.redis.testing.Requests.request;
import static io.exclusiveschedule.redis.testing.Requests.token;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.RunResult;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.test.server.FaultyLink;
import io.exclusiveschedule.test.server.RedisServer;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.Lock;
import org.junit.jupiter.api.Test;

/** How a backend that holds a library's lock gets on with code that knows only that library. */
public abstract class LibraryBackendSuite<P extends LockProvider> extends RedisBackendSuite<P> {

    private final RedisServer redis = RedisServer.shared();

    /** The lock as an application would take it by hand, on the shared server. */
    protected abstract Lock handWritten(String name);

    protected abstract String libraryKey(String name);

    @Test
    void promise7_aUserWhoMayTouchOnlyOurKeysStopsStartUp() {
        P provider = connectWithAcl(
                closer.add(RedisServer.start()),
                List.of("on", ">" + Target.PASSWORD, "~exclusive-schedule:*", "&*", "+@all"));

        Applications.onSharedRedis(Billing.class)
                .withBean(LockProvider.class, () -> provider)
                .run(context -> assertThat(context.getStartupFailure())
                        .hasMessageContainingAll(
                                "Billing", '"' + libraryKey("billing-report") + '"', "grant the ACL", "NOPERM"));
    }

    static class Billing {
        @ExclusiveSchedule(name = "billing-report")
        void report() {}
    }

    @Test
    void anAclThatListsEachJobsKeyStartsWithThoseJobsOnly() throws IOException {
        P provider = connectWithAcl(
                closer.add(RedisServer.start()),
                documentedAcl().stream()
                        .map(rule -> rule.startsWith("~billing-") ? "~" + libraryKey("billing-one") : rule)
                        .toList());

        assertThat(startUp(provider, "billing-one")).isEmpty();
        assertThat(startUp(provider, "billing-two")).singleElement().asString().contains("billing-two");
    }

    @Test
    void anotherNodesStartUpLeavesAHeldLockAlone() {
        P holder = connect(Target.single(), PATIENT);
        LockRequest lease = hold(holder, job);

        assertThat(startUp(connect(Target.single(), PATIENT), job.name())).isEmpty();

        assertEndsInTheLastTenth(lease);
        assertThat(holder.renew(List.of(lease))).containsExactly(Renewal.RENEWED);
    }

    @Test
    void aRedisThatIsDownDoesNotStopStartUp() {
        FaultyLink link = link();
        P provider = connect(Target.of(link), HASTY);
        link.close();

        assertThat(startUp(provider, job.name())).isEmpty();
    }

    @Test
    void startUpDoesNotWaitForASilentRedisOnceForEachJob() {
        RedisServer server = closer.add(RedisServer.start());
        P provider = connect(Target.of(server), HASTY);
        server.freeze();
        assertThat(provider.checkSetUp()).isEmpty();
        server.thaw();
        server.command("ACL", "SETUSER", "default", "resetkeys");

        assertThat(provider.checkLock(job.name())).as("it asked nothing").isEmpty();
    }

    @Test
    void promise1_aHandWrittenLockExcludesTheJobWithoutUsingUpItsTick() {
        ExclusiveRunner runner = warmRunner(connect(Target.single(), PATIENT));
        LockSpec spec = job.withLockAtLeastFor(Duration.ofHours(1));
        Firing tick = Firing.cron(Instant.now());
        Lock lock = handWritten(job.name());

        assertThat(lock.tryLock()).isTrue();
        assertThat(runner.call(spec, tick, () -> "ran").skipReason()).contains(SkipReason.HELD);
        lock.unlock();

        assertThat(runner.call(spec, tick, () -> "ran").value()).contains("ran");
    }

    @Test
    void promise1_theJobExcludesAHandWrittenLockPastItsFirstLease() {
        ExclusiveRunner runner = warmRunner(connect(Target.single(), PATIENT));
        Duration lease = Duration.ofSeconds(3);
        Lock lock = handWritten(job.name());

        RunResult<?> result = runner.run(
                job.withLockAtMostFor(lease),
                () -> await().pollInSameThread()
                        .during(lease.plusMillis(200))
                        .atMost(PATIENCE)
                        .until(() -> !lock.tryLock()));

        assertThat(result.outcome()).contains(Outcome.SUCCEEDED);
        assertThat(lock.tryLock()).isTrue();
        lock.unlock();
    }

    @Test
    void theLibrarysLockLastsAsLongAsEachJobsOwnLease() {
        P provider = connect(Target.single(), PATIENT);
        for (Duration length : List.of(Duration.ofHours(1), Duration.ofDays(1))) {
            LockRequest lease = hold(provider, newJob().withLockAtMostFor(length));
            assertEndsInTheLastTenth(lease);

            redis.command("PEXPIRE", libraryKey(lease.name()), "600000");
            assertThat(provider.renew(List.of(lease))).containsExactly(Renewal.RENEWED);
            assertEndsInTheLastTenth(lease);
        }
    }

    @Test
    void losingOnlyTheLibrarysLockLosesTheLeaseAndSparesItsNextHolder() {
        P provider = connect(Target.single(), PATIENT);
        LockRequest lease = hold(provider, job);

        redis.command("DEL", libraryKey(job.name()));
        assertThat(provider.renew(List.of(lease))).containsExactly(Renewal.LOST);

        Lock lock = handWritten(job.name());
        assertThat(lock.tryLock()).as("the renewal did not take it anew").isTrue();
        assertThat(provider.renew(List.of(lease))).containsExactly(Renewal.LOST);
        assertThat(release(provider, lease, Outcome.LOST)).isTrue();
        assertThat(redis.command("EXISTS", libraryKey(job.name()))).isEqualTo("1");
        lock.unlock();
    }

    @Test
    void promise1_aStaleHolderNeitherReentersNorFreesTheLockOfItsSuccessorOnTheSameNode() {
        P provider = connect(Target.single(), PATIENT);
        LockRequest stale = hold(provider, job);

        redis.command("DEL", recordKey(job.name()));
        assertThat(acquire(provider, request(job))).isEqualTo(HELD);

        redis.command("DEL", libraryKey(job.name()));
        LockRequest successor = hold(provider, job);
        assertThat(release(provider, stale, Outcome.LOST)).isFalse();
        assertThat(provider.renew(List.of(successor))).containsExactly(Renewal.RENEWED);
    }

    @Test
    void aRepeatedAcquisitionNeedsOneRelease() {
        P provider = connect(Target.single(), PATIENT);
        LockRequest lease = hold(provider, job);
        token(acquire(provider, lease));

        release(provider, lease, Outcome.SUCCEEDED);

        assertThat(redis.command("EXISTS", libraryKey(job.name()))).isEqualTo("0");
    }

    @Test
    void aForcedReleaseLeavesAHandWrittenLockAlone() {
        Lock lock = handWritten(job.name());
        assertThat(lock.tryLock()).isTrue();

        assertThat(release(connect(Target.single(), PATIENT), request(job), Outcome.FORCED))
                .isFalse();

        assertThat(redis.command("EXISTS", libraryKey(job.name()))).isEqualTo("1");
        lock.unlock();
    }

    @Test
    void aForcedReleaseThatIsReplayedLeavesTheNextHolderItsLock() {
        P provider = connect(Target.single(), PATIENT);
        FaultyLink link = link();
        LockRequest forced = hold(provider, job);
        assertThat(release(connect(Target.of(link), PATIENT), forced, Outcome.FORCED))
                .isTrue();
        LockRequest next = hold(provider, job);

        link.replayLastRequest();

        assertThat(provider.renew(List.of(next))).containsExactly(Renewal.RENEWED);
    }

    private void assertEndsInTheLastTenth(LockRequest lease) {
        long recordEnd = Long.parseLong(redis.command("HGET", recordKey(lease.name()), "locked_until"));
        long tenth = lease.spec().lockAtMostFor().toMillis() / 10;
        assertThat(Long.parseLong(redis.command("PEXPIRETIME", libraryKey(lease.name()))))
                .isBetween(recordEnd - tenth, recordEnd);
    }
}
