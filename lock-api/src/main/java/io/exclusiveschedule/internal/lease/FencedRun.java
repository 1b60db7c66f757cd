package io.exclusiveschedule.internal.lease;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.Fence;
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
    private final ActiveLease lease;
    private final Receipt found;
    private volatile Fence.@Nullable Scope scope;
    private volatile boolean mayHaveCommitted;

    private FencedRun(Fence fence, ActiveLease lease, Receipt found) {
        this.fence = fence;
        this.lease = lease;
        this.found = found;
    }

    /** Shuts out older holders, after which the receipt cannot change but by this run. */
    static FencedRun raise(Fence fence, ActiveLease lease) {
        Receipt found = RunStarts.uninterrupted(() -> fence.raise(lease.name(), lease.token()))
                .orElseThrow(() -> new LockStoreException("The fence of \"" + lease.name() + "\" holds a token above "
                        + lease.token()
                        + ": a newer holder has started, or the lock store lost its record and its clock is behind"));
        FencedRun run = new FencedRun(fence, lease, found);
        // Otherwise every tick until then would count as a success, with no work done.
        if (run.isOfTick() && found.tick().isAfter(Times.later(lease.storeTime(), lease.terms.tick()))) {
            throw new LockStoreException("The fence of \"" + lease.name() + "\" has a receipt for " + found.tick()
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
        return isOfTick() && !lease.tick().orElseThrow().isAfter(found.tick());
    }

    /** The run's window, without what has been committed before. */
    Window window() {
        Window granted = lease.terms.window();
        boolean movesStart =
                !lease.isBackfill() && found.windowEnd().isAfter(granted.start().orElse(Instant.EPOCH));
        return movesStart ? Window.of(found.windowEnd(), granted.end()) : granted;
    }

    /**
     * Under {@code everyTick}, the receipt's tick if the record knows of no success. Then the store has lost the record,
     * and with it the ticks that were owed.
     */
    Optional<Instant> forgottenTick() {
        boolean forgotten =
                lease.spec().everyTick() && isOfTick() && !lease.terms.state().has(Fact.SUCCEEDED);
        return Optional.of(found.tick()).filter(tick -> forgotten && tick.isAfter(Instant.EPOCH) && !isDoneAlready());
    }

    Fence.Scope guard(Runnable superseded) {
        Fence.Scope opened = fence.guard(lease.name(), lease.token(), superseded);
        scope = opened;
        return opened;
    }

    /** See {@link ActiveLease#methodEnded}. */
    void methodEnded(Object transaction, boolean returned) {
        Fence.Scope guarded = requireNonNull(scope);
        Receipt receipt = found.and(new Receipt(
                lease.tick().orElse(Instant.EPOCH), requireNonNullElse(lease.terms.windowEnd(), Instant.EPOCH)));
        boolean toldToStop = lease.shouldStop();
        if (returned && !toldToStop && !lease.isBackfill() && !receipt.equals(found)) {
            mayHaveCommitted = true;
            guarded.expect(new Fence.OwnTransaction(transaction, receipt));
        } else if (mayHaveCommitted || (toldToStop && isOfTick() && Attempts.reruns(lease.spec()))) {
            // Under @Retryable a run calls its method again, and without a receipt nothing would refuse a second commit.
            guarded.expect(new Fence.OwnTransaction(transaction, null));
        }
    }

    /** Returns false if this thread has no fenced transaction. */
    boolean checkpoint(String text) {
        Fence.Scope guarded = scope;
        return guarded != null && guarded.checkpoint(slot(), text);
    }

    Optional<String> lastCheckpoint() {
        return RunStarts.uninterrupted(() -> fence.readCheckpoint(slot()));
    }

    // A direct call or a backfill has no later attempt, and must not overwrite the checkpoint of a tick that has.
    private Fence.Slot slot() {
        return new Fence.Slot(
                checkpointEntry(lease.name(), isOfTick()),
                isOfTick() ? lease.tick().orElseThrow().toEpochMilli() : lease.token());
    }

    private static String checkpointEntry(String name, boolean ofTick) {
        return RecordNames.reserved(ofTick ? "checkpoint" : "call-checkpoint", name);
    }

    private boolean isOfTick() {
        return lease.terms.purpose() == Terms.Purpose.TICK;
    }
}
