package io.exclusiveschedule.shedlock;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.RunResult;
import io.exclusiveschedule.SkipReason;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import net.javacrumbs.shedlock.core.LockConfiguration;
import net.javacrumbs.shedlock.core.SimpleLock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(OldStores.class)
class ShedLockBridgeTest {

    private static final Duration PATIENCE = ofSeconds(60);

    private final OldStores store;
    private final LockSpec spec = LockSpec.named(UUID.randomUUID().toString()).withLockAtMostFor(ofHours(1));
    private final InMemoryLockProvider records = new InMemoryLockProvider();
    private final ShedLockBridge bridge;
    private final ExclusiveRunner newNode;

    ShedLockBridgeTest(OldStores store) {
        this.store = store;
        this.bridge = new ShedLockBridge(records, store.provider());
        this.newNode = ExclusiveRunner.builder(bridge).shutdownTimeout(ZERO).build();
    }

    @AfterEach
    void stop() {
        newNode.close();
    }

    private Optional<SimpleLock> oldNodeLocks(Duration lockAtLeastFor) {
        return store.provider().lock(new LockConfiguration(Instant.now(), spec.name(), ofHours(1), lockAtLeastFor));
    }

    private LockRequest request(LockSpec lock) {
        return LockRequest.of(lock, UUID.randomUUID().toString(), "new");
    }

    private Acquisition claim(LockRequest request) {
        return bridge.claim(List.of(Claim.direct(request))).get(0);
    }

    private static void letPass(Duration time) {
        await().pollDelay(time).atMost(PATIENCE).until(() -> true);
    }

    @Test
    void promise1_anOldNodeExcludesANewOneWhoseTickStaysDue() {
        Firing tick = Firing.cron(Instant.now());
        SimpleLock old = oldNodeLocks(ZERO).orElseThrow();
        assertThat(newNode.call(spec.withLockAtLeastFor(ofHours(1)), tick, () -> 1)
                        .skipReason())
                .contains(SkipReason.HELD);
        old.unlock();
        assertThat(newNode.call(spec, tick, () -> 1).ran()).isTrue();
    }

    @Test
    void promise3_aJobThatOutlastsItsLeaseExcludesAnOldNodeUntilItEnds() {
        Duration lease = ofSeconds(4);
        RunResult<Boolean> result = newNode.call(spec.withLockAtMostFor(lease), Firing.direct(), () -> {
            letPass(lease.plusMillis(200));
            return oldNodeLocks(ZERO).isPresent();
        });
        assertThat(result.value()).contains(false);
        assertThat(result.outcome()).contains(Outcome.SUCCEEDED);
        assertThat(oldNodeLocks(ZERO)).isPresent();
    }

    @Test
    void promise2_anOldNodeThatFiresLateDoesNotRepeatAShortJob() {
        assertThat(newNode.run(spec.withLockAtLeastFor(ofSeconds(60)), () -> letPass(ofMillis(20)))
                        .ran())
                .isTrue();
        letPass(ofMillis(300));
        assertThat(oldNodeLocks(ZERO)).isEmpty();
    }

    @Test
    void promise2_aNewNodeThatFiresLateDoesNotRepeatAnOldNodesShortJob() {
        oldNodeLocks(ofSeconds(60)).orElseThrow().unlock();
        letPass(ofMillis(300));
        assertThat(newNode.call(spec, Firing.cron(Instant.now()), () -> 1).skipReason())
                .contains(SkipReason.HELD);
    }

    @Test
    void lockAtLeastForSurvivesRenewalsAndAShorterLease() {
        LockRequest request = request(spec.withLockAtMostFor(ofMillis(200)).withLockAtLeastFor(ofHours(1)));
        claim(request);
        bridge.renew(List.of(request));
        letPass(ofMillis(300));
        assertThat(oldNodeLocks(ZERO)).isEmpty();
    }

    @Test
    void lockAtLeastForEndsLongBeforeTheLeaseWould() {
        newNode.run(spec.withLockAtLeastFor(ofMillis(500)), () -> {});
        await().atMost(PATIENCE).until(() -> oldNodeLocks(ZERO).isPresent());
    }

    @Test
    void aRunThatNeverStartedLeavesNoLockAtLeastFor() {
        LockRequest request = request(spec.withLockAtLeastFor(ofHours(1)));
        assertThat(claim(request)).isEqualTo(claim(request));
        bridge.release(List.of(Release.of(request, Outcome.NOT_STARTED)));
        assertThat(oldNodeLocks(ZERO)).isPresent();
    }

    @Test
    void promise1_aLateReleaseLeavesAnOldNodesLockAlone() {
        LockRequest stale = request(spec.withLockAtMostFor(ofMillis(200)));
        assertThat(claim(stale)).isInstanceOf(Acquisition.Granted.class);
        await().atMost(PATIENCE).until(() -> oldNodeLocks(ZERO).isPresent());
        bridge.release(List.of(Release.of(stale, Outcome.LOST)));
        assertThat(oldNodeLocks(ZERO)).isEmpty();
    }

    @Test
    void aProviderThatCanExtendIsNoProblem() {
        assertThat(bridge.checkSetUp()).isEmpty();
    }

    @Test
    void aWrappedProviderIsNoProblemWhileAnotherStartingNodeProbesIt() {
        // The lambda hides the marker interface, as a wrapper would.
        ShedLockBridge wrapped =
                new ShedLockBridge(records, wanted -> store.provider().lock(wanted));
        SimpleLock othersProbe = store.provider()
                .lock(new LockConfiguration(Instant.now(), "exclusive-schedule-probe", ofHours(1), ZERO))
                .orElseThrow();
        try {
            assertThat(wrapped.checkSetUp()).isEmpty();
        } finally {
            othersProbe.unlock();
        }
    }
}
