package io.exclusiveschedule.spring.internal.trigger;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.time.ZoneId;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.ExecutableMode;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.config.ScheduledTask;
import org.springframework.scheduling.config.TaskSchedulerRouter;
import org.springframework.scheduling.support.CronTrigger;
import org.springframework.util.ReflectionUtils;

/** Things that Spring knows and has no method for. */
public final class SpringFields implements RuntimeHintsRegistrar {

    private static final Field TIMER = field(ScheduledTask.class, "future");
    private static final Field ZONE = field(CronTrigger.class, "zoneId");
    private static final Method ROUTE = requireNonNull(
            ReflectionUtils.findMethod(TaskSchedulerRouter.class, "determineTargetScheduler", Runnable.class));

    /** The only place where a cancellation shows, whoever asked for it. Null until the task has been scheduled. */
    static @Nullable Future<?> timerOf(@Nullable ScheduledTask task) {
        return task == null ? null : (Future<?>) ReflectionUtils.getField(TIMER, task);
    }

    /** Null if the trigger follows its scheduler's clock. */
    static @Nullable ZoneId zoneOf(CronTrigger trigger) {
        return (ZoneId) ReflectionUtils.getField(ZONE, trigger);
    }

    /** The scheduler that will run the task: the one that a router picks for it, or else this one. */
    static TaskScheduler targetOf(TaskScheduler scheduler, Runnable task) {
        if (!(scheduler instanceof TaskSchedulerRouter)) {
            return scheduler;
        }
        ReflectionUtils.makeAccessible(ROUTE);
        return (TaskScheduler) requireNonNull(ReflectionUtils.invokeMethod(ROUTE, scheduler, task));
    }

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        hints.reflection().registerField(TIMER).registerField(ZONE).registerMethod(ROUTE, ExecutableMode.INVOKE);
    }

    private static Field field(Class<?> type, String name) {
        Field field = requireNonNull(ReflectionUtils.findField(type, name));
        ReflectionUtils.makeAccessible(field);
        return field;
    }
}
