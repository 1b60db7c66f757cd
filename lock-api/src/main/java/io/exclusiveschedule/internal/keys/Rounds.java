package io.exclusiveschedule.internal.keys;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.internal.lease.ActiveRun;
import io.exclusiveschedule.internal.lease.Admitted;
import io.exclusiveschedule.internal.lease.RunEnd;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.schedule.Attempt;
import io.exclusiveschedule.internal.schedule.ClusterScheduler;
import io.exclusiveschedule.internal.schedule.Dispatcher;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Leads or joins each round of one job on one node, on threads of the job's own. The job's record is the round. */
public final class Rounds {

    /** More than one, so that a list which hangs does not hold up the next round. */
    private static final int THREADS = 3;

    private final KeyedJob job;
    private final Supplier<Dispatcher> dispatcher;
    private final ClusterScheduler cluster;
    private final KeyWorkers workers;
    private final Executor threads;
    private volatile @Nullable Round current;
    private volatile boolean cancelled;

    public Rounds(KeyedJob job, Supplier<Dispatcher> dispatcher, ClusterScheduler cluster) {
        this.job = job;
        this.dispatcher = dispatcher;
        this.cluster = cluster;
        this.workers = new KeyWorkers(
                job, cluster.leases(), () -> Optional.ofNullable(current).ifPresent(Round::wake));
        this.threads = cluster.leases().workers().newPool("round", THREADS);
    }

    /** The lock of a job's round. Limits and the fence apply to each key, and not to the round. */
    public static LockSpec specOfRound(LockSpec job) {
        LockSpec round = LockSpec.named(job.job())
                .withLockAtMostFor(job.lockAtMostFor())
                .withDurableRelease(true)
                .withRerunAbandoned(job.rerunAbandoned())
                .withEveryTick(job.everyTick())
                .withRetryAfter(job.retryAfter().toArray(Duration[]::new));
        return job.catchUpWithin().map(round::withCatchUpWithin).orElse(round);
    }

    /**
     * Opens the round that the attempt wins, if this node's condition holds, and holds it until its keys are done.
     *
     * @return why none was opened
     */
    public Optional<SkipReason> lead(Attempt attempt) {
        LockSpec spec = specOfRound(job.spec());
        boolean takesPart = false;
        try {
            takesPart = job.conditionHolds();
        } finally {
            if (!takesPart) {
                attempt.decline();
            }
        }
        Admitted admitted = takesPart ? attempt.start(spec) : cluster.leases().skipped(spec, SkipReason.CONDITION);
        ActiveRun run = admitted.run();
        if (run != null) {
            begin(run.lease().ledger().orElseThrow(), run);
        }
        return Optional.ofNullable(admitted.skipped());
    }

    /**
     * Runs one key on this thread, outside any round but within the limits of parallelism.
     *
     * @return false if there is no place for it just now
     */
    boolean runAside(KeyList.Key key, Attempt attempt, Consumer<@Nullable RunEnd> released) {
        if (!job.conditionHolds()) {
            attempt.decline();
            return true;
        }
        List<KeyWorkers.KeyRun> places = workers.reserve(1);
        places.forEach(place -> place.runHere(
                key, () -> attempt.start(job.spec().withKey(key.text())).run(), released));
        return !places.isEmpty();
    }

    /** The round's record was read. It does not block. */
    public void seen(Ledger ledger, Instant now) {
        workers.stopAllBefore(ledger.state().time(Fact.STOP));
        cluster.leases().pauses().set(job.spec().job(), ledger.record().paused());
        LockRecord.LeasePart lease = ledger.leaseOfTick();
        // This node's own round is led, not joined, and may be seen just before that.
        if (lease != null
                && ledger.isRound()
                && ledger.record().isHeld(now)
                && !lease.node().equals(cluster.leases().node())) {
            begin(ledger, null);
        }
    }

    /** Starts no more keys, and hands the round over. */
    public void cancel() {
        cancelled = true;
        Optional.ofNullable(current).ifPresent(Round::leave);
        workers.close();
    }

    private void begin(Ledger opened, @Nullable ActiveRun held) {
        Round next = new Round(job, dispatcher.get(), cluster, workers, threads, opened, held);
        Round before;
        synchronized (this) {
            before = current;
            boolean known = before != null
                    && (next.token() < before.token() || (next.token() == before.token() && !before.isLeft()));
            if (known && held == null) {
                return;
            }
            current = next;
        }
        if (before != null) {
            before.leave();
        }
        if (cancelled) {
            next.leave();
        }
        next.wake();
    }
}
