package io.exclusiveschedule.internal.lease;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Receipt;
import io.exclusiveschedule.Window;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Progress;
import io.exclusiveschedule.internal.record.Timetable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The node's side of one grant. Times are monotonic nanoseconds.
 *
 * <p>A lease is held until it is lost or its work has ended; neither can be undone. While held it may be <em>cut
 * short</em>, which tells the job to stop but keeps the lock. Validity is counted from before a request was sent and
 * stops a tenth of the lease early, so it always ends before the store's does.
 */
public final class ActiveLease implements Lease {

    /** So far off that it never comes, and near enough for differences of times not to overflow. */
    static final long NEVER = Long.MAX_VALUE / 4;

    /** Whether the lock is still ours, and whether {@code maxRunTime} has passed. */
    enum State {
        /** Held, and renewed. */
        RENEWING,
        /** Past its time limit. Still held, but no longer renewed. */
        OVERTIME,
        /** Ran out in overtime. That loss is our own doing, so the outcome stays {@link Outcome#TIMED_OUT}. */
        LAPSED,
        /** Gone, while the time limit may yet come. */
        LOST,
        /** Gone, and then past its time limit too. */
        LOST_AND_OVERTIME
    }

    final LockRequest request;
    final Terms terms;
    final JobThread thread;
    final long startedAt;
    final long length;

    /** When the keeper next sends a renewal. */
    volatile long renewAt;

    /** Why the latest renewal failed, if it did. */
    volatile @Nullable RuntimeException renewalFailure;

    /** Noted as the run begins, because shutdown ends the job's schedules before its runs. */
    volatile Timetable timetable = Timetable.NONE;

    volatile Runnable onLoss = () -> {};

    /** If set, the release is sent on another thread, and this is told of it there. A nested call may end last. */
    volatile @Nullable Consumer<RunEnd> background;

    /** Set before the work begins, if the job is fenced. */
    volatile @Nullable FencedRun fenced;

    /** Whether the job's thread is in a call that has joined this lease. */
    volatile boolean inNestedCall;

    private final Workers workers;
    private final ReentrantLock mutex = new ReentrantLock();

    /** The time limit of each piece of work that is going on: the run's own, and those of nested calls. */
    private final List<Long> work = new ArrayList<>(1);

    private volatile State state = State.RENEWING;
    private volatile long validUntil;
    private volatile long timeLimit;
    private volatile @Nullable Progress progress;
    private @Nullable Outcome cutShortBy;
    private @Nullable Throwable failure;

    ActiveLease(LockRequest request, Terms terms, long sentAt, Workers workers, JobThread.Signals signals) {
        this.request = request;
        this.terms = terms;
        this.workers = workers;
        this.thread = new JobThread(request.name(), signals);
        this.startedAt = workers.nanoTime();
        this.length = request.spec().lockAtMostFor().toNanos();
        this.timeLimit = startedAt + NEVER;
        countFrom(sentAt);
    }

    @Override
    public String name() {
        return request.name();
    }

    @Override
    public Optional<String> key() {
        return request.spec().key();
    }

    String job() {
        return spec().job();
    }

    public LockSpec spec() {
        return request.spec();
    }

    public String node() {
        return request.node();
    }

    @Override
    public long token() {
        return terms.token();
    }

    @Override
    public Optional<Instant> tick() {
        return Optional.ofNullable(terms.tick());
    }

    @Override
    public int attempt() {
        return ledger().map(Ledger::attempts).orElse(1);
    }

    @Override
    public Window window() {
        FencedRun run = fenced;
        return run == null ? terms.window() : run.window();
    }

    FencedRun raise(Fence fence, @Nullable Receipt raised) {
        return FencedRun.raise(fence, spec(), terms, storeTime(), raised);
    }

    /** Whether the fence has a receipt for the tick, so that there is nothing to do but to record the success. */
    public boolean isDoneAlready() {
        FencedRun run = fenced;
        return run != null && run.isDoneAlready();
    }

    /**
     * Called within the transaction of a job's method, as that method ends.
     *
     * @param returned false if it threw
     */
    public void methodEnded(Object transaction, boolean returned) {
        FencedRun run = fenced;
        if (run != null && !inNestedCall) {
            run.methodEnded(transaction, returned, shouldStop());
        }
    }

    @Override
    public void checkpoint(String position) {
        FencedRun run = fenced;
        if (run == null || !run.checkpoint(position)) {
            throw new IllegalStateException("\"" + job() + "\" cannot write a checkpoint outside a fenced transaction: "
                    + (run == null ? "set fenced = true, and " : "")
                    + "call checkpoint on the job's thread, in the read-write transaction that does the chunk's work");
        }
    }

    @Override
    public Optional<String> lastCheckpoint() {
        return Optional.ofNullable(fenced).flatMap(FencedRun::lastCheckpoint);
    }

    @Override
    public void progress(long done, long total) {
        progress = new Progress(done, total);
    }

    /** The record as the grant left it, if this is an attempt at its tick. */
    public Optional<Ledger> ledger() {
        return Optional.ofNullable(terms.ledger());
    }

    public boolean isBackfill() {
        return terms.purpose() == Terms.Purpose.BACKFILL;
    }

    /** Whether an earlier run's trouble stood when this one began. */
    public boolean foundTrouble() {
        return terms.state().has(Fact.TROUBLE);
    }

