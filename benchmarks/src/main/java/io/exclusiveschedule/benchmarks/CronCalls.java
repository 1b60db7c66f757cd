package io.exclusiveschedule.benchmarks;

import io.exclusiveschedule.spring.ExclusiveSchedule;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.scheduling.annotation.Scheduled;

/** What a plain cron job asks of the store while nothing goes wrong. */
final class CronCalls {

    private CronCalls() {}

    static List<Finding> measure(Plan plan, Clients shared) throws InterruptedException {
        int ticks = plan.holdFor().isZero() ? 1 : 10;
        Calls calls = new Calls();
        AtomicInteger runs = new AtomicInteger();
        Annotated.Faults faults = new Annotated.Faults();
        try (Clients clients = new Clients(shared.site)) {
            for (int i = 0; i < Keys.NODES; i++) {
                var node = Annotated.context(Map.of("bench.name", clients.site.lockName(Contender.OURS)));
                var provider = calls.to(clients.provider(Contender.OURS));
                clients.onClose(node::close);
                node.registerBean(AtomicInteger.class, () -> runs);
                Annotated.start(node, provider, faults, EverySecond.class);
            }
            // The first ticks record the schedule, and tell each node how the record stands.
            int before = awaitGapAfter(runs.get() + 2, runs);
            calls.reset();
            double counted = awaitGapAfter(before + ticks, runs) - before;
            faults.check();
            return List.of(Finding.of(
                    "Store calls of a plain cron job on 3 nodes",
                    "%.2f per node and tick, and %.2f releases per tick",
                    (calls.all() - calls.releases()) / counted / Keys.NODES,
                    calls.releases() / counted));
        }
    }

    /** Returns the number of runs, halfway between two ticks. */
    private static int awaitGapAfter(int wanted, AtomicInteger runs) throws InterruptedException {
        Checks.await(() -> runs.get() >= wanted, "the job did not run");
        Thread.sleep(Math.floorMod(500 - System.currentTimeMillis(), 1_000));
        return runs.get();
    }

    static class EverySecond {

        private final AtomicInteger runs;

        EverySecond(AtomicInteger runs) {
            this.runs = runs;
        }

        @Scheduled(cron = "* * * * * *", zone = "UTC")
        @ExclusiveSchedule(name = Annotated.NAME)
        public void run() {
            runs.incrementAndGet();
        }
    }
}
