package io.exclusiveschedule.test.server;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;

/** A server in a container, which Testcontainers removes when the JVM exits. It stands in for one not installed. */
final class ContainerDaemon implements Daemon {

    private final Container container;
    private final int port = Loopback.freePort();

    /** The image has the version that the tests run where the server is installed. */
    ContainerDaemon(String image, int innerPort, Map<String, String> environment) {
        container = new Container(image);
        container.withEnv(environment);
        // Docker would map another port after each restart, so we choose one.
        Ports.Binding binding =
                DockerClientFactory.instance().dockerHostIpAddress().equals("localhost")
                        ? Ports.Binding.bindIpAndPort(Loopback.HOST, port)
                        : Ports.Binding.bindPort(port);
        container.withExposedPorts(innerPort);
        container.withCreateContainerCmdModifier(create -> Objects.requireNonNull(create.getHostConfig())
                .withPortBindings(new PortBinding(binding, ExposedPort.tcp(innerPort))));
    }

    /** Whether a container is to stand in. Docker is asked only then, since finding that there is none takes seconds. */
    static boolean standsInFor(Optional<Path> installed) {
        return installed.isEmpty() && DockerClientFactory.instance().isDockerAvailable();
    }

    /** The servers' images pass a command that begins with a dash to their server. */
    ContainerDaemon withOptions(List<String> options) {
        if (!options.isEmpty()) {
            container.setCommand(options.toArray(String[]::new));
        }
        return this;
    }

    @Override
    public String host() {
        return container.getHost();
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public void launch() {
        if (container.getContainerId() == null) {
            container.start();
        } else {
            container
                    .getDockerClient()
                    .startContainerCmd(container.getContainerId())
                    .exec();
        }
    }

    @Override
    public boolean isAlive() {
        return container.isRunning();
    }

    @Override
    public void end(String signal) {
        if (isAlive()) {
            signal(signal);
            Patience.await(this + " to end", () -> !isAlive());
        }
    }

    @Override
    public void signal(String signal) {
        container
                .getDockerClient()
                .killContainerCmd(container.getContainerId())
                .withSignal(signal)
                .exec();
    }

    @Override
    public String log() {
        return container.getContainerId() == null ? container.lastLog : container.getLogs();
    }

    @Override
    public void close() {
        container.stop();
    }

    @Override
    public String toString() {
        return container.getDockerImageName() + " on port " + port;
    }

    /** Testcontainers removes a container that fails to start, and with it the log that says why. */
    private static final class Container extends GenericContainer<Container> {

        private String lastLog = "";

        Container(String image) {
            super(image);
        }

        @Override
        public void stop() {
            try {
                if (getContainerId() != null) {
                    lastLog = getLogs();
                }
            } finally {
                super.stop();
            }
        }
    }
}
