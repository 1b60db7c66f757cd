package io.exclusiveschedule;

import java.time.Duration;
import java.time.Instant;

/** A tick was too far ahead of the store's clock. Recording it would have silenced the job until that time. */
public final class ClockSkewException extends LockStoreException {

    private static final long serialVersionUID = 1L;

    /** Names both clocks. */
    public ClockSkewException(String name, String node, Instant tick, Instant storeTime, Duration maxClockSkew) {
        super("The tick of \"" + name + "\" is " + tick + " on the clock of node " + node
                + ", but the store's clock says " + storeTime + ". That is more than max-clock-skew (" + maxClockSkew
                + ") apart: correct the clock that is wrong");
    }
}
