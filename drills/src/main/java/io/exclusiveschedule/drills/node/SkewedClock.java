package io.exclusiveschedule.drills.node;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** The wall clock that the node's scheduler goes by. */
final class SkewedClock implements InstantSource {

    private volatile Duration skew = Duration.ZERO;

    void skewBy(Duration skew) {
        this.skew = skew;
    }

    @Override
    public Instant instant() {
        return Instant.now().plus(skew);
    }
}
