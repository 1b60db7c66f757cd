package io.exclusiveschedule.internal.lease;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.Fence;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Receipt;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.Window;
import io.exclusiveschedule.internal.record.Attempts;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Times;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A run behind a raised fence: what its receipt makes of it, which receipt it leaves, and its checkpoints. */
public final class FencedRun {

    private final Fence fence;
    private final LockSpec spec;
    private final Terms terms;
    private final Receipt found;
    private volatile Fence.@Nullable Scope scope;
    private volatile boolean mayHaveCommitted;

    private FencedRun(Fence fence, LockSpec spec, Terms terms, Receipt found) {
        this.fence = fence;
        this.spec = spec;
        this.terms = terms;
        this.found = found;
    }

    /**
     * Shuts out older holders, after which the receipt cannot change but by this run.
     *
     * @param raised the receipt, if that has been done already
     */
    static FencedRun raise(Fence fence, LockSpec spec, Terms terms, Instant storeTime, @Nullable Receipt raised) {
        Receipt found = Optional.ofNullable(raised)
                .or(() -> JobThread.uninterrupted(() -> fence.raise(spec.name(), terms.token())))
                .orElseThrow(() -> new LockStoreException("The fence of \"" + spec.name() + "\" holds a token above "
                        + terms.token()
                        + ": a newer holder has started, or the lock store lost its record and its clock is behind"));
        FencedRun run = new FencedRun(fence, spec, terms, found);
        // Otherwise every tick until then would count as a success, with no work done.
        if (run.isOfTick() && found.tick().isAfter(Times.later(storeTime, terms.tick()))) {
            throw new LockStoreException("The fence of \"" + spec.name() + "\" has a receipt for " + found.tick()
                    + ", which is yet to come. If a clock was wrong, delete the name's entries in exclusive_fence");
        }
        return run;
    }

    /** All that the fence may keep for a lock. */
    public static List<String> entriesOf(String name) {
        return List.of(checkpointEntry(name, true), checkpointEntry(name, false), name);
    }

    /** Whether the run's tick has been committed before. A backfill repeats work on purpose. */
    boolean isDoneAlready() {
        return isOfTick() && !requireNonNull(terms.tick()).isAfter(found.tick());
    }

    /** The run's window, without what has been committed before. */
    Window window() {
        Window granted = terms.window();
        boolean movesStart =
                !isBackfill() && found.windowEnd().isAfter(granted.start().orElse(Instant.EPOCH));
        return movesStart ? Window.of(found.windowEnd(), granted.end()) : granted;
    }

    /**
     * Under {@code everyTick}, the receipt's tick if the record knows of no success. Then the store has lost the record,
     * and with it the ticks that were owed.
     */
    Optional<Instant> forgottenTick() {
        boolean forgotten = spec.everyTick() && isOfTick() && !terms.state().has(Fact.SUCCEEDED);
        return Optional.of(found.tick()).filter(tick -> forgotten && tick.isAfter(Instant.EPOCH) && !isDoneAlready());
    }

    Fence.Scope guard(Runnable superseded) {
        Fence.Scope opened = fence.guard(spec.name(), terms.token(), superseded);
        scope = opened;
        return opened;
    }

    /** Decides what becomes of the method's own transaction, which is about to end. */
    void methodEnded(Object transaction, boolean returned, boolean toldToStop) {
        Fence.Scope guarded = requireNonNull(scope);
        Receipt receipt = found.and(new Receipt(
                requireNonNullElse(terms.tick(), Instant.EPOCH), requireNonNullElse(terms.windowEnd(), Instant.EPOCH)));
        if (returned && !toldToStop && !isBackfill() && !receipt.equals(found)) {
            mayHaveCommitted = true;
            guarded.expect(new Fence.OwnTransaction(transaction, receipt));
        } else if (mayHaveCommitted || (toldToStop && isOfTick() && Attempts.reruns(spec))) {
            // Under @Retryable a run calls its method again, and without a receipt nothing would refuse a second
            // commit.
            guarded.expect(new Fence.OwnTransaction(transaction, null));
        }
    }

    /** Returns false if this thread has no fenced transaction. */
    boolean checkpoint(String text) {
        Fence.Scope guarded = scope;
        return guarded != null && guarded.checkpoint(slot(), text);
    }

    Optional<String> lastCheckpoint() {
        return JobThread.uninterrupted(() -> fence.readCheckpoint(slot()));
    }

    // A direct call or a backfill has no later attempt, and must not overwrite the checkpoint of a tick that has.
    private Fence.Slot slot() {
        return new Fence.Slot(
                checkpointEntry(spec.name(), isOfTick()),
                isOfTick() ? requireNonNull(terms.tick()).toEpochMilli() : terms.token());
    }

    private static String checkpointEntry(String name, boolean ofTick) {
        return RecordNames.reserved(ofTick ? "checkpoint" : "call-checkpoint", name);
    }

    private boolean isBackfill() {
        return terms.purpose() == Terms.Purpose.BACKFILL;
    }

    private boolean isOfTick() {
        return terms.purpose() == Terms.Purpose.TICK;
    }
}
