package io.exclusiveschedule;

import static java.time.Instant.ofEpochMilli;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The record's rules in plain Java. Times are epoch milliseconds. Steps that return a boolean say if they wrote. */
final class InMemoryRecord {

    private static final long NONE = -1;

    private final String name;
    private final String job;

    private long token;
    private String owner = "";
    private String node = "";
    private long startedAt;
    private long lockedUntil;
    private long notBefore;
    private long finishedAt = NONE;
    private @Nullable Outcome outcome;
    private long succeededAt = NONE;

    private long tick = NONE;
    private long tickToken;
    private String tickNode = "";
    private long tickStartedAt;
    private long tickFinishedAt = NONE;
    private int attempt;

    private boolean paused;
    private boolean stopRequested;
    private long catchUpAfter = NONE;

    InMemoryRecord(String name, String job) {
        this.name = name;
        this.job = job;
    }

    String job() {
        return job;
    }

    Acquisition tryAcquire(LockRequest request, Instant time) {
        long now = time.toEpochMilli();
        Firing firing = request.firing();
        if (firing.isFromNodeClock()
                && firing.millis() - now > request.maxClockSkew().toMillis()) {
            throw new ClockSkewException(request, ofEpochMilli(now));
        }
        if (!(isHeld(now) && owner.equals(request.owner()))) {
            SkipReason refusal = refusal(request, now);
            if (refusal != null) {
                return new Acquisition.Refused(refusal);
            }
            grant(request, now, time.getEpochSecond() * 1_000_000 + time.getNano() / 1_000);
        }
        return tickToken == token
                ? new Acquisition.Granted(token, ofEpochMilli(tick), attempt)
                : new Acquisition.Granted(token, null, 1);
    }

    private @Nullable SkipReason refusal(LockRequest request, long now) {
        if (paused) {
            return SkipReason.PAUSED;
        }
        if (isHeld(now)) {
            return SkipReason.HELD;
        }
        if (notBefore > now) {
            return SkipReason.TOO_SOON;
        }
        return isDue(request, now) ? null : SkipReason.TICK_SERVED;
    }

    private boolean isDue(LockRequest request, long now) {
        long millis = request.firing().millis();
        boolean unserved = millis > tick || (millis == tick && attempt == 0);
        boolean ranHere = tickNode.equals(request.node());
        return switch (request.firing().kind()) {
            case DIRECT -> true;
            case CRON -> unserved;
            case FIXED_RATE -> attempt == 0 || ranHere || now - tickStartedAt >= millis;
            case FIXED_DELAY -> tickFinishedAt == NONE || ranHere || now - tickFinishedAt >= millis;
            case RERUN -> millis == tick && tickFinishedAt == NONE && attempt < Firing.MAX_ATTEMPTS;
            case CATCH_UP -> unserved && catchUpAfter != NONE && millis > catchUpAfter;
        };
    }

    private void grant(LockRequest request, long now, long nowMicros) {
        token = Math.max(token + 1, nowMicros);
        owner = request.owner();
        node = request.node();
        startedAt = now;
        lockedUntil = now + request.spec().lockAtMostFor().toMillis();
        notBefore = now + request.spec().lockAtLeastFor().toMillis();
        finishedAt = NONE;
        outcome = null;
        stopRequested = false;

        Firing.Kind kind = request.firing().kind();
        if (kind == Firing.Kind.DIRECT) {
            return;
        }
        boolean interval = kind == Firing.Kind.FIXED_RATE || kind == Firing.Kind.FIXED_DELAY;
        tick = interval ? Math.max(tick + 1, now) : request.firing().millis();
        attempt = kind == Firing.Kind.RERUN ? attempt + 1 : 1;
        tickToken = token;
        tickNode = node;
        tickStartedAt = now;
        tickFinishedAt = NONE;
    }

    Renewal renew(LockRequest lease, long now) {
        if (!isHeld(now) || !owner.equals(lease.owner())) {
            return Renewal.LOST;
        }
        lockedUntil = now + lease.spec().lockAtMostFor().toMillis();
        return stopRequested ? Renewal.STOP_REQUESTED : Renewal.RENEWED;
    }

    boolean release(String releaser, Outcome ending, long now) {
        if (outcome != null || !owner.equals(releaser)) {
            return owner.equals(releaser) && outcome == ending;
        }
        lockedUntil = Math.min(lockedUntil, now);
        finishedAt = now;
        outcome = ending;
        if (ending == Outcome.SUCCEEDED) {
            succeededAt = now;
        }
        if (ending == Outcome.NOT_STARTED) {
            notBefore = startedAt;
        }
        if (tickToken == token && ending == Outcome.NOT_STARTED) {
            attempt--;
        }
        if (tickToken == token && ending.finishesTick()) {
            tickFinishedAt = now;
            catchUpAfter = now;
        }
        return true;
    }

    boolean enableCatchUp(long now) {
        if (catchUpAfter != NONE) {
            return false;
        }
        catchUpAfter = now;
        return true;
    }

    boolean pause() {
        paused = true;
        return true;
    }

    boolean resume(long now) {
        if (!paused) {
            return false;
        }
        paused = false;
        catchUpAfter = now;
        return true;
    }

    boolean requestStop(long now) {
        stopRequested |= isHeld(now);
        return isHeld(now);
    }

    boolean forceRelease(long now) {
        return isHeld(now) && release(owner, Outcome.FORCED, now);
    }

    LockRecord snapshot() {
        LockRecord.LeasePart lease = token == 0
                ? null
                : new LockRecord.LeasePart(
                        token,
                        owner,
                        node,
                        ofEpochMilli(startedAt),
                        ofEpochMilli(lockedUntil),
                        ofEpochMilli(notBefore),
                        instant(finishedAt),
                        outcome,
                        instant(succeededAt));
        LockRecord.SchedulePart schedule = tick == NONE
                ? null
                : new LockRecord.SchedulePart(
                        ofEpochMilli(tick),
                        tickToken,
                        tickNode,
                        ofEpochMilli(tickStartedAt),
                        instant(tickFinishedAt),
                        attempt);
        return new LockRecord(name, job, lease, schedule, paused, stopRequested, instant(catchUpAfter));
    }

    // The outcome counts too, so that a clock which steps back cannot revive a released lease.
    private boolean isHeld(long now) {
        return outcome == null && lockedUntil > now;
    }

    private static @Nullable Instant instant(long millis) {
        return millis == NONE ? null : ofEpochMilli(millis);
    }
}
