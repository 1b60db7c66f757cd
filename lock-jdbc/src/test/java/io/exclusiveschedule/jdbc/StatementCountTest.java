package io.exclusiveschedule.jdbc;

import static io.exclusiveschedule.jdbc.Requests.acquire;
import static io.exclusiveschedule.jdbc.Requests.direct;
import static io.exclusiveschedule.jdbc.Requests.held;
import static io.exclusiveschedule.jdbc.Requests.onTick;
import static io.exclusiveschedule.jdbc.Requests.refused;
import static io.exclusiveschedule.jdbc.Requests.release;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.Fence;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Receipt;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.test.server.SqlServer;
import io.exclusiveschedule.test.server.SqlServer.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Counted by the server, so that whatever the pool or the driver adds is counted too. The frame of a PostgreSQL
 * transaction is not. There it travels with the statements, and a claim's two share one round trip.
 */
class StatementCountTest {

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, 2", "MARIADB, 1", "MYSQL, 2"})
    void aClaimIsAnUpdateAndAtMostOneQueryAndAReleaseIsOneStatement(Kind kind, long ofAClaim) {
        try (TestDatabase database = new TestDatabase(kind)) {
            Counter counter = new Counter(database, kind);
            JdbcLockProvider provider = database.builder(counter.pool).build();
            release(provider, held(provider, "job"), Outcome.SUCCEEDED);
            Claim late = onTick(provider, direct("job"));

            for (Claim claim : List.of(onTick(provider, direct("job")), Claim.direct(direct("job")))) {
                assertThat(counter.count(
                                () -> assertThat(acquire(provider, claim)).isInstanceOf(Acquisition.Granted.class)))
                        .isEqualTo(ofAClaim);
                assertThat(counter.count(() ->
                                assertThat(acquire(provider, direct("job"))).isEqualTo(refused(SkipReason.HELD))))
                        .isEqualTo(ofAClaim);
                assertThat(counter.count(() -> assertThat(release(provider, claim.request(), Outcome.SUCCEEDED))
                                .isTrue()))
                        .isOne();
            }
            assertThat(counter.count(
                            () -> assertThat(acquire(provider, late)).isInstanceOf(Acquisition.Outdated.class)))
                    .isEqualTo(ofAClaim);
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, 1", "MARIADB, 4", "MYSQL, 4"})
    void leasesOfDifferentLengthsAreRenewedAsASet(Kind kind, long statements) {
        try (TestDatabase database = new TestDatabase(kind)) {
            Counter counter = new Counter(database, kind);
            JdbcLockProvider provider = database.builder(counter.pool).build();
            assertThat(provider.checkSetUp()).isEmpty();
            List<LockRequest> leases = IntStream.range(0, 1000)
                    .mapToObj(i -> Requests.of(LockSpec.named("job-" + i).withLockAtMostFor(Duration.ofHours(1 + i))))
                    .toList();
            counter.jdbc.update("INSERT INTO " + database.table
                    + " (name, job, token, owner, node, locked_until) VALUES "
                    + leases.stream()
                            .map(lease -> "('%s', 'job', 1, '%s', 'node', %d)"
                                    .formatted(lease.name(), lease.owner(), System.currentTimeMillis() + 600_000))
                            .collect(Collectors.joining(", ")));

            assertThat(counter.count(() ->
                            assertThat(provider.renew(leases)).hasSize(1000).containsOnly(Renewal.RENEWED)))
                    .isEqualTo(statements);

            StoreSnapshot after =
                    provider.read(leases.stream().map(LockRequest::name).toList());
            assertThat(leases).allSatisfy(lease -> {
                Instant end = after.time().plus(lease.spec().lockAtMostFor());
                assertThat(after.records().get(lease.name()).lease().lockedUntil())
                        .isBetween(end.minusSeconds(600), end);
            });
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, 3, 2", "MARIADB, 2, 1", "MYSQL, 3, 2"})
    void aBatchOfClaimsTakesFewStatementsAndItsReleaseOne(Kind kind, long ofNewNames, long ofKnownNames) {
        try (TestDatabase database = new TestDatabase(kind)) {
            Counter counter = new Counter(database, kind);
            JdbcLockProvider provider = database.builder(counter.pool).build();
            assertThat(provider.checkSetUp()).isEmpty();

            for (long statements : List.of(ofNewNames, ofKnownNames)) {
                List<Claim> claims = IntStream.range(0, 20)
                        .mapToObj(i -> onTick(provider, direct("key-" + i)))
                        .toList();
                List<LockRequest> leases = claims.stream().map(Claim::request).toList();
                assertThat(counter.count(() -> provider.claim(claims))).isEqualTo(statements);
                assertThat(counter.count(() -> provider.claim(claims)))
                        .as("refused")
                        .isLessThanOrEqualTo(statements);
                assertThat(counter.count(() ->
                                assertThat(provider.release(releasesOf(leases))).containsOnly(true)))
                        .isOne();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"false, off", "true, on"})
    void aPostgresReleaseWaitsForTheDiskOnlyIfAskedTo(boolean durable, String synchronousCommit) {
        try (TestDatabase database = new TestDatabase(Kind.POSTGRESQL)) {
            HikariDataSource pool = database.pool(settings -> settings.setMaximumPoolSize(1));
            JdbcLockProvider provider = database.builder(pool).build();
            release(provider, held(provider, "job"), Outcome.SUCCEEDED);
            JdbcTemplate jdbc = new JdbcTemplate(pool);
            // A deferred trigger runs as the transaction commits.
            jdbc.execute("""
                    CREATE TABLE %1$s_commits (id SERIAL, mode TEXT);
                    CREATE FUNCTION %1$s_note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                        INSERT INTO %1$s_commits (mode) VALUES (current_setting('synchronous_commit')); RETURN NULL;
                    END $$;
                    CREATE CONSTRAINT TRIGGER note AFTER UPDATE ON %1$s INITIALLY DEFERRED
                        FOR EACH ROW EXECUTE FUNCTION %1$s_note()""".formatted(database.table));
            LockRequest lease = Requests.of(Requests.spec("job").withDurableRelease(durable));

            acquire(provider, lease);
            release(provider, lease, Outcome.SUCCEEDED);
            LockRequest other = held(provider, "job");
            LockRequest again = LockRequest.of(lease.spec(), other.owner(), other.node());
            provider.release(releasesOf(List.of(Requests.of(lease.spec().withDynamicName("lost")), again)));

            assertThat(jdbc.queryForList("SELECT mode FROM " + database.table + "_commits ORDER BY id", String.class))
                    .containsExactly("on", synchronousCommit, "on", synchronousCommit);
        }
    }

    @Test
    void aPostgresBatchNeverScansOrJoinsTheTableEvenIfThatIsSmallWhenItIsPlanned() {
        try (TestDatabase database = new TestDatabase(Kind.POSTGRESQL)) {
            HikariDataSource pool = database.pool(settings ->
                    settings.setConnectionInitSql("LOAD 'auto_explain'; SET auto_explain.log_min_duration = 0"));
            JdbcLockProvider other = database.provider();
            release(other, held(other, "known"), Outcome.SUCCEEDED);
            new JdbcTemplate(pool).execute("ANALYZE " + database.table);
            List<Claim> claims = Stream.of("known", "new")
                    .map(name -> onTick(other, direct(name)))
                    .toList();
            JdbcLockProvider provider = database.builder(pool).build();
            int logged = database.server.log().length();
            List<LockRequest> leases = claims.stream().map(Claim::request).toList();

            provider.read(List.of("known", "new"));
            provider.claim(claims);
            assertThat(provider.renew(List.of(leases.get(0), leases.get(1), leases.get(0))))
                    .containsOnly(Renewal.RENEWED);
            provider.release(releasesOf(leases));

            await().atMost(TestDatabase.AMPLE_LIMIT)
                    .until(() -> database.server.log().substring(logged).contains("SUCCEEDED"));
            assertThat(database.server.log().substring(logged))
                    .contains(database.table + "_pkey")
                    .doesNotContain("Seq Scan on " + database.table, "Join Filter", "Hash Join", "Merge Join");
        }
    }

    @Test
    void onPostgresAReceiptTakesThePlaceOfTheCheckAndComesBackWithTheRaise() {
        try (TestDatabase database = new TestDatabase(Kind.POSTGRESQL)) {
            Counter counter = new Counter(database, Kind.POSTGRESQL);
            JdbcTransactionManager manager = new JdbcTransactionManager(counter.pool);
            Fence fence = FencedApplication.fenceOn(manager).build();
            String name = FencedApplication.newName();
            Receipt receipt = Receipt.ofMillis(1, 2);
            TransactionTemplate transactions = new TransactionTemplate(manager);
            fence.raise(name, 1);

            try (Fence.Scope scope = fence.guard(name, 1, () -> {})) {
                assertThat(counter.count(() -> transactions.executeWithoutResult(transaction -> {})))
                        .isOne();
                assertThat(counter.count(() -> transactions.executeWithoutResult(
                                transaction -> scope.expect(new Fence.OwnTransaction(transaction, receipt)))))
                        .isOne();
            }
            assertThat(counter.count(() -> assertThat(fence.raise(name, 2)).contains(receipt)))
                    .isOne();
        }
    }

    private static List<Release> releasesOf(List<LockRequest> leases) {
        return leases.stream()
                .map(lease -> Release.of(lease, Outcome.SUCCEEDED))
                .toList();
    }

    private static final class Counter {

        private static final Pattern EXECUTED =
                Pattern.compile("LOG: +(?:execute [^:]*|statement): +(?!BEGIN|SET LOCAL|SELECT set_config|COMMIT)\\S");

        final HikariDataSource pool;
        final JdbcTemplate jdbc;
        private final SqlServer server;
        private final boolean postgres;

        Counter(TestDatabase database, Kind kind) {
            server = database.server;
            postgres = kind == Kind.POSTGRESQL;
            pool = database.pool(settings -> {
                settings.setMaximumPoolSize(1);
                settings.setConnectionInitSql(postgres ? "SET log_statement = 'all'" : null);
            });
            jdbc = new JdbcTemplate(pool);
        }

        long count(Runnable step) {
            if (!postgres) {
                long before = questions();
                step.run();
                return questions() - before - 1;
            }
            String from = mark();
            step.run();
            String to = mark();
            String log = server.log();
            return EXECUTED.matcher(log.substring(log.indexOf(from), log.indexOf(to)))
                            .results()
                            .count()
                    - 1;
        }

        private long questions() {
            return jdbc.queryForObject("SHOW SESSION STATUS LIKE 'Questions'", (row, index) -> row.getLong(2));
        }

        private String mark() {
            String marker = UUID.randomUUID().toString();
            jdbc.execute("SELECT '" + marker + "'");
            await().atMost(TestDatabase.AMPLE_LIMIT)
                    .pollDelay(Duration.ZERO)
                    .until(() -> server.log().contains(marker));
            return marker;
        }
    }
}
