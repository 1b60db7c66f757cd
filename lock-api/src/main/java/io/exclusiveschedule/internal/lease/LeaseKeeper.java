package io.exclusiveschedule.internal.lease;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.RunEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one provider's leases alive, and ends them on time when it cannot.
 *
 * <p>One sweep, on the deadline thread, does all that the clock decides: it loses leases whose validity is over, cuts
 * short those past their time limit or the shutdown timeout, and hands due ones to the renewal threads in batches. It
 * never waits for a store. Whoever brings one of those times forward sets the alarm; an alarm that rings early only
 * costs an idle sweep, so a short run touches no other thread. A lease stays here until its work ends, even if lost,
 * because the time limit and shutdown still apply to that work. Only work without a thread, such as a future
 * that never completes, is forgotten once it is both lost and past its time limit.
 */
final class LeaseKeeper {

    static final int BATCH_SIZE = 1_000;

    /** More than one, so that a call which hangs on a dead connection does not hold up the retry. */
    private static final int RENEWAL_THREADS = 4;

    private static final long TIME_TO_ROLL_BACK = Duration.ofMillis(250).toNanos();
    private static final long LONGEST_RETRY_PAUSE = Duration.ofSeconds(1).toNanos();

    private final Set<ActiveLease> leases = ConcurrentHashMap.newKeySet();
    private final LockProvider provider;
    private final Workers workers;
    private final Listeners listeners;

    private final boolean interruptOnLoss;
    private final Consumer<ActiveLease> timedOut;
    private final Consumer<ActiveLease> forget;
    private final Alarm alarm;
    private final Executor renewals;

    private volatile @Nullable Long cutOffAt;

    LeaseKeeper(
            LockProvider provider,
            Workers workers,
            Listeners listeners,
            boolean interruptOnLoss,
            Consumer<ActiveLease> timedOut,
            Consumer<ActiveLease> forget) {
        this.forget = forget;
        this.provider = provider;
        this.workers = workers;
        this.listeners = listeners;
        this.timedOut = timedOut;
        this.interruptOnLoss = interruptOnLoss;
        this.renewals = workers.newPool("renewal", RENEWAL_THREADS);
        this.alarm = new Alarm(workers, this::sweepOrRetry);
    }

    /** Takes on a lease, or looks again at one whose time limit has moved. */
    void watch(ActiveLease lease) {
        leases.add(lease);
        alarm.ringBy(nextEvent(lease, lease.startedAt));
        Long cutOff = cutOffAt;
        if (cutOff != null) {
            alarm.ringBy(cutOff);
        }
    }

    boolean keeps(ActiveLease lease) {
        return leases.contains(lease);
    }

    void remove(ActiveLease lease) {
        leases.remove(lease);
    }

    void cutAllShortAt(long time) {
        cutOffAt = time;
        alarm.ringBy(time);
    }

    /** Renewal is about to stop for good. Nothing is released, because the work is still running. */
    void abandonAll() {
        for (ActiveLease lease : leases) {
            lose(lease, "the node shut down while the job ignored its interrupt; the lock frees when the lease lapses");
        }
    }

    void loseAll(String reason) {
        leases.forEach(lease -> lose(lease, false, reason));
    }

