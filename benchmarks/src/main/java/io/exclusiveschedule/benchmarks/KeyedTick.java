package io.exclusiveschedule.benchmarks;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import io.exclusiveschedule.spring.ExclusiveScheduler;
import io.exclusiveschedule.spring.StartResult;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;

/**
 * One cron tick of a job with keys, on Spring nodes that are started for it in this JVM. For {@link FailingOnce} the
 * figures are those of an operator's retry, from the moment that it is asked for.
 *
 * @param seconds from the tick's nominal time to the end of the last key's body
 * @param calls to the provider by all nodes, from the tick until its round has ended
 * @param heap live bytes when half the keys have run; 0 unless asked for, since looking stops the nodes
 */
record KeyedTick(double seconds, int calls, String shares, long heap) {

    private static final DateTimeFormatter CRON =
            DateTimeFormatter.ofPattern("s m H '* * *'").withZone(ZoneOffset.UTC);

    /** Ticks of the same kind and number of keys share their records, as the ticks of one job do. */
    record Setting(Class<? extends Job> kind, int keys, int nodes, boolean weigh) {}

    /** The nodes must be up before the tick, so after a start that was too slow it is tried again with more time. */
    static KeyedTick run(Clients clients, Setting setting) throws InterruptedException {
        // What autovacuum does between real ticks.
        new JdbcTemplate(clients.pool()).execute("VACUUM ANALYZE " + clients.site.lockTable());
        for (long millis = 1_500 + 150L * setting.nodes; ; millis *= 2) {
            Instant tick = Instant.now().plusMillis(millis).truncatedTo(ChronoUnit.SECONDS);
            Optional<KeyedTick> result = runAt(tick, clients, setting);
            if (result.isPresent()) {
                return result.get();
            }
        }
    }

    private static Optional<KeyedTick> runAt(Instant tick, Clients clients, Setting setting)
            throws InterruptedException {
        String name = clients.site.prefix() + "-" + setting.kind.getSimpleName() + setting.keys;
        Tally tally = new Tally(setting.keys, setting.nodes);
        Calls calls = new Calls();
        Annotated.Faults faults = new Annotated.Faults();
        AtomicBoolean failing = new AtomicBoolean(setting.kind == FailingOnce.class);
        LockProvider store = clients.provider(Contender.OURS);
        List<AnnotationConfigApplicationContext> nodes = new ArrayList<>();
        Instant start = tick;
        long heap = 0;
        int callsInRound;
        try {
            for (int i = 0; i < setting.nodes; i++) {
                Work work = new Work(tally, i, failing, clients.pool());
                var node = Annotated.context(Map.of("bench.name", name, "bench.cron", CRON.format(tick)));
                nodes.add(node);
                node.registerBean("work", Work.class, () -> work);
                Annotated.start(node, calls.to(clients.provider(Contender.OURS)), faults, setting.kind);
            }
            // A try that was too slow may have left its round to these nodes, whose tally would count two ticks.
            Checks.await(() -> !isOpen(store.read(List.of(name)).records().get(name)), "an earlier round did not end");
            if (tally.hasBegun() || Duration.between(Instant.now(), tick).toMillis() < 50) {
                return Optional.empty();
            }
            if (failing.get()) {
                Checks.await(
                        () -> hasFailed(store.read(List.of(name)).records().get(name), tick), "the round did not fail");
                failing.set(false);
                calls.reset();
                start = Instant.now();
                StartResult retry =
                        nodes.get(0).getBean(ExclusiveScheduler.class).job(name).retry();
                Checks.that(retry.started(), "the retry was answered with " + retry);
            } else {
                calls.reset();
            }
            if (setting.weigh) {
                tally.awaitRuns(setting.keys / 2);
                heap = Hold.liveHeap();
            }
            tally.awaitRuns(setting.keys);
            Checks.await(
                    () -> hasSucceeded(store.read(List.of(name)).records().get(name)), "the round did not succeed");
            callsInRound = calls.all();
        } finally {
            nodes.forEach(AnnotationConfigApplicationContext::close);
        }
        faults.check();
        return Optional.of(new KeyedTick(tally.secondsSince(start), callsInRound, tally.shares(), heap));
    }

    private static boolean isOpen(@Nullable LockRecord round) {
        LockRecord.SchedulePart last = round == null ? null : round.schedule();
        return last != null && last.finishedAt() == null;
    }

    private static boolean hasSucceeded(@Nullable LockRecord round) {
        LockRecord.LeasePart lease = round == null ? null : round.lease();
        return lease != null && lease.outcome() == Outcome.SUCCEEDED;
    }

    private static boolean hasFailed(@Nullable LockRecord round, Instant tick) {
        LockRecord.SchedulePart last = round == null ? null : round.schedule();
        return last != null && last.tick().equals(tick) && !isOpen(round) && !hasSucceeded(round);
    }

    /** One node's view of the keys. */
    public record Work(Tally tally, int node, AtomicBoolean failing, DataSource pool) {

        public Stream<Integer> keys() {
            return IntStream.range(0, tally.keys).boxed();
        }
    }

    interface Job {}

    static class Empty implements Job {

        static final int THREADS = 10;

        private final Work work;

        Empty(Work work) {
            this.work = work;
        }

        @Scheduled(cron = "${bench.cron}", zone = "UTC")
        @ExclusiveSchedule(name = Annotated.NAME, forEach = "@work.keys()", parallelism = THREADS)
        public void run(int key) {
            work.tally.ran(key, work.node);
        }
    }

    /** As {@link Empty}, except that every key fails at the tick. */
    static class FailingOnce implements Job {
        private final Work work;

        FailingOnce(Work work) {
            this.work = work;
        }

        @Scheduled(cron = "${bench.cron}", zone = "UTC")
        @ExclusiveSchedule(name = Annotated.NAME, forEach = "@work.keys()", parallelism = Empty.THREADS)
        public void run(int key) {
            if (work.failing.get()) {
                throw new PlannedFailure();
            }
            work.tally.ran(key, work.node);
        }
    }

    static class Waiting implements Job {

        private final Work work;

        Waiting(Work work) {
            this.work = work;
        }

        @Scheduled(cron = "${bench.cron}", zone = "UTC")
        @ExclusiveSchedule(name = Annotated.NAME, forEach = "@work.keys()")
        public void run(int key) throws InterruptedException {
            Thread.sleep(100);
            work.tally.ran(key, work.node);
        }
    }
}
