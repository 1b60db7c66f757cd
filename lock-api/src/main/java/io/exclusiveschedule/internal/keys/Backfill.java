package io.exclusiveschedule.internal.keys;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.Window;
import io.exclusiveschedule.internal.lease.ActiveLease;
import io.exclusiveschedule.internal.lease.ActiveRun;
import io.exclusiveschedule.internal.lease.Admitted;
import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.lease.Loop;
import io.exclusiveschedule.internal.lease.RunEnd;
import io.exclusiveschedule.internal.lease.RunStarts;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.schedule.Attempt;
import io.exclusiveschedule.internal.schedule.Dispatcher;
import io.exclusiveschedule.internal.schedule.Plan;
import io.exclusiveschedule.internal.schedule.Planner;
import io.exclusiveschedule.internal.schedule.Situation;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs past ticks by hand on this node: one locked run at a time, oldest tick first, and for each tick key by key. It
 * changes no fact of any record, and before each run it gives way to whatever the schedule has due.
 *
 * <p>From start to end it holds a slot. That keeps a second backfill out on every node, and is where an operator's stop
 * finds it, even between two runs.
 */
public final class Backfill {

    private static final Logger log = LoggerFactory.getLogger(ExclusiveRunner.class);
    private static final long PAUSE = Duration.ofSeconds(1).toNanos();

    private final Dispatcher dispatcher;
    private final Leases leases;
    private final Work work;
    private final ActiveRun slot;
    private final Loop loop;
    private final AtomicBoolean over = new AtomicBoolean();

    /** How many runs have succeeded, which is also the number of the next. */
    private volatile long done;

    private volatile boolean calling;
    private volatile @Nullable ActiveRun running;

    /**
     * What is to be run.
     *
     * @param askedAt by the store's clock. Ticks that come later are the schedule's
     * @param keys empty for a job without keys
     * @param rounds null for such a job
     * @param caller calls such a job, as its scheduler would
     */
    public record Work(
            List<Instant> ticks,
            Instant askedAt,
            List<KeyList.Key> keys,
            @Nullable Rounds rounds,
            Caller caller) {

        public long runs() {
            return ticks.size() * runsPerTick();
        }

        long runsPerTick() {
            return rounds == null ? 1 : keys.size();
        }
    }

    /** Passes on what the job throws. */
    public interface Caller {
        void call(Attempt attempt) throws Throwable;
    }

    private Backfill(Dispatcher dispatcher, Leases leases, Work work, ActiveRun slot) {
        this.dispatcher = dispatcher;
        this.leases = leases;
        this.work = work;
        this.slot = slot;
        this.loop = new Loop(leases.workers(), leases.workers().newPool("backfill", 1), this::step);
    }

    /** Returns at once: false if another backfill has the slot. */
    public static boolean start(Dispatcher dispatcher, Leases leases, Work work, LockSpec slot) {
        RunStarts.Answer answer = leases.claimSlots(List.of(slot)).get(0);
        if (!answer.isGranted()) {
            return false;
        }
        ActiveRun held = answer.begin().run();
        if (held == null) {
            throw new LockStoreException("The lease of a backfill came too late to be used: try again");
        }
        Backfill backfill = new Backfill(dispatcher, leases, work, held);
        held.releaseInBackground(() -> dispatcher.wakeOnCancel(() -> {}), released -> {});
        held.lease().progress(0, work.runs());
        held.onInterrupt(backfill::windUp);
        dispatcher.wakeOnCancel(backfill.loop::wake);
        backfill.loop.wakeBy(leases.workers().nanoTime());
        return true;
    }

    private void step() {
        if (running != null || over.get()) {
            return;
        }
        if (done == work.runs() || reasonToEnd().isPresent()) {
            windUp();
        } else if (!calling) {
            call(new Turn());
        }
    }

    private Optional<String> reasonToEnd() {
        ActiveLease held = slot.lease();
        if (!dispatcher.isLive() || leases.isShuttingDown() || !held.node().equals(leases.node())) {
            return Optional.of("this node no longer has the job");
        }
        return Optional.of(held.isHeld() ? "an operator has stopped it" : "its lease is lost")
                .filter(reason -> held.shouldStop());
    }

    /** A run that is going on ends the backfill as it ends. At a shutdown it is cut short as any other. */
    private synchronized void windUp() {
        ActiveRun run = running;
        if (run == null) {
            end(reasonToEnd().orElse(""), null);
        } else if (!leases.isShuttingDown()) {
            run.stop();
        }
    }

    /** Returns false if the backfill has ended while the run was being claimed. */
    private synchronized boolean adopt(ActiveRun run) {
        running = run;
        return !over.get();
    }

