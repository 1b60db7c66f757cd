package io.exclusiveschedule.demo;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.demo.node.DemoApplication;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

class DemoApplicationTest {

    @Test
    void aNodeStartsAndItsShortJobReachesTheStore() {
        try (ConfigurableApplicationContext node = SpringApplication.run(DemoApplication.class)) {
            LockProvider store = node.getBean(LockProvider.class);

            await().atMost(1, MINUTES)
                    .until(() -> store.read(List.of("exclusive-demo-tick")).records().values().stream()
                            .anyMatch(record -> record.lease() != null));
        }
    }
}
