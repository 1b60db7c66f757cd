package io.exclusiveschedule.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import io.exclusiveschedule.test.server.SqlServer.Kind;
import org.springframework.jdbc.core.JdbcTemplate;

/** A new user of a test's server, who has no rights until they are granted. */
final class Account {
    private static final String PASSWORD = "change-me";

    final String name;
    private final TestDatabase database;
    private final JdbcTemplate administrator;

    Account(TestDatabase database, Kind kind) {
        this.database = database;
        this.name = "user_of_" + database.table;
        this.administrator = new JdbcTemplate(database.pool());
        boolean mySql = kind == Kind.MYSQL || kind == Kind.MARIADB;
        administrator.execute("CREATE USER " + name + (mySql ? " IDENTIFIED BY '" : " PASSWORD '") + PASSWORD + "'");
    }

    void grant(String rights, String table) {
        administrator.execute("GRANT " + rights + " ON " + table + " TO " + name);
    }

    HikariDataSource pool() {
        return database.pool(settings -> {
            // Only an administrator may repeat the settings in H2's URL.
            settings.setJdbcUrl(settings.getJdbcUrl().replaceFirst(";.*", ""));
            settings.setUsername(name);
            settings.setPassword(PASSWORD);
        });
    }
}
