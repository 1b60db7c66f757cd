package io.exclusiveschedule.internal.lease;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.Fence;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Receipt;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.record.Ending;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Orders;
import io.exclusiveschedule.internal.record.Records;
import io.exclusiveschedule.internal.record.State;
import io.exclusiveschedule.internal.record.Step;
import io.exclusiveschedule.internal.record.Times;
import io.exclusiveschedule.internal.record.Timetable;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a run from its claim to the beginning of its work: grant, fence, renewal, events. */
public final class RunStarts {

    private static final Logger log = LoggerFactory.getLogger(ExclusiveRunner.class);

    private final LockProvider provider;
    private final @Nullable Fence fence;
    private final Workers workers;
    private final Listeners listeners;
    private final RunEnds ends;
    private volatile boolean closed;

    RunStarts(LockProvider provider, @Nullable Fence fence, Workers workers, Listeners listeners, RunEnds ends) {
        this.provider = provider;
        this.fence = fence;
        this.workers = workers;
        this.listeners = listeners;
        this.ends = ends;
    }

    void close() {
        closed = true;
    }

    /** Sends the claims, and starts nothing. If the store fails, what it may have granted is undone later. */
    List<Answer> claim(List<Wish> wishes) {
        // Counted even if shutdown has just begun, so that it waits for what these claims are granted.
        ends.admission.enterAnyway();
        long sentAt = workers.nanoTime();
        try {
            List<Claim> claims = wishes.stream().map(Wish::claim).toList();
            List<Acquisition> answers = JobThread.uninterrupted(() -> provider.claim(claims));
            Supplier<Map<String, Receipt>> raised = raiseTogether(claims, answers);
            return IntStream.range(0, wishes.size())
                    .mapToObj(i -> new Answer(wishes.get(i), answers.get(i), sentAt, raised))
                    .toList();
        } catch (RuntimeException | Error failure) {
            wishes.forEach(wish -> ends.releaser.eventually(undo(wish.claim, sentAt)));
            throw failure;
        } finally {
            ends.admission.leave();
        }
    }

    /** The fence's answer for keys that were granted together. Its failure is thrown as each of them begins. */
    private Supplier<Map<String, Receipt>> raiseTogether(List<Claim> claims, List<Acquisition> answers) {
        Map<String, Long> tokens = new HashMap<>();
        for (int i = 0; i < claims.size(); i++) {
            LockSpec spec = claims.get(i).request().spec();
            if (spec.fenced() && answers.get(i) instanceof Acquisition.Granted grant) {
                tokens.put(spec.name(), grant.token());
            }
        }
        try {
            Map<String, Receipt> receipts = fence == null || tokens.size() < 2
                    ? Map.of()
                    : JobThread.uninterrupted(() -> fence.raiseTogether(tokens));
            return () -> receipts;
        } catch (RuntimeException failure) {
            return () -> {
                throw failure;
            };
        }
    }

    private Releaser.Handover undo(Claim claim, long sentAt) {
        Ending unused = new Ending(
                claim.request().spec(),
                !claim.isDirect(),
                Timetable.NONE,
                Instant.EPOCH,
                Instant.EPOCH,
                Outcome.NOT_STARTED,
                null);
        return new Releaser.Handover(claim.undo(), unused::applyTo, () -> {
            if (isKeyPastItsLease(claim, sentAt)) {
                retryRoundOf(claim.request().spec());
            }
        });
    }

    private void retryRoundOf(LockSpec key) {
        JobThread.uninterrupted(() -> new Records(provider)
                .apply(key.job(), key.job(), (round, now) -> Orders.retryRoundNow(key, round, now)));
    }

    /** Its round may have taken such a key for one whose holder died, and then does not look at it again. */
    private boolean isKeyPastItsLease(Claim claim, long sentAt) {
        LockSpec spec = claim.request().spec();
        return !claim.isDirect()
                && spec.key().isPresent()
                && workers.nanoTime() - sentAt
                        >= ActiveLease.validityOf(spec.lockAtMostFor().toNanos());
    }

    /** The fence that the spec needs, if any. Throws if there is none, or if the caller has a transaction open. */
    @Nullable
    Fence fenceFor(LockSpec spec) {
        if (!spec.fenced()) {
            return null;
        }
        if (fence == null) {
            throw new IllegalStateException(
                    "\"" + spec.name() + "\" is fenced, but this runner has no fence: give it one, from lock-jdbc");
        }
        fence.checkCaller(spec.name());
        return fence;
    }

    Admitted failed(LockSpec spec, RunEvent.Step step, RuntimeException failure) {
        listeners.publish(new RunEvent.StoreFailed(spec.job(), step, failure));
        skipped(spec, SkipReason.STORE_FAILURE);
        return new Admitted(null, SkipReason.STORE_FAILURE, failure);
    }

    Admitted skipped(LockSpec spec, SkipReason reason) {
        listeners.publish(new RunEvent.Skipped(spec.job(), spec.key().isPresent() ? spec.job() : spec.name(), reason));
        return Admitted.not(reason);
    }

    /**
     * A claim, and what it is for.
     *
     * @param start for a claim on a tick
     */
    record Wish(Claim claim, Step.@Nullable Start start, Function<Acquisition.Granted, Terms> terms) {}

    /** The store's answer to one claim. If that is a grant, {@link #begin} must follow promptly. */
    public final class Answer {

