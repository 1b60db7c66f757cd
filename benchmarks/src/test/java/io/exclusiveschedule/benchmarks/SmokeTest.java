package io.exclusiveschedule.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.test.server.RedisServer;
import io.exclusiveschedule.test.server.SqlServer;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Runs everything briefly on real servers. No time is asserted. */
class SmokeTest {

    private static final Duration NEVER_LAPSES = Duration.ofHours(1);

    @TempDir
    Path out;

    private final ByteArrayOutputStream console = new ByteArrayOutputStream();

    @Test
    void everyContenderDoesEveryWorkloadAndIsReported() throws Exception {
        Report report = run(false);

        assertThat(report.failures()).isEmpty();
        assertThat(report.timings())
                .filteredOn(timing -> timing.workload() == Workload.CYCLE)
                .hasSize(25);
        assertThat(report.timings())
                .hasSize(25 + 14 + 14 + 12 + 1)
                .allSatisfy(timing -> assertThat(timing.turns()).hasSize(3));
        assertThat(report.holds()).hasSize(7).allSatisfy(hold -> {
            assertThat(hold.lost()).isZero();
            assertThat(hold.unreleased()).isZero();
        });
        assertThat(report.findings())
                .hasSize(8)
                .allSatisfy((workload, found) -> assertThat(found).isNotEmpty());
        assertThat(report.limits())
                .containsExactly(
                        new Limit(Contender.OURS_ON_REGISTRY, 40, null),
                        new Limit(Contender.OURS_ON_REDISSON, 40, null));
        assertThat(console.toString(UTF_8))
                .contains("[ 1/35] cycle on PostgreSQL", "Rate / ShedLock's", "Renewing 20 leases");
        assertThat(Json.MAPPER.readValue(out.resolve("results.json"), Report.class))
                .isEqualTo(report);
        assertThat(DocumentBuilderFactory.newInstance()
                        .newDocumentBuilder()
                        .parse(out.resolve("chart.svg").toFile())
                        .getElementsByTagName("rect")
                        .getLength())
                .isEqualTo(1 + report.timings().size());
    }

    @Test
    void aStepThatIsRunAgainReplacesItsOwnResultsAndKeepsTheOthers() {
        Report first = run(false, "--only", "aspect,virtual");

        Report second = run(false, "--only", "aspect");

        assertThat(second.findings()).isEqualTo(first.findings()).containsOnlyKeys(Workload.VIRTUAL);
        assertThat(second.timings()).hasSize(1).isNotEqualTo(first.timings());
        assertThat(out.resolve("results.md"))
                .content(UTF_8)
                .contains("A year of a nightly job", "The annotation alone");
    }

    @Test
    void aUsersRedisIsLeftAsItWasFound() throws Exception {
        try (RedisServer redis = RedisServer.start("--requirepass", "s3cret")) {
            redis.command("SET", "bench_theirs", "kept");

            Report report = run(true, "--only", "cycle", "--redis", "redis://:s3cret@" + redis.address());

            assertThat(report.failures()).isEmpty();
            assertThat(report.timings()).hasSize(8);
            assertThat(redis.command("KEYS", "*").strip()).isEqualTo("bench_theirs");
            for (String file : List.of("results.json", "run.log")) {
                assertThat(out.resolve(file)).content(UTF_8).doesNotContain("s3cret");
            }
        }
    }

    @Test
    void aUsersDatabaseIsLeftAsItWasFound() throws Exception {
        try (SqlServer h2 = SqlServer.start(SqlServer.Kind.H2);
                Connection connection = h2.connect()) {
            JdbcTemplate sql = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
            sql.execute("CREATE TABLE shedlock AS SELECT 'theirs' AS name");

            Report report = run(true, "--only", "hold", "--h2", h2.jdbcUrl() + ";USER=sa;PASSWORD=" + h2.password());

            assertThat(report.holds()).singleElement().extracting(Hold::lost).isEqualTo(0);
            assertThat(sql.queryForList(
                            "SELECT table_name FROM information_schema.tables WHERE table_schema = 'PUBLIC'",
                            String.class))
                    .containsExactly("SHEDLOCK");
            assertThat(sql.queryForList("SELECT name FROM shedlock", String.class))
                    .containsExactly("theirs");
        }
    }

    private Report run(boolean forked, String... words) {
        Plan brief =
                new Plan("smoke", forked, Duration.ofMillis(5), 0, 3, List.of(20), 20, NEVER_LAPSES, Duration.ZERO, 40);
        Arguments asked = Arguments.parse(List.of(words), out);
        return Bench.run(
                new Arguments(brief, asked.stores(), asked.workloads(), asked.addresses(), out),
                new PrintStream(console, true, UTF_8));
    }
}