    private void call(Turn turn) {
        calling = true;
        try {
            Rounds rounds = work.rounds;
            if (rounds == null) {
                work.caller.call(turn);
            } else if (!rounds.runAside(work.keys.get((int) (done % work.keys.size())), turn, turn::ended)) {
                later();
            }
        } catch (Throwable failure) {
            // What the job itself throws comes with the end of its run.
            if (turn.began) {
                return;
            }
            if (failure instanceof LockStoreException outage) {
                leases.report(new RunEvent.StoreFailed(dispatcher.spec().job(), RunEvent.Step.ACQUIRE, outage));
                later();
            } else {
                end("the job could not be called", failure);
            }
        }
    }

    private void later() {
        calling = false;
        loop.wakeBy(leases.workers().nanoTime() + PAUSE);
    }

    /** The reason counts only if there are runs left. */
    private void end(String why, @Nullable Throwable failure) {
        if (over.getAndSet(true)) {
            return;
        }
        slot.finish(null);
        long next = done;
        if (next == work.runs()) {
            log.info("The backfill of \"{}\" is done, through tick {}", dispatcher.spec(), tick(next - 1));
            return;
        }
        int ticksDone = (int) (next / work.runsPerTick());
        log.error(
                "The backfill of \"{}\" has ended at tick {}, because {}. {}",
                dispatcher.spec(),
                tick(next),
                why,
                ticksDone == 0 ? "No tick is done" : "The last tick done is " + work.ticks.get(ticksDone - 1),
                failure);
    }

    private Instant tick(long run) {
        return work.ticks.get((int) (run / work.runsPerTick()));
    }

    /** One try for the next run. */
    private final class Turn implements Attempt {

        volatile boolean began;

        @Override
        public Admitted start(LockSpec spec) {
            Admitted admitted = admit(spec.withLockAtLeastFor(Duration.ZERO));
            ActiveRun run = admitted.run();
            if (run != null && !adopt(run)) {
                run.stop();
                run.finish(null);
                return Admitted.not(SkipReason.HELD);
            }
            if (run != null) {
                began = true;
                run.releaseInBackground(() -> {}, this::ended);
                // Its work may never end.
                run.onLoss(() -> end("a run lost its lease", null));
            } else if (admitted.skipped() == SkipReason.PAUSED) {
                end("the job or its key is paused", null);
            } else {
                later();
            }
            return admitted;
        }

        private Admitted admit(LockSpec spec) {
            Plan plan = dispatcher.plan();
            StoreSnapshot read;
            try {
                read = leases.records()
                        .read(List.of(plan.spec().name(), slot.lease().name()));
            } catch (LockStoreException failure) {
                leases.report(new RunEvent.StoreFailed(spec.job(), RunEvent.Step.ACQUIRE, failure));
                return Admitted.not(SkipReason.STORE_FAILURE);
            }
            Ledger own = Ledger.in(read, plan.spec().name(), spec.job());
            if (own.record().paused()) {
                return Admitted.not(SkipReason.PAUSED);
            }
            // Short runs would get through many ticks before a renewal heard of the stop.
            if (Ledger.in(read, slot.lease().name(), spec.job()).record().stopRequested()) {
                slot.stop();
            }
            if (reasonToEnd().isPresent()
                    || own.record().obstacle(read.time()).isPresent()
                    || isLiveRunDue(plan, own, read.time())) {
                return Admitted.not(SkipReason.HELD);
            }
            Instant tick = tick(done);
            return leases.admitBackfill(
                    spec, Window.of(plan.timetable().latestBetween(Instant.EPOCH, tick.minusMillis(1)), tick));
        }

        private boolean isLiveRunDue(Plan plan, Ledger own, Instant now) {
            Situation situation = new Situation(own, null, now, now, work.askedAt, work.askedAt, null, now);
            return Planner.upcoming(plan, situation)
                    .filter(due -> !due.at().isAfter(now))
                    .isPresent();
        }

        @Override
        public void decline() {
            end("its condition is false on this node, or has failed", null);
        }

        @SuppressWarnings("NonAtomicVolatileUpdate") // One run ends at a time.
        void ended(@Nullable RunEnd run) {
            if (run == null || run.outcome() != Outcome.SUCCEEDED) {
                String cause = reasonToEnd().map(reason -> reason + ", and ").orElse("");
                end(cause + "a run ended as " + (run == null ? Outcome.NOT_STARTED : run.outcome()), null);
                return;
            }
            done = done + 1;
            slot.lease().progress(done, work.runs());
            if (done % work.runsPerTick() == 0) {
                // A node that dies can say nothing more.
                log.info("The backfill of \"{}\" has done tick {}", dispatcher.spec(), tick(done - 1));
            }
            running = null;
            calling = false;
            // By the alarm, so that a test's manual workers keep the order of all that is due at this moment.
            loop.wakeBy(leases.workers().nanoTime());
        }
    }
}
