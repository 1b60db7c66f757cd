package io.exclusiveschedule.benchmarks;

import com.zaxxer.hikari.HikariDataSource;
import io.exclusiveschedule.benchmarks.KeyedTick.Empty;
import io.exclusiveschedule.benchmarks.KeyedTick.FailingOnce;
import io.exclusiveschedule.benchmarks.KeyedTick.Setting;
import io.exclusiveschedule.benchmarks.KeyedTick.Waiting;
import java.util.Arrays;
import java.util.List;

/** How fast the nodes get through a job's keys, and what that costs the store and the heap. */
final class Keys {

    static final int NODES = 3;

    private final Plan plan;
    private final Clients clients;
    private final int keys;

    Keys(Plan plan, Clients clients) {
        this.plan = plan;
        this.clients = clients;
        this.keys = plan.many();
        // The nodes share it, and each would have a pool of ten.
        ((HikariDataSource) clients.pool()).setMaximumPoolSize(10 * NODES);
    }

    /** Takes turns with db-scheduler. */
    List<Finding> rate() throws InterruptedException {
        DueTasks tasks = new DueTasks(clients, keys);
        double[] ours = new double[1 + plan.ticks()];
        double[] theirs = new double[ours.length];
        double calls = 0;
        for (int turn = 0; turn < ours.length; turn++) {
            KeyedTick tick = empty(keys, NODES, false);
            ours[turn] = tick.seconds();
            calls = tick.calls();
            theirs[turn] = tasks.run(NODES);
        }
        double seconds = medianAfterFirst(ours);
        return List.of(
                Finding.of(
                        Figures.count(keys) + " empty keys on 3 nodes",
                        "%,.0f a second, %.2fx db-scheduler's rate",
                        keys / seconds,
                        medianAfterFirst(theirs) / seconds),
                Finding.of(
                        "Store calls per key on 1, 3 and 10 nodes",
                        "%.2f, %.2f, %.2f",
                        (double) empty(keys, 1, false).calls() / keys,
                        calls / keys,
                        (double) empty(keys, 10, false).calls() / keys),
                sharing());
    }

    private Finding sharing() throws InterruptedException {
        int count = Math.max(NODES, keys * 12 / 1000);
        KeyedTick alone = KeyedTick.run(clients, new Setting(Waiting.class, count, 1, false));
        KeyedTick shared = KeyedTick.run(clients, new Setting(Waiting.class, count, NODES, false));
        return Finding.of(
                count + " keys of 100 ms, 3 nodes against 1",
                "%.2fx the rate; shares %s",
                alone.seconds() / shared.seconds(),
                shared.shares());
    }

    /** Ten times as many keys, and then an operator's retry of them all. The weighed ticks create the records. */
    List<Finding> scale() throws InterruptedException {
        long heap = empty(keys, NODES, true).heap();
        long moreHeap = empty(10 * keys, NODES, true).heap();
        KeyedTick few = empty(keys, NODES, false);
        KeyedTick tick = empty(10 * keys, NODES, false);
        KeyedTick retry = KeyedTick.run(clients, new Setting(FailingOnce.class, 10 * keys, NODES, false));
        return List.of(
                Finding.of(
                        Figures.count(10L * keys) + " keys against " + Figures.count(keys),
                        "%.1f s, %.1fx the time; %.1f MB more heap a node",
                        tick.seconds(),
                        tick.seconds() / few.seconds(),
                        (moreHeap - heap) / 1e6 / NODES),
                Finding.of(
                        "An operator's retry of them, against a tick",
                        "%.2fx the time, %.2fx the calls",
                        retry.seconds() / tick.seconds(),
                        (double) retry.calls() / tick.calls()));
    }

    private KeyedTick empty(int count, int nodes, boolean weigh) throws InterruptedException {
        return KeyedTick.run(clients, new Setting(Empty.class, count, nodes, weigh));
    }

    static double medianAfterFirst(double[] seconds) {
        double[] sorted = Arrays.stream(seconds).skip(1).sorted().toArray();
        return sorted[sorted.length / 2];
    }
}
