package io.exclusiveschedule.test.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.exclusiveschedule.test.server.SqlServer.Kind;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SqlServerTest {

    @ParameterizedTest
    @EnumSource
    void isTheNamedDatabaseAndKeepsItsDataOverAStopAndACrash(Kind kind) throws SQLException {
        SqlServer server = SqlServer.start(kind);
        try (server;
                FaultyLink link = FaultyLink.to(server.host(), server.port())) {
            try (Connection connection = server.connect();
                    Statement sql = connection.createStatement()) {
                String version = connection.getMetaData().getDatabaseProductVersion();
                assertThat(version.contains("MariaDB")).as(version).isEqualTo(kind == Kind.MARIADB);
                sql.execute("CREATE TABLE kept (n INT)");
                sql.execute("INSERT INTO kept VALUES (7)");
                // With a client still connected, which must not hold the shutdown up.
                server.stop();
                connection.abort(Runnable::run);
            } catch (SQLException closing) {
                // H2 alone complains when a broken connection is closed.
                assertThat(kind).as("%s", closing).isEqualTo(Kind.H2);
            }
            assertThatThrownBy(server::connect).isInstanceOf(SQLException.class);
            server.startAgain();
            server.kill();
            assertThatThrownBy(server::connect).isInstanceOf(SQLException.class);
            server.startAgain();

            try (Connection connection = DriverManager.getConnection(
                            server.jdbcUrl(link.port()), server.username(), server.password());
                    Statement sql = connection.createStatement();
                    ResultSet rows = sql.executeQuery("SELECT n FROM kept")) {
                assertThat(rows.next()).isTrue();
                assertThat(rows.getInt(1)).isEqualTo(7);
            }
            assertThat(server.log()).containsAnyOf("ready", "running");
        }
        assertThatThrownBy(server::connect).isInstanceOf(SQLException.class);
    }
}
