package io.exclusiveschedule.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/** One running JVM of the application. Its output stays in the target folder. */
final class Node implements AutoCloseable {
    private final Process process;
    private final Path output;

    Node(List<String> command) throws IOException {
        output = Files.createTempFile(Path.of("target"), "node-", ".log");
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    }

    String output() throws IOException {
        String text = new String(Files.readAllBytes(output), UTF_8);
        return text.substring(0, text.lastIndexOf('\n') + 1);
    }

    /** The rest of each line that the application began with these words. */
    List<String> said(String words) throws IOException {
        String prefix = "> " + words;
        return output().lines()
                .filter(line -> line.startsWith(prefix))
                .map(line -> line.substring(prefix.length()).strip())
                .toList();
    }

    List<String> awaitSaid(String words, int times) throws IOException {
        await().atMost(3, MINUTES).dontCatchUncaughtExceptions().untilAsserted(() -> {
            boolean alive = process.isAlive();
            int count = said(words).size();
            if (!alive && count < times) {
                throw new IllegalStateException("The JVM ended before it said \"" + words + "\":\n" + output());
            }
            assertThat(count).as("\"%s\" in %s", words, output.toAbsolutePath()).isGreaterThanOrEqualTo(times);
        });
        return said(words);
    }

    void awaitMore(String words, int times) throws IOException {
        awaitSaid(words, said(words).size() + times);
    }

    /** The ticks that the cron job has served here. */
    List<Instant> ticks() throws IOException {
        return said("tick").stream().map(Node::timeOf).toList();
    }

    static Instant timeOf(String line) {
        return Instant.parse(line.split(" ", 2)[0]);
    }

    void letJobGoOn() throws IOException {
        process.getOutputStream().write('\n');
        process.getOutputStream().flush();
    }

    // Through the handle, because Process.destroy would also close the job's input.
    void sigterm() {
        assertThat(process.toHandle().destroy()).isTrue();
    }

    int awaitExit() throws InterruptedException {
        assertThat(process.waitFor(3, MINUTES))
                .as("the JVM of %s ended", output.toAbsolutePath())
                .isTrue();
        return process.exitValue();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
