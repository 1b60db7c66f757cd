package io.exclusiveschedule.internal.keys;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.KeysFailedException;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.internal.lease.ActiveRun;
import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.lease.Loop;
import io.exclusiveschedule.internal.lease.RoundResult;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.KeyCounts;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.State;
import io.exclusiveschedule.internal.record.Times;
import io.exclusiveschedule.internal.schedule.ClusterScheduler;
import io.exclusiveschedule.internal.schedule.Dispatcher;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Executor;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One node's part in one round. Every node walks the keys in the same way; the one that holds the round's lease also
 * decides when it is over, and with what outcome.
 */
final class Round implements KeyWalk.Guide {

    private static final Logger log = LoggerFactory.getLogger(ExclusiveRunner.class);
    private static final long SHORTEST_REST = Duration.ofMillis(10).toNanos();
    private static final long LONGEST_REST = Duration.ofSeconds(1).toNanos();
    private static final int MOST_NAMED_KEYS = 10;

    private final KeyedJob job;
    private final String name;
    private final Dispatcher dispatcher;
    private final ClusterScheduler cluster;
    private final Leases leases;
    private final KeyWorkers workers;
    private final Ledger opened;
    private final @Nullable ActiveRun held;
    private final Loop loop;
    private volatile boolean left;

    // Only the loop uses these.
    private @Nullable KeyList list;
    private @Nullable KeyWalk walk;
    private long rest = SHORTEST_REST;
    private boolean closed;

    /** The lease is given on the node that holds the round. */
    Round(
            KeyedJob job,
            Dispatcher dispatcher,
            ClusterScheduler cluster,
            KeyWorkers workers,
            Executor threads,
            Ledger opened,
            @Nullable ActiveRun held) {
        this.job = job;
        this.name = job.spec().job();
        this.dispatcher = dispatcher;
        this.cluster = cluster;
        this.leases = cluster.leases();
        this.workers = workers;
        this.opened = opened;
        this.held = held;
        this.loop = new Loop(leases.workers(), threads, this::step);
    }

    long token() {
        return requireNonNull(opened.record().schedule()).token();
    }

    /** Whether this node has ceased to work on it, so that it may join again. */
    boolean isLeft() {
        return left;
    }

    /** Whether the record shows this round as open. */
    boolean isOpenIn(Ledger ledger, Instant now) {
        LockRecord.LeasePart lease = ledger.leaseOfTick();
        return lease != null && lease.token() == token() && ledger.record().isHeld(now);
    }

    @Override
    public void wake() {
        loop.wake();
    }

    void leave() {
        left = true;
        loop.wake();
    }

    private void step() {
        try {
            if (!closed && !isOver() && walk == null) {
                listKeys();
            }
            if (!closed && !isOver()) {
                walk(requireNonNull(walk));
            }
            if (!closed && isOver()) {
                close(Outcome.SHUT_DOWN, null, false);
            }
        } catch (Throwable failure) {
            log.error("\"{}\" could not work out or go on with the keys of tick {}", name, opened.tick(), failure);
            close(Outcome.FAILED, failure, false);
        }
    }

    private void listKeys() throws Throwable {
        list = job.keys(held).orElse(null);
        if (list == null) {
            left = true;
        } else {
            walk = new KeyWalk(job, list, opened, dispatcher.plan().timetable(), leases, workers, this);
        }
    }

    private void walk(KeyWalk walk) {
        long began = leases.workers().nanoTime();
        try {
            OptionalLong waitUntil = walk.advance();
            if (waitUntil.isPresent()) {
                loop.wakeBy(waitUntil.getAsLong());
                return;
            }
            Outcome outcome = isOver() ? null : outcome(walk);
            if (outcome != null && (held == null || walk.noteListed())) {
                close(outcome, null, true);
                return;
            }
            rest = walk.keys.anyToStart() ? SHORTEST_REST : Math.min(LONGEST_REST, rest * 2);
        } catch (LockStoreException failure) {
            leases.report(new RunEvent.StoreFailed(name, RunEvent.Step.ACQUIRE, failure));
            walk.startOver();
            rest = LONGEST_REST;
        }
        loop.wakeBy(leases.workers().nanoTime()
                + Math.max(rest, Math.min(leases.workers().nanoTime() - began, LONGEST_REST)));
    }

    /** Null while this node must go on. Only the holder's outcome is recorded. */
    private @Nullable Outcome outcome(KeyWalk walk) {
        KeyCounts counts = walk.keys.counts();
        if (held == null) {
            return counts.done() == counts.total() ? Outcome.SUCCEEDED : null;
        }
        boolean stopped = walk.round().isStopped() && counts.done() < counts.total();
        if (walk.keys.areSettled()) {
            boolean failed = counts.failed() + requireNonNull(list).invalid() > 0;
            return stopped ? Outcome.STOPPED : failed ? Outcome.FAILED : Outcome.SUCCEEDED;
        }
        if (walk.keys.anyToStart() || !dispatcher.isNextTickDue(walk.round())) {
            return null;
        }
        return stopped ? Outcome.STOPPED : Outcome.TIMED_OUT;
    }

