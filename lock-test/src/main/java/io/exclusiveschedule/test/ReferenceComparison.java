package io.exclusiveschedule.test;

import static io.exclusiveschedule.test.ContractSupport.LONG;
import static io.exclusiveschedule.test.ContractSupport.SHORT;
import static io.exclusiveschedule.test.ContractSupport.await;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockAdmin;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.test.ContractSupport.Held;
import io.exclusiveschedule.test.ContractSupport.Node;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;

/**
 * Applies the same random steps to a store and to the in-memory provider, and compares every answer and record.
 *
 * <p>The two clocks differ by a little, so durations are nothing or an hour, cron ticks are minutes away from now, and
 * times are compared only by whether they are set.
 */
final class ReferenceComparison {

    private final ContractSupport cluster;
    private final Consumer<String> deleteRecord;
    private final Random random;
    private final InMemoryLockProvider reference;
    private final Instant origin;
    private final List<Held> unreleased = new ArrayList<>();
    private final List<Held> released = new ArrayList<>();
    private final List<String> steps = new ArrayList<>();
    private int generation;
    private int cronMinute = -20;
    private LockSpec spec;

    ReferenceComparison(ContractSupport cluster, Consumer<String> deleteRecord, long seed) {
        this.cluster = cluster;
        this.deleteRecord = deleteRecord;
        this.random = new Random(seed);
        this.origin = cluster.storeTime();
        long began = System.nanoTime();
        this.reference = new InMemoryLockProvider(() -> origin.plusNanos(System.nanoTime() - began));
        this.spec = cluster.spec;
    }

    void run(int count) {
        for (int i = 0; i < count; i++) {
            step();
            compare("read", view(reference), view(cluster.admin));
        }
    }

    private void step() {
        int dice = random.nextInt(100);
        if (dice < 45) {
            acquire();
        } else if (dice < 72) {
            release();
        } else if (dice < 80) {
            renew();
        } else if (dice < 95) {
            operate();
        } else {
            startOver(dice < 97);
        }
    }

    private void acquire() {
        Node node = pick(List.of(cluster.a, cluster.b));
        boolean crashes = random.nextInt(15) == 0;
        LockSpec lock = spec.withLockAtMostFor(crashes ? SHORT : LONG)
                .withLockAtLeastFor(random.nextInt(25) == 0 ? LONG : Duration.ZERO)
                .withDurableRelease(random.nextBoolean());
        Firing.Kind kind = pick(List.of(Firing.Kind.values()));
        long millis = millisFor(kind);
        boolean again = kind == Firing.Kind.RERUN && random.nextInt(5) > 0;
        LockRequest request = node.request(lock, new Firing(kind, again ? tickIn(cluster.admin) : millis));
        LockRequest twin = new LockRequest(
                lock, new Firing(kind, again ? tickIn(reference) : millis), request.owner(), node.id(), LONG);

        Acquisition answer = node.provider().tryAcquire(request);
        compare(node.id() + " " + kind + " " + millis, shape(reference.tryAcquire(twin)), shape(answer));
        if (answer instanceof Acquisition.Granted grant) {
            unreleased.add(new Held(node.provider(), request, grant));
            if (crashes) {
                cluster.letPass(SHORT.plusMillis(5));
                await("the reference's lease to end", () -> !isHeld(reference));
                // A library may keep local state for a run until its node hears that the run has ended.
                release(unreleased.remove(unreleased.size() - 1), Outcome.LOST);
            }
        }
    }

    private long millisFor(Firing.Kind kind) {
        return switch (kind) {
            case DIRECT -> 0;
            case FIXED_RATE, FIXED_DELAY -> random.nextBoolean() ? 0 : LONG.toMillis();
            case CRON, CATCH_UP, RERUN -> {
                cronMinute = Math.min(40, cronMinute + pick(List.of(-1, 0, 0, 1, 2, 8)));
                int minute = cronMinute < 0 ? cronMinute : cronMinute + 10;
                yield origin.plusSeconds(60L * minute).toEpochMilli();
            }
        };
    }

