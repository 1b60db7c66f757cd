package io.exclusiveschedule.spring;

import io.exclusiveschedule.Lease;
import io.exclusiveschedule.Window;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.scheduling.annotation.Scheduled;

/** Jobs that fire at each full hour, in a cluster that starts half a second after hour 0. */
abstract class HourlyJobsTest extends ClusterTest {

    static final String HOURLY = "0 0 * * * *";
    static final List<String> done = new CopyOnWriteArrayList<>();
    static final List<Window> windows = new CopyOnWriteArrayList<>();
    static final Set<String> failing = ConcurrentHashMap.newKeySet();
    static volatile Runnable duringRun = () -> {};

    SimulatedEndpoint endpoint;

    static class Plain {
        @Scheduled(cron = HOURLY, zone = "UTC")
        @ExclusiveSchedule(name = "job")
        public void job() {
            work("job");
        }
    }

    static class Keyed {
        @Scheduled(cron = "${cron:" + HOURLY + "}", zone = "UTC")
        @ExclusiveSchedule(name = "job", forEach = "{'a', 'b'}", parallelism = 1)
        public void job(String key) {
            work(key);
        }
    }

    @BeforeEach
    void clear() {
        duringRun = () -> {};
        List.of(done, windows, failing).forEach(Collection::clear);
    }

    JobHandle start(Class<?> jobs) {
        endpoint = SimulatedEndpoint.start(cluster.prepare(jobs));
        return scheduler().job("job");
    }

    ExclusiveScheduler scheduler() {
        if (endpoint == null) {
            endpoint = SimulatedEndpoint.start(cluster.prepare());
        }
        return endpoint.node().bean(ExclusiveScheduler.class);
    }

    static void work(String who) {
        Lease lease = Lease.current();
        String run = who + " "
                + Duration.between(hour(0), lease.tick().orElseThrow()).toHours();
        if (failing.contains(run)) {
            throw new IllegalStateException(run + " is broken");
        }
        done.add(run);
        windows.add(lease.window());
        duringRun.run();
    }

    static Instant hour(int n) {
        return second(n * 3_600);
    }
}
