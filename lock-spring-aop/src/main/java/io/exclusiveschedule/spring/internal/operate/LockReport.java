package io.exclusiveschedule.spring.internal.operate;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.internal.history.HistoryRun;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Progress;
import io.exclusiveschedule.internal.record.State;
import io.exclusiveschedule.internal.record.Trouble;
import io.exclusiveschedule.internal.status.Backlog;
import io.exclusiveschedule.internal.status.LockSnapshot;
import io.exclusiveschedule.internal.status.Silence;
import io.exclusiveschedule.internal.status.Verdict;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/** What the endpoint says of one record: a job's own, or that of a key or a name. */
final class LockReport {

    private final Function<LockSnapshot, Optional<String>> messages;

    /** The function finds the message of the exception that a record has only the class of. */
    LockReport(Function<LockSnapshot, Optional<String>> messages) {
        this.messages = messages;
    }

    Fields name(LockSnapshot lock) {
        return runs(lock).putAll(standing(lock, lock.verdict()));
    }

    Fields key(String key, LockSnapshot lock, Verdict verdict) {
        return new Fields().put("key", key).putAll(standing(lock, verdict)).put("error", error(lock));
    }

    /** How it stands: its health, its pause, and what is wrong. */
    Fields standing(LockSnapshot lock, Verdict verdict) {
        State state = lock.ledger().state();
        return health(verdict)
                .put("paused", lock.record().paused())
                .put("pausedBy", state.get(Fact.PAUSED_BY))
                .put("pausedAt", state.get(Fact.PAUSED_AT))
                .put("warning", lock.silence().map(Silence::description))
                .put("progress", progress(lock))
                .put(
                        "failure",
                        lock.trouble()
                                .map(trouble -> new Fields()
                                        .put("outcome", trouble.outcome())
                                        .put("node", trouble.node())
                                        .put("error", error(lock))));
    }

    static Fields health(Verdict verdict) {
        return new Fields()
                .put("health", verdict.health())
                .put("attention", verdict.needsAttention())
                .put("reason", verdict.reason().isEmpty() ? null : verdict.reason());
    }

    static Fields backlog(Backlog backlog) {
        return new Fields()
                .put("owedTicks", backlog.ticks())
                .put("oldestOwed", backlog.oldest())
                .put("latestOwed", backlog.latest());
    }

    static Fields backfill(LockSnapshot slot) {
        return new Fields()
                .put("node", Optional.ofNullable(slot.record().lease()).map(LockRecord.LeasePart::node))
                .put("progress", progress(slot));
    }

    /** Its lock and its latest runs. */
    static Fields runs(LockSnapshot lock) {
        LockRecord record = lock.record();
        Fields fields = new Fields().put("name", record.name()).put("state", lock.isHeld() ? "HELD" : "FREE");
        LockRecord.LeasePart lease = record.lease();
        if (lease != null) {
            if (lock.isHeld()) {
                fields.put("holder", lease.node())
                        .put("leaseEnd", lease.lockedUntil())
                        .put("stopRequested", record.stopRequested());
            }
            fields.put("notBefore", record.notBefore().isAfter(lock.now()) ? record.notBefore() : null)
                    .put("lastRun", lastRun(lock, lease))
                    .put("lastSuccess", lease.succeededAt());
        }
        return fields.put("lastTick", Optional.ofNullable(record.schedule()).map(tick -> lastTick(lock, tick)));
    }

    static Fields lastRun(LockSnapshot lock, LockRecord.LeasePart lease) {
        return new Fields()
                .put("node", lease.node())
                .put("token", lease.token())
                .putTimes(lease.startedAt(), lease.finishedAt())
                .put("outcome", lock.lastOutcome().map(Outcome::name).orElse(HistoryRun.RUNNING));
    }

    private static Fields lastTick(LockSnapshot lock, LockRecord.SchedulePart tick) {
        Outcome outcome =
                tick.attempt() == 0 ? Outcome.NOT_STARTED : lock.ledger().outcome(lock.now());
        return new Fields()
                .put("tick", tick.tick())
                .put("node", tick.node())
                .put("attempt", tick.attempt())
                .put("abandoned", outcome != null && !outcome.finishesTick())
                .putTimes(tick.startedAt(), tick.finishedAt())
                .put("outcome", outcome == null ? HistoryRun.RUNNING : outcome);
    }

    private Optional<Fields> error(LockSnapshot lock) {
        return lock.trouble()
                .map(Trouble::exception)
                .filter(type -> !type.isEmpty())
                .map(type -> new Fields().put("type", type).put("message", messages.apply(lock)));
    }

    private static Optional<Fields> progress(LockSnapshot lock) {
        return Progress.of(lock.record())
                .filter(any -> lock.isHeld())
                .map(progress -> new Fields()
                        .put("done", progress.done())
                        .put("total", progress.total() > 0 ? progress.total() : null)
                        .put("remainingMillis", lock.timeLeft().map(Duration::toMillis)));
    }
}
