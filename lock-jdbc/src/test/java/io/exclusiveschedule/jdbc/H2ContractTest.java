package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.test.server.SqlServer;
import org.junit.jupiter.api.BeforeAll;

class H2ContractTest extends JdbcContract {

    @BeforeAll
    static void start() {
        connect(SqlServer.Kind.H2);
    }
}
