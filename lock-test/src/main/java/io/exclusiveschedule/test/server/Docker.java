package io.exclusiveschedule.test.server;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;

/** Decides, once, between containers and installed servers. */
final class Docker {

    // Testcontainers takes seconds to find that there is no Docker, so it is asked only where one is set up.
    private static final boolean ANSWERS =
            isSetUp() && DockerClientFactory.instance().isDockerAvailable();

    private Docker() {}

    static boolean answers() {
        return ANSWERS;
    }

    private static boolean isSetUp() {
        String home = System.getProperty("user.home");
        return Programs.setting("DOCKER_HOST").isPresent()
                || Stream.of(
                                Path.of("/var/run/docker.sock"),
                                Path.of(Programs.setting("XDG_RUNTIME_DIR").orElse("/run"), "docker.sock"),
                                Path.of(home, ".docker", "run", "docker.sock"),
                                Path.of(home, ".docker", "desktop", "docker.sock"),
                                Path.of(home, ".testcontainers.properties"))
                        .anyMatch(Files::exists);
    }
}
