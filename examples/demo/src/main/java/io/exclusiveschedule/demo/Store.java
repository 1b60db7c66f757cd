package io.exclusiveschedule.demo;

import java.net.URI;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.h2.tools.Server;

/**
 * Where the nodes keep their locks.
 *
 * @param description never has a password in it
 * @param environment Boot's settings for a node
 */
record Store(String description, Map<String, String> environment) {

    /** Takes what {@code scripts/demo} has checked. */
    static Store at(String backend, String address) throws SQLException {
        if (!backend.equals("jdbc")) {
            return redis(backend, URI.create(address.contains("://") ? address : "redis://" + address));
        }
        if (address.isEmpty()) {
            return embeddedH2();
        }
        return new Store(
                "jdbc, on " + address.replaceFirst("[?;].*", "").replaceFirst("//.*@", "//"),
                Map.of("SPRING_DATASOURCE_URL", address));
    }

    // Served by this JVM, and gone with it.
    private static Store embeddedH2() throws SQLException {
        System.setProperty("h2.bindAddress", "127.0.0.1");
        String password = UUID.randomUUID().toString();
        DriverManager.getConnection("jdbc:h2:mem:demo;DB_CLOSE_DELAY=-1", "demo", password)
                .close();
        String server = "127.0.0.1:"
                + Server.createTcpServer("-tcpPort", "0", "-tcpDaemon").start().getPort();
        return new Store(
                "jdbc, on an embedded H2 at " + server,
                Map.of(
                        "SPRING_DATASOURCE_URL",
                        "jdbc:h2:tcp://" + server + "/mem:demo",
                        "SPRING_DATASOURCE_USERNAME",
                        "demo",
                        "SPRING_DATASOURCE_PASSWORD",
                        password));
    }

    // Part by part, which Boot's and Redisson's auto-configuration read alike.
    private static Store redis(String backend, URI uri) {
        if (uri.getHost() == null) {
            throw new IllegalArgumentException("The address has no valid host name");
        }
        int port = uri.getPort() < 0 ? 6379 : uri.getPort();
        Map<String, String> environment = new HashMap<>();
        environment.put("SPRING_DATA_REDIS_HOST", uri.getHost());
        environment.put("SPRING_DATA_REDIS_PORT", String.valueOf(port));
        environment.put("SPRING_DATA_REDIS_SSL_ENABLED", String.valueOf("rediss".equals(uri.getScheme())));
        if (uri.getPath().length() > 1) {
            environment.put("SPRING_DATA_REDIS_DATABASE", uri.getPath().substring(1));
        }
        String credentials = uri.getUserInfo();
        if (credentials != null) {
            int colon = credentials.indexOf(':');
            environment.put("SPRING_DATA_REDIS_PASSWORD", credentials.substring(colon + 1));
            if (colon > 0) {
                environment.put("SPRING_DATA_REDIS_USERNAME", credentials.substring(0, colon));
            }
        }
        return new Store(backend + ", on " + uri.getHost() + ":" + port, environment);
    }
}
