package io.exclusiveschedule.drills;

import io.exclusiveschedule.test.server.FaultyLink;
import io.exclusiveschedule.test.server.RedisServer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Redis with an append-only file.
 *
 * @param server the server
 * @param client the library through which nodes reach it: {@code lettuce} or {@code redisson}
 * @param port the one that nodes use
 */
record RedisLockStore(RedisServer server, String client, int port) implements LockStore {

    /** With a certificate, nodes get a port of their own, which speaks only TLS. */
    static RedisLockStore start(String client, @Nullable Certificate tls) {
        if (tls == null) {
            RedisServer server = RedisServer.startAppendOnly();
            return new RedisLockStore(server, client, server.port());
        }
        // The fixtures hand out each port once, and none that an outgoing connection could take during a restart.
        int port;
        try (RedisServer placeholder = RedisServer.start()) {
            port = placeholder.port();
        }
        return new RedisLockStore(RedisServer.startAppendOnly(tls.redisOptions(port)), client, port);
    }

    @Override
    public FaultyLink newLink() {
        return FaultyLink.to(server.host(), port);
    }

    @Override
    public List<String> propertiesFor(FaultyLink link) {
        return List.of("drill." + client + "-port=" + link.port());
    }

    @Override
    public void stop() {
        server.stop();
    }

    @Override
    public void crash() {
        server.kill();
    }

    @Override
    public void startAgain() {
        server.startAgain();
    }

    @Override
    public void restartWith(Map<String, String> environment) {
        server.restartWith(environment);
    }

    @Override
    public void holdWrites(long millis) throws InterruptedException {
        server.command("CLIENT", "PAUSE", String.valueOf(millis), "WRITE");
        Thread.sleep(millis);
    }

    @Override
    public void wipe() {
        server.command("FLUSHALL");
    }

    @Override
    public void close() {
        server.close();
    }
}
