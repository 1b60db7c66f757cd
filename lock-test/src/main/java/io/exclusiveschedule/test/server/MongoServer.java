package io.exclusiveschedule.test.server;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bson.Document;
import org.jspecify.annotations.Nullable;

/**
 * A real MongoDB: the installed {@code mongod}, or else a container. It needs
 * {@code mongodb-driver-sync} on the class path. Its data survives {@link #kill()}, and it accepts
 * {@code configureFailPoint}.
 */
public final class MongoServer implements AutoCloseable {

    static final String SET = "exclusive";

    private static final int INNER_PORT = 27017;
    private static final List<String> SMALL = List.of(
            "--wiredTigerCacheSizeGB=0.25",
            "--setParameter=enableTestCommands=1",
            "--setParameter=diagnosticDataCollectionEnabled=false",
            "--setParameter=shutdownTimeoutMillisForSignaledShutdown=0");

    private static @Nullable MongoServer shared;

    private final Daemon daemon;
    private final String ownAddress;
    private boolean alwaysPrimary;

    private MongoServer(Daemon daemon, int ownPort) {
        this.daemon = daemon;
        this.ownAddress = Loopback.HOST + ":" + ownPort;
        startAgain();
    }

    /** Starts a replica set of one member, which is the least that has transactions. */
    public static MongoServer startReplicaSet() {
        return start(List.of("--replSet", SET)).alone(SET);
    }

    /**
     * Starts a server that is in no replica set.
     *
     * @param extraArgs as on the command line
     */
    public static MongoServer startStandalone(String... extraArgs) {
        return start(List.of(extraArgs));
    }

    /**
     * Starts an installed standalone server that asks for credentials, with one user in {@code admin} who may do
     * anything. Never a container: the first user can be made only from the server's own host.
     */
    public static MongoServer startWithRoot(String user, String password) {
        MongoServer server = installed(List.of("--auth"));
        server.command(new Document("createUser", user).append("pwd", password).append("roles", List.of("root")));
        return server;
    }

    /** This JVM's replica set of one. Closing it does nothing, and a test that stops it must start it again. */
    public static synchronized MongoServer shared() {
        if (shared == null) {
            shared = startReplicaSet();
        }
        return shared;
    }

    private static MongoServer start(List<String> options) {
        if (!ContainerDaemon.standsInFor(Programs.first("mongodb", "mongod"))) {
            return installed(options);
        }
        List<String> all = Stream.concat(SMALL.stream(), options.stream()).toList();
        return new MongoServer(new ContainerDaemon("mongo:7.0", INNER_PORT, Map.of()).withOptions(all), INNER_PORT);
    }

    static MongoServer installed(List<String> options) {
        LocalDaemon daemon = local("mongod", options);
        daemon.addOptions("--dbpath", ".");
        daemon.addOptions(SMALL.toArray(String[]::new));
        return new MongoServer(daemon, daemon.port());
    }

    /** An installed {@code mongos}. */
    static MongoServer router(List<String> options, Map<String, String> environment) {
        LocalDaemon daemon = local("mongos", options);
        daemon.setEnvironment(environment);
        return new MongoServer(daemon, daemon.port());
    }

    private static LocalDaemon local(String program, List<String> options) {
        String path = Programs.require("mongodb", program).toString();
        // Neither program needs a clean shutdown once its data is to be deleted, and a router takes 15 s over one.
        LocalDaemon daemon = new LocalDaemon("mongodb", "KILL");
        List<String> command = new ArrayList<>(List.of(path, "--nounixsocket"));
        command.addAll(List.of("--bind_ip", Loopback.HOST, "--port", String.valueOf(daemon.port())));
        command.addAll(options);
        return daemon.runs(command);
    }

    /** Makes this server the only member of its set, and returns once it takes writes. */
    MongoServer alone(String set) {
        initiate(set, List.of(this), new Document());
        alwaysPrimary = true;
        Patience.await(this + " to become primary", this::isPrimary);
        return this;
    }

    void initiate(String set, List<MongoServer> members, Document settings) {
        List<Document> hosts = IntStream.range(0, members.size())
                .mapToObj(id -> new Document("_id", id).append("host", members.get(id).ownAddress))
                .toList();
        command(new Document(
                "replSetInitiate",
                new Document("_id", set).append("members", hosts).append("settings", settings)));
    }

    /** The loopback address, unless Docker is remote. */
    public String host() {
        return daemon.host();
    }

    /** The same across restarts. */
    public int port() {
        return daemon.port();
    }

    /** A connection string for this server alone. Further options can follow, each after an ampersand. */
    public String uri() {
        return uri(host(), port());
    }

    /** As {@link #uri()}, for a client whose every connection goes through a link to this server. */
    public String uriThrough(FaultyLink link) {
        return uri(Loopback.HOST, link.port());
    }

    private static String uri(String host, int port) {
        return "mongodb://" + host + ":" + port + "/?directConnection=true";
    }

    /** Runs one command in the {@code admin} database, on a new connection and without credentials. */
    public Document command(Document command) {
        try (MongoClient client =
                MongoClients.create(uri() + "&serverSelectionTimeoutMS=2000&heartbeatFrequencyMS=500")) {
            return client.getDatabase("admin").runCommand(command);
        }
    }

    /** Whether the server is up and takes writes. */
    public boolean isPrimary() {
        return daemon.isAlive() && hello().getBoolean("isWritablePrimary");
    }

    Document hello() {
        return command(new Document("hello", 1));
    }

    /** All that the server has logged. */
    public String log() {
        return daemon.log();
    }

    /** Shuts the server down cleanly. */
    public void stop() {
        daemon.end("TERM");
    }

    /** Ends the server as a crash would. */
    public void kill() {
        daemon.end("KILL");
    }

    /** Starts a stopped or killed server on the same port and folder. One that is alone then takes writes. */
    public void startAgain() {
        daemon.start(() -> hello().getBoolean("isWritablePrimary") || !alwaysPrimary);
    }

    /** Ends the server and deletes its data. */
    @Override
    @SuppressWarnings("ReferenceEquality")
    public void close() {
        synchronized (MongoServer.class) {
            if (this == shared) {
                return;
            }
        }
        daemon.close();
    }

    @Override
    public String toString() {
        return daemon.toString();
    }
}
