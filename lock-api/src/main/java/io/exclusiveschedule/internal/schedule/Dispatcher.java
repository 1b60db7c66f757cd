package io.exclusiveschedule.internal.schedule;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.lease.ActiveLease;
import io.exclusiveschedule.internal.lease.Admitted;
import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.lease.Loop;
import io.exclusiveschedule.internal.lease.Workers;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Schedule;
import io.exclusiveschedule.internal.record.Step;
import io.exclusiveschedule.internal.record.UnreadableStateException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Drives one job's {@link Machine}: gives it the events, and sees to it that its steps are taken.
 *
 * <p>In the background the dispatcher reads, takes notes and sleeps. When a run is due it calls the job, and what to run
 * is decided again as that call reaches its lock, on the thread that will do the work. So a call that waited in some
 * queue never brings an outdated tick, and one too many does no harm.
 */
public final class Dispatcher {

    private final Shared shared;
    private final Leases leases;
    private final Workers workers;
    private final JobHost host;
    private final Consumer<Dispatcher> onCancel;
    private final JobPlans plans;
    private final JobState state;
    private final SkipReports skips;
    private final StoreSteps store;
    private final StorePoller.Subscription reading;
    private final Loop alarm;
    private final Parked parked = new Parked();
    private volatile boolean deployed;
    private volatile boolean cancelled;
    private volatile Runnable backfill = () -> {};

    Dispatcher(
            Shared shared,
            LockSpec spec,
            Plan.Kind kind,
            @Nullable String leader,
            JobHost host,
            Consumer<Dispatcher> onCancel) {
        this.shared = shared;
        this.leases = shared.leases();
        this.workers = leases.workers();
        this.host = host;
        this.onCancel = onCancel;
        this.plans = new JobPlans(spec, kind, leader, host, leases.provider().recordsEveryTick());
        this.state = new JobState(workers);
        this.skips = new SkipReports(leases, plans, state);
        this.store = new StoreSteps(
                skips, this::isActive, this::seen, () -> shared.gate().failed(parked));
        this.reading = shared.poller().subscribe(this::nextReading);
        this.alarm = new Loop(workers, shared.wakeUps(), () -> advance(false));
    }

    /** For a job with keys, that of its round. For a dynamic name, that of the latest call. */
    public LockSpec spec() {
        return plans.spec;
    }

    public JobHost host() {
        return host;
    }

    /** Whether the job has been called and has yet to get its lock or be skipped. */
    public boolean isStarting() {
        Machine.Activity activity = state.machine().activity();
        return activity == Machine.Activity.CALLING || activity == Machine.Activity.ASKING;
    }

    /** With all schedules that have not been cancelled. */
    public Plan plan() {
        return plans.with(schedules());
    }

    /** Those that have not been cancelled. */
    public List<Schedule> schedules() {
        return cancelled ? List.of() : plans.liveSchedules();
    }

    public void add(Schedule schedule) {
        plans.add(schedule);
    }

    /** All schedules have been added: puts them on record, and begins to watch for what needs making up. */
    public void deploy() {
        deployed = true;
        Plan plan = plan();
        if (plan.needsWatching() && plans.kind != Plan.Kind.UNCOUNTED) {
            reading.every(plan.pollInterval());
        }
        if (plans.kind == Plan.Kind.WHOLE || plans.kind == Plan.Kind.KEYED) {
            reading.refresh();
        }
    }

    /** Gives the job other options under the same name and schedules. What it owes stays owed. */
    public void redeploy(LockSpec other) {
        plans.spec = other;
        state.apply(Machine::redeployed);
        deploy();
    }

    /** Nothing more is started, recovery included. A run in progress goes on. */
    public void cancel() {
        cancelled = true;
        alarm.cancelAlarm();
        reading.cancel();
        shared.gate().forget(parked);
        host.cancelled();
        backfill.run();
        onCancel.accept(this);
    }

