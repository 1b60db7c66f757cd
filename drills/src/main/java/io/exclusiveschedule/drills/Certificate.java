package io.exclusiveschedule.drills;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** A certificate for 127.0.0.1 that {@code openssl} makes for one drill, and what servers and nodes need to use it. */
final class Certificate implements AutoCloseable {

    /** Whom PostgreSQL runs as under root. It refuses a key that is somebody else's. */
    private static final int NOBODY = 65_534;

    private final Path folder = Files.createTempDirectory("exclusive-tls-");
    private final Path certificate = folder.resolve("server.crt");
    private final Path key = folder.resolve("server.key");
    private final Path trustStore = folder.resolve("trust.p12");
    private final String password = UUID.randomUUID().toString();

    Certificate() throws IOException, InterruptedException {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        run(
                "openssl",
                "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"
                        + " -keyout server.key -out server.crt");
        run(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-importcert -noprompt -file server.crt -keystore trust.p12 -storepass " + password);
        if ("root".equals(System.getProperty("user.name"))) {
            Files.setAttribute(key, "unix:uid", NOBODY);
        }
    }

    String[] postgresOptions() {
        return new String[] {"--ssl=on", "--ssl_cert_file=" + certificate, "--ssl_key_file=" + key};
    }

    /** What a JDBC URL needs to refuse any connection but one to this certificate's holder. */
    String postgresParameters() {
        return "?sslmode=verify-full&sslrootcert=" + certificate;
    }

    String[] redisOptions(int port) {
        return new String[] {
            "--tls-port", String.valueOf(port),
            "--tls-cert-file", certificate.toString(),
            "--tls-key-file", key.toString(),
            "--tls-auth-clients", "no"
        };
    }

    List<String> nodeProperties() {
        return List.of(
                "drill.tls=true",
                "javax.net.ssl.trustStore=" + trustStore,
                "javax.net.ssl.trustStorePassword=" + password);
    }

    private void run(String program, String arguments) throws IOException, InterruptedException {
        List<String> words = Stream.concat(Stream.of(program), Stream.of(arguments.split(" ", -1)))
                .toList();
        Process process = new ProcessBuilder(words)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IllegalStateException(program + " failed: " + output);
        }
    }

    @Override
    public void close() throws IOException {
        FileSystemUtils.deleteRecursively(folder);
    }
}
