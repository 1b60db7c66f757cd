package io.exclusiveschedule.internal.record;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The run that a job or a key has next, and from when. The same rules serve both.
 *
 * @param at may have passed
 */
public record Due(Instant at, Instant tick, Cause cause) {

    /** Why a run is due. */
    public enum Cause {
        /** The tick has not run. */
        TICK,
        /** The same, and no node ran it at its time. */
        CATCH_UP,
        /** The latest attempt failed. */
        RETRY,
        /** The latest attempt was abandoned. */
        RERUN,
        /** An operator has asked for single keys of the latest round. */
        ASKED
    }

    /**
     * What is due where only the latest tick counts. An abandoned tick goes before the newer one, since the record has
     * room for one; the retries of a failed tick are ended by it.
     *
     * @param newer the latest tick, if it is owed
     * @param seenAt stands in for a finish that lies in the future, because the store's clock has stepped back
     */
    public static Optional<Due> ofLatest(
            LockSpec spec, Ledger ledger, @Nullable Due newer, Instant now, Instant seenAt) {
        Optional<Due> again = again(spec, ledger, now, seenAt);
        return again.filter(due -> due.cause == Cause.RERUN)
                .or(() -> Optional.ofNullable(newer))
                .or(() -> again);
    }

    /**
     * What is due under {@code everyTick}: the oldest owed tick. Once its attempts are spent or stopped, it gets one
     * more at each later tick.
     *
     * @param latest the latest tick that has come
     */
    public static Optional<Due> ofOldest(
            LockSpec spec, Ledger ledger, Instant oldest, Instant latest, Instant now, Instant seenAt) {
        if (ledger.attempts() == 0 || !oldest.equals(ledger.tick())) {
            return Optional.of(new Due(now, oldest, oldest.equals(latest) ? Cause.TICK : Cause.CATCH_UP));
        }
        return again(spec, ledger, now, seenAt)
                .or(() -> Optional.of(new Due(now, oldest, Cause.RETRY))
                        .filter(due -> latest.isAfter(ledger.state().time(Fact.TRIED_AT))));
    }

    private static Optional<Due> again(LockSpec spec, Ledger ledger, Instant now, Instant seenAt) {
        Outcome outcome = ledger.outcome(now);
        LockRecord.SchedulePart last = ledger.record().schedule();
        if (last == null || !Attempts.hasAnother(spec, ledger.state(), outcome)) {
            return Optional.empty();
        }
        if (Attempts.isAbandoned(outcome)) {
            return Optional.of(new Due(now, last.tick(), Cause.RERUN));
        }
        Instant finished = last.finishedAt();
        Instant at =
                Attempts.retryAt(spec, ledger.state(), finished != null && finished.isAfter(now) ? seenAt : finished);
        return Optional.of(new Due(at, last.tick(), Cause.RETRY));
    }
}
