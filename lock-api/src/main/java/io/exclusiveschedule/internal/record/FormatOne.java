package io.exclusiveschedule.internal.record;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RecordNames;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes a record whole as it is read. Nothing else knows format 1.
 *
 * <p>A writer of format 1 leaves the state absent or stale, so where the fields and the state disagree, the fields win.
 * It kept some facts in the text of the owner, and some in sibling records, which stay where they are.
 */
final class FormatOne {

    private static final String ROUND = "round-";
    private static final Pattern WAITING_AFTER = Pattern.compile("-after-(\\d{1,15})$");
    private static final String ANONYMOUS = "(anonymous)";

    private FormatOne() {}

    /** The further records that this one needs to be whole; none once its facts have been written. */
    static List<String> siblingsOf(LockRecord record) {
        String facts = requireNonNullElse(record.state(), "");
        List<String> names = new ArrayList<>();
        if (record.paused() && !facts.contains(Fact.PAUSED_AT + "=")) {
            names.add(RecordNames.reserved("paused", record.name()));
        }
        if (record.catchUpAfter() != null
                && record.name().equals(record.job())
                && !facts.contains(Fact.CATCH_UP_AFTER + "=")) {
            names.add(RecordNames.reserved("schedule", record.name()));
            names.add(RecordNames.reserved("retries", record.name()));
        }
        return names;
    }

    static State makeWhole(LockRecord record, Map<String, LockRecord> others) {
        State state = State.parse(record.name(), record.state());
        LockRecord.SchedulePart last = record.schedule();
        if (last != null) {
            if (!last.tick().equals(state.get(Fact.TICK)) || last.attempt() != state.count(Fact.ATTEMPT)) {
                state = withAttempt(state, record, last);
            }
            state = withEnd(state, record, last);
        }
        if (!Objects.equals(record.catchUpAfter(), state.get(Fact.CATCH_UP_AFTER))) {
            state = withDeployment(withCatchUpAfter(state, record), record, others);
        }
        return withPause(state, record, others);
    }

    static LockRecord.@Nullable LeasePart leaseOfTick(LockRecord record) {
        LockRecord.LeasePart lease = record.lease();
        LockRecord.SchedulePart last = record.schedule();
        return lease != null && last != null && lease.token() == last.token() ? lease : null;
    }

    /** Describes an attempt that the state does not know. A tick that was given back unused comes here too. */
    private static State withAttempt(State stale, LockRecord record, LockRecord.SchedulePart last) {
        State state = stale.after(Fact.Life.TICK).with(Fact.TICK, last.tick()).with(Fact.ATTEMPT, last.attempt());
        if (last.attempt() == 0) {
            return state.with(Fact.WAITING_AFTER, stale.get(Fact.WAITING_AFTER));
        }
        LockRecord.LeasePart latest = requireNonNull(record.lease());
        Instant succeededAt = latest.succeededAt();
        if (succeededAt != null && !state.has(Fact.SUCCEEDED)) {
            state = state.with(
                    Fact.SUCCEEDED, Times.earlier(succeededAt, last.tick().minusMillis(1)));
        }
        if (leaseOfTick(record) == null) {
            // A direct call has replaced the outcome. A failure that is only inferred from times is never retried.
            boolean succeeded = succeededAt != null && !succeededAt.isBefore(last.startedAt());
            return last.finishedAt() == null
                    ? state.with(Fact.CRASHES, last.attempt() - 1)
                    : withOutcome(state, succeeded ? Outcome.SUCCEEDED : Outcome.FAILED)
                            .with(Fact.GAVE_UP, !succeeded);
        }
        if (latest.outcome() == Outcome.NOT_STARTED) {
            // So an operator's retry made a key due again.
            state = state.with(Fact.OUTCOME, Outcome.SHUT_DOWN)
                    .with(
                            Fact.ASKED,
                            Times.later(
                                    latest.startedAt(),
                                    state.time(Fact.ANSWERED).plusMillis(1)))
                    .with(Fact.ASKED_FOR, last.tick());
        }
        // Format 1 counted failures and crashes together. The earlier attempts are taken to have ended as this one did.
        boolean round = latest.owner().startsWith(ROUND);
        Matcher waiting = WAITING_AFTER.matcher(latest.owner());
        Instant since = round || last.attempt() > 1 ? last.startedAt() : null;
        return state.with(last.finishedAt() == null ? Fact.CRASHES : Fact.FAILURES, last.attempt() - 1)
                .with(Fact.ROUND, round)
                .with(
                        Fact.WAITING_AFTER,
                        waiting.find() ? Instant.ofEpochMilli(Long.parseLong(waiting.group(1))) : since);
    }

