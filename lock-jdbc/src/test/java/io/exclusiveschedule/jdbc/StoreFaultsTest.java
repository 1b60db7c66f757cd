package io.exclusiveschedule.jdbc;

import static io.exclusiveschedule.jdbc.Requests.acquire;
import static io.exclusiveschedule.jdbc.Requests.direct;
import static io.exclusiveschedule.jdbc.Requests.held;
import static io.exclusiveschedule.jdbc.Requests.onTick;
import static io.exclusiveschedule.jdbc.Requests.recordOf;
import static io.exclusiveschedule.jdbc.Requests.refused;
import static io.exclusiveschedule.jdbc.Requests.release;
import static io.exclusiveschedule.jdbc.TestDatabase.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.test.server.FaultyLink;
import io.exclusiveschedule.test.server.SqlServer;
import io.exclusiveschedule.test.server.SqlServer.Kind;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;

/** Each fault lasts until the test ends it, so a call without a limit would hang until the test's own timeout. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StoreFaultsTest {

    @ParameterizedTest
    @EnumSource
    void promise3_aLockedRowTimesItsOwnCallOutAndOtherLeasesAreStillRenewed(Kind kind) throws Exception {
        try (TestDatabase database = new TestDatabase(kind)) {
            JdbcLockProvider provider = database.provider();
            JdbcLockProvider impatient = database.impatient(database.pool());
            List<LockRequest> leases = List.of(held(provider, "a"), held(provider, "b"), held(provider, "c"));
            release(provider, held(provider, "free"), Outcome.SUCCEEDED);
            Instant before = recordOf(provider, "c").lease().lockedUntil();

            try (Connection rival = database.lockRow("b");
                    Connection another = database.lockRow("free")) {
                assertThatThrownBy(() -> acquire(impatient, direct("free"))).isInstanceOf(LockStoreException.class);
                assertThat(provider.renew(leases)).containsExactly(Renewal.RENEWED, Renewal.UNKNOWN, Renewal.RENEWED);
                assertThat(recordOf(provider, "c").lease().lockedUntil()).isAfter(before);
                rival.rollback();
            }

            assertThat(provider.renew(leases)).containsOnly(Renewal.RENEWED);
        }
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, false", "POSTGRESQL, true", "MARIADB, false", "MYSQL, false", "H2, false"})
    void promise7_aSilentLinkFailsTheCallAndHeals(Kind kind, boolean proxied) {
        try (TestDatabase database = new TestDatabase(kind);
                FaultyLink link = FaultyLink.to(database.server.host(), database.server.port())) {
            DataSource pool = database.pool(settings -> settings.setJdbcUrl(database.server.jdbcUrl(link.port())));
            JdbcLockProvider provider = database.impatient(proxied ? new LazyConnectionDataSourceProxy(pool) : pool);
            LockRequest lease = held(database.provider(), "job");
            eventually(() -> provider.renew(List.of(lease)));

            link.goSilent();
            assertThatThrownBy(() -> provider.renew(List.of(lease))).isInstanceOf(LockStoreException.class);

            link.heal();
            assertThat(eventually(() -> provider.renew(List.of(lease)))).doesNotContain(Renewal.LOST);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void promise3_aBatchThatCoversMostOfTheTableStillAvoidsALockedRow(Kind kind) throws Exception {
        try (TestDatabase database = new TestDatabase(kind)) {
            JdbcLockProvider provider = database.provider();
            List<LockRequest> leases = IntStream.range(0, 200)
                    .mapToObj(i -> held(provider, "job-" + i))
                    .toList();

            try (Connection rival = database.lockRow("job-100")) {
                assertThat(provider.renew(leases))
                        .filteredOn(Renewal.RENEWED::equals)
                        .hasSize(199);
            }
        }
    }

    @Test
    void promise3_anAddedDialectPassesOverALockedRowIfItSaysHow() throws Exception {
        try (TestDatabase database = new TestDatabase(Kind.POSTGRESQL)) {
            List<LockRequest> leases = List.of(held(database.provider(), "a"), held(database.provider(), "b"));
            SqlDialect added = SqlDialect.of(
                            "Standard", SqlDialect.POSTGRESQL.vendor().epochMicros())
                    .withSkipLocked("FOR UPDATE SKIP LOCKED");

            try (Connection rival = database.lockRow("a")) {
                assertThat(database.builder(database.pool())
                                .dialect(added)
                                .build()
                                .renew(leases))
                        .containsExactly(Renewal.UNKNOWN, Renewal.RENEWED);
            }
        }
    }

    @Test
    void promise7_aLoginThatIsNeverAnsweredFailsTheCall() {
        try (TestDatabase database = new TestDatabase(Kind.H2);
                FaultyLink link = FaultyLink.to(database.server.host(), database.server.port())) {
            SqlServer server = database.server;
            JdbcLockProvider provider = database.builder(new DriverManagerDataSource(
                            server.jdbcUrl(link.port()), server.username(), server.password()))
                    .timeLimit(Duration.ofMillis(100))
                    .build();
            link.goSilent();

            assertThatThrownBy(() -> acquire(provider, direct("job")))
                    .isInstanceOf(LockStoreException.class)
                    .hasMessageContaining("no answer within PT0.1S");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void promise7_aGrantWhoseReplyWasLostCanBeUndone(Kind kind) {
        try (TestDatabase database = new TestDatabase(kind);
                FaultyLink link = FaultyLink.to(database.server.host(), database.server.port())) {
            JdbcLockProvider otherNode = database.provider();
            release(otherNode, held(otherNode, "job"), Outcome.SUCCEEDED);
            JdbcLockProvider provider = database.impatient(
                    database.pool(settings -> settings.setJdbcUrl(database.server.jdbcUrl(link.port()))));
            Claim claim = onTick(otherNode, direct("job"));
            LockRequest request = claim.request();

            // Again, if it was the pool's own check of the connection that went unanswered.
            do {
                eventually(() -> acquire(provider, direct("warm")));
                link.dropReplies();
                assertThatThrownBy(() -> acquire(provider, claim)).isInstanceOf(LockStoreException.class);
                link.heal();
            } while (!recordOf(otherNode, "job").lease().owner().equals(request.owner()));
            eventually(() -> provider.release(List.of(claim.undo())));

            assertThat(recordOf(otherNode, "job").schedule().attempt()).isZero();
            assertThat(acquire(otherNode, onTick(otherNode, direct("job")))).isInstanceOf(Acquisition.Granted.class);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void promise7_aDatabaseThatIsDownAtFirstDoesNotStopStartUpAndLeasesOutliveItsRestart(Kind kind) {
        try (TestDatabase database = new TestDatabase(kind)) {
            JdbcLockProvider provider = database.builder(database.pool()).build();
            LockRequest lease = held(database.provider(), "job");
            database.server.stop();
            try {
                assertThat(provider.checkSetUp()).isEmpty();
                assertThatThrownBy(() -> acquire(provider, direct("job"))).isInstanceOf(LockStoreException.class);
                assertThat(provider.diagnoseStall())
                        .contains("check the database")
                        .doesNotContain("starvation");
            } finally {
                database.server.startAgain();
            }

            assertThat(acquire(provider, direct("job"))).isEqualTo(refused(SkipReason.HELD));
            assertThat(provider.renew(List.of(lease))).containsExactly(Renewal.RENEWED);
        }
    }

    @Test
    void promise4_aStarvedPoolBehindAWrapperFailsTheCallAndIsNamedWithItsCure() throws Exception {
        try (TestDatabase database = new TestDatabase(Kind.POSTGRESQL)) {
            HikariDataSource pool = database.pool(settings -> {
                settings.setMaximumPoolSize(1);
                settings.setConnectionTimeout(0);
            });
            JdbcLockProvider provider = database.impatient(new TransactionAwareDataSourceProxy(pool));
            LockRequest lease = held(database.provider(), "job");
            await().until(() -> provider.diagnoseStall().isEmpty());

            try (Connection takenByTheJob = pool.getConnection()) {
                assertThatThrownBy(() -> provider.renew(List.of(lease))).isInstanceOf(LockStoreException.class);
                assertThat(provider.diagnoseStall()).contains("pool starvation", "DataSource of its own");
            }

            eventually(() -> provider.renew(List.of(lease)));
            await().until(() -> provider.diagnoseStall().isEmpty());
        }
    }

    @ParameterizedTest
    @EnumSource
    void anInterruptedThreadStillReleasesAndKeepsItsFlag(Kind kind) {
        try (TestDatabase database = new TestDatabase(kind)) {
            JdbcLockProvider provider = database.provider();
            LockRequest lease = held(provider, "job");

            Thread.currentThread().interrupt();
            boolean released = release(provider, lease, Outcome.FAILED);

            assertThat(Thread.interrupted()).isTrue();
            assertThat(released).isTrue();
        }
    }
}
