package io.exclusiveschedule.internal.schedule;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.Claim;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.lease.Workers;
import io.exclusiveschedule.internal.record.RecordRules;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one node remembers of one job between events, and its next move. It does no I/O. Everything here is only a
 * belief: a claim that was worked out from an outdated record is refused by the store.
 */
final class Agenda {

    private static final long FIRST_PAUSE = Duration.ofSeconds(1).toNanos();
    private static final long LONGEST_PAUSE = Duration.ofSeconds(30).toNanos();

    private final String job;
    private final Leases leases;
    private final Workers workers;

    private @Nullable KnownRecord known;
    private boolean trusted;

    /** Rises with each change of {@link #known}, so that a read which was overtaken can be told. */
    private long version;

    private long firings;
    private long answeredFirings;
    private @Nullable Instant fired;
    private @Nullable Instant owed;

    private Activity activity = Activity.IDLE;
    private @Nullable Lease running;
    private long restUntil;
    private long pause = FIRST_PAUSE;
    private @Nullable Sleep sleep;
    private RunEvent.@Nullable GaveUp lastGiveUp;

    private enum Activity {
        IDLE,
        /** A claim is on its way. */
        CLAIMING,
        /** After a failure, until {@code restUntil} or the next firing. */
        RESTING,
        /** This node may not run the job just now. Until the next firing or reading. */
        STANDING_BY
    }

    Agenda(String job, Leases leases, Workers workers) {
        this.job = job;
        this.leases = leases;
        this.workers = workers;
    }

    /** Returns false if the firing needs no action, because the interval's own wake-up is coming. */
    synchronized boolean fired(Schedule schedule, Firing firing) {
        long nanos = workers.nanoTime();
        if (schedule.isCron()) {
            fired = Instant.ofEpochMilli(firing.millis());
        } else if (running != null && running.isHeld() && known != null) {
            // The run's end plans the next. Only a run that has outlasted most of an interval has cost one.
            if (nanos - known.firstSeenNanos() > schedule.interval().toNanos() / 10 * 9) {
                leases.report(new RunEvent.Skipped(job, job, SkipReason.HELD));
            }
            return false;
        } else if (sleep != null
                && sleep.until - nanos > 0
                && sleep.until - nanos <= schedule.interval().toNanos()) {
            skipUnlessRunHere(sleep.reason);
            return false;
        }
        firings++;
        activity = activity == Activity.CLAIMING ? activity : Activity.IDLE;
        return true;
    }

    synchronized boolean isBlind() {
        return known == null;
    }

    synchronized void distrust() {
        trusted = false;
    }

    synchronized Mark mark() {
        return new Mark(version, firings);
    }

    /** Returns false if something newer was learned while this read was on its way. */
    synchronized boolean read(Plan plan, StoreSnapshot snapshot, Mark asked) {
        if (asked.version != version || activity == Activity.CLAIMING) {
            return false;
        }
        learn(plan, snapshot);
        activity = activity == Activity.STANDING_BY ? Activity.IDLE : activity;
        return true;
    }

    private void learn(Plan plan, StoreSnapshot snapshot) {
        LockRecord record = snapshot.records().getOrDefault(job, RecordRules.blank(job, job));
        LockRecord.SchedulePart last = record.schedule();
        LockRecord.SchedulePart before = known == null ? null : known.record().schedule();
        boolean sameAttempt = before != null && last != null && before.token() == last.token();
        if (sameAttempt && RecordRules.leaseOfTick(record) == null) {
            // A direct run has replaced the outcome.
            giveUpRetries(plan);
        }
        known = KnownRecord.of(record, snapshot.time(), workers.nanoTime(), known);
        trusted = true;
        version++;
    }

    /** The next move. Fresh means that the record has only just come from the store. */
    synchronized Move decide(Plan plan, boolean fresh) {
        sleep = null;
        long nanos = workers.nanoTime();
        if (activity == Activity.CLAIMING || activity == Activity.STANDING_BY) {
            return Move.Simple.NOTHING;
        }
        if (activity == Activity.RESTING && restUntil - nanos > 0) {
            return new Sleep(restUntil, SkipReason.STORE_FAILURE);
        }
        if (known == null || !trusted) {
            return Move.Simple.READ;
        }
        if (running != null && running.isHeld()) {
            owed = Planner.owed(plan, known.at(known.readAtNanos(), fired, owed));
            answer(SkipReason.HELD);
            return Move.Simple.NOTHING;
        }
        if (!fresh && known.isVolatile()) {
            return Move.Simple.READ;
        }
        Situation situation = known.at(nanos, fired, owed);
        owed = Planner.owed(plan, situation);
        situation = known.at(nanos, fired, owed);
        if (Attempts.areSpent(plan, situation)) {
            giveUp(known.record());
        }
        Step step = Planner.next(plan, situation);
        if (step instanceof Step.Wait wait) {
            if (!fresh && firings > answeredFirings) {
                return Move.Simple.READ;
            }
            answer(wait.reason());
            Instant until = wait.until();
            sleep = until == null ? null : new Sleep(nanos + nanosBetween(situation.now(), until), wait.reason());
            return sleep == null ? Move.Simple.NOTHING : sleep;
        }
        return new Go((Step.Start) step, situation, firings);
    }

    /** As {@link #decide}, and a {@link Go} commits the caller to a claim, whose end it must tell. */
    synchronized Move decideToClaim(Plan plan, boolean fresh) {
        Move move = decide(plan, fresh);
        if (move instanceof Go) {
            activity = Activity.CLAIMING;
        }
        return move;
    }

