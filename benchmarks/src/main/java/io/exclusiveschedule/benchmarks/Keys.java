package io.exclusiveschedule.benchmarks;

import com.zaxxer.hikari.HikariDataSource;
import io.exclusiveschedule.benchmarks.KeyedTick.Empty;
import io.exclusiveschedule.benchmarks.KeyedTick.FailingOnce;
import io.exclusiveschedule.benchmarks.KeyedTick.Setting;
import io.exclusiveschedule.benchmarks.KeyedTick.Waiting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.springframework.jdbc.core.JdbcTemplate;

/** How fast the nodes get through a job's keys, and what that costs the store and the heap. */
final class Keys {

    private static final int NODES = 3;

    private final Clients clients;
    private final int keys;
    private final boolean full;
    private final List<Finding> findings = new ArrayList<>();

    private Keys(Plan plan, Clients clients) {
        this.clients = clients;
        this.full = plan.equals(Plan.FULL);
        this.keys = full ? plan.held() : plan.held() / 10;
    }

    static List<Finding> measure(Plan plan, Clients clients) throws InterruptedException {
        // The nodes share it, and each would have a pool of ten.
        ((HikariDataSource) clients.pool()).setMaximumPoolSize(10 * NODES);
        Keys measurement = new Keys(plan, clients);
        double seconds = measurement.besideDbScheduler();
        measurement.callsPerKey();
        measurement.sharing();
        measurement.retryBeside(measurement.tenTimesAsMany(seconds));
        return measurement.findings;
    }

    /** The median of the ticks after a first one, which creates the records and warms both up. They take turns. */
    private double besideDbScheduler() throws InterruptedException {
        DueTasks tasks = new DueTasks(clients, keys);
        double[] ours = new double[full ? 4 : 2];
        double[] theirs = new double[ours.length];
        for (int tick = 0; tick < ours.length; tick++) {
            ours[tick] = empty(keys, NODES, false).seconds();
            theirs[tick] = tasks.run(NODES);
        }
        double seconds = medianAfterFirst(ours);
        double theirSeconds = medianAfterFirst(theirs);
        String work = Figures.count(keys) + " empty keys on 3 nodes";
        findings.add(Finding.of(work, "", "%,.0f a second", keys / seconds));
        findings.add(Finding.of(
                "As many due tasks in db-scheduler",
                "ours at least 1x",
                "%,.0f a second; ours is %.2fx",
                keys / theirSeconds,
                theirSeconds / seconds));
        return seconds;
    }

    private void callsPerKey() throws InterruptedException {
        for (int nodes : List.of(1, NODES, 10)) {
            double calls = empty(keys, nodes, false).calls();
            findings.add(Finding.of("Store calls per key, nodes: " + nodes, "at most 2.5", "%.2f", calls / keys));
        }
    }

    private void sharing() throws InterruptedException {
        int count = Math.max(NODES, keys * 3 / 100);
        KeyedTick alone = KeyedTick.run(clients, new Setting(Waiting.class, count, 1, false));
        KeyedTick shared = KeyedTick.run(clients, new Setting(Waiting.class, count, NODES, false));
        findings.add(Finding.of(
                count + " keys of 100 ms, on 1 node and on 3",
                "2.7x; shares within a quarter",
                "%.1f s and %.1f s, %.2fx; shares %s",
                alone.seconds(),
                shared.seconds(),
                alone.seconds() / shared.seconds(),
                shared.shares()));
    }

    private KeyedTick tenTimesAsMany(double seconds) throws InterruptedException {
        long heap = empty(keys, NODES, true).heap();
        long moreHeap = empty(10 * keys, NODES, true).heap();
        KeyedTick more = empty(10 * keys, NODES, false);
        double moreSeconds = more.seconds();
        String work = Figures.count(10L * keys) + " keys beside " + Figures.count(keys);
        findings.add(Finding.of(work + ": time", "at most 12x", "%.1f s, %.1fx", moreSeconds, moreSeconds / seconds));
        findings.add(Finding.of(
                work + ": heap of a node", "under 50 MB more", "%.1f MB more", (moreHeap - heap) / 1e6 / NODES));
        return more;
    }

    private void retryBeside(KeyedTick tick) throws InterruptedException {
        KeyedTick retry = afterVacuum(new Setting(FailingOnce.class, 10 * keys, NODES, false));
        findings.add(Finding.of(
                "An operator's retry of " + Figures.count(10L * keys) + " failed keys, beside a tick",
                "at most 2x in time and in calls",
                "%.1f s, %.1fx; %,d store calls, %.1fx",
                retry.seconds(),
                retry.seconds() / tick.seconds(),
                retry.calls(),
                (double) retry.calls() / tick.calls()));
    }

    private KeyedTick empty(int count, int nodes, boolean weigh) throws InterruptedException {
        return afterVacuum(new Setting(Empty.class, count, nodes, weigh));
    }

    private KeyedTick afterVacuum(Setting setting) throws InterruptedException {
        // What autovacuum does between real ticks.
        new JdbcTemplate(clients.pool()).execute("VACUUM ANALYZE " + clients.site.lockTable());
        return KeyedTick.run(clients, setting);
    }

    private static double medianAfterFirst(double[] seconds) {
        double[] sorted = Arrays.stream(seconds).skip(1).sorted().toArray();
        return sorted[sorted.length / 2];
    }
}
