package io.exclusiveschedule.dashboard;

import static io.exclusiveschedule.dashboard.Shop.HOSTILE;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Profile;
import org.springframework.scheduling.annotation.Scheduled;

/** The shop's jobs: one of each kind that the page tells apart. */
@Profile("jobs")
class Jobs {
    /** So seldom that a job runs only when a test says so. */
    static final String LEAP_DAY = "0 0 2 29 2 *";

    /** The tenants for which a run throws. */
    final Set<String> broken = ConcurrentHashMap.newKeySet();

    final Semaphore exportMayEnd = new Semaphore(0);

    @Scheduled(cron = "* * * * * *")
    @ExclusiveSchedule(name = "heartbeat")
    public void heartbeat() {}

    @ExclusiveSchedule(name = HOSTILE)
    public void hostile() {
        throw new IllegalStateException(HOSTILE);
    }

    @Scheduled(cron = LEAP_DAY, zone = "UTC")
    @ExclusiveSchedule(name = "sync")
    public void sync() {
        throw new IllegalStateException("The bank did not answer");
    }

    @ExclusiveSchedule(name = "export", lockAtMostFor = "6s")
    public void export() throws InterruptedException {
        Lease.current().progress(400, 1_000);
        exportMayEnd.acquire();
    }

    @ExclusiveSchedule(name = "report-#{#tenant}")
    public void report(String tenant) {
        serve(tenant);
    }

    @Scheduled(cron = LEAP_DAY, zone = "UTC")
    @ExclusiveSchedule(name = "billing", forEach = "@tenants", parallelism = 4)
    public void bill(String tenant) {
        serve(tenant);
    }

    @Bean
    static List<String> tenants() {
        return IntStream.range(0, 20)
                .mapToObj(i -> i == 0 ? HOSTILE : "tenant-" + i)
                .toList();
    }

    void serve(String tenant) {
        if (broken.contains(tenant)) {
            throw new IllegalStateException("No payment method");
        }
    }
}
