package io.exclusiveschedule.compatibility;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.time.Instant;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

@Component
class CronJob {

    @Scheduled(cron = "* * * * * *")
    @ExclusiveSchedule(name = "cron")
    public void run() {
        Console.say("tick", Lease.current().tick().orElseThrow(), Instant.now());
    }
}
