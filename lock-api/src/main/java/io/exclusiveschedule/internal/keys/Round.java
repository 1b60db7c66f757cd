package io.exclusiveschedule.internal.keys;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Run;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.lease.KeyCounts;
import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.record.RecordNames;
import io.exclusiveschedule.internal.schedule.ClusterScheduler;
import io.exclusiveschedule.internal.schedule.Dispatcher;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One node's part in one round. Every node walks the keys in the same way; the one that holds the round's lease also
 * decides when it is over, and with what outcome.
 */
final class Round implements KeyWalk.Guide {

    private static final Logger log = LoggerFactory.getLogger(ExclusiveRunner.class);
    private static final Duration SHORTEST_REST = Duration.ofMillis(10);
    private static final Duration LONGEST_REST = Duration.ofSeconds(1);
    private static final int MOST_NAMED_KEYS = 10;

    private final KeyedJob job;
    private final String name;
    private final Dispatcher dispatcher;
    private final ClusterScheduler cluster;
    private final Leases leases;
    private final KeyWorkers workers;
    private final long token;
    private final Instant tick;
    private final @Nullable Run held;
    private final Semaphore news = new Semaphore(0);
    private volatile boolean paused;
    private volatile boolean stopping;
    private volatile boolean left;

    /** The lease is given on the node that holds the round. */
    Round(
            KeyedJob job,
            Dispatcher dispatcher,
            ClusterScheduler cluster,
            KeyWorkers workers,
            long token,
            Instant tick,
            @Nullable Run held) {
        this.job = job;
        this.name = job.spec().job();
        this.dispatcher = dispatcher;
        this.cluster = cluster;
        this.leases = cluster.leases();
        this.workers = workers;
        this.token = token;
        this.tick = tick;
        this.held = held;
    }

    long token() {
        return token;
    }

    /** Whether this node has ceased to work on it, so that it may join again. */
    boolean isLeft() {
        return left;
    }

    void leave() {
        left = true;
        news.release();
    }

    void work(boolean retryFailed) {
        KeyList list;
        try {
            if (isOver() || !requireNonNull(job.asTask(job::conditionHolds))) {
                close(Outcome.SHUT_DOWN, null, new KeyCounts(0, 0, 0, 0, 0));
                return;
            }
            // Under the round's lease, so that a stop or a loss interrupts a list that hangs.
            list = requireNonNull(job.asTask(() -> held == null ? job.keys() : held.execute(job::keys)));
        } catch (Throwable failure) {
            log.error("The keys of \"{}\" could not be worked out for tick {}", name, tick, failure);
            close(Outcome.FAILED, failure, new KeyCounts(0, 0, 0, 0, 0));
            return;
        }
        OpenKeys keys = new OpenKeys(list);
        Outcome outcome = Outcome.SHUT_DOWN;
        Throwable failure = null;
        try {
            outcome = walk(new KeyWalk(job.spec(), tick, keys, cluster, workers, this), keys, retryFailed);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException | Error unexpected) {
            log.error("\"{}\" could not go on with the keys of tick {}", name, tick, unexpected);
            outcome = Outcome.FAILED;
            failure = unexpected;
        } finally {
            conclude(list, keys, outcome, failure);
        }
    }

    private Outcome walk(KeyWalk walk, OpenKeys keys, boolean retryFailed) throws InterruptedException {
        boolean toMark = retryFailed;
        Duration rest = SHORTEST_REST;
        while (!isOver()) {
            news.drainPermits();
            long began = leases.workers().nanoTime();
            boolean started = false;
            try {
                if (toMark) {
                    walk.makeFailedDueAgain();
                    toMark = false;
                }
                if (paused && !stopping && keys.counts().waiting() > 0) {
                    walk.lookAtRound();
                } else {
                    started = walk.pass();
                }
                KeyCounts counts = keys.counts();
                Outcome outcome = isOver() ? null : outcome(counts);
                if (outcome != null) {
                    return outcome;
                }
                rest = (counts.waiting() > 0 && mayClaim()) ? SHORTEST_REST : rest;
            } catch (RuntimeException failure) {
                leases.report(new RunEvent.StoreFailed(name, RunEvent.Step.ACQUIRE, failure));
                rest = LONGEST_REST;
            }
            // Many keys that only wait take long to read, and are then read less often.
            long reading = started ? 0 : Math.min(leases.workers().nanoTime() - began, LONGEST_REST.toNanos());
            news.tryAcquire(Math.max(rest.toNanos(), 4 * reading), TimeUnit.NANOSECONDS);
            rest = Collections.min(List.of(LONGEST_REST, rest.multipliedBy(2)));
        }
        return Outcome.SHUT_DOWN;
    }

