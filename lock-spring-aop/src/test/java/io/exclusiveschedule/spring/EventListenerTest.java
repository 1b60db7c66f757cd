package io.exclusiveschedule.spring;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RunEvent;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.event.EventListener;

/** The listener that the manual shows. */
class EventListenerTest {

    private static final Logger log = LoggerFactory.getLogger(EventListenerTest.class);

    static class Jobs {

        @ExclusiveSchedule(name = "billing")
        public void billing() {
            throw new IllegalStateException("no luck");
        }
    }

    static class Pager {

        @EventListener
        void onFinished(RunEvent.Finished run) {
            if (run.outcome() != Outcome.SUCCEEDED) {
                log.error("{} ended as {}", run.name(), run.outcome(), run.failure());
            }
        }
    }

    @Test
    void aSpringListenerHearsOfABadEnding() {
        try (TestCluster cluster = new TestCluster();
                CapturedLog captured = new CapturedLog()) {
            assertThatThrownBy(cluster.node(Jobs.class, Pager.class).bean(Jobs.class)::billing)
                    .hasMessage("no luck");
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> captured.lines.contains("ERROR billing ended as FAILED"));
        }
    }
}
