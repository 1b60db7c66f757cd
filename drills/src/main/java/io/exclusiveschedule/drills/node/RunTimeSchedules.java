package io.exclusiveschedule.drills.node;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.history.Lock;
import io.exclusiveschedule.spring.ExclusiveScheduler;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.stream.Collectors;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.support.CronTrigger;
import org.springframework.scheduling.support.PeriodicTrigger;

/** The jobs that are given to the {@link ExclusiveScheduler}. */
final class RunTimeSchedules {

    private final ExclusiveScheduler scheduler;
    private final NodeLog log;

    RunTimeSchedules(ExclusiveScheduler scheduler, NodeLog log) {
        this.scheduler = scheduler;
        this.log = log;
    }

    @EventListener(ApplicationReadyEvent.class)
    void scheduleBeat() {
        PeriodicTrigger trigger = new PeriodicTrigger(Duration.ofMillis(Job.BEAT.interval()));
        trigger.setFixedRate(true);
        scheduler.schedule(specOf(Job.BEAT), trigger, () -> Jobs.work(log, 50));
    }

    @EventListener(ApplicationReadyEvent.class)
    void scheduleReminders() {
        Trigger trigger = new CronTrigger("2/5 * * * * *", ZoneOffset.UTC);
        scheduler.scheduleAll(
                recovered(Job.REMIND),
                () -> Lock.allOf(Job.REMIND).stream()
                        .filter(entry -> entry.deletedAt(log.now()).isEmpty())
                        .collect(Collectors.toMap(Lock::key, entry -> trigger)),
                key -> Jobs.work(log, 200));
    }

    /** As an application does that reads its schedules from a table, at a pace that meets every part of a tick. */
    @Scheduled(fixedDelay = 3_300)
    void scheduleSyncAgain() {
        scheduler.schedule(
                recovered(Job.SYNC), new CronTrigger("7/10 * * * * *", ZoneOffset.UTC), () -> Jobs.work(log, 600));
    }

    private static LockSpec recovered(Job job) {
        return specOf(job).withRerunAbandoned(true).withCatchUpWithin(Duration.ofMinutes(1));
    }

    private static LockSpec specOf(Job job) {
        return LockSpec.named(job.name()).withLockAtMostFor(Duration.ofMillis(Job.LEASE));
    }
}
