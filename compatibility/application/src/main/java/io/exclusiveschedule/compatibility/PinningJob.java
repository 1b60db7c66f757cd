package io.exclusiveschedule.compatibility;

import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.springframework.context.annotation.Profile;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Pins its virtual thread once, to prove that a recording would show it. */
@Component
@Profile("pinning")
class PinningJob {

    @Scheduled(initialDelay = 0)
    @ExclusiveSchedule(name = "pinning")
    public void run() {
        Console.say(Pin.DONE);
    }

    // Blocking in a class initializer pins on every JDK; blocking in a monitor only before 24.
    private static final class Pin {
        static final String DONE = block();

        private static String block() {
            // Twice, because a permit that was left over ends the first at once.
            LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
            LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
            return "pinned";
        }
    }
}
