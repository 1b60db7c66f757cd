package io.exclusiveschedule;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.internal.lease.LeasesBuilder;
import io.exclusiveschedule.internal.record.Orders;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RenewalTest extends RunnerFixture {

    @Test
    void promise3_aLongJobIsRenewedAtEachThirdOfItsLease() {
        Run run = start(JOB);
        pass(300);
        assertThat(store.batchSizes).hasSize(30);
        assertThat(run.lease().isHeld()).isTrue();
        assertThat(run.finish(null)).isEqualTo(Outcome.SUCCEEDED);
        pass(300);
        assertThat(store.batchSizes).hasSize(30);
        assertThat(run.lease().isHeld()).isFalse();
        assertThat(events(RunEvent.LeaseLost.class)).isEmpty();
    }

    @Test
    void promise3_aFailedOrUnknownRenewalIsRetriedAndTheJobIsUndisturbed() {
        Run run = start(JOB);
        store.beforeRenew = FaultyStore.failing(3);
        pass(20);
        store.afterRenew = answers -> List.of(Renewal.UNKNOWN);
        pass(15);
        store.afterRenew = answers -> answers;
        pass(100);
        assertThat(run.lease().shouldStop()).isFalse();
        assertThat(run.finish(null)).isEqualTo(Outcome.SUCCEEDED);
    }

    @Test
    void leasesOfDifferentAgesAreRenewedInBatches() {
        for (int i = 0; i < 2_500; i++) {
            runner.start(JOB.withDynamicName("job-" + i), Firing.direct());
            workers.freeze(Duration.ofNanos(400_000));
        }
        pass(10);
        assertThat(store.batchSizes).containsExactly(1_000, 1_000, 500);
        assertThat(events(RunEvent.Renewed.class)).hasSize(3);
    }

    @Test
    void promise4_whileEveryRenewalHangsTheJobIsToldATenthOfTheLeaseEarly() {
        renewalsHang = true;
        Run run = start(JOB);
        run.execute(() -> {
            workers.advance(ofMillis(26_999));
            assertThat(Thread.currentThread().isInterrupted()).isFalse();
            assertThat(Lease.current().isHeld()).isTrue();
            workers.advance(ofMillis(1));
            assertThat(Thread.currentThread().isInterrupted()).isTrue();
            assertThat(Lease.current().isHeld()).isFalse();
            assertThat(heldInStore()).isTrue();
            return null;
        });
        assertThat(hungRenewals).as("a hung call is followed by others").hasSizeGreaterThan(1);
        assertThat(run.finish(null)).isEqualTo(Outcome.LOST);
        assertThat(events(RunEvent.LeaseLost.class)).singleElement().asString().contains("The pool is starved.");
    }

    @Test
    void promise4_validityCountsFromBeforeTheRequest() {
        store.afterAcquire = () -> workers.freeze(ofSeconds(5));
        store.afterRenew = answers -> {
            workers.freeze(ofSeconds(5));
            renewalsHang = true;
            return answers;
        };
        Instant began = workers.instant();
        Lease lease = start(JOB).lease();
        while (lease.isHeld()) {
            pass(1);
        }
        assertThat(Duration.between(began, workers.instant())).isEqualTo(ofSeconds(10 + 27));
    }

    @Test
    void promise4_aRenewalThatIsAnsweredTooLateRevivesNothing() {
        Run run = start(JOB);
        store.afterRenew = answers -> {
            workers.freeze(ofSeconds(18));
            return answers;
        };
        pass(10);
        assertThat(heldInStore()).isTrue();
        assertThat(run.lease().isHeld()).isFalse();
        assertThat(run.finish(null)).isEqualTo(Outcome.LOST);
    }

    @Test
    void promise4_aFrozenJobSeesTheLossBeforeAnyOtherThreadHasRun() {
        RunResult<Boolean> result = runner.call(JOB, Firing.direct(), () -> {
            workers.freeze(ofSeconds(27));
            return Lease.current().isHeld();
        });
        assertThat(result.value()).contains(false);
        assertThat(result.outcome()).contains(Outcome.LOST);
        assertThat(events(RunEvent.LeaseLost.class)).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10})
    void promise4_aDeletedRecordIsALossAtTheNextRenewalOrAtTheEnd(int secondsLeftToRun) {
        Run run = start(JOB);
        records.delete("job");
        pass(secondsLeftToRun);
        assertThat(run.lease().isHeld()).isEqualTo(secondsLeftToRun == 0);
        assertThat(run.finish(null)).isEqualTo(Outcome.LOST);
        assertThat(events(RunEvent.LeaseLost.class)).hasSize(1);
    }

    @Test
    void withoutInterruptOnLossOnlyTheFlagTellsButTheTimeLimitStillInterrupts() {
        RunResult<?> result = builder()
                .interruptOnLoss(false)
                .build(workers)
                .run(JOB.withMaxRunTime(ofSeconds(60)), () -> {
                    records.delete("job");
                    pass(59);
                    assertThat(Lease.current().isHeld()).isFalse();
                    assertThat(Thread.currentThread().isInterrupted()).isFalse();
                    pass(1);
                    assertThat(Thread.currentThread().isInterrupted()).isTrue();
                });
        assertThat(result.outcome()).contains(Outcome.LOST);
    }

    @Test
    void aHungJobFreesItsLockAfterMaxRunTimeAndTheWarningSaysWhereItIs() {
        Run run = start(JOB.withMaxRunTime(ofSeconds(45)));
        run.execute(() -> {
            pass(45);
            assertThat(Thread.interrupted()).isTrue();
            assertThat(Lease.current().shouldStop()).isTrue();
            assertThat(heldInStore()).isTrue();
            pass(22);
            assertThat(heldInStore()).isFalse();
            return null;
        });
        assertThat(record().schedule().finishedAt() == null).isFalse();
        assertThat(run.finish(null)).isEqualTo(Outcome.TIMED_OUT);
        assertThat(logLines().get(0)).startsWith("WARN").contains("maxRunTime", "aHungJobFreesItsLock");
    }

    @Test
    void aStoppedJobIsToldAndKeepsItsLockUntilItEnds() {
        Run run = start(JOB);
        AtomicInteger cancelled = new AtomicInteger();
        run.onInterrupt(cancelled::incrementAndGet);
        runner.records().apply("job", "job", Orders::stop);
        pass(100);
        assertThat(cancelled).hasValue(1);
        assertThat(run.lease().shouldStop()).isTrue();
        assertThat(run.lease().isHeld()).isTrue();
        assertThat(run.finish(new InterruptedException())).isEqualTo(Outcome.STOPPED);
    }

    @Test
    void shutdownRefusesNewRunsKeepsRenewingAndThenInterrupts() {
        Run run = start(JOB.withLockAtMostFor(ofSeconds(6)));
        runner.beginShutdown();
        assertThat(runner.run(LockSpec.named("other"), () -> {}).skipReason()).contains(SkipReason.SHUTTING_DOWN);
        pass(19);
        assertThat(run.lease().shouldStop()).isFalse();
        pass(1);
        assertThat(run.execute(Thread::interrupted)).isTrue();
        assertThat(run.finish(null)).isEqualTo(Outcome.SHUT_DOWN);
        assertThat(record().schedule().finishedAt() == null).isTrue();
    }

    @Test
    void workThatOutlivesShutdownIsNeverUnlocked() {
        Run run = start(JOB);
        runner.beginShutdown();
        pass(25);
        runner.close();
        assertThat(run.lease().isHeld()).isFalse();
        assertThat(heldInStore()).isTrue();
        pass(30);
        assertThat(heldInStore()).isFalse();
    }

    @Test
    void workThatNeverEndsIsForgottenOnceItsTimeIsUpAndItsLeaseHasLapsed() {
        Run run = start(JOB.withMaxRunTime(ofSeconds(5)));

        pass(27);

        assertThat(events(RunEvent.Finished.class))
                .singleElement()
                .returns(Outcome.TIMED_OUT, RunEvent.Finished::outcome);
        runner.close();
        assertThat(run.finish(null)).isEqualTo(Outcome.TIMED_OUT);
        assertThat(events(RunEvent.Finished.class)).hasSize(1);
    }

    @Test
    void aNestedCallHasItsOwnTimeLimitForAsLongAsItLasts() {
        RunResult<?> outer = runner.run(JOB, () -> {
            runner.run(JOB.withMaxRunTime(ofSeconds(2)), () -> pass(1));
            pass(5);
            assertThat(Thread.currentThread().isInterrupted()).isFalse();
            runner.run(JOB.withMaxRunTime(ofSeconds(2)), () -> {
                pass(2);
                assertThat(Thread.currentThread().isInterrupted()).isTrue();
            });
        });

        assertThat(outer.outcome()).contains(Outcome.TIMED_OUT);
    }

    @Test
    void aNestedCallIsSkippedOnceTheLeaseIsGone() {
        runner.run(JOB, () -> {
            records.delete("job");
            pass(10);
            assertThat(runner.run(JOB, () -> {}).skipReason()).contains(SkipReason.HELD);
        });
    }

    @Test
    void aNestedCallsLockAtLeastForHolds() {
        ExclusiveRunner direct = new LeasesBuilder().provider(records).build(workers);
        direct.run(JOB, () -> direct.run(JOB.withLockAtLeastFor(ofSeconds(60)), () -> {}));

        pass(59);
        assertThat(direct.run(JOB, () -> {}).skipReason()).contains(SkipReason.TOO_SOON);
        pass(1);
        assertThat(direct.run(JOB, () -> {}).started()).isTrue();
    }
}
