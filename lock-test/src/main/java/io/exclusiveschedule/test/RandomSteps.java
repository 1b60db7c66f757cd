package io.exclusiveschedule.test;

import static io.exclusiveschedule.test.ContractSupport.LONG;
import static io.exclusiveschedule.test.ContractSupport.TICK;
import static io.exclusiveschedule.test.ContractSupport.orBlank;
import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.Claim;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.test.ContractSupport.Node;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes seeded random steps on one record after another. {@link Reference} checks each step. */
final class RandomSteps {

    private static final List<String> STATES = List.of("a=1", "A=1", "a=2");

    private final ContractSupport cluster;
    private final Reference reference;
    private final Random random;
    private final List<Claim> granted = new ArrayList<>();
    private final List<LockRecord> seen = new ArrayList<>();
    private LockSpec spec;

    RandomSteps(ContractSupport cluster, long seed) {
        this.cluster = cluster;
        this.reference = new Reference(cluster);
        this.random = new Random(seed);
        this.spec = cluster.spec;
    }

    void run(int records, int stepsEach) {
        for (int i = 0; i < records; i++) {
            spec = i % 2 == 0 ? cluster.key("key-" + i) : LockSpec.named(cluster.name + i);
            granted.clear();
            seen.clear();
            seen.add(LockRecord.blank(spec.name(), spec.job()));
            for (int step = 0; step < stepsEach; step++) {
                step();
            }
        }
    }

    private void step() {
        LockRecord record = orBlank(cluster.recordOrNull(spec.name()), spec);
        seen.add(record);
        int dice = random.nextInt(100);
        if (dice < 40 || granted.isEmpty()) {
            claim(oneIn(4) ? pick(seen) : record);
        } else if (dice < 70) {
            release(record, lately());
        } else if (dice < 80) {
            LockRequest lease = lately().request();
            reference.renew(nodeOf(lease), List.of(oneIn(2) ? lease : lease.withProgress(random.nextInt(9) + "/9")));
        } else if (dice < 85) {
            Claim again = granted.get(granted.size() - 1);
            // A direct claim is never repeated after its release: that would be a second run under one owner.
            if (!again.isDirect() || record.isHeldBy(again.request().owner(), cluster.storeTime())) {
                reference.claim(nodeOf(again.request()), again);
            }
        } else {
            cluster.write(record, operate(record));
        }
    }

    private void claim(LockRecord known) {
        Node node = oneIn(2) ? cluster.a : cluster.b;
        LockRequest request = node.request(spec.withLockAtMostFor(LONG)
                .withLockAtLeastFor(oneIn(12) ? LONG : Duration.ZERO)
                .withDurableRelease(oneIn(2)));
        Claim claim = oneIn(3)
                ? Claim.direct(request)
                : Claim.of(request, known, TICK.plusSeconds(random.nextInt(3)), 1 + random.nextInt(3), pick(STATES));
        if (reference.claim(node, claim)) {
            granted.add(claim);
        }
    }

    private void release(LockRecord record, Claim claim) {
        Node node = nodeOf(claim.request());
        // Forcing an earlier owner again would free another library's lock under its present holder.
        Release plain = Release.of(
                claim.request(),
                pick(Stream.of(Outcome.values())
                        .filter(outcome -> outcome != Outcome.FORCED || claim.equals(granted.get(granted.size() - 1)))
                        .toList()));
        String expected = oneIn(4) ? anyState() : record.state();
        if (oneIn(4) || !reference.release(node, plain.withState(expected, anyState()))) {
            reference.release(node, plain);
        }
    }

    private LockRecord operate(LockRecord record) {
        LockRecord.LeasePart lease = requireNonNull(record.lease());
        return switch (random.nextInt(5)) {
            case 0 -> record.withPaused(true);
            case 1 -> record.withPaused(false).withStopRequested(true);
            case 2 -> record.withPaused(false).withState(anyState());
            default -> {
                // Only a key's lease can be cut short: a job's may come with another library's lock.
                Instant end = spec.key().isPresent() ? lease.startedAt().minusMillis(1) : lease.lockedUntil();
                yield record.withPaused(false).withRuns(lease.withEnds(end, lease.startedAt()), record.schedule());
            }
        };
    }

    /** Mostly the latest grant. */
    private Claim lately() {
        return oneIn(5) ? pick(granted) : granted.get(granted.size() - 1);
    }

    private Node nodeOf(LockRequest request) {
        return request.node().equals(cluster.a.id()) ? cluster.a : cluster.b;
    }

    private @Nullable String anyState() {
        return oneIn(4) ? null : pick(STATES);
    }

    private boolean oneIn(int times) {
        return random.nextInt(times) == 0;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
