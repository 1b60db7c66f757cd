package io.exclusiveschedule.spring.test;

import io.exclusiveschedule.KeysFailedException;
import io.exclusiveschedule.internal.lease.ActiveLease;
import io.exclusiveschedule.internal.lease.RunEnd;
import io.exclusiveschedule.internal.lease.RunObserver;
import io.exclusiveschedule.internal.record.Ledger;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Notes which runs are in progress, and how the others ended. */
final class RunBook implements RunObserver {

    private final InstantSource clock;
    private final Consumer<ActiveLease> beforeRelease;
    private final Set<ActiveLease> open = ConcurrentHashMap.newKeySet();
    private final Map<String, Queue<TestRun>> ended = new ConcurrentHashMap<>();

    /** The listener hears of each call of a job's method whose work is done. */
    RunBook(InstantSource clock, Consumer<ActiveLease> beforeRelease) {
        this.clock = clock;
        this.beforeRelease = beforeRelease;
    }

    List<TestRun> of(String job) {
        return List.copyOf(ended.getOrDefault(job, new ArrayDeque<>()));
    }

    boolean knows(String job) {
        return ended.containsKey(job);
    }

    /** Rounds included. */
    Stream<ActiveLease> open() {
        return open.stream();
    }

    /** The jobs whose methods have begun and not ended. */
    Stream<String> working() {
        return open().filter(lease -> !isRound(lease)).map(lease -> lease.spec().job());
    }

    void clear() {
        open.clear();
        ended.clear();
    }

    @Override
    public void started(ActiveLease lease) {
        open.add(lease);
    }

    @Override
    public void releasing(ActiveLease lease) {
        if (!isRound(lease)) {
            beforeRelease.accept(lease);
        }
    }

    @Override
    public void ended(ActiveLease lease, RunEnd end) {
        // A round is no call of the method, but a list of keys that throws is the job's own failure.
        boolean listFailed = end.failure() != null && !(end.failure() instanceof KeysFailedException);
        if (open.contains(lease) && (!isRound(lease) || listFailed)) {
            ended.computeIfAbsent(lease.spec().job(), job -> new ConcurrentLinkedQueue<>())
                    .add(new TestRun(lease, clock.instant(), end.outcome(), end.failure()));
        }
        open.remove(lease);
    }

    private static boolean isRound(ActiveLease lease) {
        return lease.ledger().filter(Ledger::isRound).isPresent();
    }
}
