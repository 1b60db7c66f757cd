package io.exclusiveschedule.jdbc;

import static io.exclusiveschedule.jdbc.Requests.held;
import static io.exclusiveschedule.jdbc.Requests.release;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.test.LockProviderContract;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** HSQLDB stands in for a database that an application describes itself. */
class AddedDialectContractTest extends LockProviderContract {

    private static final DataSource dataSource = new DriverManagerDataSource("jdbc:hsqldb:mem:added;hsqldb.tx=mvcc");

    @BeforeAll
    static void createTable() throws IOException {
        String h2 =
                new ClassPathResource(Table.RESOURCES + "lock-v2-h2.sql").getContentAsString(StandardCharsets.UTF_8);
        new JdbcTemplate(dataSource).execute("SET DATABASE COLLATION SQL_TEXT NO PAD");
        new JdbcTemplate(dataSource).execute(h2.replace("VARBINARY", "VARCHAR"));
    }

    @Bean
    SqlDialect hsqldb() {
        return SqlDialect.of("HSQLDB", "UNIX_MILLIS(CURRENT_TIMESTAMP) * 1000");
    }

    @Test
    void aDriverWithoutANetworkTimeoutWorksBehindHikari() {
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setDataSource(dataSource);
            JdbcLockProvider provider = JdbcLockProvider.builder(pool)
                    .dialect(hsqldb())
                    .timeLimit(TestDatabase.AMPLE_LIMIT)
                    .build();

            assertThat(release(provider, held(provider, "pooled"), Outcome.SUCCEEDED))
                    .isTrue();
        }
    }

    @Override
    protected LockProvider newProvider() {
        return JdbcLockProvider.builder(dataSource)
                .dialect(hsqldb())
                .timeLimit(TestDatabase.AMPLE_LIMIT)
                .build();
    }

    @Override
    protected void deleteRecord(String name) {
        new JdbcTemplate(dataSource).update("DELETE FROM exclusive_lock WHERE name = ?", name);
    }
}
