package io.exclusiveschedule.test.server;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.bson.Document;

/** A sharded cluster of installed servers: a configuration server, one shard, and as many routers as a test starts. */
public final class MongoCluster implements AutoCloseable {

    private final List<MongoServer> servers = new ArrayList<>();
    private final String configuration = startSet("configuration", "--configsvr");
    private final MongoServer router = startRouter(Map.of());

    private MongoCluster() {
        router.command(new Document("addShard", startSet("shard", "--shardsvr")));
    }

    /** Returns once the first router takes writes. */
    public static MongoCluster start() {
        return new MongoCluster();
    }

    /** The first router, whose clock is right. */
    public MongoServer router() {
        return router;
    }

    /**
     * Starts one more router, whose clock is so many whole seconds ahead, or behind if that is negative. Without
     * Debian's {@code libfaketime} the test is skipped, unless the environment has {@code CI=true}.
     */
    public MongoServer startRouter(Duration ahead) {
        Path faketime = Programs.faketime()
                .orElseGet(
                        () -> Programs.skipTest("libfaketime is not installed: run scripts/install-servers faketime"));
        return startRouter(Map.of(
                "LD_PRELOAD", faketime.toString(),
                "FAKETIME", "%+d".formatted(ahead.toSeconds()),
                "FAKETIME_DONT_FAKE_MONOTONIC", "1"));
    }

    private MongoServer startRouter(Map<String, String> environment) {
        MongoServer server = MongoServer.router(List.of("--configdb", configuration), environment);
        servers.add(server);
        return server;
    }

    /** Returns the address by which the cluster knows the set. */
    private String startSet(String name, String role) {
        MongoServer server = MongoServer.installed(List.of("--replSet", name, role));
        servers.add(server.alone(name));
        return name + "/" + server.host() + ":" + server.port();
    }

    /** Ends the servers and deletes their data. */
    @Override
    public void close() {
        servers.forEach(MongoServer::close);
    }
}
