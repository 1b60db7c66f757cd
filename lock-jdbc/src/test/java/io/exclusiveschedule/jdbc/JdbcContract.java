package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.test.LockProviderContract;
import io.exclusiveschedule.test.server.SqlServer.Kind;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.springframework.jdbc.core.JdbcTemplate;

/** The contract on one database. Its nodes share a pool, which spares a login for each test. */
abstract class JdbcContract extends LockProviderContract {

    private static TestDatabase database;
    private static DataSource pool;

    static void connect(Kind kind) {
        database = new TestDatabase(kind);
        pool = database.pool(settings -> {
            // Each provider logs in once, and MySQL's TLS handshakes would take longer than the tests.
            if (kind == Kind.MYSQL) {
                settings.addDataSourceProperty("sslMode", "DISABLED");
                settings.addDataSourceProperty("allowPublicKeyRetrieval", "true");
            }
        });
    }

    @AfterAll
    static void disconnect() {
        if (database != null) {
            database.close();
        }
    }

    @Override
    protected LockProvider newProvider() {
        return database.builder(pool).build();
    }

    @Override
    protected void deleteRecord(String name) {
        new JdbcTemplate(pool).update("DELETE FROM " + database.table + " WHERE " + database.nameIsParameter(), name);
    }
}
