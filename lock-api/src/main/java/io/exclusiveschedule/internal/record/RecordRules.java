package io.exclusiveschedule.internal.record;

import static java.time.temporal.ChronoUnit.MICROS;
import static java.time.temporal.ChronoUnit.MILLIS;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.ClockSkewException;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.SkipReason;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How runs take, keep and give back a record. The SQL and Lua of the fast path are tested against these. */
public final class RecordRules {

    private static final String ROUND = "round-";
    private static final String AFTER = "-after-";
    private static final Pattern WAITING_AFTER = Pattern.compile(AFTER + "(\\d{1,15})$");

    private RecordRules() {}

    /** The record of a name that was never used. */
    public static LockRecord blank(String name, String job) {
        return new LockRecord(name, job, null, null, false, false, null);
    }

    /** Why nobody may take the lock now, whatever their firing; null if it is free. */
    public static @Nullable SkipReason obstacle(LockRecord record, Instant now) {
        if (record.paused()) {
            return SkipReason.PAUSED;
        }
        if (record.isHeld(now)) {
            return SkipReason.HELD;
        }
        return notBefore(record).isAfter(now) ? SkipReason.TOO_SOON : null;
    }

    /** The end of {@code lockAtLeastFor}. A run that asked for none binds nobody, even if the clock has stepped back. */
    public static Instant notBefore(LockRecord record) {
        LockRecord.LeasePart lease = record.lease();
        return lease == null || lease.notBefore().equals(lease.startedAt()) ? Instant.EPOCH : lease.notBefore();
    }

    /** Whether no run has started for this tick or a later one. */
    public static boolean isUnserved(LockRecord record, Instant tick) {
        LockRecord.SchedulePart last = record.schedule();
        return last == null || tick.isAfter(last.tick()) || (tick.equals(last.tick()) && last.attempt() == 0);
    }

    /** The tick of an interval run that starts now. Ticks never fall. */
    public static Instant tickAt(LockRecord record, Instant time) {
        LockRecord.SchedulePart last = record.schedule();
        Instant now = time.truncatedTo(MILLIS);
        return last == null || now.isAfter(last.tick()) ? now : last.tick().plusMillis(1);
    }

    /** The lease of the latest tick's attempt; null once a direct run has replaced it, and with it the outcome. */
    public static LockRecord.@Nullable LeasePart leaseOfTick(LockRecord record) {
        LockRecord.LeasePart lease = record.lease();
        LockRecord.SchedulePart last = record.schedule();
        return lease != null && last != null && lease.token() == last.token() ? lease : null;
    }

    /** The same request with an owner that marks its lease as a round of keys. */
    public static LockRequest asRound(LockRequest request) {
        return withOwner(request, ROUND + request.owner());
    }

    /** The same request with an owner that tells every node that ticks after this time wait for the attempt to end. */
    public static LockRequest withTicksWaitingAfter(LockRequest request, Instant time) {
        return withOwner(request, request.owner() + AFTER + time.toEpochMilli());
    }

    private static LockRequest withOwner(LockRequest request, String owner) {
        return new LockRequest(request.spec(), request.firing(), owner, request.node(), request.maxClockSkew());
    }

    /** The time that the latest attempt was given in {@link #withTicksWaitingAfter}. */
    public static Optional<Instant> ticksWaitingAfter(LockRecord record) {
        return Optional.ofNullable(leaseOfTick(record))
                .map(lease -> WAITING_AFTER.matcher(lease.owner()))
                .filter(Matcher::find)
                .map(found -> Instant.ofEpochMilli(Long.parseLong(found.group(1))));
    }

    /** False for a tick that ran whole, as on a node that does not have the job's keys yet. */
    public static boolean isRound(LockRecord record) {
        LockRecord.LeasePart lease = leaseOfTick(record);
        return lease != null && lease.owner().startsWith(ROUND);
    }

    /** See {@link io.exclusiveschedule.LockProvider#tryAcquire}. */
    public static Change<Acquisition> acquire(LockRecord record, LockRequest request, Instant time) {
        Firing firing = request.firing();
        if (firing.isFromNodeClock()
                && firing.millis() - time.toEpochMilli()
                        > request.maxClockSkew().toMillis()) {
            throw new ClockSkewException(request, time.truncatedTo(MILLIS));
        }
        if (isHeldBy(record, request, time)) {
            return new Change<>(record, grantOf(record));
        }
        SkipReason obstacle = obstacle(record, time);
        if (obstacle != null || !isDue(record, request, time)) {
            return new Change<>(record, new Acquisition.Refused(obstacle == null ? SkipReason.TICK_SERVED : obstacle));
        }
        Instant tick = Instant.ofEpochMilli(firing.millis());
        LockRecord granted = switch (firing.kind()) {
            case DIRECT -> grant(record, request, time, null, 0);
            case CRON, CATCH_UP -> grant(record, request, time, tick, 1);
            case FIXED_RATE, FIXED_DELAY -> grant(record, request, time, tickAt(record, time), 1);
            case RERUN -> grant(record, request, time, tick, new Draft(record).attempt + 1);
        };
        return new Change<>(granted, grantOf(granted));
    }