    /** Called on the job's own thread. The interrupt waits a moment, since it could break the rollback under way. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void superseded(ActiveLease lease) {
        if (lose(lease, false, "the fence shows that a newer holder has started") && interruptOnLoss) {
            workers.schedule(lease.thread::signal, TIME_TO_ROLL_BACK);
        }
    }

    // A sweep that fails, for want of memory or a thread, must not be the last one.
    private void sweepOrRetry() {
        boolean swept = false;
        try {
            sweep();
            swept = true;
        } finally {
            if (!swept) {
                alarm.ringBy(workers.nanoTime() + Duration.ofMillis(10).toNanos());
            }
        }
    }

    private void sweep() {
        long now = workers.nanoTime();
        Long cutOff = cutOffAt;
        List<ActiveLease> nearlyDue = new ArrayList<>();
        boolean anyDue = false;
        for (ActiveLease lease : leases) {
            if (!lease.isLost() && now - lease.validUntil() >= 0) {
                expire(lease);
            }
            if (!lease.isPastTimeLimit() && now - lease.timeLimit() >= 0) {
                cutShort(lease, Outcome.TIMED_OUT);
            }
            if (cutOff != null && now - cutOff >= 0) {
                cutShort(lease, Outcome.SHUT_DOWN);
            }
            if (lease.isLost() && lease.isPastTimeLimit() && !lease.thread.isBound()) {
                forget.accept(lease);
            }
            // Taking along those that are nearly due is what gathers leases of different ages into batches.
            if (lease.state() == ActiveLease.State.RENEWING && lease.renewAt - now <= lease.length / 12) {
                nearlyDue.add(lease);
                anyDue |= now - lease.renewAt >= 0;
            }
        }
        if (anyDue) {
            dispatch(nearlyDue, now);
        }
        leases.stream()
                .mapToLong(lease -> nextEvent(lease, now) - now)
                .min()
                .ifPresent(delay -> alarm.ringBy(now + delay));
        if (cutOff != null && cutOff - now > 0) {
            alarm.ringBy(cutOff);
        }
    }

    private static long nextEvent(ActiveLease lease, long now) {
        long next = lease.isPastTimeLimit() ? ActiveLease.NEVER : lease.timeLimit() - now;
        if (!lease.isLost()) {
            next = Math.min(next, lease.validUntil() - now);
        }
        if (lease.state() == ActiveLease.State.RENEWING) {
            next = Math.min(next, lease.renewAt - now);
        }
        return now + next;
    }

    private void dispatch(List<ActiveLease> due, long now) {
        // If the call hangs, another goes out then.
        due.forEach(lease -> lease.renewAt = now + lease.length / 4);
        for (int from = 0; from < due.size(); from += BATCH_SIZE) {
            List<ActiveLease> batch = due.subList(from, Math.min(from + BATCH_SIZE, due.size()));
            renewals.execute(() -> renew(batch));
        }
    }

    private void renew(List<ActiveLease> queued) {
        List<ActiveLease> batch = queued.stream()
                .filter(lease -> lease.isHeld() && !lease.isPastTimeLimit())
                .toList();
        if (batch.isEmpty()) {
            return;
        }
        long sentAt = workers.nanoTime();
        List<Renewal> answers;
        try {
            answers = provider.renew(batch.stream().map(ActiveLease::renewal).toList());
            if (answers.size() != batch.size()) {
                throw new LockStoreException(
                        provider + " gave " + answers.size() + " answers for " + batch.size() + " leases");
            }
        } catch (RuntimeException failure) {
            retry(batch, failure);
            return;
        }
        Duration took = Duration.ofNanos(workers.nanoTime() - sentAt);
        List<ActiveLease> renewed = new ArrayList<>();
        List<ActiveLease> unreached = new ArrayList<>();
        for (int i = 0; i < batch.size(); i++) {
            ActiveLease lease = batch.get(i);
            switch (answers.get(i)) {
                case RENEWED, STOP_REQUESTED -> {
                    lease.renewed(sentAt);
                    alarm.ringBy(lease.renewAt);
                    renewed.add(lease);
                }
                case LOST -> lose(lease, "the store no longer has it: it was forced, deleted, evicted or has expired");
                case UNKNOWN -> unreached.add(lease);
            }
            if (answers.get(i) == Renewal.STOP_REQUESTED) {
                cutShort(lease, Outcome.STOPPED);
            }
        }
        jobsOf(renewed).forEach(job -> listeners.publish(new RunEvent.Renewed(job, took)));
        if (!unreached.isEmpty()) {
            retry(unreached, new LockStoreException(provider + " could not reach the lease's record"));
        }
    }

    private void retry(List<ActiveLease> batch, RuntimeException failure) {
        long now = workers.nanoTime();
        for (ActiveLease lease : batch) {
            lease.renewalFailure = failure;
            lease.renewAt = now + Math.min(lease.length / 20, LONGEST_RETRY_PAUSE);
            alarm.ringBy(lease.renewAt);
        }
        jobsOf(batch).forEach(job -> listeners.publish(new RunEvent.StoreFailed(job, RunEvent.Step.RENEW, failure)));
    }

    private static List<String> jobsOf(List<ActiveLease> batch) {
        return batch.stream().map(ActiveLease::job).distinct().toList();
    }

    private void expire(ActiveLease lease) {
        if (lease.timedOutWhileHeld()) {
            if (lose(lease, "the job passed its maxRunTime and ignored the interrupt")) {
                timedOut.accept(lease);
            }
        } else {
            RuntimeException failure = lease.renewalFailure;
            String last = failure == null ? "" : " (last failure: " + failure.getMessage() + ")";
            lose(lease, ("no renewal succeeded in time" + last + ". " + diagnosis()).strip());
        }
    }

    private String diagnosis() {
        try {
            return provider.diagnoseStall();
        } catch (RuntimeException failure) {
            // Other leases depend on this sweep.
            return failure.toString();
        }
    }

    boolean lose(ActiveLease lease, String reason) {
        return lose(lease, interruptOnLoss, reason);
    }

    private boolean lose(ActiveLease lease, boolean interrupt, String reason) {
        boolean first = lease.lose(interrupt);
        if (first && lease.isRun()) {
            listeners.publish(new RunEvent.LeaseLost(lease.job(), lease, reason));
        }
        return first;
    }

    void cutShort(ActiveLease lease, Outcome reason) {
        // Looked at first, because the interrupt moves the job on.
        List<StackTraceElement> where = reason == Outcome.TIMED_OUT ? lease.thread.whereabouts() : List.of();
        if (lease.cutShort(reason) && lease.isRun()) {
            listeners.publish(new RunEvent.Interrupted(lease.job(), lease, reason, where));
        }
    }
}
