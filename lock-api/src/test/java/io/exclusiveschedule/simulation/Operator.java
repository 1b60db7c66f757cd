package io.exclusiveschedule.simulation;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Window;
import io.exclusiveschedule.internal.keys.KeyRules;
import io.exclusiveschedule.internal.keys.KeyState;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Orders;
import io.exclusiveschedule.internal.record.Records;
import io.exclusiveschedule.internal.record.Step;
import io.exclusiveschedule.internal.record.Timetable;
import io.exclusiveschedule.internal.schedule.ByHand;
import io.exclusiveschedule.internal.schedule.Plan;
import io.exclusiveschedule.internal.schedule.Situation;
import io.exclusiveschedule.simulation.Story.Order;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** Does to the job what the endpoint would, and what other code of the application would. */
final class Operator {

    private final Story story;
    private final SimulatedStore store;
    private final SimulatedNode node;
    private final LockSpec lock;
    private final SimulatedNode.SimulatedJob job;
    private final Timetable timetable;

    /** Acts on the job as a whole, or on the key if one is given. */
    Operator(Story story, SimulatedStore store, SimulatedNode node, String key) {
        this.story = story;
        this.store = store;
        this.node = node;
        this.job = node.jobs.get(Options.JOB);
        this.lock = key == null ? job.dispatcher.spec() : story.options.spec().withKey(key);
        this.timetable = job.dispatcher.plan().timetable();
    }

    void pause() {
        if (apply(lock, (ledger, now) -> Orders.pause(ledger, now, "operator")).happened()) {
            record(Order.Kind.PAUSE, Instant.EPOCH);
        }
    }

    void resume() {
        if (apply(lock, (ledger, now) -> Orders.resume(ledger, now, timetable)).happened()) {
            record(Order.Kind.RESUME, Instant.EPOCH);
        }
    }

    void stop() {
        Records.Change change = apply(lock, Orders::stop);
        if (change.happened() && change.before().leaseOfTick() != null) {
            record(Order.Kind.STOP, change.before().tick());
        }
    }

    void release() {
        Ledger before = read(lock);
        if (asking(() -> node.leases.forceRelease(lock)) && before.leaseOfTick() != null) {
            record(Order.Kind.STOP, before.tick());
        }
        node.cluster.recordChanged(lock);
    }

    void retry() {
        if (lock.key().isEmpty()) {
            start(Order.Kind.RETRY, ByHand::retry);
            return;
        }
        Ledger round = read(job.dispatcher.spec());
        Ledger key = read(lock);
        KeyState state = new KeyRules(story.options.spec(), timetable, round)
                .standing(lock.key().get(), key, null, story.now())
                .state();
        if (round.isRound()
                && state != KeyState.DONE
                && !round.record().paused()
                && key.record().obstacle(story.now()).isEmpty()) {
            apply(lock, (ledger, now) -> Orders.askKey(ledger, round, now));
            apply(job.dispatcher.spec(), Orders::askRound);
            record(Order.Kind.RETRY, round.tick());
        }
    }

    void run() {
        if (story.options.spec().everyTick()) {
            retry();
        } else if (lock.key().isEmpty() && story.options.keys() > 0) {
            start(Order.Kind.REPEAT, ByHand::allKeys);
        } else {
            call();
        }
    }

    void skip() {
        Instant through = story.options.tickAt(story.now().minus(story.options.period()));
        if (story.options.spec().everyTick()) {
            apply(lock, (ledger, now) -> Orders.skip(ledger, through, now));
            if (lock.key().isPresent()) {
                apply(job.dispatcher.spec(), Orders::askRound);
            }
            record(Order.Kind.SKIP, through);
        }
    }

    void call() {
        if (lock.key().isPresent() || story.options.keys() == 0) {
            Optional.ofNullable(node.leases.admit(lock, Firing.direct()).run()).ifPresent(run -> node.work(run, false));
        }
    }

    void backfill() {
        Instant tick = story.options.tickAt(Story.START).minus(story.options.period());
        Window window = Window.of(tick.minus(story.options.period()), tick);
        if (story.options.isCron() && (lock.key().isPresent() || story.options.keys() == 0)) {
            Optional.ofNullable(node.leases
                            .admitBackfill(lock.withLockAtLeastFor(Duration.ZERO), window)
                            .run())
                    .ifPresent(run -> node.work(run, true));
        }
    }

    private void start(Order.Kind kind, BiFunction<Plan, Situation, Step> choice) {
        if (asking(() -> job.start(job.dispatcher.byHand(choice)))) {
            record(kind, store.record(lock.name()).schedule().tick());
        }
    }

    private Ledger read(LockSpec of) {
        return Ledger.in(store.records.read(List.of(of.name())), of.name(), of.job());
    }

    private Records.Change apply(LockSpec to, Records.Rule rule) {
        Records.Change change = asking(() -> node.leases.records().apply(to.name(), to.job(), rule));
        node.cluster.recordChanged(to);
        return change;
    }

    private <T> T asking(Supplier<T> call) {
        store.operatorIsAsking = true;
        try {
            return call.get();
        } finally {
            store.operatorIsAsking = false;
        }
    }

    private void record(Order.Kind kind, Instant tick) {
        story.orders.add(new Order(kind, lock.name(), tick, story.now()));
        story.note("operator", kind, lock.name(), tick);
    }
}
