package io.exclusiveschedule.compatibility;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.test.server.SqlServer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The generated start-up code on the JVM. No native image is built. */
class AheadOfTimeTest {

    @Test
    void promise2_twoProcessedApplicationsRunEachTickOnce() throws Exception {
        try (SqlServer database = SqlServer.start(SqlServer.Kind.H2)) {
            Launch launch = Launch.on("jdbc").with(database).set("spring.aot.enabled", "true");
            try (Node a = launch.start();
                    Node b = launch.start()) {
                await().atMost(3, MINUTES).until(() -> refusals(a) + refusals(b) >= 3);

                assertThat(a.output()).contains("Starting AOT-processed Application");
                assertThat(Stream.concat(a.ticks().stream(), b.ticks().stream()))
                        .isNotEmpty()
                        .doesNotHaveDuplicates()
                        .allMatch(tick -> tick.toEpochMilli() % 1000 == 0);
            }
        }
    }

    private static int refusals(Node node) throws Exception {
        node.awaitSaid("", 1);
        return node.said("skipped cron HELD").size()
                + node.said("skipped cron TICK_SERVED").size();
    }
}
