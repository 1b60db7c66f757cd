package io.exclusiveschedule.drills;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** This JVM's class path, as jars alone: a JVM archives classes only from those, and Maven gives its tests folders. */
final class NodeClassPath {

    static final String JARS = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .map(entry -> new File(entry).isDirectory() ? packed(entry) : entry)
            .collect(Collectors.joining(File.pathSeparator));

    private NodeClassPath() {}

    private static String packed(String folder) {
        String jar = new File(folder) + ".jar";
        if (ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, "cf", jar, "-C", folder, ".")
                != 0) {
            throw new IllegalStateException("Could not pack " + folder);
        }
        // An archive serves only jars of the same size and date, and the one for this jar may be from an earlier JVM.
        try (Stream<Path> files = Files.walk(Path.of(folder))) {
            long newest =
                    files.mapToLong(file -> file.toFile().lastModified()).max().orElseThrow();
            Files.setLastModifiedTime(Path.of(jar), FileTime.fromMillis(newest));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return jar;
    }
}
