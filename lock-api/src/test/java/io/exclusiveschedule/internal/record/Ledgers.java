package io.exclusiveschedule.internal.record;

import static java.time.temporal.ChronoUnit.MINUTES;

import io.exclusiveschedule.Claim;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Ledgers of a job that ticks each minute and has a lease of 30 s. Times are seconds after one of its ticks. */
public final class Ledgers {

    public static final LockSpec JOB = LockSpec.named("job").withLockAtMostFor(Duration.ofSeconds(30));
    public static final LockSpec EVERY_TICK = JOB.withEveryTick(true).withCatchUpWithin(Duration.ofDays(1));
    public static final Schedule EACH_MINUTE =
            Schedule.cron("each minute", time -> time.truncatedTo(MINUTES).plusSeconds(60));
    public static final Timetable TICKS = Timetable.of(List.of(EACH_MINUTE));
    public static final Ledger BLANK = Ledger.written(LockRecord.blank("job", "job"), State.parse("job", null));

    private Ledgers() {}

    public static Instant at(long second) {
        return Instant.parse("2026-01-05T02:00:00Z").plusSeconds(second);
    }

    public static <T> Ledger with(Ledger ledger, Fact<T> fact, T value) {
        State state = ledger.state().with(fact, value);
        return Ledger.written(ledger.record().withState(state.text()), state);
    }

    public static Ledger started(LockSpec spec, Ledger before, long tick, long now) {
        return granted(spec, Step.Start.of(spec, before, at(tick), Due.Cause.TICK, at(now)), at(now));
    }

    public static Ledger granted(LockSpec spec, Step.Start start, Instant now) {
        Ledger ledger = start.ledger();
        Claim claim = Claim.of(
                request(spec),
                ledger.stored(),
                start.tick(),
                ledger.attempts(),
                ledger.state().text());
        return Ledger.written(claim.grant(ledger.record(), now.getEpochSecond(), now), ledger.state());
    }

    /** Held by a direct call. */
    public static Ledger called(LockSpec spec, Ledger before, long now) {
        return Ledger.written(Claim.direct(request(spec)).applyTo(before.record(), at(now)), before.state());
    }

    public static Ledger ended(LockSpec spec, Ledger held, Outcome outcome, long now) {
        return Ending.of(spec, held, TICKS, outcome, at(now)).applyTo(held);
    }

    /** After a run of the first tick that took a second. */
    public static Ledger ran(LockSpec spec, Outcome outcome) {
        return ended(spec, started(spec, BLANK, 0, 0), outcome, 1);
    }

    private static LockRequest request(LockSpec spec) {
        return LockRequest.of(spec, "owner", "node");
    }
}