    private void release() {
        Outcome outcome = pick(List.of(Outcome.values()));
        if (!unreleased.isEmpty()) {
            release(unreleased.remove(0), outcome);
        } else if (!released.isEmpty()) {
            release(pick(released), outcome);
        }
    }

    private void release(Held held, Outcome outcome) {
        released.add(held);
        compare("release " + outcome, reference.release(held.request(), outcome), held.release(outcome));
    }

    private void renew() {
        List<Held> candidates = unreleased.isEmpty() ? released : unreleased;
        if (!candidates.isEmpty()) {
            Held held = pick(candidates);
            compare("renew", reference.renew(List.of(held.request())).get(0), held.renew());
        }
    }

    private void operate() {
        String name = spec.name();
        switch (random.nextInt(8)) {
            case 0 -> onBoth("pause", admin -> admin.pause(name, name));
            case 1, 2, 3 -> onBoth("resume", admin -> admin.resume(name));
            case 4, 5 -> onBoth("enable catch-up", admin -> admin.enableCatchUp(name));
            case 6 -> compare("stop", reference.requestStop(name), cluster.admin.requestStop(name));
            default -> {
                compare("force", reference.forceRelease(name), cluster.admin.forceRelease(name));
                releaseAll();
            }
        }
    }

    private void startOver(boolean byDeleting) {
        steps.add(byDeleting ? "delete" : "next name");
        if (byDeleting) {
            deleteRecord.accept(spec.name());
            reference.delete(spec.name());
        }
        releaseAll();
        spec = LockSpec.named(cluster.name + "-" + ++generation);
        cronMinute = -20;
    }

    private void releaseAll() {
        while (!unreleased.isEmpty()) {
            release(unreleased.remove(0), Outcome.LOST);
        }
    }

    private void onBoth(String step, Consumer<LockAdmin> action) {
        steps.add(step);
        action.accept(reference);
        action.accept(cluster.admin);
    }

    private void compare(String step, Object expected, Object actual) {
        steps.add(step);
        assertEquals(
                expected,
                actual,
                () -> "After " + steps.stream().filter(s -> !s.equals("read")).toList());
    }

    private Optional<LockRecord> recordIn(LockAdmin admin) {
        return Optional.ofNullable(admin.read(List.of(spec.name())).records().get(spec.name()));
    }

    private boolean isHeld(LockAdmin admin) {
        return recordIn(admin)
                .filter(record -> record.isHeld(admin.read(List.of()).time()))
                .isPresent();
    }

    private long tickIn(LockAdmin admin) {
        return recordIn(admin)
                .map(LockRecord::schedule)
                .map(part -> part.tick().toEpochMilli())
                .orElse(0L);
    }

    private static Object shape(Acquisition answer) {
        return answer instanceof Acquisition.Granted grant
                ? "granted, attempt " + grant.attempt() + ", with tick " + (grant.tick() != null)
                : answer;
    }

    private String view(LockAdmin admin) {
        StoreSnapshot snapshot = admin.read(List.of(spec.name()));
        LockRecord record = snapshot.records().get(spec.name());
        if (record == null) {
            return "no record";
        }
        Instant now = snapshot.time();
        String view = "held=%s abandoned=%s paused=%s stop=%s catchUp=%s"
                .formatted(
                        record.isHeld(now),
                        record.isAbandoned(now),
                        record.paused(),
                        record.stopRequested(),
                        record.catchUpAfter() != null);
        LockRecord.LeasePart lease = record.lease();
        LockRecord.SchedulePart schedule = record.schedule();
        if (lease != null) {
            view += " owner=%s node=%s outcome=%s finished=%s succeeded=%s tooSoon=%s"
                    .formatted(
                            lease.owner(),
                            lease.node(),
                            lease.outcome(),
                            lease.finishedAt() != null,
                            lease.succeededAt() != null,
                            lease.notBefore().isAfter(now));
        }
        if (lease != null && schedule != null) {
            view += " tickNode=%s attempt=%s tickFinished=%s latest=%s"
                    .formatted(
                            schedule.node(),
                            schedule.attempt(),
                            schedule.finishedAt() != null,
                            schedule.token() == lease.token());
        }
        return view;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
