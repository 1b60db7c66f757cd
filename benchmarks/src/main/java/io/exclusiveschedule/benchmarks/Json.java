package io.exclusiveschedule.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** The report's format, which is also how a forked JVM gets its orders and answers. */
final class Json {

    static final JsonMapper MAPPER =
            JsonMapper.builder().enable(SerializationFeature.INDENT_OUTPUT).build();

    private Json() {}

    /** A temporary file that only its owner can read. Unlike a command line, it may hold a password. */
    static Path toPrivateFile(Object value) throws IOException {
        Path file = Files.createTempFile("exclusive-bench", ".json");
        file.toFile().deleteOnExit();
        MAPPER.writeValue(file, value);
        return file;
    }
}
