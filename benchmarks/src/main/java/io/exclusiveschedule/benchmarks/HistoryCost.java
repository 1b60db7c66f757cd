package io.exclusiveschedule.benchmarks;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.HistoryLimits;
import io.exclusiveschedule.jdbc.JdbcLockProvider;
import io.exclusiveschedule.jdbc.SchemaInitialization;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.jdbc.core.JdbcTemplate;

/** What history adds to a job that runs 100 times a second, and how much of it the defaults keep. */
final class HistoryCost {

    private static final long PERIOD = TimeUnit.MILLISECONDS.toNanos(10);
    private static final int WARM_UP_TURNS = 2;

    private HistoryCost() {}

    static List<Finding> measure(Plan plan, Clients clients) throws InterruptedException {
        boolean full = plan.equals(Plan.FULL);
        int turns = full ? 5 : 1;
        int runs = full ? 300 : 10;
        int failures = full ? 200 : 2;
        JdbcLockProvider provider = JdbcLockProvider.builder(clients.pool())
                .table(clients.site.lockTable())
                .initializeSchema(SchemaInitialization.ALWAYS)
                .build();
        Annotated.Faults faults = new Annotated.Faults();
        Guard with = node(clients, provider, faults, true);
        Guard without = node(clients, provider, faults, false);
        JdbcTemplate sql = new JdbcTemplate(clients.pool());
        String table = clients.site.historyTable();
        double withNanos = 0;
        double withoutNanos = 0;
        for (int turn = 1; turn <= WARM_UP_TURNS + turns; turn++) {
            double counted = turn > WARM_UP_TURNS ? 1.0 / turns : 0;
            withoutNanos += counted * meanNanos(without, runs);
            withNanos += counted * meanNanos(with, runs);
            // Also keeps the writing out of the other's turn.
            awaitFinished(sql, table, turn * runs);
        }
        int successes = (WARM_UP_TURNS + turns) * runs;
        for (int i = 0; i < failures; i++) {
            fail(with);
        }
        awaitFinished(sql, table, successes + failures);
        faults.check();
        provider.asHistory().orElseThrow().prune(List.of(jobName(clients, true)), HistoryLimits.defaults());
        return List.of(
                Finding.of(
                        "A run at 100 a second, without and with history",
                        "%,.0f and %,.0f µs, %+.1f%%",
                        withoutNanos / 1e3,
                        withNanos / 1e3,
                        100 * (withNanos / withoutNanos - 1)),
                Finding.of("Runs that are in the history", "all %,d", successes + failures),
                Finding.of(
                        "History kept by default, with indexes and dead rows",
                        "%,d entries, %s",
                        finished(sql, table),
                        Figures.bytes(requireNonNull(
                                sql.queryForObject("SELECT pg_total_relation_size('" + table + "')", Long.class)))));
    }

    private static Guard node(Clients clients, JdbcLockProvider provider, Annotated.Faults faults, boolean history) {
        var context = Annotated.context(Map.of(
                "bench.name",
                jobName(clients, history),
                "exclusive-schedule.history.enabled",
                history,
                // So that pruning cannot hide a dropped entry.
                "exclusive-schedule.history.max-successes",
                100_000));
        clients.onClose(context::close);
        return Annotated.start(context, provider, faults, Annotated.OurJob.class);
    }

    private static String jobName(Clients clients, boolean history) {
        return clients.site.prefix() + (history ? "-with" : "-without");
    }

    private static double meanNanos(Guard guard, int runs) throws InterruptedException {
        AtomicInteger ran = new AtomicInteger();
        long total = 0;
        for (int i = 0; i < runs; i++) {
            long start = System.nanoTime();
            guard.attempt(ran::incrementAndGet);
            long took = System.nanoTime() - start;
            total += took;
            TimeUnit.NANOSECONDS.sleep(PERIOD - took);
        }
        Checks.that(ran.get() == runs, "a free lock was not won");
        return (double) total / runs;
    }

    private static void fail(Guard guard) {
        try {
            guard.attempt(() -> {
                throw new UnsupportedOperationException("A failure with a stack to keep");
            });
        } catch (UnsupportedOperationException expected) {
            // The history has it.
        }
    }

    private static void awaitFinished(JdbcTemplate sql, String table, int count) throws InterruptedException {
        Checks.await(() -> finished(sql, table) == count, "the history dropped entries");
    }

    private static int finished(JdbcTemplate sql, String table) {
        return requireNonNull(
                sql.queryForObject("SELECT COUNT(*) FROM " + table + " WHERE outcome IS NOT NULL", Integer.class));
    }
}