    private static State withEnd(State known, LockRecord record, LockRecord.SchedulePart last) {
        LockRecord.LeasePart lease = leaseOfTick(record);
        if (lease == null || lease.outcome() == Outcome.NOT_STARTED) {
            return known;
        }
        State state = lease.outcome() == known.get(Fact.OUTCOME) ? known : withOutcome(known, lease.outcome());
        boolean stopped = record.stopRequested() || lease.outcome() == Outcome.FORCED;
        return stopped && !Attempts.isStopped(state)
                ? state.with(Fact.STOPPED_THROUGH, last.tick()).withAtLeast(Fact.STOP, lease.startedAt())
                : state;
    }

    private static State withOutcome(State state, @Nullable Outcome outcome) {
        Instant done = outcome == Outcome.SUCCEEDED ? state.get(Fact.TICK) : null;
        return state.with(Fact.OUTCOME, outcome)
                .withAtLeast(Fact.SUCCEEDED, done)
                .withAtLeast(Fact.WINDOW, done);
    }

    // Every finish moved that field to its own time, even past ticks that were waiting for it.
    private static State withCatchUpAfter(State state, LockRecord record) {
        Instant moved = record.catchUpAfter();
        LockRecord.SchedulePart last = record.schedule();
        boolean byFinish = moved != null && last != null && moved.equals(last.finishedAt());
        return state.with(Fact.CATCH_UP_AFTER, moved)
                .withAtLeast(
                        Fact.SETTLED,
                        byFinish && state.has(Fact.WAITING_AFTER) ? state.get(Fact.WAITING_AFTER) : moved);
    }

    private static State withDeployment(State known, LockRecord record, Map<String, LockRecord> others) {
        State state = known;
        LockRecord.LeasePart schedule = sibling("schedule", record, others);
        if (schedule != null && !state.has(Fact.SCHEDULE)) {
            state = state.with(Fact.SCHEDULE, schedule.owner()).with(Fact.SCHEDULE_SINCE, schedule.startedAt());
        }
        LockRecord.LeasePart retries = sibling("retries", record, others);
        Instant finished = record.schedule() == null ? null : record.schedule().finishedAt();
        // Otherwise the latest failure is older than retryAfter, as it is when that is first deployed.
        boolean deployed = retries != null && (finished == null || !finished.isBefore(retries.startedAt()));
        return deployed ? state.with(Fact.RETRIES, true) : state;
    }

    private static State withPause(State state, LockRecord record, Map<String, LockRecord> others) {
        if (!record.paused()) {
            return state.has(Fact.PAUSED_AT) ? state.with(Fact.PAUSED_AT, null).with(Fact.PAUSED_BY, null) : state;
        }
        // A note that outlived its pause has the token of an earlier run.
        LockRecord.LeasePart note = sibling("paused", record, others);
        long token = record.lease() == null ? 0 : record.lease().token();
        if (note == null || state.has(Fact.PAUSED_AT) || !note.owner().startsWith(token + ":")) {
            return state;
        }
        return state.with(Fact.PAUSED_AT, note.startedAt())
                .with(Fact.PAUSED_BY, note.node().equals(ANONYMOUS) ? null : note.node());
    }

    private static LockRecord.@Nullable LeasePart sibling(String kind, LockRecord of, Map<String, LockRecord> others) {
        LockRecord sibling = others.get(RecordNames.reserved(kind, of.name()));
        return sibling == null ? null : sibling.lease();
    }
}
