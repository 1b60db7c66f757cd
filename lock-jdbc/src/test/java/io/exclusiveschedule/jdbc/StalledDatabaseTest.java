package io.exclusiveschedule.jdbc;

import static io.exclusiveschedule.jdbc.Requests.acquire;
import static io.exclusiveschedule.jdbc.Requests.direct;
import static io.exclusiveschedule.jdbc.Requests.held;
import static io.exclusiveschedule.jdbc.Requests.release;
import static io.exclusiveschedule.jdbc.Requests.together;
import static io.exclusiveschedule.jdbc.TestDatabase.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.test.server.FaultyLink;
import io.exclusiveschedule.test.server.SqlServer.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.support.JdbcUtils;

/** A stalled database costs a bounded number of threads, connections and server processes, and the node heals. */
@Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StalledDatabaseTest {
    private static final int POOL_SIZE = 4;

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, false", "POSTGRESQL, true", "MARIADB, false", "MYSQL, false"})
    void aLockedTableHoldsUpNoMoreProcessesThanThePoolHasAndNothingRunsLate(Kind kind, boolean wrapped)
            throws Exception {
        try (TestDatabase database = new TestDatabase(kind)) {
            JdbcLockProvider otherNode = database.provider();
            List<String> names =
                    IntStream.range(0, 2 * POOL_SIZE).mapToObj(i -> "job-" + i).toList();
            names.forEach(name -> release(otherNode, held(otherNode, name), Outcome.SUCCEEDED));
            DataSource pool = database.pool(settings -> settings.setMaximumPoolSize(POOL_SIZE));
            JdbcLockProvider provider = database.impatient(wrapped ? new DelegatingDataSource(pool) : pool);
            JdbcTemplate monitor = new JdbcTemplate(database.pool());
            String waiting = kind == Kind.POSTGRESQL
                    ? "SELECT COUNT(*) FROM pg_locks WHERE NOT granted"
                    : "SELECT COUNT(*) FROM information_schema.processlist WHERE state LIKE 'Waiting for table%'";
            AtomicInteger next = new AtomicInteger();

            try (Connection rival = database.server.connect();
                    Statement lock = rival.createStatement()) {
                rival.setAutoCommit(false);
                lock.execute("LOCK TABLE " + database.table + (kind == Kind.POSTGRESQL ? "" : " WRITE"));
                together(names.size(), () -> {
                    String name = names.get(next.getAndIncrement());
                    for (int call = 0; call < 2; call++) {
                        assertThatThrownBy(() -> acquire(provider, direct(name)))
                                .isInstanceOf(LockStoreException.class);
                        assertThat(monitor.queryForObject(waiting, Integer.class))
                                .isLessThanOrEqualTo(POOL_SIZE);
                    }
                    return name;
                });
                // The server gives up by itself, while the table is still locked.
                await().atMost(TestDatabase.AMPLE_LIMIT)
                        .until(() -> monitor.queryForObject(waiting, Integer.class) == 0);
            }

            StoreSnapshot after = otherNode.read(names);
            assertThat(after.records().values()).hasSameSizeAs(names).noneMatch(lock -> lock.isHeld(after.time()));
            assertThat(eventually(() -> acquire(provider, direct("after")))).isNotNull();
        }
    }

    @Test
    void aPoolThatWaitsForEverCostsAFixedNumberOfThreadsAndItsCallsNeverRun() throws Exception {
        CompletableFuture<Void> thaw = new CompletableFuture<>();
        AtomicInteger waiting = new AtomicInteger();
        DataSource memory = SetUpTest.inMemory();
        JdbcLockProvider otherNode = JdbcLockProvider.builder(memory)
                .timeLimit(TestDatabase.AMPLE_LIMIT)
                .build();
        assertThat(otherNode.checkSetUp()).isEmpty();
        JdbcLockProvider provider = JdbcLockProvider.builder(new DelegatingDataSource(memory) {
                    @Override
                    public Connection getConnection() throws SQLException {
                        waiting.incrementAndGet();
                        thaw.join();
                        waiting.decrementAndGet();
                        return super.getConnection();
                    }
                })
                .timeLimit(Duration.ofMillis(200))
                .build();

        try {
            together(100, () -> {
                assertThatThrownBy(() -> acquire(provider, direct("job"))).isInstanceOf(LockStoreException.class);
                assertThatThrownBy(() -> provider.renew(List.of(direct("job")))).isInstanceOf(LockStoreException.class);
                return true;
            });
            assertThat(waiting).hasValueBetween(1, 24);
        } finally {
            thaw.complete(null);
        }

        await().atMost(TestDatabase.AMPLE_LIMIT).until(() -> waiting.get() == 0);
        assertThat(eventually(() -> provider.read(List.of("job"))).records()).isEmpty();
    }

    @Test
    void mariaDbsFailoverModeFailsAtTheLimitOnASilentLink() {
        try (TestDatabase database = new TestDatabase(Kind.MARIADB);
                FaultyLink link = FaultyLink.to(database.server.host(), database.server.port())) {
            String url = database.server.jdbcUrl(link.port()).replace("mariadb://", "mariadb:sequential://");
            JdbcLockProvider provider = database.impatient(database.pool(settings -> settings.setJdbcUrl(url)));
            LockRequest lease = held(database.provider(), "job");
            eventually(() -> provider.renew(List.of(lease)));

            link.goSilent();
            assertThatThrownBy(() -> provider.renew(List.of(lease))).hasMessageContaining("no answer within PT1S");

            link.heal();
            assertThat(eventually(() -> provider.renew(List.of(lease)))).doesNotContain(Renewal.LOST);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL"})
    @Execution(ExecutionMode.CONCURRENT)
    void aPoolFullOfStrandedConnectionsIsReplacedAtOnce(Kind kind) throws Exception {
        try (TestDatabase database = new TestDatabase(kind);
                FaultyLink link = FaultyLink.to(database.server.host(), database.server.port())) {
            HikariDataSource pool = database.pool(settings -> {
                settings.setJdbcUrl(database.server.jdbcUrl(link.port()));
                settings.setValidationTimeout(1000);
                // Growing on demand, Hikari can miscount its waiters and stop one short.
                settings.setMinimumIdle(10);
            });
            JdbcLockProvider provider = database.impatient(pool);
            together(10, pool::getConnection).forEach(JdbcUtils::closeConnection);
            AtomicInteger calls = new AtomicInteger();

            link.strandConnections();
            eventually(() -> acquire(provider, direct("job-" + calls.incrementAndGet())));

            // Two as a rule. One by one, the pool would take a call for each connection.
            assertThat(calls).hasValueLessThan(8);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL"})
    @Execution(ExecutionMode.CONCURRENT)
    void aPoolWhoseLoginWasStrandedHealsAtTheDriversLimit(Kind kind) {
        try (TestDatabase database = new TestDatabase(kind);
                FaultyLink link = FaultyLink.to(database.server.host(), database.server.port())) {
            HikariDataSource pool = database.pool(settings -> {
                settings.setJdbcUrl(database.server.jdbcUrl(link.port()));
                settings.setConnectionTimeout(3000);
                if (kind == Kind.POSTGRESQL) {
                    // This driver ignores Hikari's limit. It has one for its question about TLS, so that is left out.
                    settings.addDataSourceProperty("loginTimeout", "3");
                    settings.addDataSourceProperty("sslmode", "disable");
                }
            });
            JdbcLockProvider provider = database.impatient(pool);
            pool.getHikariPoolMXBean().softEvictConnections();
            await().atMost(TestDatabase.AMPLE_LIMIT).until(() -> link.openConnections() == 0);
            link.goSilent();
            assertThatThrownBy(() -> provider.read(List.of())).isInstanceOf(LockStoreException.class);
            await().atMost(TestDatabase.AMPLE_LIMIT).until(() -> link.openConnections() > 0);

            link.strandConnections();
            link.heal();

            assertThat(eventually(() -> provider.read(List.of()))).isNotNull();
        }
    }

    @Test
    void h2HealsFromStrandedConnectionsWithItsNetworkTimeout() {
        try (TestDatabase database = new TestDatabase(Kind.H2);
                FaultyLink link = FaultyLink.to(database.server.host(), database.server.port())) {
            JdbcLockProvider provider = database.impatient(database.pool(settings -> {
                settings.setJdbcUrl(database.server.jdbcUrl(link.port()) + ";NETWORK_TIMEOUT=1000");
                settings.setMaximumPoolSize(1);
            }));

            link.strandConnections();

            assertThat(eventually(() -> provider.read(List.of()))).isNotNull();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL"})
    @Execution(ExecutionMode.CONCURRENT)
    void promise4_aStarvedHikariPoolKeepsItsLeasesThroughOneSpareConnectionThatThenCloses(Kind kind) throws Exception {
        try (TestDatabase database = new TestDatabase(kind);
                FaultyLink link = FaultyLink.to(database.server.host(), database.server.port())) {
            HikariDataSource pool = database.pool(settings -> {
                settings.setJdbcUrl(database.server.jdbcUrl(link.port()));
                settings.setMaximumPoolSize(1);
            });
            JdbcLockProvider provider = database.builder(pool).build();
            assertThat(provider.checkSetUp()).isEmpty();
            LockRequest lease = held(provider, "job");
            ExecutorService otherJobs = Executors.newCachedThreadPool();

            try (Connection takenByTheJob = pool.getConnection()) {
                // More than there are workers, all waiting for the pool.
                IntStream.range(0, 20).forEach(i -> otherJobs.execute(() -> provider.read(List.of())));
                assertThat(link.openConnections()).isOne();

                assertThat(together(4, () -> provider.renew(List.of(lease)).get(0)))
                        .contains(Renewal.RENEWED)
                        .doesNotContain(Renewal.LOST);
                assertThat(release(provider, lease, Outcome.SUCCEEDED)).isTrue();

                assertThat(link.openConnections()).isLessThanOrEqualTo(2);
                await().atMost(TestDatabase.AMPLE_LIMIT).until(() -> link.openConnections() == 1);
            } finally {
                otherJobs.shutdown();
                assertThat(otherJobs.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
            }
        }
    }
}