    /** A claim was answered. If the record does not show why it was refused, another library's lock is taken. */
    synchronized void claimed(Plan plan, Claim claim, StoreSnapshot answer) {
        LockRecord.SchedulePart before = known == null ? null : known.record().schedule();
        boolean granted = claim.isGrantedIn(answer);
        if (granted && before != null && !before.tick().equals(claim.tick())) {
            giveUpRetries(plan);
        }
        learn(plan, answer);
        LockRecord record = requireNonNull(known).record();
        LockRecord.LeasePart lease = record.lease();
        boolean givenBack =
                lease != null && lease.owner().equals(claim.request().owner());
        boolean unexplained = !granted
                && (givenBack
                        || (RecordRules.isAsExpected(record, claim)
                                && RecordRules.obstacle(record, answer.time()) == null));
        if (!granted) {
            activity = unexplained ? Activity.STANDING_BY : Activity.IDLE;
        }
        if (unexplained) {
            answer(SkipReason.HELD);
        }
    }

    /** A granted claim has become a run. */
    synchronized void began(Go go, Lease lease) {
        running = lease;
        activity = Activity.IDLE;
        pause = FIRST_PAUSE;
        // A firing that waits behind a rerun is neither served nor skipped.
        answeredFirings = Math.max(answeredFirings, go.firings);
        owed = (fired != null && go.start.cause() == Step.Cause.RERUN) ? fired : owed;
        fired = firings == answeredFirings ? null : fired;
    }

    /** A granted claim was given back unused, and is to be made again. */
    synchronized void gaveBack(Claim claim) {
        ended(claim.request(), Outcome.NOT_STARTED);
        trusted = true;
        activity = Activity.IDLE;
        if (claim.request().firing().isFromNodeClock()) {
            owed = claim.tick();
        }
    }

    /** Returns whether that run was the one on the known record, or this node's scheduled one. */
    synchronized boolean ended(LockRequest request, Outcome outcome) {
        boolean ours = running != null && !running.isHeld();
        running = ours ? null : running;
        KnownRecord released = known == null ? null : known.releasedBy(request.owner(), outcome, workers.nanoTime());
        if (released != null) {
            known = released;
            version++;
        }
        if (released != null || ours) {
            // What follows another outcome or attempt depends on more of the record than this node can guess.
            trusted &= released != null && outcome == Outcome.SUCCEEDED && Attempts.attempt(released.record()) <= 1;
        }
        return released != null || ours;
    }

    /** The store failed. Returns whether firings up to that one were waiting, which are now to be reported as skipped. */
    synchronized boolean dropFirings(long upTo) {
        boolean any = upTo > answeredFirings;
        answeredFirings = Math.max(answeredFirings, upTo);
        fired = firings == answeredFirings ? null : fired;
        return any;
    }

    /** A start has failed, so the next waits a little longer each time. */
    synchronized void rest() {
        trusted = false;
        activity = firings > answeredFirings ? Activity.IDLE : Activity.RESTING;
        restUntil = workers.nanoTime() + pause;
        pause = Math.min(pause * 2, LONGEST_PAUSE);
    }

    synchronized void standBy() {
        dropFirings(firings);
        sleep = null;
        activity = activity == Activity.CLAIMING ? activity : Activity.STANDING_BY;
    }

    synchronized boolean isNextTickDue(Plan plan) {
        return known != null && Planner.isNextTickDue(plan, known.at(workers.nanoTime(), fired, owed));
    }

    private void answer(SkipReason reason) {
        boolean cron = fired != null;
        if (dropFirings(firings)) {
            if (cron) {
                leases.report(new RunEvent.Skipped(job, job, reason));
            } else {
                skipUnlessRunHere(reason);
            }
        }
    }

    // The scheduler's timer and the interval's own wake-up are out of step, which on the node that runs is no skip.
    private void skipUnlessRunHere(SkipReason reason) {
        LockRecord.SchedulePart last = known == null ? null : known.record().schedule();
        boolean runsHere = last != null
                && last.node().equals(leases.node())
                && (reason == SkipReason.TICK_SERVED || (reason == SkipReason.HELD && running != null));
        if (!runsHere) {
            leases.report(new RunEvent.Skipped(job, job, reason));
        }
    }

    private void giveUpRetries(Plan plan) {
        if (known != null) {
            Situation before = known.at(workers.nanoTime(), null, null);
            if (Attempts.retryAt(plan.spec(), before, plan.since().retries()).isPresent()) {
                giveUp(known.record());
            }
        }
    }

    private void giveUp(LockRecord record) {
        LockRecord.SchedulePart last = requireNonNull(record.schedule());
        RunEvent.GaveUp event = new RunEvent.GaveUp(job, last.tick(), last.attempt());
        if (!event.equals(lastGiveUp)) {
            lastGiveUp = event;
            leases.report(event);
        }
    }

    // A time centuries ahead has no value in nanoseconds. Waking early does no harm.
    private static long nanosBetween(Instant from, Instant until) {
        return Collections.min(List.of(Duration.between(from, until), Duration.ofDays(3650)))
                .toNanos();
    }

    /** How things stood when a call to the store was sent. */
    record Mark(long version, long firings) {}

    /** What the dispatcher is to do. */
    sealed interface Move {
        enum Simple implements Move {
            NOTHING,
            READ
        }
    }

    record Sleep(long until, SkipReason reason) implements Move {}

    record Go(Step.Start start, Situation situation, long firings) implements Move {}
}
