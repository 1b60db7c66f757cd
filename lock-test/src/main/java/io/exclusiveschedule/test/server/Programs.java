package io.exclusiveschedule.test.server;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** Where installed servers are found. {@code scripts/install-servers} looks in the same places. */
final class Programs {

    private Programs() {}

    /**
     * Looks in what {@code scripts/install-servers} fetched, then on the {@code PATH}, then in Debian's folders.
     *
     * @param bundle the folder under {@code ~/.cache/exclusive-schedule}
     */
    private static Stream<Path> find(String bundle, String program) {
        List<Path> folders = new ArrayList<>();
        folders.add(Path.of(System.getProperty("user.home"), ".cache", "exclusive-schedule", bundle, "bin"));
        Stream.of(Objects.toString(System.getenv("PATH"), "").split(File.pathSeparator))
                .map(Path::of)
                .forEach(folders::add);
        folders.add(Path.of("/usr/sbin"));
        folders.addAll(debianPostgresFolders());
        return folders.stream().map(folder -> folder.resolve(program)).filter(Files::isExecutable);
    }

    static Optional<Path> first(String bundle, String program) {
        return find(bundle, program).findFirst();
    }

    static Path require(String bundle, String program) {
        return first(bundle, program)
                .orElseThrow(() -> new IllegalStateException(
                        program + " is not installed: run scripts/install-servers " + bundle));
    }

    /** Debian's {@code mysqld} is a link to MariaDB, which must not pass for MySQL. */
    static Optional<Path> mysql() {
        return find("mysql", "mysqld")
                .filter(mysqld -> !Files.exists(mysqld.resolveSibling("mariadbd")))
                .findFirst();
    }

    /** Debian's library that shifts a program's clock. */
    static Optional<Path> faketime() {
        return Stream.of("x86_64", "aarch64")
                .map(processor -> Path.of("/usr/lib", processor + "-linux-gnu", "faketime", "libfaketimeMT.so.1"))
                .filter(Files::exists)
                .findFirst();
    }

    /** For what not every laptop can have: skips the test, but fails it where the environment has {@code CI=true}. */
    static Path skipTest(String reason) {
        if (setting("CI").map(Boolean::parseBoolean).orElse(false)) {
            throw new IllegalStateException(reason);
        }
        return Assumptions.abort(reason);
    }

    static Optional<String> setting(String variable) {
        return Optional.ofNullable(System.getenv(variable)).map(String::strip).filter(value -> !value.isEmpty());
    }

    private static List<Path> debianPostgresFolders() {
        Path versions = Path.of("/usr/lib/postgresql");
        if (!Files.isDirectory(versions)) {
            return List.of();
        }
        try (Stream<Path> all = Files.list(versions)) {
            return all.sorted(Comparator.reverseOrder())
                    .map(version -> version.resolve("bin"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