    /** Names the way to wake the job's backfill, which has to give its slot back when the job is cancelled. */
    public void wakeOnCancel(Runnable backfill) {
        this.backfill = backfill;
    }

    /** False once the job has been cancelled, or each of its schedules has. */
    public boolean isLive() {
        if (!cancelled && plans.areAllCancelled()) {
            cancel();
        }
        return !cancelled;
    }

    /** Has the record read soon, because it is known or likely to have changed. */
    public void refresh() {
        state.apply(Machine::outdated);
        advance(false);
    }

    /** Whether the open round, as its walk has last read it, stands in the way of the next tick. */
    public boolean isNextTickDue(Ledger round) {
        Machine now = state.machine();
        Known known = now.known();
        return known != null
                && Planner.isNextTickDue(
                        plans.inForce(),
                        now.situation(known, workers.nanoTime()).with(round));
    }

    /** An operator's attempt, such as {@link ByHand#retry}, to be passed to the job as a firing's would be. */
    public Attempt byHand(BiFunction<Plan, Situation, Step> choice) {
        return unused -> leases.admit(plans.spec, (ledger, now) -> choice.apply(plan(), Situation.of(ledger, now)));
    }

    /**
     * Called on the scheduler's thread, where the job then runs if it is due.
     *
     * @param tick null for an interval
     */
    public void fired(Schedule schedule, @Nullable Instant tick) {
        boolean timed = !plans.noteFiring(schedule) && tick == null && plans.kind != Plan.Kind.UNCOUNTED;
        if (cancelled || (timed && skips.answerIfNeedless(schedule))) {
            return;
        }
        state.applyNow((before, now) -> before.fired(tick, now));
        if (state.move(Machine.Activity.IDLE, Machine.Activity.CALLING)) {
            call();
        }
    }

    void started(ActiveLease lease) {
        lease.ledger().ifPresent(ledger -> {
            state.running = lease;
            store.learn(ledger, lease.storeTime());
        });
    }

    void ended(ActiveLease lease, @Nullable Ledger after) {
        state.running = lease.equals(state.running) ? null : state.running;
        // A follower's leader may have gone on meanwhile.
        if (after != null && plans.leader == null) {
            store.learn(after, lease.storeTime());
            advance(false);
        } else if (lease.ledger().isPresent() || isWaitingForLock()) {
            refresh();
        }
    }

    boolean follows(String job) {
        return job.equals(plans.leader);
    }

    // Only then is a direct call's end worth a read. Otherwise the next claim finds out.
    private boolean isWaitingForLock() {
        Known known = state.machine().known();
        return known != null && known.wasHeld();
    }

    /** Does what the machine asks for, short of the run itself. It never blocks. */
    private void advance(boolean fresh) {
        long now = workers.nanoTime();
        Machine before = state.machine();
        if (!isActive() || before.isOccupied(now)) {
            if (isActive() && before.activity() == Machine.Activity.RESTING) {
                alarm.wakeBy(before.until());
            }
            return;
        }
        if (state.isRunning()) {
            skips.answer(SkipReason.HELD);
            return;
        }
        if (plans.kind == Plan.Kind.UNCOUNTED && !before.firing().unanswered()) {
            return;
        }
        Step step = plans.kind == Plan.Kind.UNCOUNTED ? null : before.next(plans.inForce(), now, fresh);
        if (step instanceof Step.Wait wait) {
            if (!state.replace(before, before.sleeping(wait))) {
                advance(fresh);
                return;
            }
            skips.answer(wait.reason());
            Optional.ofNullable(wait.until())
                    .ifPresent(time -> alarm.wakeBy(before.sleeping(wait).until()));
        } else if (step instanceof Step.Read) {
            reading.refresh();
        } else if (!shared.gate().isOpenFor(parked)) {
            shared.gate().park(parked);
        } else if (step instanceof Step.Note note) {
            if (state.move(before.activity(), Machine.Activity.ASKING)) {
                shared.notes().execute(() -> asking(() -> store.write(note)));
            }
        } else if (state.move(before.activity(), Machine.Activity.CALLING) && !host.offer(this::call)) {
            rest();
        }
    }

