package io.exclusiveschedule.redis.testing;

import io.exclusiveschedule.test.server.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What earlier releases stored. */
public final class FormatOneFiles {

    static final String FOLDER = "../lock-redis/src/backend-test/format-1/";

    private FormatOneFiles() {}

    /** Runs the file's commands, with each word edited first. */
    public static void load(RedisServer server, String file, UnaryOperator<String> edit) throws IOException {
        for (String line : Files.readAllLines(Path.of(FOLDER + file))) {
            if (!line.startsWith("#")) {
                server.command(Stream.of(line.split("\\|", -1))
                        .map(String::translateEscapes)
                        .map(edit)
                        .toArray(String[]::new));
            }
        }
    }
}
