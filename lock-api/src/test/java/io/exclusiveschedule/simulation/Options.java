package io.exclusiveschedule.simulation;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.internal.record.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * How one history's job is set up.
 *
 * @param keys how many there may be; 0 for a job without
 * @param followerKeys whether the follower, if there is one, has the same keys
 * @param billing whether the job writes receipts, and its store loses records
 */
record Options(
        LockSpec spec,
        Firing.Kind kind,
        Duration period,
        int keys,
        int parallelism,
        int clusterParallelism,
        boolean follower,
        boolean followerKeys,
        boolean billing) {

    static final String JOB = "job";
    static final String FOLLOWER = "follower";
    static final Duration LEASE = Duration.ofSeconds(6);

    static Options random(Random random) {
        Firing.Kind kind = random.nextInt(4) > 0
                ? Firing.Kind.CRON
                : random.nextBoolean() ? Firing.Kind.FIXED_RATE : Firing.Kind.FIXED_DELAY;
        LockSpec spec = LockSpec.named(JOB)
                .withFenced(true)
                .withLockAtMostFor(LEASE)
                .withRerunAbandoned(random.nextInt(3) == 0);
        if (random.nextInt(3) == 0) {
            spec = spec.withRetryAfter(Duration.ofSeconds(3), Duration.ofSeconds(7));
        }
        if (random.nextInt(5) == 0) {
            spec = spec.withLockAtLeastFor(Duration.ofSeconds(random.nextBoolean() ? 9 : 50));
        }
        if (kind == Firing.Kind.CRON && random.nextBoolean()) {
            boolean everyTick = random.nextBoolean() && spec.lockAtLeastFor().toSeconds() < 10;
            spec = spec.withCatchUpWithin(Duration.ofSeconds(random.nextBoolean() ? 3_600 : everyTick ? 100 : 35))
                    .withEveryTick(everyTick);
        }
        int keys = random.nextInt(3) == 0 ? 2 + random.nextInt(3) : 0;
        return new Options(
                spec,
                kind,
                Duration.ofSeconds(random.nextBoolean() ? 40 : 60),
                keys,
                1 + random.nextInt(3),
                random.nextInt(3) == 0 ? 1 + random.nextInt(2) : 0,
                random.nextInt(4) == 0,
                keys > 0 && random.nextBoolean(),
                false);
    }

    /** Its ticks are close together, so that keys fall behind. */
    static Options billing(Random random) {
        LockSpec spec = LockSpec.named(JOB)
                .withFenced(true)
                .withLockAtMostFor(LEASE)
                .withCatchUpWithin(Duration.ofHours(1))
                .withRerunAbandoned(true)
                .withEveryTick(random.nextInt(8) > 0);
        int keys = random.nextInt(4) > 0 ? 2 + random.nextInt(3) : 0;
        return new Options(
                random.nextBoolean() ? spec.withRetryAfter(Duration.ofSeconds(3), Duration.ofSeconds(7)) : spec,
                Firing.Kind.CRON,
                Duration.ofSeconds(20),
                keys,
                1 + random.nextInt(3),
                random.nextInt(4) == 0 ? 1 + random.nextInt(2) : 0,
                random.nextInt(4) == 0,
                keys > 0 && random.nextBoolean(),
                true);
    }

    boolean isCron() {
        return kind == Firing.Kind.CRON;
    }

    boolean isKeyed(String job) {
        return job.equals(JOB) ? keys > 0 : followerKeys;
    }

    LockSpec specOf(String job) {
        return job.equals(JOB)
                ? spec
                : LockSpec.named(job).withLockAtMostFor(LEASE).withRerunAbandoned(true);
    }

    /** The latest cron tick at this time. */
    Instant tickAt(Instant time) {
        return Instant.ofEpochSecond(time.getEpochSecond() - time.getEpochSecond() % period.toSeconds());
    }

    Schedule schedule() {
        return switch (kind) {
            case FIXED_RATE -> Schedule.fixedRate(period);
            case FIXED_DELAY -> Schedule.fixedDelay(period);
            default -> Schedule.cron("every " + period, time -> tickAt(time).plus(period));
        };
    }

    /** The last key comes and goes. All nodes see the same list in one round. */
    List<String> keysAt(Instant tick) {
        boolean hasLast = new Random(tick.toEpochMilli() * 0x9E3779B97F4A7C15L).nextInt(3) > 0;
        return allKeys().subList(0, hasLast ? keys : keys - 1);
    }

    List<String> allKeys() {
        return IntStream.range(0, keys).mapToObj(i -> "k" + i).toList();
    }

    @Override
    public String toString() {
        return "%s %s rerun=%s retry=%s atLeast=%s catchUp=%s everyTick=%s keys=%d/%d/%d follower=%s/%s"
                .formatted(
                        kind,
                        period,
                        spec.rerunAbandoned(),
                        spec.retryAfter(),
                        spec.lockAtLeastFor(),
                        spec.catchUpWithin(),
                        spec.everyTick(),
                        keys,
                        parallelism,
                        clusterParallelism,
                        follower,
                        followerKeys);
    }
}
