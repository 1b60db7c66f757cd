package io.exclusiveschedule.test.server;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bson.Document;

/**
 * Three installed {@code mongod}s that elect a new primary two seconds after losing one. Never containers: the members
 * tell clients their addresses, which Docker's port mapping breaks.
 */
public final class MongoReplicaSet implements AutoCloseable {

    private final List<MongoServer> members;

    private MongoReplicaSet(List<MongoServer> members) {
        this.members = members;
    }

    /** Returns once there are a primary and two secondaries that may vote. */
    public static MongoReplicaSet start() {
        List<CompletableFuture<MongoServer>> starting = Stream.generate(() -> CompletableFuture.supplyAsync(
                        () -> MongoServer.installed(List.of("--replSet", MongoServer.SET)),
                        task -> new Thread(task).start()))
                .limit(3)
                .toList();
        List<MongoServer> members =
                starting.stream().map(CompletableFuture::join).toList();
        members.get(0)
                .initiate(
                        MongoServer.SET,
                        members,
                        new Document("electionTimeoutMillis", 2_000).append("heartbeatIntervalMillis", 250));
        MongoReplicaSet set = new MongoReplicaSet(members);
        Patience.await(
                "three members to serve",
                () -> members.stream()
                        .allMatch(member -> member.isPrimary() || member.hello().getBoolean("secondary")));
        set.primary();
        return set;
    }

    /** A connection string for the whole set. Further options can follow, each after an ampersand. */
    public String uri() {
        return members.stream()
                .map(member -> member.host() + ":" + member.port())
                .collect(Collectors.joining(",", "mongodb://", "/?replicaSet=" + MongoServer.SET));
    }

    /** All three, running or not. */
    public List<MongoServer> members() {
        return members;
    }

    /** The member that takes writes, after waiting for an election if need be. */
    public MongoServer primary() {
        List<MongoServer> found = new ArrayList<>();
        Patience.await("one primary", () -> {
            found.clear();
            members.stream().filter(MongoServer::isPrimary).forEach(found::add);
            return found.size() == 1;
        });
        return found.get(0);
    }

    /** Makes the primary hand over, as maintenance does, and returns the new one. */
    public MongoServer stepDown() {
        primary().command(new Document("replSetStepDown", 6).append("secondaryCatchUpPeriodSecs", 5));
        return primary();
    }

    /** Ends the servers and deletes their data. */
    @Override
    public void close() {
        members.forEach(MongoServer::close);
    }
}
