package io.exclusiveschedule.internal.schedule;

import io.exclusiveschedule.internal.lease.Loop;
import io.exclusiveschedule.internal.lease.Workers;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps jobs off the application's scheduler while the store is known to fail, where each would hold a thread for a
 * whole time limit. They wait here, and a thread of ours tests the store for them, one at a time.
 *
 * <p>A job whose own call failed is a <em>suspect</em>: the fault may be its own, such as a locked row. So it goes on only
 * after a test of its own lock, while the others all go on after any test that works.
 */
final class OutageGate {

    private static final long PAUSE = Duration.ofMillis(500).toNanos();

    private final Workers workers;
    private final Loop loop;
    private final Set<Waiter> waiting = Collections.synchronizedSet(new LinkedHashSet<>());
    private final Set<Waiter> suspects = ConcurrentHashMap.newKeySet();
    private volatile boolean failing;

    OutageGate(Workers workers) {
        this.workers = workers;
        this.loop = new Loop(workers, workers.newPool("outage", 1), this::test);
    }

    boolean isOpenFor(Waiter job) {
        return !failing && !suspects.contains(job);
    }

    void failed(@Nullable Waiter job) {
        if (job != null) {
            suspects.add(job);
        }
        failing = true;
    }

    void park(Waiter job) {
        if (waiting.add(job)) {
            loop.wake();
        }
    }

    void forget(Waiter job) {
        waiting.remove(job);
        suspects.remove(job);
    }

    private void test() {
        for (List<Waiter> queue = List.copyOf(waiting); !queue.isEmpty(); queue = List.copyOf(waiting)) {
            Waiter first = queue.stream()
                    .filter(job -> !suspects.contains(job))
                    .findFirst()
                    .orElse(queue.get(0));
            try {
                if (!isOpenFor(first)) {
                    first.testStore();
                }
            } catch (RuntimeException failure) {
                // To the back of the queue, so that a fault of its own holds up nobody.
                waiting.remove(first);
                waiting.add(first);
                suspects.add(first);
                queue.forEach(job -> job.stillFailing(failure));
                loop.wakeBy(workers.nanoTime() + PAUSE);
                return;
            }
            failing = false;
            suspects.remove(first);
            queue.stream()
                    .filter(job -> !suspects.contains(job) && waiting.remove(job))
                    .forEach(Waiter::proceed);
        }
    }

    /** A job that has something to ask of the store. */
    interface Waiter {

        /** Throws unless the store takes a write for this job. */
        void testStore();

        void stillFailing(RuntimeException failure);

        void proceed();
    }
}