    boolean isRun() {
        return terms.purpose() != Terms.Purpose.SLOT;
    }

    public Duration age() {
        return Duration.ofNanos(workers.nanoTime() - startedAt);
    }

    /** The store's time, carried forward from the grant. It is never ahead. */
    public Instant storeTime() {
        return terms.startedAt().plus(age());
    }

    LockRequest renewal() {
        Progress latest = progress;
        return latest == null ? request : request.withProgress(latest.text(token()));
    }

    @Override
    public boolean isHeld() {
        mutex.lock();
        try {
            return !isLost() && !work.isEmpty() && isValid();
        } finally {
            mutex.unlock();
        }
    }

    @Override
    public boolean shouldStop() {
        mutex.lock();
        try {
            return cutShortBy != null || !isHeld();
        } finally {
            mutex.unlock();
        }
    }

    boolean isValid() {
        return workers.nanoTime() - validUntil < 0;
    }

    long validUntil() {
        return validUntil;
    }

    /** The earliest time limit of the work that is going on. */
    long timeLimit() {
        return timeLimit;
    }

    State state() {
        return state;
    }

    boolean isLost() {
        State now = state;
        return now != State.RENEWING && now != State.OVERTIME;
    }

    boolean isPastTimeLimit() {
        State now = state;
        return now != State.RENEWING && now != State.LOST;
    }

    boolean timedOutWhileHeld() {
        State now = state;
        return now == State.OVERTIME || now == State.LAPSED;
    }

    /** An answer that comes after the deadline, or is overtaken by a later one, changes nothing. */
    void renewed(long sentAt) {
        mutex.lock();
        try {
            if (isHeld() && validityFrom(sentAt) - validUntil > 0) {
                countFrom(sentAt);
                renewalFailure = null;
            }
        } finally {
            mutex.unlock();
        }
    }

    private void countFrom(long sentAt) {
        validUntil = validityFrom(sentAt);
        renewAt = sentAt + length / 3;
    }

    private long validityFrom(long sentAt) {
        return sentAt + validityOf(length);
    }

    /** A node gives a lease up a tenth early, in case its clock runs slower than the store's. */
    static long validityOf(long leaseNanos) {
        return leaseNanos - leaseNanos / 10;
    }

    /** Returns false if the lease was already lost or its work has ended. */
    boolean lose(boolean interrupt) {
        mutex.lock();
        try {
            if (isLost() || work.isEmpty()) {
                return false;
            }
            state = state == State.OVERTIME ? State.LAPSED : State.LOST;
        } finally {
            mutex.unlock();
        }
        if (interrupt) {
            thread.signal();
        }
        onLoss.run();
        return true;
    }

    /**
     * Returns false if the work has ended or was already told to stop. The first reason is the outcome, but the time
     * limit applies in any case.
     */
    boolean cutShort(Outcome reason) {
        mutex.lock();
        try {
            boolean toldBefore = reason == Outcome.TIMED_OUT ? isPastTimeLimit() : cutShortBy != null;
            if (toldBefore || work.isEmpty()) {
                return false;
            }
            if (reason == Outcome.TIMED_OUT) {
                state = isLost() ? State.LOST_AND_OVERTIME : State.OVERTIME;
            }
            if (cutShortBy == null) {
                cutShortBy = reason;
            }
        } finally {
            mutex.unlock();
        }
        thread.signal();
        return true;
    }

    /** Adds a piece of work to what the lease lasts for, and returns its time limit, by which it is ended. */
    long begin(LockSpec spec) {
        long limit =
                workers.nanoTime() + spec.maxRunTime().map(Duration::toNanos).orElse(NEVER);
        mutex.lock();
        try {
            work.add(limit);
            findTimeLimit();
        } finally {
            mutex.unlock();
        }
        return limit;
    }

    /** Ends one piece of work, and says how things stand. */
    Ending end(long limit, @Nullable Throwable thrown) {
        mutex.lock();
        try {
            boolean held = isHeld();
            boolean last = work.remove(Long.valueOf(limit)) && work.isEmpty();
            findTimeLimit();
            if (failure == null) {
                failure = thrown;
            }
            return new Ending(outcome(held), failure, last, isLost());
        } finally {
            mutex.unlock();
        }
    }

    /** Stops waiting for work that may never end. The ending is the last one, unless the work had ended already. */
    Ending forget() {
        mutex.lock();
        try {
            boolean last = !work.isEmpty();
            work.clear();
            return new Ending(outcome(false), failure, last, true);
        } finally {
            mutex.unlock();
        }
    }

    private void findTimeLimit() {
        long earliest = startedAt + NEVER;
        for (long limit : work) {
            earliest = limit - earliest < 0 ? limit : earliest;
        }
        timeLimit = earliest;
    }

    private Outcome outcome(boolean held) {
        if (!held && !timedOutWhileHeld()) {
            return Outcome.LOST;
        }
        if (cutShortBy != null) {
            return cutShortBy;
        }
        return failure == null ? Outcome.SUCCEEDED : Outcome.FAILED;
    }

    @Override
    public String toString() {
        return "lease of \"" + name() + "\" with token " + token();
    }

    record Ending(Outcome outcome, @Nullable Throwable failure, boolean last, boolean lossReported) {}
}
