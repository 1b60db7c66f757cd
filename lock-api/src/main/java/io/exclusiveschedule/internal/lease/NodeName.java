package io.exclusiveschedule.internal.lease;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.UUID;

/** Names a node so that an operator can find it. The suffix is there because containers repeat both host and pid. */
final class NodeName {

    private static final String PROCESS =
            "%.150s:%s".formatted(host(), ProcessHandle.current().pid());

    private NodeName() {}

    static String create() {
        return PROCESS + ":" + UUID.randomUUID().toString().substring(0, 8);
    }

    private static String host() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return "unknown-host";
        }
    }
}
