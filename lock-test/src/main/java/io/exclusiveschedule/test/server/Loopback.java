package io.exclusiveschedule.test.server;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** The address that servers listen on. */
final class Loopback {

    static final String HOST = "127.0.0.1";

    private static final int CLUSTER_BUS_OFFSET = 10_000;
    private static final Set<Integer> HANDED_OUT = ConcurrentHashMap.newKeySet();

    private Loopback() {}

    static ServerSocket listen(int port) throws IOException {
        return new ServerSocket(port, 128, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
    }

    /** Below the ephemeral range, where an outgoing connection could take the port while its server is down. */
    static int freePort() {
        for (int tries = 0; tries < 1_000; tries++) {
            int port = ThreadLocalRandom.current().nextInt(12_000, 22_000);
            if (HANDED_OUT.add(port) && isFree(port) && isFree(port + CLUSTER_BUS_OFFSET)) {
                return port;
            }
        }
        throw new IllegalStateException("Found no free port on " + HOST + " from 12000 to 21999");
    }

    private static boolean isFree(int port) {
        try (ServerSocket probe = listen(port)) {
            return true;
        } catch (IOException taken) {
            return false;
        }
    }
}
