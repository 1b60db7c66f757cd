package io.exclusiveschedule.internal.lease;

import static java.time.temporal.ChronoUnit.MILLIS;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.ClockSkewException;
import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.Fence;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Run;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.RunListener;
import io.exclusiveschedule.RunResult;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.Window;
import io.exclusiveschedule.internal.record.Due;
import io.exclusiveschedule.internal.record.Ending;
import io.exclusiveschedule.internal.record.Firings;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Orders;
import io.exclusiveschedule.internal.record.Records;
import io.exclusiveschedule.internal.record.State;
import io.exclusiveschedule.internal.record.Step;
import io.exclusiveschedule.internal.record.Timetable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One node's leases on one store: the runner, with what the library's other layers need of it. */
public final class Leases extends ExclusiveRunner {

    private static final long TIME_TO_REACT = Duration.ofSeconds(5).toNanos();
    private static final int MOST_CLAIMS_IN_A_ROW = 3;

    private final LockProvider provider;
    private final Records records;
    private final Workers workers;
    private final Listeners listeners;
    private final Settings settings;
    private final RunEnds ends;
    private final RunStarts starts;
    private final JobPauses pauses;
    private final AtomicReference<@Nullable Long> cutOffAt = new AtomicReference<>();
    private volatile String node = NodeName.create();

    Leases(LockProvider provider, Workers workers, List<RunListener> listeners, Settings settings) {
        this.provider = provider;
        this.records = new Records(provider);
        this.workers = workers;
        this.listeners = new Listeners(listeners, workers);
        this.settings = settings;
        this.ends = new RunEnds(provider, workers, this.listeners, settings.interruptOnLoss);
        this.starts = new RunStarts(provider, settings.fence, workers, this.listeners, ends);
        this.pauses = new JobPauses(provider, workers);
    }

    public LockProvider provider() {
        return provider;
    }

    public Records records() {
        return records;
    }

    public Workers workers() {
        return workers;
    }

    public Optional<Fence> fence() {
        return Optional.ofNullable(settings.fence);
    }

    public JobPauses pauses() {
        return pauses;
    }

    @Override
    public String node() {
        return node;
    }

    /** For a process that was restored from a checkpoint, as its twins were. */
    public void renameNode() {
        node = NodeName.create();
    }

    /** For a test: goes on as a new node. The old one's leases are neither renewed nor released, as if it had died. */
    public void crash() {
        ends.deadNodes.add(node);
        renameNode();
        ends.keeper.loseAll("its node has died");
    }

    public void observe(RunObserver observer) {
        ends.observers.add(observer);
    }

    /** Says where a lock's cron ticks are to be found, so that a release can skip those that fell in its run. */
    public void useTimetables(Function<LockSpec, Timetable> timetables) {
        ends.timetables = timetables;
    }

    @Override
    public void report(RunEvent event) {
        listeners.publish(event);
    }

    /** Reports a call that did not run. */
    public Admitted skipped(LockSpec spec, SkipReason reason) {
        return starts.skipped(spec, reason);
    }

    @Override
    public RunResult<Run> start(LockSpec spec, Firing firing) {
        return admit(spec, firing).toResult();
    }

    /** As {@link #start}. */
    public Admitted admit(LockSpec spec, Firing firing) {
        Optional<Lease> outer = Lease.Scope.find(lease ->
                lease instanceof ActiveLease active && active.name().equals(spec.name()) && ends.keeper.keeps(active));
        if (outer.isPresent()) {
            return JobThread.uninterrupted(() -> join((ActiveLease) outer.get(), spec));
        }
        return firing.kind() == Firing.Kind.DIRECT
                ? admit(spec, () -> direct(spec, grant -> Terms.ofCall(spec, grant)))
                : admit(spec, (ledger, now) -> Firings.step(spec, firing, node, ledger, now));
    }

