package io.exclusiveschedule.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.SkipReason;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Requests, each of a new owner. */
final class Requests {

    static final Duration LEASE = Duration.ofMinutes(10);

    private Requests() {}

    static LockRequest direct(String name) {
        return of(spec(name));
    }

    static LockSpec spec(String name) {
        return LockSpec.named(name).withLockAtMostFor(LEASE);
    }

    static LockRequest of(LockSpec spec) {
        String owner = UUID.randomUUID().toString();
        return LockRequest.of(spec, owner, "node of " + owner);
    }

    static Acquisition acquire(LockProvider provider, LockRequest request) {
        return acquire(provider, Claim.direct(request));
    }

    static Acquisition acquire(LockProvider provider, Claim claim) {
        return provider.claim(List.of(claim)).get(0);
    }

    /** A claim on a tick, worked out from the record as it is now. */
    static Claim onTick(LockProvider provider, LockRequest request) {
        return Claim.of(request, recordOf(provider, request.name()), Instant.EPOCH, 1, "state=" + request.owner());
    }

    static boolean release(LockProvider provider, LockRequest lease, Outcome outcome) {
        return provider.release(List.of(Release.of(lease, outcome))).get(0);
    }

    static LockRequest held(LockProvider provider, String name) {
        LockRequest request = direct(name);
        assertThat(acquire(provider, request)).isInstanceOf(Acquisition.Granted.class);
        return request;
    }

    static Acquisition refused(SkipReason reason) {
        return new Acquisition.Refused(reason);
    }

    static LockRecord recordOf(LockProvider provider, String name) {
        return provider.read(List.of(name)).records().get(name);
    }

    /** Runs the task on that many threads at once and returns what each returned. */
    static <T> List<T> together(int threads, Callable<T> task) throws Exception {
        CyclicBarrier start = new CyclicBarrier(threads);
        ExecutorService executor = Executors.newFixedThreadPool(threads);
        try {
            List<T> results = new ArrayList<>();
            for (Future<T> result : executor.invokeAll(Collections.<Callable<T>>nCopies(threads, () -> {
                start.await();
                return task.call();
            }))) {
                results.add(result.get());
            }
            return results;
        } finally {
            executor.shutdownNow();
        }
    }
}
