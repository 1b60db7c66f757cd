package io.exclusiveschedule.internal.record;

import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.StoreSnapshot;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A record with its facts read: what is done and what is owed under one name. Immutable. */
public final class Ledger {

    private static final String NO_SCHEDULE = "-";

    private final @Nullable LockRecord stored;
    private final LockRecord record;
    private final State state;

    private Ledger(@Nullable LockRecord stored, LockRecord record, State state) {
        this.stored = stored;
        this.record = record;
        this.state = state;
    }

    /** The ledger of a name among records that were read together. */
    public static Ledger in(StoreSnapshot snapshot, String name, String job) {
        LockRecord stored = snapshot.records().get(name);
        LockRecord record = stored == null ? LockRecord.blank(name, job) : stored;
        return new Ledger(stored, record, FormatOne.makeWhole(record, snapshot.records()));
    }

    /** The ledger of a name that has no record. */
    public static Ledger blank(String name, String job) {
        return in(new StoreSnapshot(Instant.EPOCH, Map.of()), name, job);
    }

    /** The ledger of a record that this node has written, and whose facts it therefore knows. */
    public static Ledger written(LockRecord record, State state) {
        return new Ledger(record, record, state);
    }

    /** What a write must find in the store; null if the name has no record. */
    public @Nullable LockRecord stored() {
        return stored;
    }

    /** The fields beside the facts. */
    public LockRecord record() {
        return record;
    }

    public State state() {
        return state;
    }

    public Ledger with(State changed) {
        return new Ledger(stored, record, changed);
    }

    Ledger with(LockRecord changed) {
        return new Ledger(stored, changed, state);
    }

    /** Whether a rule has left this ledger as it was. */
    public boolean isSameAs(Ledger before) {
        return record.equals(before.record) && state.equals(before.state);
    }

    /** The latest tick that was claimed; null before the first. */
    public @Nullable Instant tick() {
        return state.get(Fact.TICK);
    }

    /** How many runs of that tick have started. */
    public int attempts() {
        return state.count(Fact.ATTEMPT);
    }

    /** Whether a run has started for this tick or a later one. */
    public boolean hasServed(Instant tick) {
        return !tick.isAfter(servedThrough());
    }

    /** No tick up to here is waiting for its first run. */
    public Instant servedThrough() {
        Instant latest = state.time(Fact.TICK);
        return attempts() == 0 ? latest.minusMillis(1) : latest;
    }

    /** No tick up to here is owed. */
    public Instant settledThrough() {
        return Times.later(state.time(Fact.SETTLED), state.get(Fact.SUCCEEDED));
    }

    /** The facts of a record that the store had lost, once the fence has told of its last success. */
    public static State resumed(State state, Instant succeeded) {
        // A key that only looked new was never left out, so nothing is settled but what was given up.
        boolean lookedNew = state.has(Fact.NEW_SINCE) && succeeded.isAfter(state.time(Fact.NEW_SINCE));
        return state.with(Fact.SETTLED, state.get(lookedNew ? Fact.PASSED_OVER : Fact.SETTLED))
                .withAtLeast(Fact.SUCCEEDED, succeeded);
    }

    /**
     * After which time this job or key owes ticks. A deployment that found no record may only be the store's loss of one,
     * so then the latest success counts instead, if there is any.
     */
    public Instant owesAfter(Instant deployed, State job) {
        return deployed.equals(job.get(Fact.WRITTEN_ANEW))
                ? requireNonNullElse(state.get(Fact.SUCCEEDED), deployed)
                : deployed;
    }

    /** The lease of the latest attempt; null once a direct call has taken its place. */
    public LockRecord.@Nullable LeasePart leaseOfTick() {
        return FormatOne.leaseOfTick(record);
    }

    /** How the latest attempt ended: null while it runs or if there is none, and lost if its holder died. */
    public @Nullable Outcome outcome(Instant now) {
        if (attempts() == 0 || (leaseOfTick() != null && record.isHeld(now))) {
            return null;
        }
        return requireNonNullElse(state.get(Fact.OUTCOME), Outcome.LOST);
    }

    /** The ledger of an entry that has left its list. If it comes back, that is a change of schedule. */
    public Ledger unscheduled() {
        return stored == null ? this : with(state.with(Fact.SCHEDULE, NO_SCHEDULE));
    }

    public boolean isUnscheduled() {
        return NO_SCHEDULE.equals(state.get(Fact.SCHEDULE));
    }

    /** Whether the latest tick is, or was, worked through by keys. */
    public boolean isRound() {
        return state.has(Fact.ROUND);
    }

    /** Whether an operator has stopped the latest tick, and nobody has retried it since. */
    public boolean isStopped() {
        return Attempts.isStopped(state);
    }

    @Override
    public String toString() {
        return record.withState(state.text()).toString();
    }
}