    /** Reads the record, and claims what the choice makes of it: a start or a wait. */
    public Admitted admit(LockSpec spec, BiFunction<Ledger, Instant, Step> choice) {
        return admit(spec, () -> {
            StoreSnapshot snapshot = records.read(List.of(spec.name()));
            for (int i = 0; snapshot != null && i < MOST_CLAIMS_IN_A_ROW; i++) {
                Step step = choice.apply(Ledger.in(snapshot, spec.name(), spec.job()), snapshot.time());
                if (step instanceof Step.Wait wait) {
                    return skipped(spec, wait.reason());
                }
                checkClock(spec, (Step.Start) step, snapshot.time());
                RunStarts.Answer answer = claim(Map.of(spec, (Step.Start) step)).get(0);
                if (answer.isGranted()) {
                    return answer.begin();
                }
                snapshot = answer.refusedBy().map(records::completed).orElse(null);
            }
            return skipped(spec, SkipReason.HELD);
        });
    }

    /** Takes the lock for a past tick, which is the window's end. The run changes none of the record's facts. */
    public Admitted admitBackfill(LockSpec spec, Window window) {
        return admit(spec, () -> direct(spec, grant -> Terms.ofBackfill(spec, grant, window)));
    }

    private Admitted admit(LockSpec spec, Supplier<Admitted> asking) {
        Fence unused = starts.fenceFor(spec);
        if (!ends.admission.enter()) {
            return skipped(spec, SkipReason.SHUTTING_DOWN);
        }
        try {
            return JobThread.uninterrupted(() -> pauses.refuse(spec) ? skipped(spec, SkipReason.PAUSED) : asking.get());
        } catch (RuntimeException failure) {
            return starts.failed(spec, RunEvent.Step.ACQUIRE, failure);
        } finally {
            ends.admission.leave();
        }
    }

    private Admitted direct(LockSpec spec, Function<Acquisition.Granted, Terms> terms) {
        RunStarts.Answer answer = starts.claim(List.of(new RunStarts.Wish(Claim.direct(request(spec)), null, terms)))
                .get(0);
        return answer.isGranted() ? answer.begin() : skipped(spec, answer.reason());
    }

    /** Sends claims on ticks, and answers them in the map's order. A failure of the store is thrown, and not reported. */
    public List<RunStarts.Answer> claim(Map<LockSpec, Step.Start> wanted) {
        List<RunStarts.Wish> wishes = new ArrayList<>();
        wanted.forEach((spec, start) -> {
            Ledger ledger = start.ledger();
            String state = requireNonNull(ledger.state().text());
            Claim claim = Claim.of(request(spec), ledger.stored(), start.tick(), ledger.attempts(), state)
                    .withStateIfUnused(start.stateIfUnused());
            wishes.add(new RunStarts.Wish(claim, start, grant -> Terms.ofTick(claim, start, grant)));
        });
        return starts.claim(wishes);
    }

    /** The same for slots: {@linkplain LockSpec#withReservedName leases} that are no runs. */
    public List<RunStarts.Answer> claimSlots(List<LockSpec> slots) {
        return starts.claim(slots.stream()
                .map(slot -> new RunStarts.Wish(Claim.direct(request(slot)), null, Terms::ofSlot))
                .toList());
    }

    /** Whether the start's tick is so far ahead of the store's clock that it must not be recorded. */
    public boolean isTooFarAhead(Step.Start start, Instant storeTime) {
        return start.cause() == Due.Cause.TICK
                && start.firing().kind() == Firing.Kind.CRON
                && start.tick().isAfter(storeTime.plus(settings.maxClockSkew));
    }

    /** Throws if it is. */
    public void checkClock(LockSpec spec, Step.Start start, Instant storeTime) {
        if (isTooFarAhead(start, storeTime)) {
            throw new ClockSkewException(
                    spec.name(), node, start.tick(), storeTime.truncatedTo(MILLIS), settings.maxClockSkew);
        }
    }

