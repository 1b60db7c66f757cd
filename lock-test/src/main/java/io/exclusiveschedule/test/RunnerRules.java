package io.exclusiveschedule.test;

import static io.exclusiveschedule.Firing.cron;
import static io.exclusiveschedule.Firing.direct;
import static io.exclusiveschedule.SkipReason.HELD;
import static io.exclusiveschedule.test.ContractSupport.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RecordPage;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.Run;
import io.exclusiveschedule.RunResult;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.StoreSnapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The promises as a job sees them, through a real runner. */
abstract class RunnerRules extends PageRules {

    // Room for a stall of two seconds on a busy machine.
    private static final Duration LEASE = Duration.ofSeconds(4);

    @Test
    public void aLongJobKeepsItsLockPastItsLease() {
        RunResult<Boolean> result = runner(cluster.a.provider())
                .call(cluster.spec.withLockAtMostFor(LEASE), direct(), () -> {
                    cluster.letPass(LEASE);
                    cluster.b.isRefused(HELD, cluster.spec);
                    return Lease.current().isHeld();
                });
        assertEquals(Optional.of(true), result.value());
        assertEquals(Outcome.SUCCEEDED, cluster.lease().outcome());
    }

    @Test
    public void aJobWhoseRenewalsHangIsToldBeforeAnyoneElseStarts() {
        CompletableFuture<Boolean> unblocked = new CompletableFuture<>();
        Run run = startSoon(runner(new Relay(cluster.a.provider()) {
            @Override
            public List<Renewal> renew(List<LockRequest> leases) {
                unblocked.join();
                return super.renew(leases);
            }
        }));
        await("the successor", () -> cluster.b.wins(cluster.b.direct(cluster.spec)));
        assertFalse(run.lease().isHeld());
        assertThrows(
                InterruptedException.class, () -> run.execute(() -> new CountDownLatch(1).await(60, TimeUnit.SECONDS)));
        unblocked.complete(true);
        assertEquals(Outcome.LOST, run.finish(null));
        cluster.a.isRefused(HELD, cluster.spec);
    }

    @Test
    public void aJobWhoseRecordIsDeletedIsTold() {
        Run run = startSoon(runner(cluster.a.provider()));
        deleteRecord(cluster.name);
        await("the loss", () -> !run.lease().isHeld());
        assertEquals(Outcome.LOST, run.finish(null));
    }

    @Test
    public void aLostReplyIsAFailureRunsNothingAndIsCleanedUp() {
        Instant tick = cluster.storeTime();
        ExclusiveRunner runner = runner(new Relay(cluster.a.provider()) {
            @Override
            public List<Acquisition> claim(List<Claim> claims) {
                throw new LockStoreException("The reply was lost: " + super.claim(claims));
            }
        });
        AtomicBoolean ran = new AtomicBoolean();
        RunResult<Boolean> result = runner.call(cluster.spec, cron(tick), () -> ran.getAndSet(true));
        assertEquals(Optional.of(SkipReason.STORE_FAILURE), result.skipReason());
        assertFalse(ran.get());
        await("the clean-up", () -> cluster.lease().outcome() == Outcome.NOT_STARTED);
        RunResult<Integer> again = runner(cluster.b.provider())
                .call(cluster.spec, cron(tick), () -> Lease.current().attempt());
        assertEquals(Optional.of(1), again.value());
    }

    @Test
    public void anInterruptedThreadStillAcquiresAndReleases() {
        Thread.currentThread().interrupt();
        RunResult<?> result = runner(cluster.a.provider()).run(cluster.spec, () -> {});
        assertTrue(Thread.interrupted(), "The caller's own interrupt is kept");
        assertEquals(Optional.of(Outcome.SUCCEEDED), result.outcome());
        cluster.b.run(cluster.spec);
    }

    private ExclusiveRunner runner(LockProvider provider) {
        ExclusiveRunner runner =
                ExclusiveRunner.builder(provider).shutdownTimeout(Duration.ZERO).build();
        closeAfterwards(runner);
        return runner;
    }

    // On a busy machine a grant of so short a lease may come too late, which is a skip.
    private Run startSoon(ExclusiveRunner runner) {
        List<Run> started = new ArrayList<>();
        await("a grant in time", () -> {
            runner.start(cluster.spec.withLockAtMostFor(Duration.ofMillis(500)), direct())
                    .value()
                    .ifPresent(started::add);
            return !started.isEmpty();
        });
        return started.get(0);
    }

    private static class Relay implements LockProvider {

        private final LockProvider target;

        Relay(LockProvider target) {
            this.target = target;
        }

        @Override
        public StoreSnapshot read(Collection<String> names) {
            return target.read(names);
        }

        @Override
        public List<Acquisition> claim(List<Claim> claims) {
            return target.claim(claims);
        }

        @Override
        public List<Renewal> renew(List<LockRequest> leases) {
            return target.renew(leases);
        }

        @Override
        public List<Boolean> release(List<Release> releases) {
            return target.release(releases);
        }

        @Override
        public boolean replace(@Nullable LockRecord expected, LockRecord replacement) {
            return target.replace(expected, replacement);
        }

        @Override
        public boolean delete(LockRecord expected) {
            return target.delete(expected);
        }

        @Override
        public RecordPage page(String job, String namePrefix, @Nullable String cursor, int limit) {
            return target.page(job, namePrefix, cursor, limit);
        }
    }
}
