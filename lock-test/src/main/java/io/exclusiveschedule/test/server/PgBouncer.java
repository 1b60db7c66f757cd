package io.exclusiveschedule.test.server;

import java.nio.file.Path;
import java.util.List;

/**
 * A real PgBouncer in transaction mode, in front of all the databases of a PostgreSQL server. It has two server
 * connections for each database and uses them in turn. It is always the installed {@code pgbouncer}.
 */
public final class PgBouncer implements AutoCloseable {
    private final LocalDaemon daemon;

    private PgBouncer(LocalDaemon daemon) {
        this.daemon = daemon;
    }

    /** Returns once it takes connections, from the server's administrator. */
    public static PgBouncer inFrontOf(SqlServer server) {
        Path program = Programs.require("pgbouncer", "pgbouncer");
        // It has no data, and from version 1.23 on it answers TERM by waiting for its clients.
        LocalDaemon daemon = new LocalDaemon("pgbouncer", "KILL");
        Path users = daemon.write("users.txt", "\"%s\" \"%s\"\n".formatted(server.username(), server.password()));
        Path settings = daemon.write(
                "pgbouncer.ini", """
                [databases]
                * = host=%s port=%d
                [pgbouncer]
                listen_addr = %s
                listen_port = %d
                unix_socket_dir =
                auth_type = scram-sha-256
                auth_file = %s
                pool_mode = transaction
                default_pool_size = 2
                server_round_robin = 1
                ignore_startup_parameters = extra_float_digits
                """.formatted(server.host(), server.port(), Loopback.HOST, daemon.port(), users));
        daemon.avoidRoot();
        daemon.runs(List.of(program.toString(), settings.toString()))
                .start(() -> daemon.log().contains("process up"));
        return new PgBouncer(daemon);
    }

    /** The port on 127.0.0.1, for {@link SqlServer#jdbcUrl(int)}. */
    public int port() {
        return daemon.port();
    }

    @Override
    public void close() {
        daemon.close();
    }
}