    private static boolean isDue(LockRecord record, LockRequest request, Instant time) {
        Draft last = new Draft(record);
        long millis = request.firing().millis();
        Instant tick = Instant.ofEpochMilli(millis);
        Instant intervalAgo = time.minusMillis(millis);
        boolean ranHere = last.tickNode.equals(request.node());
        return switch (request.firing().kind()) {
            case DIRECT -> true;
            case CRON -> isUnserved(record, tick);
            case FIXED_RATE -> last.attempt == 0 || ranHere || !last.tickStartedAt.isAfter(intervalAgo);
            case FIXED_DELAY -> last.tickFinishedAt == null || ranHere || !last.tickFinishedAt.isAfter(intervalAgo);
            case RERUN -> tick.equals(last.tick) && last.tickFinishedAt == null && last.attempt < Firing.MAX_ATTEMPTS;
            case CATCH_UP -> isUnserved(record, tick) && last.catchUpAfter != null && tick.isAfter(last.catchUpAfter);
        };
    }

    /** See {@link io.exclusiveschedule.RecordOperations#claim}. */
    public static LockRecord claim(LockRecord record, Claim claim, Instant time) {
        return isAsExpected(record, claim) && obstacle(record, time) == null
                ? grant(record, claim.request(), time, claim.tick(), claim.attempt())
                : record;
    }

    /** Whether no run has started or ended since the claim was worked out. */
    public static boolean isAsExpected(LockRecord record, Claim claim) {
        Draft stored = new Draft(record);
        return stored.token == claim.expectedToken() && stored.outcome == claim.expectedOutcome();
    }

    /** The record after a grant, which is not checked. A direct run has no tick. */
    public static LockRecord grant(
            LockRecord record, LockRequest request, Instant time, @Nullable Instant tick, int attempt) {
        Instant now = time.truncatedTo(MILLIS);
        Draft next = new Draft(record);
        next.token = Math.max(next.token + 1, MICROS.between(Instant.EPOCH, time));
        next.owner = request.owner();
        next.node = request.node();
        next.startedAt = now;
        next.lockedUntil = now.plusMillis(request.spec().lockAtMostFor().toMillis());
        next.notBefore = now.plusMillis(request.spec().lockAtLeastFor().toMillis());
        next.finishedAt = null;
        next.outcome = null;
        next.stopRequested = false;
        if (tick != null) {
            next.tick = tick.truncatedTo(MILLIS);
            next.attempt = attempt;
            next.tickToken = next.token;
            next.tickNode = next.node;
            next.tickStartedAt = now;
            next.tickFinishedAt = null;
        }
        return next.record();
    }

    /** The record as a store must have left it that gave this answer at about this time. */
    public static LockRecord granted(LockRecord record, LockRequest request, Instant time, Acquisition.Granted answer) {
        Draft next = new Draft(grant(record, request, time, answer.tick(), answer.attempt()));
        next.token = answer.token();
        next.tickToken = answer.tick() == null ? next.tickToken : answer.token();
        return next.record();
    }

    /** What the holder of this record was granted. */
    public static Acquisition.Granted grantOf(LockRecord record) {
        Draft held = new Draft(record);
        return held.tickToken == held.token
                ? new Acquisition.Granted(held.token, held.tick, held.attempt)
                : new Acquisition.Granted(held.token, null, 1);
    }

    /** See {@link io.exclusiveschedule.LockProvider#renew}. */
    public static Change<Renewal> renew(LockRecord record, LockRequest lease, Instant time) {
        if (!isHeldBy(record, lease, time)) {
            return new Change<>(record, Renewal.LOST);
        }
        Draft next = new Draft(record);
        next.lockedUntil =
                time.truncatedTo(MILLIS).plusMillis(lease.spec().lockAtMostFor().toMillis());
        return new Change<>(next.record(), record.stopRequested() ? Renewal.STOP_REQUESTED : Renewal.RENEWED);
    }

    /** Applies a nested call's {@code lockAtLeastFor} to the run that it joins. Answers whether that is still the owner. */
    public static Change<Boolean> holdAtLeast(LockRecord record, String owner, Duration gap, Instant time) {
        Draft next = new Draft(record);
        Instant until = time.plus(gap).truncatedTo(MILLIS);
        if (next.owner.equals(owner) && until.isAfter(next.notBefore)) {
            next.notBefore = until;
        }
        return new Change<>(next.record(), next.owner.equals(owner));
    }

    /** See {@link io.exclusiveschedule.LockProvider#release}. */
    public static Change<Boolean> release(LockRecord record, String owner, Outcome outcome, Instant time) {
        Draft next = new Draft(record);
        if (next.outcome != null || !next.owner.equals(owner)) {
            return new Change<>(record, next.owner.equals(owner) && next.outcome == outcome);
        }
        Instant now = time.truncatedTo(MILLIS);
        boolean scheduled = next.tickToken == next.token;
        next.lockedUntil = next.lockedUntil.isAfter(now) ? now : next.lockedUntil;
        next.finishedAt = now;
        next.outcome = outcome;
        if (outcome == Outcome.SUCCEEDED) {
            next.succeededAt = now;
        }
        if (outcome == Outcome.NOT_STARTED) {
            next.notBefore = next.startedAt;
            next.attempt -= scheduled ? 1 : 0;
        }
        if (scheduled && outcome.finishesTick()) {
            next.tickFinishedAt = now;
            next.catchUpAfter = now;
        }
        return new Change<>(next.record(), true);
    }

    private static boolean isHeldBy(LockRecord record, LockRequest request, Instant now) {
        LockRecord.LeasePart lease = record.lease();
        return lease != null && record.isHeld(now) && lease.owner().equals(request.owner());
    }
}