    /** A node that has done its part, or whose list threw, does not join the same round again. */
    private void close(Outcome outcome, @Nullable Throwable failure, boolean walked) {
        if (closed) {
            return;
        }
        closed = true;
        left |= outcome == Outcome.SHUT_DOWN;
        loop.cancelAlarm();
        if (held == null) {
            return;
        }
        if (!walked) {
            KeyCounts counts = walk == null ? KeyCounts.NONE : walk.keys.counts();
            held.finishRound(new RoundResult(outcome, failure, counts, UnaryOperator.identity()));
            return;
        }
        KeyList listed = requireNonNull(list);
        held.finishRound(resultOf(outcome, listed, requireNonNull(walk)));
        cluster.sweeper()
                .sweepKeys(
                        job.spec(),
                        requireNonNull(opened.tick()),
                        () -> listed.keys().stream()
                                .map(key -> RecordNames.ofKey(name, key.text()))
                                .collect(Collectors.toSet()));
    }

    private RoundResult resultOf(Outcome outcome, KeyList listed, KeyWalk walk) {
        KeyCounts seen = walk.keys.counts();
        KeyCounts counts = new KeyCounts(
                seen.done(), seen.running(), seen.failed() + listed.invalid(), seen.waiting(), seen.skipped());
        boolean everyTick = job.spec().everyTick();
        List<String> undone = walk.keys
                .entries()
                .filter(entry -> everyTick
                        || entry.state == KeyState.FAILED
                        || (outcome == Outcome.TIMED_OUT && entry.state != KeyState.SKIPPED))
                .limit(MOST_NAMED_KEYS)
                .map(entry -> entry.key.text())
                .toList();
        Instant tick = requireNonNull(opened.tick());
        Instant ofKeys = walk.keys.retryAt();
        Instant seenTo = walk.round().state().get(Fact.KEY_ASKED);
        Optional<Instant> oldestOwed = Stream.concat(
                        walk.keys.entries().flatMap(entry -> Stream.ofNullable(entry.oldestOwed)),
                        Stream.ofNullable(dispatcher.plan().timetable().firstAfter(tick)))
                .min(Comparator.naturalOrder());
        return new RoundResult(outcome, failureOf(outcome, counts, undone, listed), counts, before -> {
            // A key that was given back late has asked for a retry while the round was open.
            Instant retryAt =
                    ofKeys == null ? before.get(Fact.RETRY_AT) : Times.earlier(ofKeys, before.get(Fact.RETRY_AT));
            State state = counts.writeTo(before)
                    .with(
                            Fact.FAILED_KEYS,
                            undone.stream().map("%.100s"::formatted).toList())
                    .with(Fact.RETRY_AT, retryAt)
                    // Elements that make no key may be mended by the next attempt, as a list that throws may.
                    .with(Fact.WALKED, retryAt != null || listed.invalid() == 0)
                    // A key that is merely slow may yet succeed.
                    .with(Fact.GAVE_UP, outcome == Outcome.TIMED_OUT && counts.failed() == 0);
            state = Objects.equals(seenTo, before.get(Fact.KEY_ASKED)) ? state.with(Fact.KEY_ASKED, null) : state;
            return everyTick ? state.with(Fact.LAST_LIST, tick).with(Fact.OLDEST_OWED, oldestOwed.orElse(null)) : state;
        });
    }

    private @Nullable Throwable failureOf(Outcome outcome, KeyCounts counts, List<String> keys, KeyList listed) {
        if (outcome != Outcome.FAILED) {
            return null;
        }
        String message = counts.failed() + " of " + counts.total() + " keys of \"" + name + "\" did not succeed"
                + (keys.isEmpty() ? "" : ", among them " + keys)
                + listed.faults().stream().map(fault -> ". " + fault).collect(Collectors.joining());
        log.error("{}", message);
        return new KeysFailedException(message, keys);
    }

    @Override
    public void seen(Ledger round, Instant now) {
        workers.stopAllBefore(round.state().time(Fact.STOP));
        if (!isOpenIn(round, now)) {
            left = true;
            dispatcher.refresh();
        } else if (!job.conditionHolds()) {
            left = true;
        }
    }

    @Override
    public boolean isOver() {
        return left || leases.isShuttingDown() || (held != null && !held.lease().isHeld());
    }
}
