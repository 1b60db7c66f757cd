package io.exclusiveschedule.benchmarks;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Renewal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.IntConsumer;
import net.javacrumbs.shedlock.core.ClockProvider;
import net.javacrumbs.shedlock.core.LockConfiguration;
import net.javacrumbs.shedlock.core.SimpleLock;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.runner.IterationType;

/** Renews every one of many leases once, from one thread. */
public class RenewalBenchmark extends Turns<IntConsumer> {

    // What the runner hands to a provider at a time.
    private static final int BATCH = 1_000;

    @Param("0")
    public int leases;

    private int toRenew;

    /** One batch warms up the same code as all would, and spares ShedLock minutes of commits. */
    @Setup(Level.Iteration)
    public void chooseHowMany(IterationParams iteration) {
        toRenew = iteration.getType() == IterationType.WARMUP ? Math.min(leases, BATCH) : leases;
    }

    @Override
    IntConsumer prepare(Contender contender, Clients clients) {
        String job = clients.site.lockName(contender);
        return contender == Contender.SHEDLOCK ? shedLock(clients, job) : ours(clients.provider(contender), job);
    }

    @Benchmark
    public void renewAll() {
        current.accept(toRenew);
    }

    private IntConsumer ours(LockProvider provider, String job) {
        LockSpec spec = LockSpec.named(job).withLockAtMostFor(Guard.LEASE);
        List<LockRequest> held = Parallel.map(0, leases, index -> {
            LockRequest request = LockRequest.of(
                    spec.withDynamicName(job + "-" + index), UUID.randomUUID().toString(), "bench");
            Acquisition answer = provider.claim(List.of(Claim.direct(request))).get(0);
            Checks.that(answer instanceof Acquisition.Granted, "a free lock was not won");
            return request;
        });
        return count -> {
            int renewed = 0;
            for (int from = 0; from < count; from += BATCH) {
                List<Renewal> answers = provider.renew(held.subList(from, Math.min(count, from + BATCH)));
                renewed += Collections.frequency(answers, Renewal.RENEWED);
            }
            Checks.that(renewed == count, "only " + renewed + " of " + count + " leases were renewed");
        };
    }

    private IntConsumer shedLock(Clients clients, String job) {
        var provider = clients.shedLock();
        List<SimpleLock> held = new ArrayList<>(Parallel.map(
                0,
                leases,
                index -> granted(provider.lock(
                        new LockConfiguration(ClockProvider.now(), job + "-" + index, Guard.LEASE, Duration.ZERO)))));
        return count -> held.subList(0, count).replaceAll(lock -> granted(lock.extend(Guard.LEASE, Duration.ZERO)));
    }

    private static SimpleLock granted(Optional<SimpleLock> lock) {
        Checks.that(lock.isPresent(), "ShedLock did not grant or extend a lock");
        return lock.orElseThrow();
    }
}
