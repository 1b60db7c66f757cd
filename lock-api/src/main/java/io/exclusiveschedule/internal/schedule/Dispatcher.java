package io.exclusiveschedule.internal.schedule;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.ClockSkewException;
import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.lease.ActiveLease;
import io.exclusiveschedule.internal.lease.Admitted;
import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.lease.Loop;
import io.exclusiveschedule.internal.lease.RunStarts;
import io.exclusiveschedule.internal.lease.Workers;
import io.exclusiveschedule.internal.record.Due;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Schedule;
import io.exclusiveschedule.internal.record.Step;
import io.exclusiveschedule.internal.record.UnreadableStateException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Drives one job's {@link Machine}: gives it the events, and does the I/O that it asks for.
 *
 * <p>In the background the dispatcher reads, takes notes and sleeps. When a run is due it calls the job, and what to run
 * is decided again as that call reaches its lock, on the thread that will do the work. So a call that waited in some
 * queue never brings an outdated tick, and one too many does no harm.
 */
public final class Dispatcher {

    private static final Logger log = LoggerFactory.getLogger(ExclusiveRunner.class);

    /** Enough for a read, a few notes and a few lost races. What is still due after that goes round again. */
    private static final int MOST_STEPS_IN_A_ROW = 8;

    private final Shared shared;
    private final Leases leases;
    private final Workers workers;
    private final Plan.Kind kind;
    private final @Nullable String leader;
    private final JobHost host;
    private final Consumer<Dispatcher> onCancel;
    private final List<Schedule> schedules = new CopyOnWriteArrayList<>();
    private final Set<Schedule> pastInitialDelay = ConcurrentHashMap.newKeySet();
    private final AtomicReference<Machine> machine;
    private final StorePoller.Subscription reading;
    private final Loop alarm;
    private final Parked parked = new Parked();
    private final AtomicBoolean warnedOfZone = new AtomicBoolean();
    private volatile LockSpec spec;
    private volatile @Nullable Plan latestPlan;
    private volatile @Nullable ActiveLease running;
    private volatile boolean deployed;
    private volatile boolean cancelled;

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
        this.spec = spec;
        this.kind = kind;
        this.leader = leader;
        this.host = host;
        this.onCancel = onCancel;
        this.machine = new AtomicReference<>(Machine.deployed(workers.nanoTime()));
        this.reading = shared.poller().subscribe(this::nextReading);
        this.alarm = new Loop(workers, shared.wakeUps(), () -> advance(false));
    }

    /** For a job with keys, that of its round. For a dynamic name, that of the latest call. */
    public LockSpec spec() {
        return spec;
    }

    public JobHost host() {
        return host;
    }

    /** Whether the job has been called and has yet to get its lock or be skipped. */
    public boolean isStarting() {
        Machine.Activity activity = machine.get().activity();
        return activity == Machine.Activity.CALLING || activity == Machine.Activity.ASKING;
    }

    /** With all schedules that have not been cancelled. */
    public Plan plan() {
        return new Plan(spec, kind, schedules(), leader, leases.provider().recordsEveryTick());
    }

    /** Those that have not been cancelled. */
    public List<Schedule> schedules() {
        return cancelled ? List.of() : schedules.stream().filter(host::isLive).toList();
    }

    public void add(Schedule schedule) {
        schedules.add(schedule);
    }

    /** All schedules have been added: puts them on record, and begins to watch for what needs making up. */
    public void deploy() {
        deployed = true;
        Plan plan = plan();
        if (plan.needsWatching() && kind != Plan.Kind.UNCOUNTED) {
            reading.every(plan.pollInterval());
        }
        if (kind == Plan.Kind.WHOLE || kind == Plan.Kind.KEYED) {
            reading.refresh();
        }
    }

    /** Gives the job other options under the same name and schedules. What it owes stays owed. */
    public void redeploy(LockSpec other) {
        spec = other;
        machine.updateAndGet(Machine::redeployed);
        deploy();
    }

    /** Nothing more is started, recovery included. A run in progress goes on. */
    public void cancel() {
        cancelled = true;
        alarm.cancelAlarm();
        reading.cancel();
        shared.gate().forget(parked);
        host.cancelled();
        onCancel.accept(this);
    }

    /** False once the job has been cancelled, or each of its schedules has. */
    public boolean isLive() {
        if (!cancelled && !schedules.isEmpty() && schedules().isEmpty()) {
            cancel();
        }
        return !cancelled;
    }

    /** Has the record read soon, because it is known or likely to have changed. */
    public void refresh() {
        machine.updateAndGet(Machine::outdated);
        advance(false);
    }

    /** Whether the open round stands in the way of the next tick. */
    public boolean isNextTickDue() {
        Machine now = machine.get();
        Known known = now.known();
        return known != null && Planner.isNextTickDue(inForce(), now.situation(known, workers.nanoTime()));
    }

    /** An operator's attempt, such as {@link ByHand#retry}, to be passed to the job as a firing's would be. */
    public Attempt byHand(BiFunction<Plan, Situation, Step> choice) {
        return unused -> leases.admit(spec, (ledger, now) -> choice.apply(plan(), Situation.of(ledger, now)));
    }

    /**
     * Called on the scheduler's thread, where the job then runs if it is due.
     *
     * @param tick null for an interval
     */
    public void fired(Schedule schedule, @Nullable Instant tick) {
        long now = workers.nanoTime();
        boolean timed = !pastInitialDelay.add(schedule) && tick == null && kind != Plan.Kind.UNCOUNTED;
        if (cancelled) {
            return;
        }
        if (timed && isOutlastedHere(schedule)) {
            leases.skipped(spec, SkipReason.HELD);
            return;
        }
        if (timed && (isRunning() || machine.get().wakesWithin(schedule.interval(), now))) {
            skipUnlessRunHere(SkipReason.TICK_SERVED);
            return;
        }
        if (machine.updateAndGet(before -> before.fired(tick, now)).activity() == Machine.Activity.ASKING) {
            return;
        }
        if (move(Machine.Activity.IDLE, Machine.Activity.CALLING)) {
            call();
        }
    }

    void started(ActiveLease lease) {
        lease.ledger().ifPresent(ledger -> {
            running = lease;
            learn(ledger, null, lease.storeTime());
        });
    }

    void ended(ActiveLease lease, @Nullable Ledger after) {
        running = lease.equals(running) ? null : running;
        // A follower's leader may have gone on meanwhile.
        if (after != null && leader == null) {
            learn(after, null, lease.storeTime());
            advance(false);
        } else if (lease.ledger().isPresent() || isWaitingForLock()) {
            refresh();
        }
    }

    boolean follows(String job) {
        return job.equals(leader);
    }

    // Only then is a direct call's end worth a read. Otherwise the next claim finds out.
    private boolean isWaitingForLock() {
        Known known = machine.get().known();
        return known != null && known.wasHeld();
    }

    /** Does what the machine asks for, short of the run itself. It never blocks. */
    private void advance(boolean fresh) {
        long now = workers.nanoTime();
        Machine before = machine.get();
        if (!isActive() || before.isOccupied(now)) {
            if (isActive() && before.activity() == Machine.Activity.RESTING) {
                alarm.wakeBy(before.until());
            }
            return;
        }
        if (isRunning()) {
            answer(SkipReason.HELD);
            return;
        }
        if (kind == Plan.Kind.UNCOUNTED && !before.firing().unanswered()) {
            return;
        }
        Step step = kind == Plan.Kind.UNCOUNTED ? null : before.next(inForce(), now, fresh);
        if (step instanceof Step.Wait wait) {
            if (!machine.compareAndSet(before, before.sleeping(wait))) {
                advance(fresh);
                return;
            }
            answer(wait.reason());
            Optional.ofNullable(wait.until())
                    .ifPresent(time -> alarm.wakeBy(before.sleeping(wait).until()));
        } else if (step instanceof Step.Read) {
            reading.refresh();
        } else if (!shared.gate().isOpenFor(parked)) {
            shared.gate().park(parked);
        } else if (step instanceof Step.Note note) {
            if (move(before.activity(), Machine.Activity.ASKING)) {
                shared.notes().execute(() -> asking(() -> write(note)));
            }
        } else if (move(before.activity(), Machine.Activity.CALLING) && !host.offer(this::call)) {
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
        machine.updateAndGet(
                before -> before.activity() == Machine.Activity.ASKING ? before : before.failed(workers.nanoTime()));
        advance(false);
    }

    /** Talks to the store as the one thread that may, and then goes on. The call answers whether its news is fresh. */
    private void asking(BooleanSupplier call) {
        boolean fresh = false;
        try {
            fresh = call.getAsBoolean();
        } catch (RuntimeException failure) {
            failed(RunEvent.Step.ACQUIRE, failure);
        } catch (Error fatal) {
            machine.updateAndGet(before -> before.failed(workers.nanoTime()));
            throw fatal;
        } finally {
            move(Machine.Activity.ASKING, Machine.Activity.IDLE);
            advance(fresh);
        }
    }

    /** Takes the machine's steps on the job's thread, until it has a run or must wait. */
    private Admitted steps() {
        boolean fresh = false;
        for (int i = 0; i < MOST_STEPS_IN_A_ROW && isActive(); i++) {
            Machine before = machine.get();
            Step step = before.next(inForce(), workers.nanoTime(), fresh);
            if (step instanceof Step.Wait wait) {
                return Admitted.not(wait.reason());
            }
            if (step instanceof Step.Note note) {
                fresh = write(note);
            } else if (step instanceof Step.Start start && (fresh || !leases.isTooFarAhead(start, storeTime()))) {
                leases.checkClock(spec, start, storeTime());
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
                StoreSnapshot snapshot = leases.records().read(names());
                learn(snapshot, leader, snapshot.time());
                fresh = true;
            }
        }
        return Admitted.not(SkipReason.HELD);
    }

    private Admitted begin(Step.Start start, Admitted admitted) {
        machine.updateAndGet(Machine::began);
        if (admitted.failure() != null) {
            shared.gate().failed(parked);
            machine.updateAndGet(before -> before.failed(workers.nanoTime()));
        } else if (admitted.run() != null && start.cause() != Due.Cause.TICK) {
            log.info(
                    "\"{}\" is running its {} tick {}, attempt {}",
                    spec.job(),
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
        answer(reason);
        machine.updateAndGet(before -> before.declined(workers.nanoTime()));
        return Admitted.not(reason);
    }

    /** Returns whether the record is now known. */
    private boolean write(Step.Note note) {
        Optional<Ledger> written = leases.records().write(note.ledger());
        if (written.isEmpty()) {
            machine.updateAndGet(Machine::outdated);
            return false;
        }
        learn(written.get(), null, storeTime());
        Optional.ofNullable(note.gaveUp()).ifPresent(leases::report);
        return true;
    }

    private StorePoller.Reading nextReading() {
        Known asked = machine.get().known();
        return new StorePoller.Reading(names(), (snapshot, time) -> read(snapshot, time, asked), failure -> {
            leases.report(new RunEvent.StoreFailed(spec.job(), RunEvent.Step.READ, failure));
            answerFailure();
        });
    }

    @SuppressWarnings("ReferenceEquality") // Whatever was learned while the read was on its way is newer.
    private void read(StoreSnapshot snapshot, Instant time, @Nullable Known asked) {
        Machine now = machine.get();
        if (now.known() != asked || now.activity() == Machine.Activity.ASKING) {
            // The leader's news may be in this reading alone.
            machine.updateAndGet(before -> leader == null ? before : before.outdated());
            advance(false);
            return;
        }
        try {
            learn(snapshot, leader, time);
        } catch (UnreadableStateException damage) {
            failed(RunEvent.Step.ACQUIRE, damage);
        }
        advance(true);
    }

    private void learn(StoreSnapshot snapshot, @Nullable String withLeader, Instant time) {
        Ledger ledger = Ledger.in(snapshot, spec.name(), spec.job());
        learn(ledger, withLeader == null ? null : Ledger.in(snapshot, withLeader, withLeader), time);
        shared.seen().accept(ledger, time);
        if (isActive()) {
            host.seen(ledger, time);
        }
        if (inForce().timetable().sameLocalTimeAs(ledger.state()) != null && !warnedOfZone.getAndSet(true)) {
            log.warn(
                    "\"{}\" last ran by the clocks of {}, which is not its zone on this node. Each local time runs once, in"
                            + " whichever zone comes first. Set the zone of its schedule",
                    spec.job(),
                    ledger.state().get(Fact.ZONE));
        }
    }

    private void learn(Ledger ledger, @Nullable Ledger ofLeader, Instant time) {
        Plan plan = inForce();
        long now = workers.nanoTime();
        machine.updateAndGet(before -> before.learned(plan, ledger, ofLeader, time, now));
    }

    private void failed(RunEvent.Step step, RuntimeException failure) {
        leases.report(new RunEvent.StoreFailed(spec.job(), step, failure));
        answerFailure();
        if (failure instanceof ClockSkewException) {
            machine.updateAndGet(Machine::withoutTick);
        } else if (!(failure instanceof UnreadableStateException)) {
            shared.gate().failed(parked);
        }
        machine.updateAndGet(before -> before.failed(workers.nanoTime()));
    }

    private void answerFailure() {
        answer(SkipReason.STORE_FAILURE);
    }

    /** Reports a firing that is waiting as skipped. */
    private void answer(SkipReason reason) {
        Machine.Fired firing = machine.getAndUpdate(Machine::answered).firing();
        if (!leases.provider().recordsEveryTick()) {
            // A node that keeps no record may have run it meanwhile.
            machine.updateAndGet(Machine::withoutTick);
        }
        if (!firing.unanswered()) {
            return;
        }
        if (pastInitialDelay.stream().anyMatch(Schedule::isCron) || reason == SkipReason.STORE_FAILURE) {
            leases.skipped(spec, reason);
        } else {
            skipUnlessRunHere(reason);
        }
    }

    /** Whether this node's own run has taken so long that it costs a period. A delay never falls due in a run. */
    private boolean isOutlastedHere(Schedule schedule) {
        ActiveLease lease = running;
        return lease != null
                && lease.isHeld()
                && schedule.kind() == Firing.Kind.FIXED_RATE
                && lease.age().compareTo(schedule.interval()) > 0;
    }

    // The scheduler's timer and the interval's own wake-up are out of step, which on the node that runs is no skip.
    private void skipUnlessRunHere(SkipReason reason) {
        Known known = machine.get().known();
        LockRecord record = known == null ? null : known.ledger().record();
        LockRecord.SchedulePart last = record == null ? null : record.schedule();
        SkipReason why = record == null ? reason : record.obstacle(storeTime()).orElse(reason);
        boolean runsHere =
                last != null && last.node().equals(leases.node()) && (why == SkipReason.TICK_SERVED || isRunning());
        if (!runsHere) {
            leases.skipped(spec, why);
        }
    }

    private boolean move(Machine.Activity from, Machine.Activity to) {
        return machine.getAndUpdate(before -> before.activity() == from ? before.doing(to) : before)
                        .activity()
                == from;
    }

    private Instant storeTime() {
        return requireNonNull(machine.get().known()).timeAt(workers.nanoTime());
    }

    private List<String> names() {
        return leader == null ? List.of(spec.name()) : List.of(spec.name(), leader);
    }

    private boolean isRunning() {
        ActiveLease lease = running;
        return lease != null && lease.isHeld();
    }

    private boolean isActive() {
        boolean begun = !pastInitialDelay.isEmpty() || (deployed && kind != Plan.Kind.DYNAMIC);
        return begun && isLive() && !leases.isShuttingDown();
    }

    /** Without the intervals whose initial delay has yet to pass. */
    private Plan inForce() {
        List<Schedule> inForce = new ArrayList<>(schedules);
        inForce.removeIf(
                schedule -> !host.isLive(schedule) || !(schedule.isCron() || pastInitialDelay.contains(schedule)));
        Plan plan = latestPlan;
        if (plan == null || !plan.spec().equals(spec) || !plan.schedules().equals(inForce)) {
            plan = new Plan(spec, kind, inForce, leader, leases.provider().recordsEveryTick());
            latestPlan = plan;
        }
        return plan;
    }

    /** Whatever is due when it arrives. */
    private final class Planned implements Attempt {

        volatile boolean arrived;

        @Override
        public Admitted start(LockSpec asked) {
            arrived = true;
            if (machine.getAndUpdate(before -> before.doing(Machine.Activity.ASKING))
                            .activity()
                    == Machine.Activity.ASKING) {
                return Admitted.not(SkipReason.HELD);
            }
            if (kind == Plan.Kind.DYNAMIC && !asked.name().equals(spec.name())) {
                spec = asked;
                running = null;
                machine.updateAndGet(before -> before.renamed(workers.nanoTime()));
            }
            AtomicReference<Admitted> result = new AtomicReference<>(Admitted.not(SkipReason.STORE_FAILURE));
            asking(() -> {
                if (!shared.gate().isOpenFor(parked)) {
                    shared.gate().park(parked);
                    return false;
                }
                result.set(admit(asked));
                return true;
            });
            return requireNonNull(result.get());
        }

        private Admitted admit(LockSpec asked) {
            if (kind == Plan.Kind.UNCOUNTED) {
                machine.updateAndGet(Machine::began);
                Admitted admitted = leases.admit(asked, Firing.direct());
                Optional.ofNullable(admitted.failure())
                        .ifPresent(failure -> shared.gate().failed(parked));
                return admitted;
            }
            if (isRunning()) {
                return Admitted.not(SkipReason.HELD);
            }
            return leases.pauses().refuse(spec) ? standBy(SkipReason.PAUSED) : steps();
        }

        @Override
        public void decline() {
            arrived = true;
            machine.updateAndGet(before -> {
                Machine declined = before.declined(workers.nanoTime());
                return before.activity() == Machine.Activity.ASKING ? declined.doing(before.activity()) : declined;
            });
        }
    }

    /** This job at the gate, while the store is known to fail. */
    private final class Parked implements OutageGate.Waiter {

        @Override
        public void testStore() {
            leases.probe(spec);
        }

        @Override
        public void stillFailing(RuntimeException failure) {
            if (machine.get().firing().unanswered()) {
                leases.report(new RunEvent.StoreFailed(spec.job(), RunEvent.Step.ACQUIRE, failure));
                answerFailure();
            }
        }

        @Override
        public void proceed() {
            advance(false);
        }
    }
}
