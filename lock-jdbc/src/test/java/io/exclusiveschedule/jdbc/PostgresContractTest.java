package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.test.server.SqlServer;
import org.junit.jupiter.api.BeforeAll;

class PostgresContractTest extends JdbcContract {

    @BeforeAll
    static void start() {
        connect(SqlServer.Kind.POSTGRESQL);
    }
}
