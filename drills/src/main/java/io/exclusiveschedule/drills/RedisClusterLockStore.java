package io.exclusiveschedule.drills;

import static java.util.stream.Collectors.joining;

import io.exclusiveschedule.test.server.FaultyLink;
import io.exclusiveschedule.test.server.RedisCluster;
import io.exclusiveschedule.test.server.RedisServer;
import java.util.ArrayList;
import java.util.List;

/** A Redis Cluster of three masters. All records are in one slot, and the master of that has a replica. */
final class RedisClusterLockStore implements LockStore {

    private static final String NODE_TIMEOUT = "1500";
    private static final String HASH_TAG = "{locks}";
    private static final int SLOTS = 16_384;

    private final List<RedisServer> servers =
            new ArrayList<>(RedisCluster.start().nodes());
    private RedisServer master;
    private RedisServer replica;

    RedisClusterLockStore() throws InterruptedException {
        int slot = Integer.parseInt(servers.get(0).command("CLUSTER", "KEYSLOT", HASH_TAG));
        master = servers.get(slot * servers.size() / SLOTS);
        replica = RedisServer.start("--cluster-enabled", "yes");
        servers.add(replica);
        servers.forEach(RedisClusterLockStore::hurry);
        replica.command("CLUSTER", "MEET", master.host(), String.valueOf(master.port()));
        String id = master.command("CLUSTER", "MYID");
        Pace.await(
                "the replica to meet its master",
                () -> replica.command("CLUSTER", "NODES").contains(id));
        replica.command("CLUSTER", "REPLICATE", id);
        awaitReplica();
    }

    @Override
    public FaultyLink newLink() {
        return FaultyLink.to(master.host(), master.port());
    }

    @Override
    public List<String> propertiesFor(FaultyLink link) {
        return List.of(servers.stream()
                .map(RedisServer::address)
                .collect(joining(",", "drill.redis-cluster=127.0.0.1:" + link.port() + ",", "")));
    }

    @Override
    public void stepDown() throws InterruptedException {
        replica.command("CLUSTER", "FAILOVER");
        awaitPromotion();
        awaitReplica();
    }

    @Override
    public void crash() {
        master.kill();
    }

    @Override
    public void startAgain() throws InterruptedException {
        // It has no data now, and must not return as the master.
        awaitPromotion();
        replica.startAgain();
        hurry(replica);
        awaitReplica();
    }

    private void awaitPromotion() throws InterruptedException {
        Pace.await("the replica to take over", () -> replica.command("ROLE").startsWith("master"));
        RedisServer promoted = replica;
        replica = master;
        master = promoted;
    }

    /** The other masters vote for a replica only once they know it as one. */
    private void awaitReplica() throws InterruptedException {
        String id = master.command("CLUSTER", "MYID");
        Pace.await(
                "the replica to catch up",
                () -> replica.command("INFO", "replication").contains("master_link_status:up")
                        && servers.stream()
                                .allMatch(server ->
                                        server.command("CLUSTER", "NODES").contains("slave " + id)));
    }

    private static void hurry(RedisServer server) {
        server.command("CONFIG", "SET", "cluster-node-timeout", NODE_TIMEOUT);
        server.command("CONFIG", "SET", "repl-diskless-sync-delay", "0");
    }

    @Override
    public void close() {
        servers.forEach(RedisServer::close);
    }
}
