package io.exclusiveschedule.benchmarks;

import com.zaxxer.hikari.HikariDataSource;
import io.exclusiveschedule.Fence;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.benchmarks.KeyedTick.Setting;
import io.exclusiveschedule.benchmarks.KeyedTick.Work;
import io.exclusiveschedule.jdbc.JdbcFence;
import io.exclusiveschedule.jdbc.JdbcLockProvider;
import io.exclusiveschedule.jdbc.SchemaInitialization;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.time.Instant;
import java.util.List;
import java.util.function.IntConsumer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** Keys that each insert a row exactly once, in turns with the same transactions run bare and run by DBOS. */
final class ExactlyOnce {

    static final String INSERT = "INSERT INTO invoice (tenant, tick) VALUES (?, ?)";

    private static final int THREADS = Keys.NODES * KeyedTick.Empty.THREADS;

    private final Clients clients;
    private final JdbcTemplate sql;
    private final int keys;

    private ExactlyOnce(Clients clients, int keys) {
        this.clients = clients;
        this.sql = new JdbcTemplate(clients.pool());
        this.keys = keys;
    }

    static List<Finding> measure(Plan plan, Clients shared) throws InterruptedException {
        new JdbcTemplate(shared.pool()).execute("CREATE SCHEMA " + shared.site.prefix());
        try (Clients clients = new Clients(shared.site.inOwnSchema())) {
            // A connection for each thread, and two for each node's claims and releases.
            ((HikariDataSource) clients.pool()).setMaximumPoolSize(THREADS + 2 * Keys.NODES);
            return new ExactlyOnce(clients, plan.many()).takeTurns(1 + plan.ticks());
        }
    }

    private List<Finding> takeTurns(int turns) throws InterruptedException {
        createTables();
        TransactionTemplate transaction = new TransactionTemplate(new JdbcTransactionManager(clients.pool()));
        double[] ours = new double[turns];
        double[] bare = new double[turns];
        double[] theirs = new double[turns];
        try (DbosInserts dbos = new DbosInserts(clients)) {
            for (int turn = 0; turn < turns; turn++) {
                String tick = "tick-" + turn;
                ours[turn] = KeyedTick.run(clients, new Setting(Billing.class, keys, Keys.NODES, false))
                        .seconds();
                requireOneRowEach();
                bare[turn] = seconds(key -> transaction.executeWithoutResult(status -> sql.update(INSERT, key, 0L)));
                theirs[turn] = seconds(key -> dbos.insert(tick, key));
            }
        }
        double seconds = Keys.medianAfterFirst(ours);
        return List.of(Finding.of(
                Figures.count(keys) + " keys that each insert a row exactly once",
                "%,.0f a second; %.2fx the rate of bare transactions, %.2fx DBOS's",
                keys / seconds,
                Keys.medianAfterFirst(bare) / seconds,
                Keys.medianAfterFirst(theirs) / seconds));
    }

    private void createTables() {
        // With no unique key, so that a second insert would show.
        sql.execute("CREATE TABLE invoice (id BIGSERIAL PRIMARY KEY, tenant INT NOT NULL, tick BIGINT NOT NULL)");
        List<String> problems = JdbcLockProvider.builder(clients.pool())
                .table(clients.site.lockTable())
                .initializeSchema(SchemaInitialization.ALWAYS)
                .build()
                .checkSetUp();
        Checks.that(problems.isEmpty(), "the store is not set up: " + problems);
    }

    private double seconds(IntConsumer insert) {
        Tally tally = new Tally(keys, 1);
        Instant start = Instant.now();
        Parallel.map(THREADS, 0, keys, key -> {
            insert.accept(key);
            tally.ran(key, 0);
            return key;
        });
        requireOneRowEach();
        return tally.secondsSince(start);
    }

    /** Also leaves the tables as autovacuum would for the next turn. */
    private void requireOneRowEach() {
        // Nodes that started too slowly for their tick are started again for a later one.
        List<Integer> rows = sql.queryForList(
                "SELECT COUNT(*) FROM invoice WHERE tick = (SELECT MAX(tick) FROM invoice) GROUP BY tenant",
                Integer.class);
        Checks.that(
                rows.size() == keys && rows.stream().allMatch(Integer.valueOf(1)::equals),
                "a key did not leave exactly one row");
        sql.execute("TRUNCATE invoice");
        sql.queryForList("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()", String.class)
                .forEach(table -> sql.execute("VACUUM ANALYZE " + table));
    }

    @Import(Transactions.class)
    static class Billing implements KeyedTick.Job {

        private final Work work;
        private final JdbcTemplate sql;

        Billing(Work work) {
            this.work = work;
            this.sql = new JdbcTemplate(work.pool());
        }

        @Scheduled(cron = "${bench.cron}", zone = "UTC")
        @ExclusiveSchedule(
                name = Annotated.NAME,
                forEach = "@work.keys()",
                parallelism = KeyedTick.Empty.THREADS,
                fenced = true)
        @Transactional
        public void run(int key) {
            sql.update(INSERT, key, Lease.current().tick().orElseThrow().toEpochMilli());
            work.tally().ran(key, work.node());
        }
    }

    @Configuration(proxyBeanMethods = false)
    @EnableTransactionManagement(proxyTargetClass = true)
    static class Transactions {

        @Bean
        JdbcTransactionManager transactionManager(Work work) {
            return new JdbcTransactionManager(work.pool());
        }

        @Bean
        Fence fence(JdbcTransactionManager manager) {
            return JdbcFence.builder(manager)
                    .initializeSchema(SchemaInitialization.ALWAYS)
                    .build();
        }
    }
}