    /** Null while this node must go on. Only the holder's outcome is recorded. */
    private @Nullable Outcome outcome(KeyCounts counts) {
        boolean settled = counts.running() == 0 && counts.waiting() == 0;
        if (held == null) {
            return counts.done() == counts.total() ? Outcome.SUCCEEDED : null;
        }
        if (stopping) {
            return (counts.running() == 0 || dispatcher.isNextTickDue()) ? Outcome.STOPPED : null;
        }
        if (settled) {
            return counts.failed() == 0 ? Outcome.SUCCEEDED : Outcome.FAILED;
        }
        return (counts.waiting() == 0 && dispatcher.isNextTickDue()) ? Outcome.TIMED_OUT : null;
    }

    private void conclude(KeyList list, OpenKeys keys, Outcome walked, @Nullable Throwable unexpected) {
        KeyCounts seen = keys.counts();
        KeyCounts counts = new KeyCounts(
                seen.done(), seen.running(), seen.failed() + list.invalid(), seen.waiting(), seen.skipped());
        Outcome outcome = (walked == Outcome.SUCCEEDED && list.invalid() > 0) ? Outcome.FAILED : walked;
        Throwable failure = unexpected;
        if (held != null && failure == null && outcome == Outcome.FAILED) {
            failure = new KeysFailedException(name, counts, keys.firstFailed(MOST_NAMED_KEYS), list.faults());
            log.error("{}", failure.getMessage());
        }
        close(outcome, failure, counts);
        if (held != null && outcome.finishesTick()) {
            cluster.sweeper()
                    .orElseThrow()
                    .sweepKeys(
                            name,
                            tick,
                            () -> list.keys().stream()
                                    .map(key -> RecordNames.ofKey(name, key.text()))
                                    .collect(Collectors.toSet()));
        }
    }

    private void close(Outcome outcome, @Nullable Throwable failure, KeyCounts counts) {
        if (held != null) {
            leases.finishRound(held, outcome, failure, counts);
        }
        // A node that has done its part, or whose list threw, does not join the same round again.
        left |= outcome == Outcome.SHUT_DOWN;
    }

    @Override
    public void seen(StoreSnapshot snapshot) {
        LockRecord round = snapshot.records().get(name);
        if (round == null || !seen(round, snapshot.time())) {
            leave();
            dispatcher.refresh();
        } else if (!job.conditionHolds()) {
            leave();
        }
    }

    /** Returns whether the record shows this round as open. */
    boolean seen(LockRecord round, Instant now) {
        LockRecord.LeasePart lease = round.lease();
        if (lease == null || lease.token() != token) {
            return false;
        }
        boolean stop = round.stopRequested() || lease.outcome() == Outcome.FORCED;
        if (paused != round.paused() || (stop && !stopping)) {
            paused = round.paused();
            stopping |= stop;
            news.release();
        }
        if (stop) {
            workers.stopAll();
        }
        return round.isHeld(now);
    }

    @Override
    public boolean mayClaim() {
        return !paused && !stopping && !isOver();
    }

    @Override
    public boolean isOver() {
        return left || leases.isShuttingDown() || (held != null && !held.lease().isHeld());
    }

    @Override
    public void keyEnded() {
        news.release();
    }
}
