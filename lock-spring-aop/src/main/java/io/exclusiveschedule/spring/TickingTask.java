package io.exclusiveschedule.spring;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.SchedulingAwareRunnable;

/** Spring's task for a job, with a tick for each run. To the scheduler and to Actuator it looks like the original. */
final class TickingTask implements SchedulingAwareRunnable {

    private final Runnable task;
    private final Supplier<Tick> ticks;

    TickingTask(Runnable task, Supplier<Tick> ticks) {
        this.task = task;
        this.ticks = ticks;
    }

    @Override
    public void run() {
        ticks.get().deliver(task);
    }

    /** Without this, {@code scheduler = "x"} would be ignored. */
    @Override
    public @Nullable String getQualifier() {
        return task instanceof SchedulingAwareRunnable aware ? aware.getQualifier() : null;
    }

    @Override
    public String toString() {
        return task.toString();
    }
}
