package io.exclusiveschedule.spring.internal.operate;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.internal.history.HistoryRun;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.spring.internal.observe.Silence;
import java.time.Instant;
import java.util.Optional;

/** What the endpoint says of one record. */
final class LockReport {

    private LockReport() {}

    static Fields of(Ledger ledger, Instant now, Optional<Silence> silence) {
        LockRecord record = ledger.record();
        Fields lock = new Fields()
                .put("name", record.name())
                .put("state", record.isHeld(now) ? "HELD" : "FREE")
                .putAll(pause(ledger));
        LockRecord.LeasePart lease = record.lease();
        if (lease != null) {
            if (record.isHeld(now)) {
                lock.put("holder", lease.node())
                        .put("leaseEnd", lease.lockedUntil())
                        .put("stopRequested", record.stopRequested());
            }
            lock.put("notBefore", record.notBefore().isAfter(now) ? record.notBefore() : null)
                    .put("lastRun", lastRun(record, lease, now))
                    .put("lastSuccess", lease.succeededAt());
        }
        return lock.put("lastTick", Optional.ofNullable(record.schedule()).map(tick -> lastTick(ledger, tick, now)))
                .put("warning", silence.map(Silence::description));
    }

    static Fields pause(Ledger ledger) {
        return new Fields()
                .put("paused", ledger.record().paused())
                .put("pausedBy", ledger.state().get(Fact.PAUSED_BY))
                .put("pausedAt", ledger.state().get(Fact.PAUSED_AT));
    }

    static Fields lastRun(LockRecord record, LockRecord.LeasePart lease, Instant now) {
        return new Fields()
                .put("node", lease.node())
                .put("token", lease.token())
                .putTimes(lease.startedAt(), lease.finishedAt())
                .put(
                        "outcome",
                        JobState.outcomeOf(record, now).map(Outcome::name).orElse(HistoryRun.RUNNING));
    }

    private static Fields lastTick(Ledger ledger, LockRecord.SchedulePart tick, Instant now) {
        Outcome outcome = tick.attempt() == 0 ? Outcome.NOT_STARTED : ledger.outcome(now);
        return new Fields()
                .put("tick", tick.tick())
                .put("node", tick.node())
                .put("attempt", tick.attempt())
                .put("abandoned", outcome != null && !outcome.finishesTick())
                .putTimes(tick.startedAt(), tick.finishedAt())
                .put("outcome", outcome == null ? HistoryRun.RUNNING : outcome);
    }
}
