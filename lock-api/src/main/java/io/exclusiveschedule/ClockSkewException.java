package io.exclusiveschedule;

import java.time.Instant;

/** A tick was too far ahead of the store's clock. Recording it would have silenced the job until that time. */
public final class ClockSkewException extends LockStoreException {

    private static final long serialVersionUID = 1L;

    /** Names both clocks. */
    public ClockSkewException(LockRequest request, Instant storeTime) {
        super("The tick of \"" + request.name() + "\" is "
                + Instant.ofEpochMilli(request.firing().millis()) + " on the clock of node " + request.node()
                + ", but the store's clock says " + storeTime + ". That is more than max-clock-skew ("
                + request.maxClockSkew() + ") apart: correct the clock that is wrong");
    }
}
