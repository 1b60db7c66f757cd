package io.exclusiveschedule.internal.schedule;

import io.exclusiveschedule.ClockSkewException;
import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.lease.Admitted;
import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.lease.RunStarts;
import io.exclusiveschedule.internal.record.Due;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Step;
import io.exclusiveschedule.internal.record.UnreadableStateException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes those steps of a job's {@link Machine} that need the store, and tells the machine the answers. */
final class StoreSteps {

    private static final Logger log = LoggerFactory.getLogger(ExclusiveRunner.class);

    /** Enough for a read, a few notes and a few lost races. What is still due after that goes round again. */
    private static final int MOST_STEPS_IN_A_ROW = 8;

    private final Leases leases;
    private final JobPlans plans;
    private final JobState state;
    private final SkipReports skips;
    private final BooleanSupplier isActive;
    private final BiConsumer<Ledger, Instant> onRecord;
    private final Runnable onOutage;
    private final AtomicBoolean warnedOfZone = new AtomicBoolean();

    StoreSteps(SkipReports skips, BooleanSupplier isActive, BiConsumer<Ledger, Instant> onRecord, Runnable onOutage) {
        this.leases = skips.leases();
        this.plans = skips.plans();
        this.state = skips.state();
        this.skips = skips;
        this.isActive = isActive;
        this.onRecord = onRecord;
        this.onOutage = onOutage;
    }

    /** Runs on the job's thread, until the job has a run or must wait. */
    Admitted admit(LockSpec asked) {
        if (plans.kind == Plan.Kind.UNCOUNTED) {
            state.apply(Machine::began);
            Admitted admitted = leases.admit(asked, Firing.direct());
            if (admitted.failure() != null) {
                onOutage.run();
            }
            return admitted;
        }
        if (state.isRunning()) {
            return Admitted.not(SkipReason.HELD);
        }
        return leases.pauses().refuse(plans.spec) ? standBy(SkipReason.PAUSED) : claimWhatIsDue(plans.spec);
    }

    private Admitted claimWhatIsDue(LockSpec spec) {
        boolean fresh = false;
        for (int i = 0; i < MOST_STEPS_IN_A_ROW && isActive.getAsBoolean(); i++) {
            Step step = state.machine().next(plans.inForce(), leases.workers().nanoTime(), fresh);
            if (step instanceof Step.Wait wait) {
                return Admitted.not(wait.reason());
            }
            if (step instanceof Step.Note note) {
                fresh = write(note);
            } else if (step instanceof Step.Start start && (fresh || !leases.isTooFarAhead(start, state.storeTime()))) {
                leases.checkClock(spec, start, state.storeTime());
                RunStarts.Answer answer = leases.claim(Map.of(spec, start)).get(0);
                if (answer.isGranted()) {
                    return begin(start, answer.begin());
                }
                if (answer.refusedBy().isEmpty()) {
                    return standBy(SkipReason.HELD);
                }
                learn(answer.refusedBy().get(), null, answer.refusedBy().get().time());
                fresh = true;
            } else {
                StoreSnapshot snapshot = leases.records().read(plans.recordNames());
                learn(snapshot, plans.leader, snapshot.time());
                fresh = true;
            }
        }
        return Admitted.not(SkipReason.HELD);
    }

    private Admitted begin(Step.Start start, Admitted admitted) {
        state.apply(Machine::began);
        if (admitted.failure() != null) {
            onOutage.run();
            state.applyNow(Machine::failed);
        } else if (admitted.run() != null && start.cause() != Due.Cause.TICK) {
            log.info(
                    "\"{}\" is running its {} tick {}, attempt {}",
                    plans.spec.job(),
                    switch (start.cause()) {
                        case RETRY, ASKED -> "failed";
                        case RERUN -> "abandoned";
                        case TICK, CATCH_UP -> "missed";
                    },
                    start.tick(),
                    start.ledger().attempts());
        }
        return admitted;
    }

    private Admitted standBy(SkipReason reason) {
        skips.answer(reason);
        state.applyNow(Machine::declined);
        return Admitted.not(reason);
    }

    /** Returns whether the record is now known. */
    boolean write(Step.Note note) {
        Optional<Ledger> written = leases.records().write(note.ledger());
        if (written.isEmpty()) {
            state.apply(Machine::outdated);
            return false;
        }
        learn(written.get(), state.storeTime());
        Optional.ofNullable(note.gaveUp()).ifPresent(leases::report);
        return true;
    }

    /** @param leader null if the snapshot was not asked for the leader's record */
    void learn(StoreSnapshot snapshot, @Nullable String leader, Instant time) {
        LockSpec spec = plans.spec;
        Plan plan = plans.inForce();
        Ledger ledger = Ledger.in(snapshot, spec.name(), spec.job());
        Ledger ofLeader = leader == null ? null : Ledger.in(snapshot, leader, leader);
        state.applyNow((before, now) -> before.learned(plan, ledger, ofLeader, time, now));
        onRecord.accept(ledger, time);
        if (plan.timetable().sameLocalTimeAs(ledger.state()) != null && !warnedOfZone.getAndSet(true)) {
            log.warn(
                    "\"{}\" last ran by the clocks of {}, which is not its zone on this node. Each local time runs once, in"
                            + " whichever zone comes first. Set the zone of its schedule",
                    spec.job(),
                    ledger.state().get(Fact.ZONE));
        }
    }

    /** A record that this node has written. */
    void learn(Ledger ledger, Instant time) {
        Plan plan = plans.inForce();
        state.applyNow((before, now) -> before.learned(plan, ledger, null, time, now));
    }

    void failed(RuntimeException failure) {
        report(RunEvent.Step.ACQUIRE, failure);
        if (failure instanceof ClockSkewException) {
            state.apply(Machine::withoutTick);
        } else if (!(failure instanceof UnreadableStateException)) {
            onOutage.run();
        }
        state.applyNow(Machine::failed);
    }

    void report(RunEvent.Step step, RuntimeException failure) {
        leases.report(new RunEvent.StoreFailed(plans.spec.job(), step, failure));
        skips.answer(SkipReason.STORE_FAILURE);
    }
}
