package io.exclusiveschedule.internal.schedule;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.internal.lease.Admitted;
import io.exclusiveschedule.internal.lease.Leases;

/** A wish to run a job, on its way to the point where the job's method would begin. At most one method is called. */
public interface Attempt {

    /** Takes the lock, or reports the skip. */
    Admitted start(LockSpec spec);

    /** The job's condition was false or threw, so the store was not asked. */
    default void decline() {}

    /** An attempt that no dispatcher has planned. */
    static Attempt of(Leases leases, Firing firing) {
        return spec -> leases.admit(spec, firing);
    }
}
