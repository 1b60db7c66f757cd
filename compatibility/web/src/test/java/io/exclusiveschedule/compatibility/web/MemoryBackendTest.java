package io.exclusiveschedule.compatibility.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.exclusiveschedule.InMemoryLockProvider;
import io.exclusiveschedule.LockProvider;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.annotation.DirtiesContext;

@SpringBootTest(properties = "exclusive-schedule.backend=memory")
@DirtiesContext
class MemoryBackendTest {

    @Test
    void theJobRunsLockedAlthoughAnotherBackendIsOnTheClassPath(
            @Autowired Reports reports, @Autowired LockProvider provider) {
        await().atMost(Duration.ofMinutes(1)).until(() -> !reports.runs().isEmpty());

        assertThat(provider).isInstanceOf(InMemoryLockProvider.class);
        assertThat(reports.runs().get(0).tick()).isPresent();
    }
}
