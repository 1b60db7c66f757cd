package io.exclusiveschedule.test;

import static io.exclusiveschedule.test.ContractSupport.orBlank;
import static java.time.temporal.ChronoUnit.MILLIS;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.test.ContractSupport.Node;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Sends a batch to a store, and holds each answer and each record to the reference rules, field for field.
 *
 * <p>The times and the token that the store chose are taken from what it wrote, once they are seen to lie between two
 * readings of its clock. No lease or {@code lockAtLeastFor} may end during the call.
 */
final class Reference {

    private final ContractSupport cluster;

    Reference(ContractSupport cluster) {
        this.cluster = cluster;
    }

    /** Returns for each claim whether it was granted. */
    List<Boolean> claim(Node node, List<Claim> claims) {
        var call =
                call(claims.stream().map(Claim::request), () -> node.provider().claim(claims));
        for (int i = 0; i < claims.size(); i++) {
            Claim claim = claims.get(i);
            LockRecord before = call.before(claim.request());
            LockRecord after = call.after(claim.request());
            LockRecord expected = claim.applyTo(before, call.start.time());
            if (!expected.equals(before)) {
                assertNotNull(after.lease(), () -> claim + " was not granted on " + before);
                LockRecord.LeasePart lease = requireNonNull(after.lease());
                expected = claim.applyTo(before, lease.startedAt());
                assertTrue(lease.token() >= requireNonNull(expected.lease()).token(), () -> "Too low: " + after);
                expected = claim.grant(before, lease.token(), lease.startedAt());
                assertEquals(expected, after, claim::toString);
                call.assertDuring(lease.startedAt());
            }
            assertEquals(expected, after, claim::toString);

            Acquisition answer = call.answers.get(i);
            if (answer instanceof Acquisition.Outdated outdated) {
                call.assertDuring(outdated.storeTime());
                answer = new Acquisition.Outdated(
                        orBlank(outdated.record(), claim.request().spec()),
                        call.end.time().truncatedTo(MILLIS));
            }
            assertEquals(Acquisition.of(claim, after, call.end.time()), answer, claim::toString);
        }
        return call.answers.stream().map(Acquisition.Granted.class::isInstance).toList();
    }

    boolean claim(Node node, Claim claim) {
        return claim(node, List.of(claim)).get(0);
    }

    List<Renewal> renew(Node node, List<LockRequest> leases) {
        var call = call(leases.stream(), () -> node.provider().renew(leases));
        Map<String, LockRecord> expected = new HashMap<>();
        for (int i = 0; i < leases.size(); i++) {
            LockRequest request = leases.get(i);
            LockRecord record = expected.getOrDefault(request.name(), call.before(request));
            Renewal answer = Renewal.LOST;
            if (record.isHeldBy(request.owner(), call.start.time())) {
                answer = record.stopRequested() ? Renewal.STOP_REQUESTED : Renewal.RENEWED;
                Instant end = requireNonNull(call.after(request).lease()).lockedUntil();
                boolean moved = !end.equals(requireNonNull(record.lease()).lockedUntil());
                Instant at = moved ? end.minus(request.spec().lockAtMostFor()) : call.start.time();
                call.assertDuring(at);
                record = request.renew(record, at);
            }
            assertEquals(answer, call.answers.get(i), request::toString);
            expected.put(request.name(), record);
        }
        leases.forEach(lease -> assertEquals(expected.get(lease.name()), call.after(lease), lease::toString));
        return call.answers;
    }

    List<Boolean> release(Node node, List<Release> releases) {
        var call = call(
                releases.stream().map(Release::request), () -> node.provider().release(releases));
        Map<String, LockRecord> expected = new HashMap<>();
        for (Release release : releases) {
            LockRequest request = release.request();
            LockRecord record = expected.getOrDefault(request.name(), call.before(request));
            if (!release.applyTo(record, call.start.time()).equals(record)) {
                Instant at = requireNonNull(call.after(request).lease()).finishedAt();
                assertNotNull(at, () -> release + " was not applied");
                call.assertDuring(requireNonNull(at));
                record = release.applyTo(record, at);
            }
            expected.put(request.name(), record);
        }
        for (int i = 0; i < releases.size(); i++) {
            Release release = releases.get(i);
            LockRecord after = call.after(release.request());
            assertEquals(expected.get(after.name()), after, release::toString);
            assertEquals(release.isShownBy(after), call.answers.get(i), release::toString);
        }
        return call.answers;
    }

    boolean release(Node node, Release release) {
        return release(node, List.of(release)).get(0);
    }

    private <T> Call<T> call(Stream<LockRequest> requests, Supplier<List<T>> send) {
        List<String> names = requests.map(LockRequest::name).toList();
        Set<String> distinct = Set.copyOf(names);
        StoreSnapshot start = cluster.b.provider().read(distinct);
        List<T> answers = send.get();
        assertEquals(names.size(), answers.size(), "The number of answers");
        return new Call<>(start, answers, cluster.b.provider().read(distinct));
    }

    private record Call<T>(StoreSnapshot start, List<T> answers, StoreSnapshot end) {

        LockRecord before(LockRequest request) {
            return orBlank(start.records().get(request.name()), request.spec());
        }

        LockRecord after(LockRequest request) {
            return orBlank(end.records().get(request.name()), request.spec());
        }

        void assertDuring(Instant time) {
            assertFalse(
                    time.isBefore(start.time().truncatedTo(MILLIS)) || time.isAfter(end.time()),
                    () -> time + " is not the store's time, which went from " + start.time() + " to " + end.time());
        }
    }
}
