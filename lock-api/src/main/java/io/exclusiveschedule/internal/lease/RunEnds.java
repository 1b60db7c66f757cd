package io.exclusiveschedule.internal.lease;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.internal.record.Ending;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Mishaps;
import io.exclusiveschedule.internal.record.State;
import io.exclusiveschedule.internal.record.Timetable;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Takes a run from the end of its work to its release, and tells everybody how it went. */
final class RunEnds {

    final Admission admission = new Admission();
    final List<RunObserver> observers = new CopyOnWriteArrayList<>();
    final Set<String> deadNodes = ConcurrentHashMap.newKeySet();
    final Releaser releaser;
    final LeaseKeeper keeper;
    final JobThread.Signals signals;

    volatile Function<LockSpec, Timetable> timetables = lock -> Timetable.NONE;

    private final Listeners listeners;

    RunEnds(LockProvider provider, Workers workers, Listeners listeners, boolean interruptOnLoss) {
        this.signals = new JobThread.Signals(workers);
        this.listeners = listeners;
        this.releaser = new Releaser(
                provider,
                workers,
                listeners::publish,
                lock -> observers.forEach(observer -> observer.releasedLate(lock)));
        this.keeper = new LeaseKeeper(provider, workers, listeners, interruptOnLoss, this::timedOut, this::forget);
    }

    /**
     * Releases the lock and announces the end.
     *
     * @param round what a round adds to its record's facts
     */
    Outcome finish(ActiveLease lease, ActiveLease.Ending work, @Nullable RoundResult round) {
        if (!work.last()) {
            return work.outcome();
        }
        keeper.remove(lease);
        Duration took = lease.age();
        tell(lease, observer -> observer.releasing(lease));
        Ending ending = endingOf(lease, work.outcome());
        UnaryOperator<State> ofRound = round == null ? UnaryOperator.identity() : round.facts();
        Releaser.Handover handover = handoverOf(lease, ending, ofRound, work.failure());
        Function<Releaser.Result, RunEnd> released = result -> {
            boolean ours = result != Releaser.Result.NOT_OURS;
            Outcome outcome = ours || lease.timedOutWhileHeld() ? work.outcome() : Outcome.LOST;
            if (outcome == Outcome.LOST && !work.lossReported() && lease.isRun()) {
                listeners.publish(
                        new RunEvent.LeaseLost(lease.job(), lease, "it was found to be gone when the job ended"));
            }
            if (result.gotThrough()) {
                handover.afterwards().run();
            }
            Ledger ledger = result == Releaser.Result.RELEASED ? ledgerAfter(lease, handover, ending) : null;
            return announce(
                    lease, took, new RunEnd(outcome, work.failure(), round == null ? null : round.keys(), ledger));
        };
        Consumer<RunEnd> background = lease.background;
        if (deadNodes.contains(lease.node())) {
            Optional.ofNullable(background).orElse(end -> {}).accept(released.apply(Releaser.Result.NOT_OURS));
            return Outcome.LOST;
        }
        if (background == null) {
            return released.apply(releaser.now(handover)).outcome();
        }
        releaser.soon(handover, result -> background.accept(released.apply(result)));
        return work.outcome();
    }

    private Ending endingOf(ActiveLease lease, Outcome outcome) {
        Terms terms = lease.terms;
        LockSpec spec = lease.spec();
        return new Ending(
                spec,
                terms.purpose() == Terms.Purpose.TICK,
                lease.timetable,
                terms.startedAt(),
                lease.storeTime(),
                outcome,
                terms.windowEnd());
    }

    private Releaser.Handover handoverOf(
            ActiveLease lease, Ending ending, UnaryOperator<State> ofRound, @Nullable Throwable failure) {
        Terms terms = lease.terms;
        Release release = Release.of(lease.request, ending.outcome());
        if (terms.purpose() == Terms.Purpose.BACKFILL || terms.purpose() == Terms.Purpose.SLOT) {
            return new Releaser.Handover(release, UnaryOperator.identity(), () -> {});
        }
        // The facts may be worked out again on a state that has changed, and the news must be of the one that was sent.
        AtomicReference<State> before = new AtomicReference<>(terms.state());
        UnaryOperator<State> facts = state -> {
            before.set(ofRound.apply(state));
            return Mishaps.afterRun(ending.applyTo(requireNonNull(before.get())), ending, lease.node(), failure);
        };
        return new Releaser.Handover(
                release.withState(terms.stateText(), facts.apply(terms.state()).text()),
                facts,
                () -> reportNews(lease, ending, requireNonNull(before.get()), failure));
    }

    private void reportNews(ActiveLease lease, Ending ending, State before, @Nullable Throwable failure) {
        Optional.ofNullable(ending.overrun(before))
                .ifPresent(tick -> listeners.publish(new RunEvent.Overran(lease.job(), lease, tick)));
        Optional.ofNullable(ending.gaveUp(before)).ifPresent(event -> listeners.publish(event.withFailure(failure)));
    }

    private static @Nullable Ledger ledgerAfter(ActiveLease lease, Releaser.Handover handover, Ending ending) {
        Ledger held = lease.terms.ledger();
        return held == null
                ? null
                : Ledger.written(
                        handover.release().applyTo(held.record(), ending.endedAt()),
                        handover.facts().apply(held.state()));
    }

    /** Without a release the tick would look abandoned, and a job that hangs would be run again. */
    private void timedOut(ActiveLease lease) {
        releaser.eventually(handoverOf(lease, endingOf(lease, Outcome.TIMED_OUT), UnaryOperator.identity(), null));
    }

    private void forget(ActiveLease lease) {
        keeper.remove(lease);
        ActiveLease.Ending work = lease.forget();
        if (work.last()) {
            // The observers may hand work to the application's scheduler, which the deadline thread must not.
            signals.cancellations()
                    .execute(() -> announce(lease, lease.age(), new RunEnd(work.outcome(), null, null, null)));
        }
    }

    private RunEnd announce(ActiveLease lease, Duration took, RunEnd end) {
        try {
            if (lease.isRun()) {
                listeners.publish(new RunEvent.Finished(lease.job(), lease, end.outcome(), took, end.failure()));
            }
            tell(lease, observer -> observer.ended(lease, end));
            return end;
        } finally {
            admission.leave();
        }
    }

    void tell(ActiveLease lease, Consumer<RunObserver> news) {
        if (lease.isRun()) {
            observers.forEach(news);
        }
    }
}
