package io.exclusiveschedule.spring;

import io.exclusiveschedule.Lease;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/** What the jobs of all nodes did. */
final class Runs {

    final List<Entry> all = new CopyOnWriteArrayList<>();
    private final TestCluster cluster;

    Runs(TestCluster cluster) {
        this.cluster = cluster;
    }

    void note() {
        note(Lease.current());
    }

    void note(Lease lease) {
        all.add(new Entry(
                lease.name(),
                lease.tick().orElse(null),
                lease.attempt(),
                cluster.time.get(),
                lease.token(),
                Thread.currentThread().getName()));
    }

    void work(long millis) {
        note();
        cluster.pass(Duration.ofMillis(millis));
    }

    List<Instant> ticks() {
        return all.stream().map(Entry::tick).toList();
    }

    List<Duration> gaps() {
        return IntStream.range(1, all.size())
                .mapToObj(i -> Duration.between(all.get(i - 1).at(), all.get(i).at()))
                .toList();
    }

    record Entry(String name, Instant tick, int attempt, Instant at, long token, String thread) {}
}
