package io.exclusiveschedule.benchmarks;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockSpec;
import java.util.List;

/** What a job pays to report its progress for every row. */
final class ProgressCost {

    private ProgressCost() {}

    static List<Finding> measure(Plan plan, Clients clients) {
        long rows = 5_000L * plan.many();
        Calls calls = new Calls();
        LockSpec spec = LockSpec.named(clients.site.lockName(Contender.OURS)).withLockAtMostFor(Guard.LEASE);
        try (ExclusiveRunner runner = ExclusiveRunner.builder(calls.to(clients.provider(Contender.OURS)))
                .build()) {
            Finding finding = runner.call(spec, Firing.direct(), () -> {
                        nanosEach(rows);
                        calls.reset();
                        return Finding.of(
                                "`Lease.current().progress`", "%.0f ns, %d store calls", nanosEach(rows), calls.all());
                    })
                    .value()
                    .orElseThrow(() -> new IllegalStateException("A free lock was not won"));
            return List.of(finding);
        }
    }

    // The lease keeps the figures in a volatile field, so the JIT cannot drop a call.
    private static double nanosEach(long rows) {
        long start = System.nanoTime();
        for (long row = 0; row < rows; row++) {
            Lease.current().progress(row, rows);
        }
        return (double) (System.nanoTime() - start) / rows;
    }
}
