package io.exclusiveschedule.spring.test;

import io.exclusiveschedule.internal.lease.ManualWorkers;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.Random;
import java.util.random.RandomGenerator;

/** Manual workers whose calendar can be put back for the next test, while their monotonic time only goes on. */
final class VirtualTime extends ManualWorkers {

    private static final long SEED = 1;

    private final Random random = new Random(SEED);
    private final Clock clock = ((InstantSource) this::instant).withZone(ZoneId.systemDefault());
    private volatile Duration putBack = Duration.ZERO;

    VirtualTime(Instant start) {
        super(start, SEED);
    }

    /** In the zone of a real scheduler's clock, which a cron expression without a zone goes by. */
    Clock clock() {
        return clock;
    }

    void startAt(Instant start) {
        putBack = Duration.between(start, super.instant());
        random.setSeed(SEED);
    }

    @Override
    public Instant instant() {
        return super.instant().minus(putBack);
    }

    @Override
    public boolean runNext(Instant until) {
        return super.runNext(until.plus(putBack));
    }

    @Override
    public RandomGenerator random() {
        return random;
    }
}
