package io.exclusiveschedule.test.server;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A Redis Cluster of three masters. It always runs the installed server, also where Docker answers. */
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

    @Override
    public void close() {
        nodes.forEach(RedisServer::close);
    }
}
