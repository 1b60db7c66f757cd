package io.exclusiveschedule.spring.internal.trigger;

import org.springframework.scheduling.TaskScheduler;

/** What code has scheduled under one name: a single task, or one for each entry of a map. */
abstract sealed class GivenHost extends RunningJob permits GivenJob, GivenEntries {

    /** Scheduling has begun. */
    abstract void startOn(TaskScheduler scheduler);

    /** Goes on with what the other was given, if it can, so that no tick which is due gets lost. */
    abstract boolean absorb(GivenHost other);
}
