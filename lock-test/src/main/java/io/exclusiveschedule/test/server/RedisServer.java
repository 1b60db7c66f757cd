package io.exclusiveschedule.test.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A real Redis: the installed {@code redis-server}, or else a container. The environment
 * variable {@code EXCLUSIVE_SCHEDULE_REDIS_SERVER} names another program to run instead, such as {@code valkey-server}.
 */
public final class RedisServer implements AutoCloseable {

    private static final Optional<String> CHOSEN_PROGRAM = Programs.setting("EXCLUSIVE_SCHEDULE_REDIS_SERVER");
    private static final List<String> NO_SNAPSHOTS = List.of("--save", "");

    private static @Nullable RedisServer shared;

    private final Daemon daemon;
    private final @Nullable String password;

    private RedisServer(Daemon daemon, List<String> options) {
        this.daemon = daemon;
        int at = options.indexOf("--requirepass");
        password = at < 0 || at + 1 == options.size() ? null : options.get(at + 1);
        startAgain();
    }

    /**
     * Starts a server that keeps nothing on disk, so a restart empties it.
     *
     * @param extraArgs as on the command line: {@code "--maxmemory", "2mb"}
     */
    public static RedisServer start(String... extraArgs) {
        return start(NO_SNAPSHOTS, extraArgs);
    }

    /** Starts a server that syncs each write to an append-only file, so its data survives {@link #kill()}. */
    public static RedisServer startAppendOnly(String... extraArgs) {
        return start(List.of("--save", "", "--appendonly", "yes", "--appendfsync", "always"), extraArgs);
    }

    /** This JVM's server, without persistence. Closing it does nothing, and a test that stops it must start it again. */
    public static synchronized RedisServer shared() {
        if (shared == null) {
            shared = start();
        }
        return shared;
    }

    private static RedisServer start(List<String> persistence, String... extraArgs) {
        List<String> options =
                Stream.concat(persistence.stream(), Stream.of(extraArgs)).toList();
        if (CHOSEN_PROGRAM.isPresent() || !ContainerDaemon.standsInFor(Programs.first("redis", "redis-server"))) {
            return installed("", options);
        }
        return new RedisServer(new ContainerDaemon("redis:7.0", 6379, Map.of()).withOptions(options), options);
    }

    /** Never a container: the members of a group tell clients their addresses, which Docker's port mapping breaks. */
    static RedisServer installed(String configuration, List<String> options) {
        String program = CHOSEN_PROGRAM.orElseGet(
                () -> Programs.require("redis", "redis-server").toString());
        LocalDaemon daemon = new LocalDaemon("redis", "TERM");
        List<String> command = new ArrayList<>(
                List.of(program, daemon.write("redis.conf", configuration).toString()));
        command.addAll(List.of("--bind", Loopback.HOST, "--port", String.valueOf(daemon.port())));
        command.addAll(options);
        return new RedisServer(daemon.runs(command), options);
    }

    /** The loopback address, unless Docker is remote. */
    public String host() {
        return daemon.host();
    }

    /** The same across restarts. */
    public int port() {
        return daemon.port();
    }

    /** {@code host:port}. */
    public String address() {
        return host() + ":" + port();
    }

    /**
     * Runs one command on a new connection.
     *
     * @return the reply as text: a list has one item on each line, and nil is empty
     * @throws IllegalStateException if Redis answers with an error
     */
    public String command(String... args) {
        try (RedisWire wire = new RedisWire(host(), port())) {
            if (password != null) {
                wire.call("AUTH", password);
            }
            return wire.call(args);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** All that the server has logged. */
    public String log() {
        return daemon.log();
    }

    boolean isRunning() {
        return daemon.isAlive();
    }

    /** Shuts the server down cleanly. */
    public void stop() {
        daemon.end("TERM");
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

    /** Halts the process. Its connections stay open and silent, and the system still accepts new ones. */
    public void freeze() {
        daemon.signal("STOP");
    }

    /** Lets a frozen server go on, with all that was sent to it meanwhile. */
    public void thaw() {
        daemon.signal("CONT");
    }

    /** Starts a stopped or killed server on the same port and folder, and returns once it has loaded its data. */
    public void startAgain() {
        daemon.start(() -> command("PING").equals("PONG"));
    }

    /** Ends the server and deletes its data. */
    @Override
    @SuppressWarnings("ReferenceEquality")
    public void close() {
        synchronized (RedisServer.class) {
            if (this == shared) {
                return;
            }
        }
        daemon.end("KILL");
        daemon.close();
    }

    @Override
    public String toString() {
        return daemon.toString();
    }
}
