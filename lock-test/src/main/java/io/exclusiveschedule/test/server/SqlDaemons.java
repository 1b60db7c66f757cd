package io.exclusiveschedule.test.server;

import io.exclusiveschedule.test.server.SqlServer.Kind;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** How each database is set up: with its default durability, and one administrator who has the given password. */
final class SqlDaemons {

    private SqlDaemons() {}

    static Daemon create(Kind kind, String password, String... options) {
        Daemon daemon = create(kind, password);
        if (daemon instanceof LocalDaemon local) {
            local.addOptions(options);
        } else if (daemon instanceof ContainerDaemon container) {
            container.withOptions(List.of(options));
        }
        return daemon;
    }

    private static Daemon create(Kind kind, String password) {
        return switch (kind) {
            case POSTGRESQL ->
                ContainerDaemon.standsInFor(Programs.first("postgresql", "initdb"))
                        ? new ContainerDaemon("postgres:15", 5432, Map.of("POSTGRES_PASSWORD", password))
                        : postgres(password);
            case MARIADB ->
                ContainerDaemon.standsInFor(Programs.first("mariadb", "mariadbd"))
                        ? mysqlContainer("mariadb:10.11", password)
                        : mariadb(password);
            case MYSQL ->
                ContainerDaemon.standsInFor(Programs.mysql()) ? mysqlContainer("mysql:9.6", password) : mysql(password);
            case H2 -> h2();
        };
    }

    private static Daemon mysqlContainer(String image, String password) {
        return new ContainerDaemon(image, 3306, Map.of("MYSQL_ROOT_PASSWORD", password, "MYSQL_DATABASE", "test"));
    }

    private static Daemon postgres(String password) {
        Path initdb = Programs.require("postgresql", "initdb");
        LocalDaemon daemon = new LocalDaemon("postgresql", Kind.POSTGRESQL.stopSignal);
        Path passwordFile = daemon.write("password", password);
        daemon.avoidRoot();
        daemon.prepare(List.of(
                initdb.toString(),
                "--pgdata=data",
                "--username=" + Kind.POSTGRESQL.username,
                "--pwfile=" + passwordFile,
                // SCRAM would cost each of the tests' many connections 4,096 hashes in Java.
                "--auth=password",
                "--encoding=UTF8",
                "--locale=C",
                "--no-sync"));
        return daemon.runs(List.of(
                initdb.resolveSibling("postgres").toString(),
                "-D",
                "data",
                "--port=" + daemon.port(),
                "--listen_addresses=" + Loopback.HOST,
                "--unix_socket_directories=",
                "--max_connections=300"));
    }

    private static Daemon mariadb(String password) {
        Path server = Programs.require("mariadb", "mariadbd");
        Path installer = Programs.require("mariadb", "mariadb-install-db");
        LocalDaemon daemon = new LocalDaemon("mariadb", Kind.MARIADB.stopSignal);
        daemon.prepare(mysqlCommand(installer, daemon, "--skip-test-db", "--skip-name-resolve"));
        // Debian's and the official image's option files set utf8mb4; the built-in default of 10.x is latin1.
        return serveMysql(server, daemon, password, "--character-set-server=utf8mb4");
    }

    private static Daemon mysql(String password) {
        Path server = Programs.mysql()
                .orElseGet(() -> Programs.skipTest("MySQL is not installed: run scripts/install-servers mysql"));
        LocalDaemon daemon = new LocalDaemon("mysql", Kind.MYSQL.stopSignal);
        daemon.prepare(mysqlCommand(server, daemon, "--initialize-insecure"));
        return serveMysql(server, daemon, password, "--mysqlx=OFF");
    }

    // The accounts that set-up makes have no password, and are reached only through the socket in our private folder.
    private static Daemon serveMysql(Path server, LocalDaemon daemon, String password, String option) {
        Path accounts = daemon.write(
                "init.sql",
                "CREATE DATABASE IF NOT EXISTS test;\n"
                        + "CREATE USER IF NOT EXISTS 'root'@'%' IDENTIFIED BY '" + password + "';\n"
                        + "GRANT ALL ON *.* TO 'root'@'%' WITH GRANT OPTION;\n");
        return daemon.runs(mysqlCommand(
                server,
                daemon,
                "--port=" + daemon.port(),
                "--bind-address=" + Loopback.HOST,
                "--socket=server.sock",
                "--skip-name-resolve",
                "--init-file=" + accounts,
                "--max-connections=300",
                option));
    }

    private static List<String> mysqlCommand(Path program, LocalDaemon daemon, String... options) {
        List<String> command =
                new ArrayList<>(List.of(program.toString(), "--no-defaults", "--datadir=" + daemon.file("data")));
        // A server that starts deletes every temporary table in this folder, so it cannot be shared.
        command.add("--tmpdir=" + daemon.file("data").getParent());
        if (LocalDaemon.ROOT) {
            command.add("--user=root");
        }
        command.addAll(List.of(options));
        return command;
    }

    /** In a JVM of its own, so that it can be killed. The first connection creates the database and its user. */
    private static Daemon h2() {
        LocalDaemon daemon = new LocalDaemon("h2", Kind.H2.stopSignal);
        daemon.alsoLogsTo("test.trace.db");
        return daemon.runs(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Dh2.bindAddress=" + Loopback.HOST,
                "-cp",
                h2Jar().toString(),
                "org.h2.tools.Server",
                "-tcp",
                "-tcpPort",
                String.valueOf(daemon.port()),
                "-baseDir",
                daemon.file(".").toString(),
                "-ifNotExists"));
    }

    private static Path h2Jar() {
        try {
            return Path.of(Class.forName("org.h2.Driver")
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
        } catch (ClassNotFoundException | URISyntaxException e) {
            throw new IllegalStateException("Cannot find the H2 jar: add com.h2database:h2", e);
        }
    }
}
