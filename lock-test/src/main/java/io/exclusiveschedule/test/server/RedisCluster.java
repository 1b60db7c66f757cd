package io.exclusiveschedule.test.server;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A Redis Cluster of three masters. It always runs the installed server, never a container. */
public final class RedisCluster implements AutoCloseable {

    private static final int MASTERS = 3;
    private static final int SLOTS = 16_384;

    private final List<RedisServer> nodes;

    private RedisCluster(List<RedisServer> nodes) {
        this.nodes = nodes;
    }

    /** Returns once every node knows who serves every slot. */
    public static RedisCluster start() {
        List<RedisServer> nodes = Stream.generate(
                        () -> RedisServer.installed("save \"\"\ncluster-enabled yes\n", List.of()))
                .limit(MASTERS)
                .toList();
        for (int i = 0; i < MASTERS; i++) {
            Stream<String> slots = IntStream.range(i * SLOTS / MASTERS, (i + 1) * SLOTS / MASTERS)
                    .mapToObj(String::valueOf);
            RedisServer node = nodes.get(i);
            node.command(Stream.concat(Stream.of("CLUSTER", "ADDSLOTS"), slots).toArray(String[]::new));
            node.command("CLUSTER", "SET-CONFIG-EPOCH", String.valueOf(i + 1));
            for (RedisServer earlier : nodes.subList(0, i)) {
                node.command("CLUSTER", "MEET", earlier.host(), String.valueOf(earlier.port()));
            }
        }
        Patience.await(
                "the Redis Cluster to form",
                () -> nodes.stream()
                        .allMatch(node -> node.command("CLUSTER", "INFO").contains("cluster_state:ok")));
        return new RedisCluster(nodes);
    }

    /** The masters, in the order of their slots. */
    public List<RedisServer> nodes() {
        return nodes;
    }

    /** Begins to move a key's slot to another master. Its keys stay where they are until they are moved one by one. */
    public SlotMove beginMovingSlotOf(String key) {
        int slot = Integer.parseInt(nodes.get(0).command("CLUSTER", "KEYSLOT", key));
        int owner = (int) IntStream.range(1, MASTERS)
                .filter(i -> i * SLOTS / MASTERS <= slot)
                .count();
        return new SlotMove(String.valueOf(slot), nodes.get(owner), nodes.get((owner + 1) % MASTERS));
    }

    /** A slot on its way from one master to another. */
    public static final class SlotMove implements AutoCloseable {

        private final String slot;
        private final RedisServer from;
        private final RedisServer to;

        private SlotMove(String slot, RedisServer from, RedisServer to) {
            this.slot = slot;
            this.from = from;
            this.to = to;
            to.command("CLUSTER", "SETSLOT", slot, "IMPORTING", from.command("CLUSTER", "MYID"));
            from.command("CLUSTER", "SETSLOT", slot, "MIGRATING", to.command("CLUSTER", "MYID"));
        }

        /** Moves one key of the slot. */
        public void move(String key) {
            move(key, from, to);
        }

        /** Calls the move off, and brings its keys back. */
        @Override
        public void close() {
            from.command("CLUSTER", "SETSLOT", slot, "STABLE");
            to.command("CLUSTER", "GETKEYSINSLOT", slot, "100000").lines().forEach(key -> move(key, to, from));
            to.command("CLUSTER", "SETSLOT", slot, "STABLE");
        }

        private static void move(String key, RedisServer source, RedisServer target) {
            source.command("MIGRATE", target.host(), String.valueOf(target.port()), key, "0", "60000");
        }
    }

    @Override
    public void close() {
        nodes.forEach(RedisServer::close);
    }
}
