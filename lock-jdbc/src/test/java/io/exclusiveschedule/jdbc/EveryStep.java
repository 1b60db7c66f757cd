package io.exclusiveschedule.jdbc;

import static io.exclusiveschedule.jdbc.Requests.acquire;
import static io.exclusiveschedule.jdbc.Requests.direct;
import static io.exclusiveschedule.jdbc.Requests.held;
import static io.exclusiveschedule.jdbc.Requests.onTick;
import static io.exclusiveschedule.jdbc.Requests.recordOf;
import static io.exclusiveschedule.jdbc.Requests.refused;
import static io.exclusiveschedule.jdbc.Requests.release;
import static io.exclusiveschedule.jdbc.Requests.together;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.SkipReason;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A short round through all of the store's statements, for set-ups too many to run the whole contract on. */
final class EveryStep {
    private EveryStep() {}

    static void worksOn(JdbcLockProvider provider) throws Exception {
        assertThat(provider.checkSetUp()).isEmpty();
        goesThroughEveryStep(provider);
        keepsNamesExact(provider);
        hasOneWinnerForAMissingRow(provider);
        neverOverlaps(provider);
        worksInBatches(provider);
    }

    private static void goesThroughEveryStep(JdbcLockProvider provider) {
        Instant now = Instant.now();
        LockRequest lease = direct("job");
        Claim claim = Claim.of(lease, null, Instant.EPOCH, 1, "running");
        Acquisition grant = acquire(provider, claim);
        LockRecord record = recordOf(provider, "job");

        assertThat(grant)
                .isEqualTo(new Acquisition.Granted(
                        record.lease().token(), record.lease().startedAt(), "running"));
        assertThat(record)
                .isEqualTo(claim.grant(
                        LockRecord.blank("job", "job"),
                        record.lease().token(),
                        record.lease().startedAt()));
        assertThat(record.lease().startedAt()).isBetween(now.minusSeconds(600), now.plusSeconds(600));
        assertThat(acquire(provider, claim)).isEqualTo(grant);
        assertThat(acquire(provider, direct("job"))).isEqualTo(refused(SkipReason.HELD));
        for (int i = 0; i < 10; i++) {
            assertThat(provider.renew(List.of(direct("job"), lease))).containsExactly(Renewal.LOST, Renewal.RENEWED);
        }
        record = recordOf(provider, "job");
        assertThat(provider.replace(record, record.withStopRequested(true))).isTrue();
        assertThat(provider.renew(List.of(lease.withProgress("1/2")))).containsExactly(Renewal.STOP_REQUESTED);
        Release stopped = Release.of(lease, Outcome.STOPPED);
        assertThat(provider.release(List.of(stopped.withState("Running", "stopped"))))
                .containsExactly(false);
        assertThat(provider.release(List.of(stopped.withState("running", "stopped"))))
                .containsExactly(true);
        assertThat(provider.release(List.of(stopped))).containsExactly(true);
        assertThat(release(provider, lease, Outcome.FAILED)).isFalse();
        assertThat(acquire(provider, Claim.of(direct("job"), record, Instant.EPOCH, 1, "late")))
                .isInstanceOfSatisfying(
                        Acquisition.Outdated.class,
                        answer -> assertThat(answer.record())
                                .extracting(LockRecord::state, LockRecord::progress)
                                .containsExactly("stopped", "1/2"));
    }

    private static void keepsNamesExact(JdbcLockProvider provider) {
        List<String> names =
                List.of("resume", "Resume", "résumé", "😀".repeat(200), "😀".repeat(199) + "😁", "'; -- :name ? \\");
        List<LockRequest> leases =
                names.stream().map(name -> held(provider, name)).toList();

        assertThat(provider.renew(leases)).containsOnly(Renewal.RENEWED);
        assertThat(provider.read(names).records()).containsOnlyKeys(names);
    }

    private static void hasOneWinnerForAMissingRow(JdbcLockProvider provider) throws Exception {
        for (int i = 0; i < 3; i++) {
            String name = "missing-" + i;
            assertThat(together(8, () -> acquire(provider, direct(name))))
                    .filteredOn(answer -> !answer.equals(refused(SkipReason.HELD)))
                    .singleElement()
                    .isInstanceOf(Acquisition.Granted.class);
        }
    }

    private static void neverOverlaps(JdbcLockProvider provider) throws Exception {
        AtomicInteger inside = new AtomicInteger();
        AtomicInteger runs = new AtomicInteger();
        together(4, () -> {
            while (runs.get() < 10) {
                LockRequest request = direct("contended");
                if (acquire(provider, request) instanceof Acquisition.Granted) {
                    runs.incrementAndGet();
                    assertThat(inside.incrementAndGet()).isOne();
                    assertThat(provider.renew(List.of(request))).doesNotContain(Renewal.LOST);
                    inside.decrementAndGet();
                    assertThat(release(provider, request, Outcome.SUCCEEDED)).isTrue();
                }
            }
            return true;
        });
    }

    private static void worksInBatches(JdbcLockProvider store) {
        List<LockSpec> keys =
                Stream.of("a", "A", "😀").map(Requests.spec("keyed")::withKey).toList();
        List<String> names = keys.stream().map(LockSpec::name).toList();
        for (int round = 0; round < 2; round++) {
            List<Claim> claims =
                    keys.stream().map(key -> onTick(store, Requests.of(key))).toList();
            assertThat(store.claim(claims)).hasOnlyElementsOfType(Acquisition.Granted.class);
            assertThat(store.release(claims.stream()
                            .map(claim -> Release.of(claim.request(), Outcome.FAILED)
                                    .withState(claim.state(), claim.state() + " failed"))
                            .toList()))
                    .containsExactly(true, true, true);
        }
        assertThat(store.page("keyed", " key:", null, 5).snapshot().records()).containsOnlyKeys(names);
        LockRecord record = recordOf(store, names.get(0));
        assertThat(store.replace(record, record)).isTrue();
        assertThat(store.delete(record)).isTrue();
        assertThat(store.replace(null, record)).isTrue();
    }
}
