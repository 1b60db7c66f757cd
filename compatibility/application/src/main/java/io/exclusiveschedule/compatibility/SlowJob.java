package io.exclusiveschedule.compatibility;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.io.IOException;
import java.time.Instant;
import org.springframework.context.annotation.Profile;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

@Component
@Profile("slow")
class SlowJob {

    // The lease outlasts any test, so only a release lets the next run start.
    @Scheduled(fixedRate = 200)
    @ExclusiveSchedule(name = "slow", lockAtMostFor = "1h")
    public void run() throws IOException {
        Console.say("slow-began", Instant.now(), Thread.currentThread());
        Console.awaitGoAhead();
        Console.say("slow-ended", Instant.now(), Lease.current().shouldStop() ? "disturbed" : "undisturbed");
    }
}
