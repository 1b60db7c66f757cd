package io.exclusiveschedule.internal.keys;

import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RunEvent;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.Window;
import io.exclusiveschedule.internal.lease.ActiveRun;
import io.exclusiveschedule.internal.lease.Admitted;
import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.lease.Loop;
import io.exclusiveschedule.internal.lease.RunObserver;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.schedule.Attempt;
import io.exclusiveschedule.internal.schedule.Dispatcher;
import io.exclusiveschedule.internal.schedule.Plan;
import io.exclusiveschedule.internal.schedule.Planner;
import io.exclusiveschedule.internal.schedule.Situation;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs past ticks by hand on this node: one locked run at a time, oldest tick first, and for each tick key by key. It
 * changes no fact of any record, and before each run it gives way to whatever the schedule has due.
 */
public final class Backfill {

    private static final Logger log = LoggerFactory.getLogger(ExclusiveRunner.class);
    private static final long PAUSE = Duration.ofSeconds(1).toNanos();

    private final Dispatcher dispatcher;
    private final Leases leases;
    private final Work work;
    private final String node;
    private final Loop loop;
    private final AtomicBoolean over = new AtomicBoolean();

    /** How many runs have succeeded, which is also the number of the next. */
    private volatile long done;

    private volatile boolean calling;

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

    public Backfill(Dispatcher dispatcher, Leases leases, Work work) {
        this.dispatcher = dispatcher;
        this.leases = leases;
        this.work = work;
        this.node = leases.node();
        this.loop = new Loop(leases.workers(), leases.workers().newPool("backfill", 1), this::step);
    }

    /** Returns at once. */
    public void start() {
        loop.wakeBy(leases.workers().nanoTime());
    }

    /** Whether it has yet to end, and this node can go on with it. */
    public boolean isGoing() {
        return !over.get() && dispatcher.isLive() && !leases.isShuttingDown() && node.equals(leases.node());
    }

    private void step() {
        if (calling || over.get()) {
            return;
        }
        if (done == work.runs()) {
            log.info("The backfill of \"{}\" is done, through tick {}", dispatcher.spec(), tick(done - 1));
            over.set(true);
        } else if (!isGoing()) {
            end("this node no longer has the job", null);
        } else {
            call(new Turn());
        }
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
            if (!turn.began) {
                end("the job could not be called", failure);
            }
        }
    }

    private void later() {
        calling = false;
        loop.wakeBy(leases.workers().nanoTime() + PAUSE);
    }

    private void end(String why, @Nullable Throwable failure) {
        long ticksDone = done / work.runsPerTick();
        if (!over.getAndSet(true)) {
            log.error(
                    "The backfill of \"{}\" has ended at tick {}, because {}. {}",
                    dispatcher.spec(),
                    tick(done),
                    why,
                    ticksDone == 0 ? "No tick is done" : "The last tick done is " + work.ticks.get((int) ticksDone - 1),
                    failure);
        }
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
            if (run != null) {
                began = true;
                run.releaseInBackground(() -> {}, this::ended);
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
                read = leases.records().read(List.of(plan.spec().name()));
            } catch (LockStoreException failure) {
                leases.report(new RunEvent.StoreFailed(spec.job(), RunEvent.Step.ACQUIRE, failure));
                return Admitted.not(SkipReason.STORE_FAILURE);
            }
            Ledger own = Ledger.in(read, plan.spec().name(), spec.job());
            if (own.record().paused()) {
                return Admitted.not(SkipReason.PAUSED);
            }
            if (own.record().obstacle(read.time()).isPresent() || isLiveRunDue(plan, own, read.time())) {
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
        void ended(RunObserver.@Nullable RunEnd run) {
            if (run == null || run.outcome() != Outcome.SUCCEEDED) {
                end("a run ended as " + (run == null ? Outcome.NOT_STARTED : run.outcome()), null);
                return;
            }
            done = done + 1;
            if (done % work.runsPerTick() == 0) {
                // A node that dies can say nothing more.
                log.info("The backfill of \"{}\" has done tick {}", dispatcher.spec(), tick(done - 1));
            }
            calling = false;
            // By the alarm, so that a test's manual workers keep the order of all that is due at this moment.
            loop.wakeBy(leases.workers().nanoTime());
        }
    }
}
