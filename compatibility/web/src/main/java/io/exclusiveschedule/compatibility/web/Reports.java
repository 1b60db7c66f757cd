package io.exclusiveschedule.compatibility.web;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

@Component
class Reports {
    private final List<Lease> runs = new CopyOnWriteArrayList<>();

    @Scheduled(cron = "${reports.cron:* * * * * *}", zone = "UTC")
    @ExclusiveSchedule(name = "reports")
    public void send() {
        runs.add(Lease.current());
    }

    public List<Lease> runs() {
        return List.copyOf(runs);
    }
}