    private void call() {
        Planned attempt = new Planned();
        try {
            if (isActive()) {
                host.call(attempt);
            }
        } catch (RuntimeException | Error failure) {
            // It never reached its lock, because its executor was full for instance.
            if (!attempt.arrived) {
                rest();
            }
            throw failure;
        }
    }

    private void rest() {
        state.apply(
                before -> before.activity() == Machine.Activity.ASKING ? before : before.failed(workers.nanoTime()));
        advance(false);
    }

    /** Talks to the store as the one thread that may, and then goes on. The call answers whether its news is fresh. */
    private void asking(BooleanSupplier call) {
        boolean fresh = false;
        try {
            fresh = call.getAsBoolean();
        } catch (RuntimeException failure) {
            store.failed(failure);
        } catch (Error fatal) {
            state.applyNow(Machine::failed);
            throw fatal;
        } finally {
            state.move(Machine.Activity.ASKING, Machine.Activity.IDLE);
            advance(fresh);
        }
    }

    private StorePoller.Reading nextReading() {
        Known asked = state.machine().known();
        return new StorePoller.Reading(
                plans.recordNames(),
                (snapshot, time) -> read(snapshot, time, asked),
                failure -> store.report(RunEvent.Step.READ, failure));
    }

    @SuppressWarnings("ReferenceEquality") // Whatever was learned while the read was on its way is newer.
    private void read(StoreSnapshot snapshot, Instant time, @Nullable Known asked) {
        Machine now = state.machine();
        if (now.known() != asked || now.activity() == Machine.Activity.ASKING) {
            // The leader's news may be in this reading alone.
            state.apply(before -> plans.leader == null ? before : before.outdated());
            advance(false);
            return;
        }
        try {
            store.learn(snapshot, plans.leader, time);
        } catch (UnreadableStateException damage) {
            store.failed(damage);
        }
        advance(true);
    }

    private void seen(Ledger ledger, Instant time) {
        if (isActive()) {
            host.seen(ledger, time);
        }
    }

    private boolean isActive() {
        boolean begun = plans.hasFired() || (deployed && plans.kind != Plan.Kind.DYNAMIC);
        return begun && isLive() && !leases.isShuttingDown();
    }

    /** Whatever is due when it arrives. */
    private final class Planned implements Attempt {

        volatile boolean arrived;

        @Override
        public Admitted start(LockSpec asked) {
            arrived = true;
            if (state.apply(before -> before.doing(Machine.Activity.ASKING)).activity() == Machine.Activity.ASKING) {
                return Admitted.not(SkipReason.HELD);
            }
            if (plans.kind == Plan.Kind.DYNAMIC && !asked.name().equals(plans.spec.name())) {
                plans.spec = asked;
                state.running = null;
                state.applyNow(Machine::renamed);
            }
            AtomicReference<Admitted> result = new AtomicReference<>(Admitted.not(SkipReason.STORE_FAILURE));
            asking(() -> {
                if (!shared.gate().isOpenFor(parked)) {
                    shared.gate().park(parked);
                    return false;
                }
                result.set(store.admit(asked));
                return true;
            });
            return requireNonNull(result.get());
        }

        @Override
        public void decline() {
            arrived = true;
            state.apply(before -> {
                Machine declined = before.declined(workers.nanoTime());
                return before.activity() == Machine.Activity.ASKING ? declined.doing(before.activity()) : declined;
            });
        }
    }

    /** This job at the gate, while the store is known to fail. */
    private final class Parked implements OutageGate.Waiter {

        @Override
        public void testStore() {
            leases.probe(plans.spec);
        }

        @Override
        public void stillFailing(RuntimeException failure) {
            if (state.machine().firing().unanswered()) {
                store.report(RunEvent.Step.ACQUIRE, failure);
            }
        }

        @Override
        public void proceed() {
            advance(false);
        }
    }
}
