package io.exclusiveschedule.test;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.SkipReason;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Two nodes on one store, and the steps that the suite's tests are written in.
 *
 * <p>No test depends on how fast the machine is: what must still hold has an hour, and what must pass is waited for on
 * the store's own clock.
 */
final class ContractSupport {

    static final Duration LONG = Duration.ofHours(1);
    static final Duration SHORT = Duration.ofMillis(100);
    static final Duration MOMENT = Duration.ofMillis(2);
    static final Instant TICK = Instant.parse("2024-02-29T02:00:00.123Z");
    static final String STATE = "state=one";

    final String name = "contract-" + UUID.randomUUID();
    final LockSpec spec = LockSpec.named(name).withLockAtMostFor(LONG);
    final Node a;
    final Node b;

    ContractSupport(LockProvider first, LockProvider second) {
        a = new Node("node-a", first);
        b = new Node("node-b", second);
    }

    LockSpec key(String key) {
        return spec.withKey(key);
    }

    Instant storeTime() {
        return b.provider().read(List.of()).time();
    }

    Map<String, LockRecord> records(Collection<String> names) {
        return b.provider().read(names).records();
    }

    LockRecord record() {
        return record(name);
    }

    LockRecord record(String lock) {
        return requireNonNull(recordOrNull(lock), "no record");
    }

    @Nullable
    LockRecord recordOrNull(String lock) {
        return records(List.of(lock)).get(lock);
    }

    LockRecord.LeasePart lease() {
        return requireNonNull(record().lease(), "no lease part");
    }

    LockRecord.SchedulePart schedule() {
        return requireNonNull(record().schedule(), "no schedule part");
    }

    /** Replaces on one node, and checks that the other reads exactly that. */
    LockRecord write(@Nullable LockRecord expected, LockRecord replacement) {
        assertTrue(a.provider().replace(expected, replacement), () -> "Not replaced: " + expected);
        assertEquals(replacement, record(replacement.name()));
        return replacement;
    }

    /** Changes a record, or creates it, as an operator's action does. */
    LockRecord change(LockSpec lock, UnaryOperator<LockRecord> rule) {
        LockRecord stored = recordOrNull(lock.name());
        return write(stored, rule.apply(orBlank(stored, lock)));
    }

    void letPass(Duration time) {
        Instant end = storeTime().plus(time);
        await("the store's clock to pass " + end, () -> storeTime().isAfter(end));
    }

    /** Takes the lock for a moment and never releases it, as a node that crashes would. */
    Held crash(Node node, LockSpec lock) {
        Held held = node.acquireTick(lock.withLockAtMostFor(SHORT));
        letPass(SHORT);
        return held;
    }

    static LockRecord orBlank(@Nullable LockRecord record, LockSpec lock) {
        return record == null ? LockRecord.blank(lock.name(), lock.job()) : record;
    }

    static void await(String what, BooleanSupplier condition) {
        long giveUpAt = System.nanoTime() + Duration.ofSeconds(60).toNanos();
        while (!condition.getAsBoolean()) {
            assertTrue(System.nanoTime() - giveUpAt < 0, () -> "Gave up waiting for " + what);
            LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
        }
    }

    record Node(String id, LockProvider provider) {

        LockRequest request(LockSpec spec) {
            return LockRequest.of(spec, UUID.randomUUID().toString(), id);
        }

        Claim direct(LockSpec spec) {
            return Claim.direct(request(spec));
        }

        /** A claim on the tick's first attempt. */
        Claim tick(LockSpec spec, @Nullable LockRecord seen) {
            return Claim.of(request(spec), seen, TICK, 1, STATE);
        }

        Acquisition send(Claim claim) {
            List<Acquisition> answers = provider.claim(List.of(claim));
            assertEquals(1, answers.size());
            return answers.get(0);
        }

        boolean send(Release release) {
            List<Boolean> answers = provider.release(List.of(release));
            assertEquals(1, answers.size());
            return answers.get(0);
        }

        boolean wins(Claim claim) {
            return send(claim) instanceof Acquisition.Granted;
        }

        Held acquire(Claim claim) {
            Acquisition answer = send(claim);
            return new Held(this, claim, assertInstanceOf(Acquisition.Granted.class, answer, answer::toString));
        }

        Held acquire(LockSpec spec) {
            return acquire(direct(spec));
        }

        /** Reads the record and claims the tick on it. */
        Held acquireTick(LockSpec spec) {
            return acquire(
                    tick(spec, provider.read(List.of(spec.name())).records().get(spec.name())));
        }

        Held run(LockSpec spec) {
            return acquire(spec).succeed();
        }

        Held runTick(LockSpec spec) {
            return acquireTick(spec).succeed();
        }

        void isRefused(SkipReason reason, LockSpec spec) {
            assertEquals(new Acquisition.Refused(reason), send(direct(spec)));
        }
    }

    record Held(Node node, Claim claim, Acquisition.Granted grant) {

        LockRequest request() {
            return claim.request();
        }

        long token() {
            return grant.token();
        }

        Renewal renew() {
            return node.provider().renew(List.of(request())).get(0);
        }

        boolean release(Outcome outcome) {
            return node.send(Release.of(request(), outcome));
        }

        Held succeed() {
            assertTrue(release(Outcome.SUCCEEDED));
            return this;
        }
    }
}
