package io.exclusiveschedule.test.server;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A real SQL server with an empty database and an administrator's account. The test brings the
 * JDBC driver.
 */
public final class SqlServer implements AutoCloseable {

    /** The databases on offer. */
    public enum Kind {
        /** The installed {@code postgres}, or else a container. */
        POSTGRESQL("jdbc:postgresql://%s:%d/postgres", "postgres", "INT", "org.postgresql:postgresql"),
        /** The installed {@code mariadbd}, or else a container. */
        MARIADB("jdbc:mariadb://%s:%d/test", "root", "TERM", "org.mariadb.jdbc:mariadb-java-client"),
        /**
         * The installed {@code mysqld}, or else a container. Without either the test is skipped, unless the
         * environment has {@code CI=true}.
         */
        MYSQL("jdbc:mysql://%s:%d/test", "root", "TERM", "com.mysql:mysql-connector-j"),
        /** A file database, served over TCP by the H2 on the class path. */
        H2("jdbc:h2:tcp://%s:%d/./test;DB_CLOSE_DELAY=-1", "sa", "TERM", "com.h2database:h2");

        final String url;
        final String username;
        final String stopSignal;
        final String driver;

        Kind(String url, String username, String stopSignal, String driver) {
            this.url = url;
            this.username = username;
            this.stopSignal = stopSignal;
            this.driver = driver;
        }
    }

    private static final Map<Kind, SqlServer> SHARED = new ConcurrentHashMap<>();

    private final Kind kind;
    private final boolean shared;
    private final String password = UUID.randomUUID().toString();
    private final Daemon daemon;

    private SqlServer(Kind kind, boolean shared, String... options) {
        this.kind = kind;
        this.shared = shared;
        try {
            DriverManager.getDriver(jdbcUrl(1));
        } catch (SQLException e) {
            throw new IllegalStateException("There is no JDBC driver for " + kind + ": add " + kind.driver, e);
        }
        daemon = SqlDaemons.create(kind, password, options);
        startAgain();
    }

    /** Starts a server of the caller's own, with its default durability, and returns once it takes connections. */
    public static SqlServer start(Kind kind) {
        return new SqlServer(kind, false);
    }

    /** As {@link #start(Kind)}, with more options on the server's command line. */
    public static SqlServer start(Kind kind, String... options) {
        return new SqlServer(kind, false, options);
    }

    /**
     * This JVM's server of that kind. Closing it does nothing, and a test that stops it must start it again. Its commits
     * do not wait for the disk, so they survive {@link #kill} but not the loss of the machine.
     */
    public static SqlServer shared(Kind kind) {
        return SHARED.computeIfAbsent(kind, missing -> new SqlServer(missing, true, withoutDiskWaits(missing)));
    }

    private static String[] withoutDiskWaits(Kind kind) {
        return switch (kind) {
            case POSTGRESQL -> new String[] {"--fsync=off"};
            case MARIADB, MYSQL -> new String[] {"--innodb-flush-log-at-trx-commit=2", "--sync-binlog=0"};
            case H2 -> new String[0];
        };
    }

    /** The database's address. */
    public String jdbcUrl() {
        return kind.url.formatted(host(), port());
    }

    /** The database's address through a {@link FaultyLink} on that port. */
    public String jdbcUrl(int port) {
        return kind.url.formatted(Loopback.HOST, port);
    }

    /** The administrator. */
    public String username() {
        return kind.username;
    }

    /** The administrator's password. */
    public String password() {
        return password;
    }

    /** The loopback address, unless Docker is remote. */
    public String host() {
        return daemon.host();
    }

    /** The same across restarts. */
    public int port() {
        return daemon.port();
    }

    /** Opens a connection as the administrator. */
    public Connection connect() throws SQLException {
        return DriverManager.getConnection(jdbcUrl(), username(), password);
    }

    /** All that the server has logged. */
    public String log() {
        return daemon.log();
    }

    /** Shuts the server down cleanly, cutting off its clients. */
    public void stop() {
        daemon.end(kind.stopSignal);
    }

    /** Restarts an installed server, which from now on has these further environment variables. */
    public void restartWith(Map<String, String> environment) {
        daemon.setEnvironment(environment);
        stop();
        startAgain();
    }

    /** Ends the server as a crash would. */
    public void kill() {
        daemon.end("KILL");
    }

    /** Starts a stopped or killed server on the same port and data, and returns once it takes connections. */
    public void startAgain() {
        daemon.start(() -> {
            try (Connection connection = connect()) {
                return connection.isValid(0);
            }
        });
    }

    /** Ends the server and deletes its data. */
    @Override
    public void close() {
        if (!shared) {
            daemon.close();
        }
    }

    @Override
    public String toString() {
        return daemon.toString();
    }
}
