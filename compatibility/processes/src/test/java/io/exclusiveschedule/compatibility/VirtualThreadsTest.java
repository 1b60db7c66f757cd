package io.exclusiveschedule.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.exclusiveschedule.test.server.RedisServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One JVM lives through two slow runs and a SIGTERM during the second; each test looks at one side of that. */
class VirtualThreadsTest {
    private static final String JAVA_HOME = "EXCLUSIVE_SCHEDULE_MODERN_JAVA_HOME";

    private static Path recording;
    private static RedisServer redis;
    private static Node node;

    @BeforeAll
    static void liveAndEnd(@TempDir Path folder) throws Exception {
        String javaHome = System.getenv().getOrDefault(JAVA_HOME, "").strip();
        String missing = "Virtual threads need a JDK 21 or later: name its folder in " + JAVA_HOME;
        assertThat(javaHome.isEmpty() && "true".equals(System.getenv("CI")))
                .as(missing)
                .isFalse();
        assumeFalse(javaHome.isEmpty(), missing);

        recording = folder.resolve("pins.jfr");
        // Lettuce parks the caller for each reply, so a monitor held around a store call would show.
        redis = RedisServer.start();
        node = Launch.on("redis")
                .with(redis)
                .javaHome(javaHome)
                .set("spring.threads.virtual.enabled", "true")
                .set("spring.profiles.active", "slow,pinning")
                .option("-XX:FlightRecorderOptions:stackdepth=256")
                .option("-XX:StartFlightRecording:settings=none,+jdk.VirtualThreadPinned#enabled=true,"
                        + "+jdk.VirtualThreadPinned#stackTrace=true,+jdk.VirtualThreadPinned#threshold=0ms,filename="
                        + recording)
                .start();
        node.awaitSaid("pinned", 1);
        node.awaitSaid("skipped slow HELD", 5);
        node.awaitSaid("tick", 4);
        node.letJobGoOn();
        node.awaitSaid("slow-began", 2);
        node.sigterm();
        node.awaitSaid("closing", 1);
        // Long enough for a JVM that does not wait for its job to be gone.
        Thread.sleep(1_500);
        node.letJobGoOn();
        node.awaitExit();
    }

    @AfterAll
    static void stop() {
        try (RedisServer server = redis;
                Node jvm = node) {
            // Either is null if the start went wrong.
        }
    }

    @Test
    void promise1_aFixedRateJobThatOutlastsItsPeriodNeverOverlapsItself() throws IOException {
        assertThat(node.said("slow-"))
                .extracting(line -> line.split(" ", 2)[0])
                .containsExactly("began", "ended", "began", "ended");
        assertThat(node.said("slow-began")).allMatch(line -> line.contains("VirtualThread"));
    }

    @Test
    void promise2_eachCronRunHasATickOfItsOwnThatHasCome() throws IOException {
        assertThat(node.ticks()).doesNotHaveDuplicates().isSorted().allMatch(tick -> tick.toEpochMilli() % 1000 == 0);
        // The trigger is already a second ahead when a run starts. The margin is for a timer that fires early.
        assertThat(node.said("tick"))
                .allSatisfy(line -> assertThat(Node.timeOf(line))
                        .isBefore(Instant.parse(line.split(" ", 2)[1]).plusMillis(100)));
    }

    @Test
    void shutdownWaitsForTheRunAndReleasesBeforeRedisIsLetGo() throws IOException {
        assertThat(node.said("slow-ended")).hasSize(2).allMatch(line -> line.endsWith(" undisturbed"));
        String record = redis.command("KEYS", "exclusive-schedule*slow*").strip();
        assertThat(redis.command("HGET", record, "outcome")).isEqualTo("SUCCEEDED");
    }

    @Test
    void onlyTheJobThatPinsOnPurposeIsRecordedAsPinning() throws IOException {
        List<List<String>> pins = RecordingFile.readAllEvents(recording).stream()
                .filter(event -> event.getEventType().getName().equals("jdk.VirtualThreadPinned"))
                .map(VirtualThreadsTest::frames)
                .filter(stack -> !waitsForAClass(stack))
                .filter(stack -> stack.stream().anyMatch(VirtualThreadsTest::isOurs))
                .toList();

        assertThat(pins)
                .isNotEmpty()
                .allSatisfy(stack -> assertThat(stack).anyMatch(frame -> frame.contains("PinningJob$Pin")));
    }

    // The JVM pins while it loads, links or initializes a class, whoever needed it first. It then mostly waits
    // inside itself, without parking.
    private static boolean waitsForAClass(List<String> stack) {
        return !stack.contains("java.lang.VirtualThread.parkOnCarrierThread")
                || stack.stream()
                        .anyMatch(frame -> frame.endsWith(".loadClass")
                                || frame.startsWith("java.lang.invoke.MethodHandleNatives.")
                                || (frame.endsWith(".<clinit>") && !isOurs(frame)));
    }

    private static boolean isOurs(String frame) {
        return frame.startsWith("io.exclusiveschedule.");
    }

    private static List<String> frames(RecordedEvent event) {
        return event.getStackTrace().getFrames().stream()
                .map(frame -> frame.getMethod().getType().getName() + "."
                        + frame.getMethod().getName())
                .toList();
    }
}
