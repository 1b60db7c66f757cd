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
import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.Run;
import io.exclusiveschedule.RunResult;
import io.exclusiveschedule.SkipReason;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** The promises as a job sees them, through a real runner. */
abstract class RunnerRules extends OperatorRules {

    // Room for a stall of two seconds on a busy machine.
    private static final Duration LEASE = Duration.ofSeconds(4);

    @Test
    public void promise3_aLongJobKeepsItsLockPastItsLease() {
        RunResult<Boolean> result = runner(cluster.a.provider())
                .call(cluster.spec.withLockAtMostFor(LEASE), direct(), () -> {
                    cluster.letPass(LEASE);
                    cluster.b.isRefused(HELD, cluster.spec, direct());
                    return Lease.current().isHeld();
                });
        assertEquals(Optional.of(true), result.value());
        assertEquals(Outcome.SUCCEEDED, cluster.lease().outcome());
    }

    @Test
    public void promise4_aJobWhoseRenewalsHangIsToldBeforeAnyoneElseStarts() {
        CompletableFuture<Boolean> unblocked = new CompletableFuture<>();
        Run run = startSoon(runner(new Relay(cluster.a.provider()) {
            @Override
            public List<Renewal> renew(List<LockRequest> leases) {
                unblocked.join();
                return super.renew(leases);
            }
        }));
        await(
                "the successor",
                () -> cluster.b.provider().tryAcquire(cluster.b.request(cluster.spec, direct()))
                        instanceof Acquisition.Granted);
        assertFalse(run.lease().isHeld());
        assertThrows(
                InterruptedException.class, () -> run.execute(() -> new CountDownLatch(1).await(60, TimeUnit.SECONDS)));
        unblocked.complete(true);
        assertEquals(Outcome.LOST, run.finish(null));
        cluster.a.isRefused(HELD, cluster.spec, direct());
    }

    @Test
    public void promise4_aJobWhoseRecordIsDeletedIsTold() {
        Run run = startSoon(runner(cluster.a.provider()));
        deleteRecord(cluster.name);
        await("the loss", () -> !run.lease().isHeld());
        assertEquals(Outcome.LOST, run.finish(null));
    }

    @Test
    public void promise7_aLostReplyIsAFailureRunsNothingAndIsCleanedUp() {
        Instant tick = cluster.storeTime();
        ExclusiveRunner runner = runner(new Relay(cluster.a.provider()) {
            @Override
            public Acquisition tryAcquire(LockRequest request) {
                throw new LockStoreException("The reply was lost: " + super.tryAcquire(request));
            }
        });
        AtomicBoolean ran = new AtomicBoolean();
        RunResult<Boolean> result = runner.call(cluster.spec, cron(tick), () -> ran.getAndSet(true));
        assertEquals(Optional.of(SkipReason.STORE_FAILURE), result.skipReason());
        assertFalse(ran.get());
        await("the clean-up", () -> cluster.lease().outcome() == Outcome.NOT_STARTED);
        assertEquals(1, cluster.b.run(cluster.spec, cron(tick)).grant().attempt());
    }

    @Test
    public void anInterruptedThreadStillAcquiresAndReleases() {
        Thread.currentThread().interrupt();
        RunResult<?> result = runner(cluster.a.provider()).run(cluster.spec, () -> {});
        assertTrue(Thread.interrupted(), "The caller's own interrupt is kept");
        assertEquals(Optional.of(Outcome.SUCCEEDED), result.outcome());
        cluster.b.run(cluster.spec, direct());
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
        public Acquisition tryAcquire(LockRequest request) {
            return target.tryAcquire(request);
        }

        @Override
        public List<Renewal> renew(List<LockRequest> leases) {
            return target.renew(leases);
        }

        @Override
        public boolean release(LockRequest lease, Outcome outcome) {
            return target.release(lease, outcome);
        }
    }
}
