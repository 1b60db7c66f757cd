package io.exclusiveschedule.spring.test;

import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.internal.lease.ActiveLease;
import io.exclusiveschedule.internal.schedule.Dispatcher;
import io.exclusiveschedule.spring.internal.declare.JobCatalog;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.runtime.ManualScheduler;
import io.exclusiveschedule.spring.internal.runtime.Store;
import io.exclusiveschedule.spring.internal.runtime.Stores;
import io.exclusiveschedule.spring.internal.trigger.KnownJobs;
import io.exclusiveschedule.spring.internal.trigger.RunningJob;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.context.ApplicationContext;

/** The application as the one node of a test: what its jobs are doing, its polls, its death and its restart. */
final class TestNode {

    /** What other nodes would wait before they look. */
    private static final Duration POLL_AFTER_RUN = Duration.ofSeconds(10);

    final RunBook book;

    private final VirtualTime time;
    private final ManualScheduler scheduler;
    private final Store store;
    private final JobCatalog catalog;
    private final KnownJobs known;
    private final Set<String> firstJobs;
    private final Queue<String> toCrash = new ConcurrentLinkedQueue<>();
    private final Runnable onRun;
    private volatile boolean dead;
    private volatile Future<?> nextPoll = CompletableFuture.completedFuture(true);

    TestNode(VirtualTime time, ManualScheduler scheduler, ApplicationContext context, Runnable onRun) {
        this.time = time;
        this.scheduler = scheduler;
        this.store = context.getBean(Stores.class).named("");
        this.catalog = context.getBean(JobCatalog.class);
        this.known = context.getBean(KnownJobs.class);
        this.onRun = onRun;
        this.book = new RunBook(time.clock(), this::beforeRelease);
        this.firstJobs = specs().map(LockSpec::job).collect(Collectors.toSet());
        store.leases().observe(book);
    }

    /** Of the jobs that are annotated or scheduled. */
    Stream<LockSpec> specs() {
        return Stream.concat(
                catalog.jobs().stream().map(JobDeclaration::spec), dispatchers().map(Dispatcher::spec));
    }

    Stream<Dispatcher> dispatchers() {
        return store.scheduler().dispatchers().stream();
    }

    /** The jobs that are at work, or on their way to their locks. */
    Stream<String> busyJobs() {
        return Stream.concat(
                book.working(),
                dispatchers()
                        .filter(Dispatcher::isStarting)
                        .map(job -> job.spec().job()));
    }

    /** With one node a poll seldom brings news, so it is made only where it might. */
    void poll() {
        store.scheduler().poller().pollByHand();
    }

    void crashNextRun(String job) {
        toCrash.add(job);
    }

    private void beforeRelease(ActiveLease lease) {
        onRun.run();
        if (nextPoll.isDone()) {
            nextPoll = time.schedule(this::poll, POLL_AFTER_RUN.toNanos());
        }
        if (toCrash.remove(lease.spec().job())) {
            die();
        }
    }

    /** Leaves its leases to lapse. */
    void die() {
        book.open().map(lease -> lease.spec().lockAtMostFor()).distinct().forEach(lease -> {
            var unused = time.schedule(this::poll, lease.toNanos());
        });
        dead = true;
        store.leases().crash();
    }

    void restartIfDead() {
        if (dead) {
            dead = false;
            scheduler.restart();
            jobs().forEach(RunningJob::restart);
        }
    }

    /** Drops the records, the receipts, the runs, and the schedules that a test has given. */
    void startAfresh(Instant start) {
        die();
        known.all().stream()
                .filter(job -> !firstJobs.contains(job.name())
                        && job.declarations().findAny().isEmpty())
                .forEach(job -> known.cancel(KnownJobs.Entry.of(job)));
        toCrash.clear();
        book.clear();
        // Whatever the node trusts for a while, such as a pause, has run out by then.
        time.freeze(Duration.ofDays(1));
        time.startAt(start);
        ((InMemoryLockProvider) store.provider()).clear();
        if (specs().anyMatch(LockSpec::fenced)) {
            store.leases().fence().ifPresent(fence -> fence.sweep(Long.MAX_VALUE, List::of));
        }
        restartIfDead();
    }

    private Stream<RunningJob> jobs() {
        return dispatchers().map(Dispatcher::host).map(RunningJob.class::cast);
    }
}