    /** Throws unless the store, and the fence if the lock needs it, take a write for this lock. It changes nothing. */
    public void probe(LockSpec spec) {
        LockRecord record = provider.read(List.of(spec.name())).records().get(spec.name());
        provider.replace(record, record == null ? LockRecord.blank(spec.name(), spec.job()) : record);
        Optional.ofNullable(starts.fenceFor(spec)).ifPresent(fence -> fence.raise(spec.name(), 0));
    }

    /**
     * Frees a lock whoever holds it, and stops its tick. Only the owner that was read is freed.
     *
     * @return false if nobody holds it
     */
    public boolean forceRelease(LockSpec lock) {
        String owner = null;
        for (int i = 0; i < MOST_CLAIMS_IN_A_ROW; i++) {
            StoreSnapshot snapshot = records.read(List.of(lock.name()));
            Ledger held = Ledger.in(snapshot, lock.name(), lock.job());
            LockRecord.LeasePart lease = held.record().lease();
            if (lease == null || !held.record().isHeldBy(requireNonNullElse(owner, lease.owner()), snapshot.time())) {
                return false;
            }
            owner = lease.owner();
            LockSpec asHeld =
                    lease.notBefore().isAfter(lease.startedAt()) ? lock : lock.withLockAtLeastFor(Duration.ZERO);
            Ending ending = Ending.of(asHeld, held, ends.timetables.apply(lock), Outcome.FORCED, snapshot.time());
            State stopped = Orders.release(held, snapshot.time());
            if (provider.release(List.of(ending.releaseOf(held, ending.applyTo(stopped))))
                    .get(0)) {
                Optional.ofNullable(ending.gaveUp(stopped)).ifPresent(this::report);
                return true;
            }
        }
        throw new LockStoreException("The record of \"" + lock.name() + "\" kept changing: try again");
    }

    // Nothing of the owner is kept in memory, where processes that are restored from one checkpoint would share it.
    private LockRequest request(LockSpec spec) {
        return LockRequest.of(spec, UUID.randomUUID().toString(), node);
    }

    private Admitted join(ActiveLease outer, LockSpec spec) {
        Fence needed = outer.spec().fenced() ? null : starts.fenceFor(spec);
        if (!outer.isHeld()) {
            return skipped(spec, SkipReason.HELD);
        }
        RunEvent.Step step = RunEvent.Step.ACQUIRE;
        FencedRun fenced;
        try {
            Duration gap = spec.lockAtLeastFor();
            if (gap.compareTo(outer.spec().lockAtLeastFor()) > 0) {
                records.apply(
                        spec.name(),
                        spec.job(),
                        (ledger, now) ->
                                Orders.holdAtLeast(ledger, outer.request.owner(), now.plusMillis(gap.toMillis())));
            }
            step = RunEvent.Step.FENCE;
            fenced = needed == null ? null : outer.raise(needed, null);
        } catch (RuntimeException failure) {
            return starts.failed(spec, step, failure);
        }
        ActiveRun nested = new ActiveRun(ends, outer, spec, fenced, true);
        ends.keeper.watch(outer);
        return Admitted.of(nested);
    }

    public boolean isShuttingDown() {
        return ends.admission.isClosed();
    }

    @Override
    public void beginShutdown() {
        cutOffTime();
    }

    @Override
    public void close() {
        try {
            ends.admission.awaitEmpty(cutOffTime() + TIME_TO_REACT - workers.nanoTime());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        starts.close();
        ends.keeper.abandonAll();
        workers.shutdown();
    }

    private long cutOffTime() {
        long proposed = workers.nanoTime() + settings.shutdownTimeout.toNanos();
        long time = requireNonNullElse(cutOffAt.compareAndExchange(null, proposed), proposed);
        ends.admission.close();
        ends.keeper.cutAllShortAt(time);
        return time;
    }

    record Settings(@Nullable Fence fence, boolean interruptOnLoss, Duration maxClockSkew, Duration shutdownTimeout) {}
}
