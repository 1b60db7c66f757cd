package io.exclusiveschedule.test.server;

import java.util.List;

/** A master, one replica and one Sentinel. It always runs the installed server, never a container. */
public final class RedisSentinel implements AutoCloseable {

    private static final String MASTER_NAME = "exclusive";
    private static final String MEMBER = "save \"\"\nrepl-diskless-sync-delay 0\n";

    private final RedisServer sentinel;
    private RedisServer master;
    private RedisServer replica;

    private RedisSentinel() {
        master = RedisServer.installed(MEMBER, List.of());
        replica = RedisServer.installed(MEMBER, List.of());
        follow();
        // A master that is slow on a busy machine is not down: only failOver() changes the roles.
        String watch = """
                sentinel monitor %1$s %2$s %3$d 1
                sentinel down-after-milliseconds %1$s 600000
                """.formatted(MASTER_NAME, master.host(), master.port());
        sentinel = RedisServer.installed(watch, List.of("--sentinel"));
        Patience.await(
                "Sentinel to see the replica",
                () -> sentinel.command("SENTINEL", "REPLICAS", MASTER_NAME).contains("master-link-status\nok"));
    }

    /** Returns once the replica is in step and Sentinel knows it. */
    public static RedisSentinel start() {
        return new RedisSentinel();
    }

    /** The name that clients ask Sentinel for. */
    public String masterName() {
        return MASTER_NAME;
    }

    /** Sentinel's port, on the master's host. */
    public int sentinelPort() {
        return sentinel.port();
    }

    /** The present master. */
    public RedisServer master() {
        return master;
    }

    /** The present replica. */
    public RedisServer replica() {
        return replica;
    }

    /**
     * Kills the master and returns once Sentinel has promoted the replica, which may lack the last writes. The old
     * master stays down until the next call brings it back as the replica.
     */
    public void failOver() {
        if (!replica.isRunning()) {
            replica.startAgain();
            follow();
        }
        master.kill();
        promoteReplica();
    }

    /**
     * Returns once Sentinel has promoted the replica, and does nothing to the old master, which may be frozen. From then
     * on that is {@link #replica()}, though it takes itself for the master until Sentinel reaches it.
     */
    public void promoteReplica() {
        Patience.await(
                "Sentinel to begin the failover",
                () -> sentinel.command("SENTINEL", "FAILOVER", MASTER_NAME).equals("OK"));
        RedisServer promoted = replica;
        Patience.await(
                "Sentinel to promote " + promoted,
                () -> sentinel.command("SENTINEL", "MASTER", MASTER_NAME)
                        .contains("\nport\n" + promoted.port() + "\n"));
        replica = master;
        master = promoted;
    }

    private void follow() {
        replica.command("REPLICAOF", master.host(), String.valueOf(master.port()));
        Patience.await(
                "the replica to catch up",
                () -> replica.command("INFO", "replication").contains("master_link_status:up"));
    }

    @Override
    public void close() {
        List.of(sentinel, replica, master).forEach(RedisServer::close);
    }
}
