package io.exclusiveschedule.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.test.server.PgBouncer;
import io.exclusiveschedule.test.server.SqlServer;
import io.exclusiveschedule.test.server.SqlServer.Kind;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** What may stand between the application and its database, or behind it. */
class ProxiesAndReplicasTest {
    /** Its administrator may write in spite of {@code read_only}, so it serves as a primary and as a replica. */
    private static SqlServer replicating;

    @BeforeAll
    static void start() {
        replicating = SqlServer.start(Kind.MARIADB, "--log-bin=binlog", "--binlog-format=STATEMENT", "--read-only");
    }

    @AfterAll
    static void stop() {
        replicating.close();
    }

    @Test
    void pgBouncerInTransactionModeWorksAndNoSessionStateIsTouched() throws Exception {
        try (TestDatabase database = new TestDatabase(Kind.POSTGRESQL);
                PgBouncer bouncer = PgBouncer.inFrontOf(database.server)) {
            JdbcTemplate administrator = new JdbcTemplate(database.pool());
            administrator.execute("CREATE DATABASE bounced");
            administrator.execute("ALTER DATABASE bounced SET default_transaction_isolation = serializable");
            administrator.execute("ALTER DATABASE bounced SET log_statement = 'all'");
            String url = database.server.jdbcUrl(bouncer.port()).replaceAll("postgres$", "bounced?prepareThreshold=0");
            DataSource pool = database.pool(settings -> settings.setJdbcUrl(url));
            int logged = database.server.log().length();

            EveryStep.worksOn(database.builder(pool).build());

            assertThat(database.server.log().substring(logged))
                    .contains("UPDATE bounced.public." + database.table)
                    .doesNotContain("SET SESSION", "ERROR");
            for (int turn = 0; turn < 4; turn++) {
                assertThat(new JdbcTemplate(pool)
                                .queryForList("SELECT name FROM pg_settings WHERE source = 'session'"
                                        + " AND name NOT IN ('application_name', 'TimeZone', 'DateStyle',"
                                        + " 'client_encoding', 'extra_float_digits')"))
                        .isEmpty();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"SERIALIZABLE", "REPEATABLE_READ", "READ_UNCOMMITTED"})
    void statementBasedReplicationWorks(String isolation) throws Exception {
        try (TestDatabase database = new TestDatabase(replicating)) {
            EveryStep.worksOn(database.builder(
                            database.pool(settings -> settings.setTransactionIsolation("TRANSACTION_" + isolation)))
                    .build());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void aProxyThatSendsReadsToAReplicaWorks(Kind kind) throws Exception {
        try (TestDatabase database = new TestDatabase(kind);
                TestDatabase other = new TestDatabase(replicating)) {
            new JdbcTemplate(database.pool()).execute("CREATE SCHEMA replica_of_" + database.table);
            DataSource replica = kind == Kind.MARIADB
                    ? other.pool()
                    : database.pool(settings -> settings.setSchema("replica_of_" + database.table));
            // The replica has the table, and lags behind every write.
            assertThat(database.builder(replica).build().checkSetUp()).isEmpty();

            EveryStep.worksOn(
                    database.builder(new ReadSplitter(database.pool(), replica)).build());
        }
    }
}