        private final Wish wish;
        private final Acquisition acquisition;
        private final long sentAt;
        private final Supplier<Map<String, Receipt>> raised;

        private Answer(Wish wish, Acquisition acquisition, long sentAt, Supplier<Map<String, Receipt>> raised) {
            this.wish = wish;
            this.acquisition = acquisition;
            this.sentAt = sentAt;
            this.raised = raised;
            if (isGranted()) {
                // Counted from here until it is given back or its run has ended.
                ends.admission.enterAnyway();
            }
        }

        public boolean isGranted() {
            return acquisition instanceof Acquisition.Granted;
        }

        /** The record that refused a claim on a tick; empty if it was another library's lock that did. */
        public Optional<StoreSnapshot> refusedBy() {
            if (!(acquisition instanceof Acquisition.Outdated seen)) {
                return Optional.empty();
            }
            LockRecord record = seen.record();
            return Optional.of(
                    new StoreSnapshot(seen.storeTime(), record == null ? Map.of() : Map.of(record.name(), record)));
        }

        SkipReason reason() {
            return acquisition instanceof Acquisition.Refused refused ? refused.reason() : SkipReason.HELD;
        }

        /** Raises the fence and begins to renew. If that cannot be, the lock is given back and the skip reported. */
        public Admitted begin() {
            LockRequest request = wish.claim.request();
            LockSpec spec = request.spec();
            RunEvent.Step step = RunEvent.Step.ACQUIRE;
            ActiveLease lease;

            try {
                lease = new ActiveLease(
                        request, wish.terms.apply((Acquisition.Granted) acquisition), sentAt, workers, ends.signals);
                step = RunEvent.Step.FENCE;
                Fence needed = fenceFor(spec);
                lease.fenced =
                        needed == null ? null : lease.raise(needed, raised.get().get(spec.name()));
            } catch (RuntimeException failure) {
                giveBack();
                return failed(spec, step, failure);
            } catch (Error fatal) {
                giveBack();
                throw fatal;
            }
            if (!lease.isValid()) {
                giveBack();
                return failed(spec, RunEvent.Step.ACQUIRE, tooLate(request));
            }
            Instant forgotten = Optional.ofNullable(lease.fenced)
                    .flatMap(FencedRun::forgottenTick)
                    .orElse(null);
            if (forgotten != null) {
                return resumeFrom(forgotten, lease);
            }
            lease.timetable = ends.timetables.apply(spec);
            ActiveRun run = new ActiveRun(ends, lease, spec, lease.fenced, false);
            ends.keeper.watch(lease);
            // Checked after adding, so that either close() sees the lease or this sees close().
            if (closed) {
                ends.keeper.remove(lease);
                giveBack();
                return skipped(spec, SkipReason.SHUTTING_DOWN);
            }
            announce(lease);
            return Admitted.of(run);
        }

        /** The claim may have passed over ticks that are owed, so the next one is worked out from the receipt. */
        private Admitted resumeFrom(Instant receipt, ActiveLease lease) {
            State resumed = Ledger.resumed(lease.terms.state(), receipt);
            log.warn(
                    "The store has no record of a success of \"{}\", which has a receipt for {}. It now owes the ticks"
                            + " after {}, or those since its schedule or everyTick was deployed if that is later",
                    lease.name().strip(),
                    receipt,
                    Times.later(receipt, resumed.get(Fact.SETTLED)));
            Releaser.Handover unused = undo(wish.claim, sentAt);
            UnaryOperator<State> facts = state -> Ledger.resumed(unused.facts().apply(state), receipt);
            Release release = unused.release()
                    .withState(
                            wish.claim.state(), facts.apply(lease.terms.state()).text());
            giveBack(new Releaser.Handover(release, facts, unused.afterwards()));
            return Admitted.not(SkipReason.HELD);
        }

        private void announce(ActiveLease lease) {
            if (lease.isDoneAlready()) {
                log.info(
                        "\"{}\" has a receipt for tick {}, so its method is not called again",
                        lease.name().strip(),
                        lease.tick().orElseThrow());
            }
            Step.Start start = wish.start;
            if (start != null) {
                Optional.ofNullable(start.gaveUp()).ifPresent(listeners::publish);
                Optional.ofNullable(start.deadNode())
                        .ifPresent(node -> listeners.publish(new RunEvent.TookOver(lease.job(), lease, node)));
            }
            if (lease.isRun()) {
                Firing firing = start == null ? Firing.direct() : start.firing();
                listeners.publish(new RunEvent.Started(lease.job(), lease, firing, workers.instant()));
            }
            ends.tell(lease, observer -> observer.started(lease));
        }

        private void giveBack() {
            giveBack(undo(wish.claim, sentAt));
        }

        private void giveBack(Releaser.Handover unused) {
            try {
                if (ends.releaser.now(unused).gotThrough() && !ends.releaser.followUp(unused)) {
                    ends.releaser.eventually(unused);
                }
            } finally {
                ends.admission.leave();
            }
        }

        private LockStoreException tooLate(LockRequest request) {
            return new LockStoreException("Taking \"" + request.name() + "\" took "
                    + (workers.nanoTime() - sentAt) / 1_000_000 + " ms, which used up its lease of "
                    + request.spec().lockAtMostFor() + ": raise lockAtMostFor");
        }
    }
}
