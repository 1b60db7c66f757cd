package io.exclusiveschedule.benchmarks;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.spring.EnableExclusiveSchedule;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import net.javacrumbs.shedlock.spring.annotation.EnableSchedulerLock;
import net.javacrumbs.shedlock.spring.annotation.SchedulerLock;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.MapPropertySource;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

/** The contenders that are called through a Spring proxy, each in an application context of its own. */
final class Annotated {

    static final String NAME = "${bench.name}";

    private Annotated() {}

    /** For one thread only. */
    static Guard oursWithRerun(Clients clients) {
        OurRerunJob bean = ours(clients, Contender.OURS_DURABLE, OurRerunJob.class);
        return job -> {
            bean.setJob(job);
            bean.run();
        };
    }

    /** For one thread only. */
    static Guard oursOnCron(Clients clients) {
        Faults faults = new Faults();
        clients.onClose(faults::check);
        HandScheduler scheduler = new HandScheduler();
        AnnotationConfigApplicationContext context = context(Map.of(
                "bench.name",
                clients.site.lockName(Contender.OURS_SCHEDULED),
                "exclusive-schedule.max-clock-skew",
                HandScheduler.CLOCK_SKEW));
        clients.onClose(context::close);
        context.registerBean("taskScheduler", HandScheduler.class, () -> scheduler);
        OurCronJob bean = start(context, clients.provider(Contender.OURS_SCHEDULED), faults, OurCronJob.class);
        // While the node is still recording its schedule, a firing runs later and on another thread.
        AtomicReference<@Nullable Thread> ranOn = new AtomicReference<>();
        bean.setJob(() -> ranOn.set(Thread.currentThread()));
        for (int fired = 0; !Thread.currentThread().equals(ranOn.get()); fired++) {
            Checks.that(fired < 10_000, "the cron job never ran at its firing");
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
            scheduler.fire();
        }
        return job -> {
            bean.setJob(job);
            scheduler.fire();
        };
    }

    static <T> T ours(Clients clients, Contender contender, Class<T> job) {
        Faults faults = new Faults();
        clients.onClose(faults::check);
        return start(context(clients, contender), clients.provider(contender), faults, job);
    }

    /** Starts a node that has this one job. */
    static <T> T start(AnnotationConfigApplicationContext context, LockProvider provider, Faults faults, Class<T> job) {
        context.registerBean(LockProvider.class, () -> provider);
        context.registerBean(Faults.class, () -> faults);
        context.register(OurSetUp.class, job);
        context.refresh();
        return context.getBean(job);
    }

    static Guard shedLock(Clients clients) {
        var provider = clients.shedLock();
        AnnotationConfigApplicationContext context = context(clients, Contender.SHEDLOCK);
        context.registerBean(net.javacrumbs.shedlock.core.LockProvider.class, () -> provider);
        context.register(ShedLockSetUp.class, ShedLockJob.class);
        context.refresh();
        return context.getBean(Guard.class);
    }

    private static AnnotationConfigApplicationContext context(Clients clients, Contender contender) {
        AnnotationConfigApplicationContext context = context(Map.of("bench.name", clients.site.lockName(contender)));
        clients.onClose(context::close);
        return context;
    }

    static AnnotationConfigApplicationContext context(Map<String, Object> properties) {
        AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
        context.getEnvironment().getPropertySources().addFirst(new MapPropertySource("bench", properties));
        return context;
    }

    /** To its caller a store failure looks like any skip, so it could pass for a quick refusal. */
    static final class Faults {

        private volatile @Nullable RunEvent latest;

        @EventListener({RunEvent.StoreFailed.class, RunEvent.LeaseLost.class})
        void note(RunEvent fault) {
            latest = fault;
        }

        void check() {
            Checks.that(latest == null, "the store failed: " + latest);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @EnableScheduling
    @EnableExclusiveSchedule
    static class OurSetUp {}

    @Configuration(proxyBeanMethods = false)
    @EnableSchedulerLock(defaultLockAtMostFor = Guard.LEASE_TEXT, proxyTargetClass = true)
    static class ShedLockSetUp {}

    static class OurJob implements Guard {
        @Override
        @ExclusiveSchedule(name = NAME, lockAtMostFor = LEASE_TEXT)
        public void attempt(Runnable job) {
            job.run();
        }
    }

    /** A scheduled method takes no arguments, so it is given its work beforehand. */
    static class ScheduledJob {

        Runnable job = () -> {};

        public void setJob(Runnable job) {
            this.job = job;
        }
    }

    static class OurCronJob extends ScheduledJob {

        @Scheduled(cron = "* * * * * *", zone = "UTC")
        @ExclusiveSchedule(name = NAME, lockAtMostFor = Guard.LEASE_TEXT)
        public void run() {
            job.run();
        }
    }

    /** Its release waits for the disk. Only a scheduled method may ask for that. */
    static class OurRerunJob extends ScheduledJob {

        @Scheduled(fixedDelayString = Guard.LEASE_TEXT, initialDelayString = Guard.LEASE_TEXT)
        @ExclusiveSchedule(name = NAME, lockAtMostFor = Guard.LEASE_TEXT, rerunAbandoned = true)
        public void run() {
            job.run();
        }
    }

    static class ShedLockJob implements Guard {
        @Override
        @SchedulerLock(name = NAME)
        public void attempt(Runnable job) {
            job.run();
        }
    }
}
