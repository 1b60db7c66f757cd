package io.exclusiveschedule.internal.schedule;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.internal.record.Ending;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Step;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One job on one node, as a pure state machine: each event gives a new machine, and {@link #next} says what to do. Times
 * are monotonic nanoseconds.
 *
 * <p>All that it knows of the record is only a belief. It may act on an old one, or even on a guess, because a claim or
 * a note that was worked out from an outdated record is refused by the store, which then tells the truth.
 *
 * @param known null until the record has been read
 * @param stale whether the record is known to have changed since
 * @param recorded whether this node has put its deployment on record
 * @param upSince when the job was deployed here, or its condition was last found false
 * @param firing the latest firing on this node
 * @param until the end of a rest or a sleep, or the beginning of a call
 * @param failures how many starts in a row have failed
 */
record Machine(
        @Nullable Known known,
        boolean stale,
        boolean recorded,
        long deployedAt,
        long upSince,
        Fired firing,
        Activity activity,
        long until,
        int failures) {

    private static final long FIRST_REST = Duration.ofSeconds(1).toNanos();
    private static final long LONGEST_REST = Duration.ofSeconds(30).toNanos();

    /** What the job is doing on this node. */
    enum Activity {
        IDLE,
        /** Nothing is due before {@code until}, or that is when to look again. */
        SLEEPING,
        /** The job has been called, and has yet to reach its lock. It may get dropped, so a later firing ends this. */
        CALLING,
        /** One thread is talking to the store. */
        ASKING,
        /** After a failure: until {@code until} or the next firing. */
        RESTING,
        /** This node may not run the job just now: until the next firing or reading. */
        STANDING_BY
    }

    /**
     * A firing.
     *
     * @param tick its cron tick, until that is known to have started
     * @param unanswered whether it has yet to be reported as a run or a skip
     */
    record Fired(@Nullable Instant tick, long at, boolean unanswered) {}

    static Machine deployed(long now) {
        return new Machine(null, false, false, now, now, new Fired(null, now, false), Activity.IDLE, now, 0);
    }

    // Events.

    Machine fired(@Nullable Instant tick, long now) {
        Fired latest = tick == null ? new Fired(firing.tick, firing.at, true) : new Fired(tick, now, true);
        // A reading may show that the tick has come just before the timer does.
        boolean calledForIt =
                activity == Activity.CALLING && tick != null && known != null && until - known.nanosAt(tick) >= 0;
        return with(latest).doing(activity == Activity.ASKING || calledForIt ? activity : Activity.IDLE);
    }

    /** The store has shown the record, or this node has written it. */
    Machine learned(Plan plan, Ledger ledger, @Nullable Ledger leader, Instant storeTime, long now) {
        Instant tick = firing.tick;
        Fired open = tick != null && ledger.hasServed(tick) ? new Fired(null, firing.at, firing.unanswered) : firing;
        Known latest = Known.of(ledger, leader, storeTime, now, known);
        boolean onRecord = recorded
                || Deployment.of(plan, situation(latest, now), true).ledger().isSameAs(ledger);
        Activity next = activity == Activity.STANDING_BY ? Activity.IDLE : activity;
        return new Machine(latest, false, onRecord, deployedAt, upSince, open, next, until, failures);
    }

    Machine outdated() {
        return new Machine(known, true, recorded, deployedAt, upSince, firing, activity, until, failures);
    }

    /** The job's options have changed, and have to be put on record again. */
    Machine redeployed() {
        return new Machine(known, true, false, deployedAt, upSince, firing, activity, until, failures);
    }

    /** The job's name has come out as another, of whose record nothing is known. */
    Machine renamed(long now) {
        return deployed(now).with(firing).doing(activity);
    }

    /** A firing has been reported as skipped. Its tick may still be owed. */
    Machine answered() {
        return with(new Fired(firing.tick, firing.at, false));
    }

    /** A run has begun. It answers a firing unless the tick of that still waits. */
    Machine began() {
        Fired rest = new Fired(firing.tick, firing.at, false);
        return new Machine(known, stale, recorded, deployedAt, upSince, rest, activity, until, 0);
    }

    /** The job's condition was false, or somebody who keeps no record is running it. This node owes no tick so far. */
    Machine declined(long now) {
        Instant tick = firing.tick;
        long since = known == null || tick == null ? now : now + Math.max(0, known.nanosAt(tick) - now);
        Fired none = new Fired(null, now, false);
        return new Machine(known, stale, recorded, deployedAt, since, none, Activity.STANDING_BY, until, failures);
    }

    /** A start has failed, so the next waits a little longer each time. */
    Machine failed(long now) {
        long rest = Math.min(FIRST_REST << Math.min(failures, 5), LONGEST_REST);
        return new Machine(
                known, true, recorded, deployedAt, upSince, firing, Activity.RESTING, now + rest, failures + 1);
    }

    /** The firing's tick is wrong, and is not to be tried again. */
    Machine withoutTick() {
        return with(new Fired(null, firing.at, firing.unanswered));
    }

    Machine doing(Activity next) {
        return new Machine(known, stale, recorded, deployedAt, upSince, firing, next, until, failures);
    }

    Machine beginning(Activity next, long now) {
        return new Machine(known, stale, recorded, deployedAt, upSince, firing, next, now, failures);
    }

    Machine sleeping(Step.Wait wait) {
        Instant time = wait.until();
        return time == null || known == null
                ? doing(Activity.IDLE)
                : new Machine(
                        known,
                        stale,
                        recorded,
                        deployedAt,
                        upSince,
                        firing,
                        Activity.SLEEPING,
                        known.nanosAt(time),
                        failures);
    }

    private Machine with(Fired other) {
        return new Machine(known, stale, recorded, deployedAt, upSince, other, activity, until, failures);
    }

    // Questions.

    /** Whether there is nothing to decide until some other event. */
    boolean isOccupied(long now) {
        return switch (activity) {
            case CALLING, ASKING, STANDING_BY -> true;
            case RESTING -> until - now > 0;
            case IDLE, SLEEPING -> false;
        };
    }

    /** Whether an interval's own wake-up is coming, so that its firing needs no action. */
    boolean wakesWithin(Duration interval, long now) {
        return activity == Activity.SLEEPING && until - now > 0 && until - now <= interval.toNanos();
    }

    /**
     * What to do now.
     *
     * @param fresh whether the record has only just come from the store
     */
    Step next(Plan plan, long now, boolean fresh) {
        if (known == null || stale) {
            return new Step.Read();
        }
        if (!fresh && known.wasHeld()) {
            return hoping(plan, known, now);
        }
        Step step = planned(plan, situation(known, now));
        // A firing is never refused, and a pause never trusted, on an old record.
        boolean doubtful = step instanceof Step.Wait wait && (firing.unanswered || wait.reason() == SkipReason.PAUSED);
        return doubtful && !fresh ? new Step.Read() : step;
    }

    /** Guesses that the run which was seen has succeeded since. If so, the next tick takes one call and not two. */
    private Step hoping(Plan plan, Known held, long now) {
        // A claim does not compare the time of the release, from which a fixed delay counts.
        if (plan.isKeyed()
                || held.ledger().leaseOfTick() == null
                || plan.intervals().anyMatch(schedule -> schedule.kind() == Firing.Kind.FIXED_DELAY)) {
            return new Step.Read();
        }
        Ledger hoped = Ending.of(plan.spec(), held.ledger(), plan.timetable(), Outcome.SUCCEEDED, held.readAt())
                .applyTo(held.ledger());
        boolean hasCome = firing.unanswered || plan.intervals().findAny().isPresent();
        return hasCome && planned(plan, situation(held, now).with(hoped)) instanceof Step.Start start
                ? start
                : new Step.Read();
    }

    /** A deployment goes on record with the first claim, if there is one to make. */
    private Step planned(Plan plan, Situation situation) {
        Step.Note deployment = Deployment.of(plan, situation, !recorded);
        if (deployment.gaveUp() != null) {
            return deployment;
        }
        Step step = Planner.next(plan, situation.with(deployment.ledger()));
        return step instanceof Step.Wait && !deployment.ledger().isSameAs(situation.ledger()) ? deployment : step;
    }

    Situation situation(Known seen, long now) {
        return new Situation(
                seen.ledger(),
                seen.leader(),
                seen.timeAt(now),
                seen.timeAt(seen.firstSeenNanos()),
                seen.timeAt(deployedAt),
                seen.timeAt(upSince),
                firing.tick,
                seen.timeAt(firing.at));
    }
}
