package io.exclusiveschedule.spring.internal.trigger;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.internal.record.Schedule;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.declare.ReturnShape;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.concurrent.ConcurrentTaskScheduler;
import org.springframework.scheduling.concurrent.SimpleAsyncTaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** Warns where exclusive jobs queue for one thread: a node that runs a long one is late for all the others. */
final class SharedThreadWarning {

    private static final Logger log = LoggerFactory.getLogger(ExclusiveSchedule.class);

    private SharedThreadWarning() {}

    static void check(List<MethodJob> jobs) {
        Map<TaskScheduler, Set<String>> sharing = new LinkedHashMap<>();
        for (MethodJob job : jobs) {
            for (Schedule schedule : job.schedules()) {
                TaskScheduler scheduler = job.scheduler();
                TaskScheduler target =
                        scheduler == null ? null : SpringFields.targetOf(scheduler, job.asOwnTask(() -> {}));
                if (target != null && hasOneThread(target, schedule) && occupiesIt(job.declaration(), schedule)) {
                    sharing.computeIfAbsent(target, absent -> new TreeSet<>()).add(job.name());
                }
            }
        }
        sharing.forEach((scheduler, names) -> {
            if (names.size() > 1) {
                log.warn(
                        "The exclusive jobs {} share one scheduler thread, so a long run delays the others. {}",
                        names,
                        scheduler instanceof SimpleAsyncTaskScheduler
                                ? "With virtual threads all fixedDelay jobs do: use fixedRate or cron, or give them scheduler = \"...\""
                                : "Raise spring.task.scheduling.pool.size, or the pool size of your own scheduler");
            }
        });
    }

    private static boolean hasOneThread(TaskScheduler scheduler, Schedule schedule) {
        if (scheduler instanceof ThreadPoolTaskScheduler pool) {
            return pool.getScheduledThreadPoolExecutor().getCorePoolSize() <= 1;
        }
        if (scheduler instanceof ConcurrentTaskScheduler adapter) {
            // Spring's fallback is the JDK's single-thread executor, which hides its pool.
            Executor executor = adapter.getConcurrentExecutor();
            return executor instanceof ThreadPoolExecutor pool
                    ? pool.getCorePoolSize() <= 1
                    : Executors.class.equals(executor.getClass().getEnclosingClass());
        }
        return scheduler instanceof SimpleAsyncTaskScheduler && schedule.kind() == Firing.Kind.FIXED_DELAY;
    }

    private static boolean occupiesIt(JobDeclaration job, Schedule schedule) {
        return job.shape() == ReturnShape.REACTIVE
                ? schedule.kind() == Firing.Kind.FIXED_DELAY
                : job.forEach().isEmpty() && !AnnotatedElementUtils.hasAnnotation(job.method(), Async.class);
    }
}
