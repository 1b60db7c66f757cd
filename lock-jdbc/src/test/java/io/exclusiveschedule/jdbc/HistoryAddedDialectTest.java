package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.test.HistoryContract;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeAll;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The history in standard SQL, on HSQLDB. */
class HistoryAddedDialectTest extends HistoryContract {
    private static final DataSource dataSource = new DriverManagerDataSource("jdbc:hsqldb:mem:history;hsqldb.tx=mvcc");

    @BeforeAll
    static void createTables() throws IOException {
        for (String script : List.of("lock-v2-h2.sql", "history-h2.sql")) {
            String h2 = new ClassPathResource(Table.RESOURCES + script).getContentAsString(StandardCharsets.UTF_8);
            new JdbcTemplate(dataSource).execute(h2.replace("VARBINARY", "VARCHAR"));
        }
    }

    @Override
    protected LockProvider newProvider() {
        return JdbcLockProvider.builder(dataSource)
                .dialect(new AddedDialectContractTest().hsqldb())
                .timeLimit(TestDatabase.AMPLE_LIMIT)
                .build();
    }
}
