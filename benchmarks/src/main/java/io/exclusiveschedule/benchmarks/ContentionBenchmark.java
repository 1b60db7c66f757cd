package io.exclusiveschedule.benchmarks;

import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Threads;

/** Eight threads ask for one name as fast as they can. */
public class ContentionBenchmark extends Turns<ContentionBenchmark.Race> {

    static final int THREADS = 8;

    @Override
    Race prepare(Contender contender, Clients clients) {
        Race race = new Race(Guard.of(contender, clients));
        clients.onClose(() -> Checks.that(race.everWon, contender.title + " never gave the lock to anyone"));
        return race;
    }

    @Benchmark
    @Threads(THREADS)
    public void attempt(Wins wins) {
        Race race = current;
        race.guard.attempt(() -> {
            Checks.that(race.inside.incrementAndGet() == 1, "two threads held the lock at once");
            race.everWon = true;
            wins.won++;
            race.inside.decrementAndGet();
        });
    }

    static final class Race {
        private final Guard guard;
        private final AtomicInteger inside = new AtomicInteger();
        private volatile boolean everWon;

        private Race(Guard guard) {
            this.guard = guard;
        }
    }

    /** JMH reports this as a rate beside that of the attempts. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.OPERATIONS)
    public static class Wins {
        public long won;

        @Setup(Level.Iteration)
        public void reset() {
            won = 0;
        }
    }
}
