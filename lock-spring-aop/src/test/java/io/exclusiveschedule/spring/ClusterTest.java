package io.exclusiveschedule.spring;

import java.time.Duration;
import java.time.Instant;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.springframework.beans.factory.annotation.Autowired;

/** Gives each test a cluster of its own. */
abstract class ClusterTest {

    final TestCluster cluster = new TestCluster();
    final Runs runs = cluster.runs;

    @BeforeAll
    static void bePatient() {
        Awaitility.setDefaultTimeout(Duration.ofSeconds(60));
        Awaitility.setDefaultPollInterval(Duration.ofMillis(5));
    }

    @AfterEach
    void stopNodes() {
        cluster.close();
    }

    static Instant second(int n) {
        return TestCluster.START.minusMillis(500).plusSeconds(n);
    }

    abstract static class Worker {
        @Autowired
        Runs runs;
    }
}
