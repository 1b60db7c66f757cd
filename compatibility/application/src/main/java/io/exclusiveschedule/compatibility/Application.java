package io.exclusiveschedule.compatibility;

import io.exclusiveschedule.RunEvent;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.EnableScheduling;

/** Has a cron job; profiles add the others. */
@SpringBootApplication
@EnableScheduling
public class Application {

    public static void main(String[] args) {
        SpringApplication.run(Application.class, args);
    }

    @EventListener
    void skipped(RunEvent.Skipped event) {
        Console.say("skipped", event.job(), event.reason());
    }

    @EventListener
    void finished(RunEvent.Finished event) {
        Console.say("finished", event.job(), event.outcome(), event.failure());
    }

    @EventListener(ContextClosedEvent.class)
    void closing() {
        Console.say("closing");
    }
}
