package io.exclusiveschedule.spring.internal.operate;

import io.exclusiveschedule.spring.internal.observe.JobWatch;
import io.exclusiveschedule.spring.internal.trigger.KnownJobs;
import org.jspecify.annotations.Nullable;

/** All that can be asked of a job or done to it. The endpoint and the public handles are thin over these. */
public record JobOperations(KnownJobs jobs, JobControl control, JobStarter starter, JobWatch watch) {

    public static JobOperations of(KnownJobs jobs, JobWatch watch, @Nullable ClassLoader classLoader) {
        RunNow runNow = new RunNow(classLoader, RunNow.PATIENCE);
        return new JobOperations(jobs, new JobControl(jobs, watch), new JobStarter(runNow), watch);
    }
}
