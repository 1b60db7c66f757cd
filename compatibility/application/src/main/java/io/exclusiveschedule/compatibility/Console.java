package io.exclusiveschedule.compatibility;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** How jobs talk to the test that started this JVM. */
public final class Console {
    private Console() {}

    /** Prints one line. */
    public static void say(@Nullable Object... words) {
        System.out.println(Arrays.stream(words).map(String::valueOf).collect(joining(" ", "> ", "")));
    }

    /** Blocks until the test lets one job go on, so that no test depends on how long anything takes. */
    public static void awaitGoAhead() throws IOException {
        if (System.in.read() < 0) {
            throw new IOException("The test has gone");
        }
    }
}
