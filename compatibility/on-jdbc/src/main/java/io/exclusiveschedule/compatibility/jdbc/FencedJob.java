package io.exclusiveschedule.compatibility.jdbc;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.compatibility.Console;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.io.IOException;
import org.springframework.context.annotation.Profile;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

@Component
@Profile("fenced")
class FencedJob {
    private final JdbcTemplate jdbc;

    FencedJob(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    @Scheduled(fixedDelay = 200)
    @ExclusiveSchedule(name = "billing", fenced = true)
    @Transactional
    public void bill() throws IOException {
        jdbc.update("INSERT INTO invoice (token) VALUES (?)", Lease.current().token());
        Console.say("uncommitted", Lease.current().token());
        Console.awaitGoAhead();
    }
}
