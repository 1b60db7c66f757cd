package io.exclusiveschedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;

class ExclusiveRunnerTest extends RunnerFixture {

    @Test
    void aJobSeesItsLeaseAndItsLoggingContextAndNothingRemainsAfterwards() {
        Instant tick = workers.instant();
        runner.call(JOB, Firing.cron(tick), () -> {
            runner.run(
                    LockSpec.named("inner"),
                    () -> assertThat(MDC.get("exclusiveJob")).isEqualTo("inner"));
            assertThat(Lease.current().tick()).contains(tick);
            assertThat(Lease.current().attempt()).isEqualTo(1);
            assertThat(MDC.getCopyOfContextMap())
                    .isEqualTo(Map.of(
                            "exclusiveJob",
                            "job",
                            "exclusiveToken",
                            "" + record().lease().token()));
            return null;
        });
        assertThat(MDC.get("exclusiveJob")).isNull();
        assertThatThrownBy(Lease::current).hasMessageContaining("not running an exclusive job");
    }

    @Test
    void aNestedCallJoinsTheLeaseAndItsFailureIsNotTheJobs() {
        RunResult<?> outer = runner.run(JOB, () -> {
            Lease lease = Lease.current();
            assertThat(runner.call(JOB, Firing.direct(), Lease::current).value())
                    .containsSame(lease);
            assertThatThrownBy(() -> runner.run(JOB, FaultyStore.failing(1))).isInstanceOf(LockStoreException.class);
            assertThat(heldInStore()).isTrue();
        });
        assertThat(outer.outcome()).contains(Outcome.SUCCEEDED);
        assertThat(events(RunEvent.Finished.class)).hasSize(1);
    }

    @Test
    void anInnerJobsEndDoesNotSwallowTheOuterJobsInterrupt() {
        runner.run(JOB, () -> {
            runner.run(LockSpec.named("inner"), () -> {
                renewalsHang = true;
                pass(27);
            });
            assertThat(Thread.currentThread().isInterrupted()).isTrue();
        });
    }

    @Test
    void aFailedReleaseNeverHidesTheJobsExceptionAndIsTriedAgain() {
        store.beforeRelease = FaultyStore.failing(3);
        IOException failure = new IOException();
        assertThatThrownBy(() -> runner.call(JOB, Firing.direct(), () -> {
                    throw failure;
                }))
                .isSameAs(failure)
                .hasNoSuppressedExceptions();
        assertThat(heldInStore()).isTrue();
        pass(5);
        assertThat(record().lease().outcome()).isEqualTo(Outcome.FAILED);
    }

    @Test
    void aTightLoopWithInterruptsAndOneFailingReleaseLeavesNothingRenewing() {
        for (int i = 0; i < 100; i++) {
            store.beforeRelease = FaultyStore.failing(i == 50 ? 1_000 : 0);
            Thread.currentThread().interrupt();
            runner.run(JOB.withDynamicName("job-" + i), () -> {});
            assertThat(Thread.interrupted()).isTrue();
        }
        pass(120);
        assertThat(store.batchSizes).isEmpty();
    }

    @Test
    void promise7_aGrantThatArrivesTooLateStartsNothing() {
        store.afterAcquire = () -> workers.freeze(Duration.ofSeconds(27));
        RunResult<?> result = runner.call(JOB, Firing.cron(workers.instant()), () -> 1);
        assertThat(result.skipReason()).contains(SkipReason.STORE_FAILURE);
        assertThat(result.storeFailure().orElseThrow()).hasMessageContaining("raise lockAtMostFor");
        assertThat(record().schedule().attempt()).isZero();
    }

    @Test
    void promise7_anAcquisitionThatReachesTheStoreAfterItsCleanUpIsStillUndone() {
        store.beforeAcquire = FaultyStore.failing(1);
        runner.call(JOB, Firing.cron(workers.instant()), () -> 1);
        pass(2);
        assertThat(records.claim(List.of(store.lastClaim)).get(0)).isInstanceOf(Acquisition.Granted.class);
        pass(6);
        assertThat(record().lease().outcome()).isEqualTo(Outcome.NOT_STARTED);
    }

    @Test
    void promise7_anOutageIsLoggedAtItsStartAndItsEndAndHeals() {
        store.beforeAcquire = FaultyStore.failing(20);
        for (int tick = 0; tick < 20; tick++) {
            assertThat(runner.run(JOB, () -> {}).skipReason()).contains(SkipReason.STORE_FAILURE);
        }
        assertThat(runner.run(JOB, () -> {}).ran()).isTrue();
        assertThat(events(RunEvent.StoreFailed.class)).hasSize(20);
        assertThat(logLines())
                .satisfiesExactly(
                        start -> assertThat(start).startsWith("WARN").contains("failing"),
                        end -> assertThat(end).startsWith("INFO").contains("after 20 failed calls"));
    }

    @Test
    void promise5_aJobBehindAHigherFenceDoesNotStart() {
        RecordingFence fence = new RecordingFence();
        fence.token = Long.MAX_VALUE;
        RunResult<?> result = builder().fence(fence).build(workers).run(JOB.withFenced(true), () -> {});
        assertThat(result.skipReason()).contains(SkipReason.STORE_FAILURE);
        assertThat(record().lease().outcome()).isEqualTo(Outcome.NOT_STARTED);
        assertThatThrownBy(() -> runner.run(JOB.withFenced(true), () -> {})).hasMessageContaining("no fence");
    }

    @Test
    void promise5_aFencedCallThatJoinsAnUnfencedJobIsFencedAndAVetoLosesTheLease() {
        RecordingFence fence = new RecordingFence();
        ExclusiveRunner fenced = builder().fence(fence).build(workers);
        RunResult<?> result = fenced.run(JOB, () -> {
            fenced.run(JOB.withFenced(true), () -> fence.veto.run());
            assertThat(fence.token).isEqualTo(Lease.current().token());
            assertThat(fence.veto).isNull();
            assertThat(Thread.currentThread().isInterrupted())
                    .as("during the rollback")
                    .isFalse();
            pass(1);
            assertThat(Thread.currentThread().isInterrupted()).isTrue();
        });
        assertThat(result.outcome()).contains(Outcome.LOST);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " job", "job\u00a0", "a\u0000b", "a\u2028b", "half \ud83d pair"})
    void aNameThatAStoreCouldNotKeepIsRefused(String name) {
        assertThatThrownBy(() -> LockSpec.named(name))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("lock name");
    }

    @Test
    void aNamesLengthCountsCharactersNotUnits() {
        assertThat(LockSpec.named("😀".repeat(200)).name()).hasSize(400);
        assertThatThrownBy(() -> LockSpec.named("x".repeat(201))).hasMessageContaining("201 characters");
    }

    private static final class RecordingFence implements Fence {
        long token;
        Runnable veto;

        @Override
        public List<String> checkSetUp() {
            return List.of();
        }

        @Override
        public void checkCaller(String name) {}

        @Override
        public Optional<Receipt> raise(String name, long raised) {
            token = Math.max(token, raised);
            return token == raised ? Optional.of(Receipt.NONE) : Optional.empty();
        }

        @Override
        public Optional<String> readCheckpoint(Slot slot) {
            return Optional.empty();
        }

        @Override
        public void sweep(long belowToken, Function<String, List<String>> unwanted) {}

        @Override
        public Scope guard(String name, long guarded, Runnable superseded) {
            veto = superseded;
            return () -> veto = null;
        }
    }
}
