package io.exclusiveschedule.benchmarks;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.openjdk.jmh.annotations.Benchmark;

/** Asks for a lock that another thread holds: what every node but one does at each tick. */
public class RefusalBenchmark extends Turns<Guard> {

    @Override
    Guard prepare(Contender contender, Clients clients) {
        Guard guard = Guard.of(contender, clients);
        CompletableFuture<Boolean> won = new CompletableFuture<>();
        Semaphore end = new Semaphore(0);
        Runnable job = () -> {
            won.complete(true);
            end.acquireUninterruptibly();
        };
        CompletableFuture<?> holder = CompletableFuture.runAsync(() -> guard.attempt(job), RefusalBenchmark::start)
                .whenComplete((nothing, failure) -> won.complete(false));
        Checks.that(won.join(), "the holder did not get the lock");
        clients.onClose(() -> {
            end.release();
            holder.join();
        });
        return guard;
    }

    private static void start(Runnable holder) {
        Thread thread = new Thread(holder, "holder");
        thread.setDaemon(true);
        thread.start();
    }

    @Benchmark
    public void refused() {
        current.attempt(() -> Checks.that(false, "a held lock was won"));
    }
}
