package io.exclusiveschedule;

/** A store's answer for one lease in {@link LockProvider#renew}. */
public enum Renewal {
    /** The lease was extended. */
    RENEWED,
    /** The lease was extended, and an operator asks the job to stop. */
    STOP_REQUESTED,
    /** The lease has expired, was released, or its record is gone. */
    LOST,
    /** This lease could not be reached. That neither ends nor extends it. */
    UNKNOWN
}
