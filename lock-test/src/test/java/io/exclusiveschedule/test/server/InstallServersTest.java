package io.exclusiveschedule.test.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code scripts/install-servers} on a made-up Mac, which has only the programs that a test gives it. */
class InstallServersTest {

    private record Result(int exitCode, String variables, String messages) {}

    @TempDir
    Path home;

    @BeforeEach
    void beAMac() throws IOException {
        install("uname", "echo Darwin");
        install("id", "echo 501");
    }

    @Test
    void anInstalledServerComesBeforeDocker() throws Exception {
        installColima();
        install("mariadbd", "true");

        assertThat(run("mariadb")).isEqualTo(new Result(0, "", ""));
    }

    @Test
    void missingDatabasesAreLeftToDockerWhoseAddressIsPassedOn() throws Exception {
        installColima();

        Result result = run("postgresql", "mariadb");

        assertThat(result.exitCode()).isZero();
        assertThat(result.variables().lines())
                .containsExactly(
                        "export DOCKER_HOST=unix:///colima/docker.sock",
                        "export TESTCONTAINERS_DOCKER_SOCKET_OVERRIDE=/var/run/docker.sock");
    }

    @Test
    void dockerDoesNotStandInForAServerThatIsRunAsACluster() throws Exception {
        installColima();

        assertThat(run("redis")).isEqualTo(new Result(1, "", "Missing redis. Run: brew install redis\n"));
    }

    @Test
    void aMacIsToldOfHomebrewAndNeverOfAptGet() throws Exception {
        install("docker", "exit 1");

        Result result = run("postgresql", "pgbouncer", "mariadb", "mysql", "mongodb", "promtool", "chromium", "node");

        assertThat(result.exitCode()).isOne();
        assertThat(result.variables()).isEmpty();
        assertThat(result.messages())
                .contains("Missing mariadb. Run: brew install mariadb", "Missing mongodb. Install micromamba")
                .doesNotContain("apt-get");
    }

    private void installColima() throws IOException {
        install("docker", "[ $1 = info ] || echo unix:///colima/docker.sock");
    }

    private void install(String program, String script) throws IOException {
        Path file = Files.writeString(home.resolve(program), "#!/bin/sh\n" + script + "\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }

    private Result run(String... programs) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("/bin/bash", "../scripts/install-servers"));
        command.addAll(List.of(programs));
        ProcessBuilder script = new ProcessBuilder(command);
        script.environment().clear();
        script.environment().put("HOME", home.toString());
        script.environment().put("PATH", home.toString());
        Process process = script.start();
        String variables = new String(process.getInputStream().readAllBytes(), UTF_8);
        String messages = new String(process.getErrorStream().readAllBytes(), UTF_8);
        return new Result(process.waitFor(), variables, messages);
    }
}
