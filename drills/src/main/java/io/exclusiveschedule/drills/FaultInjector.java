package io.exclusiveschedule.drills;

import io.exclusiveschedule.drills.history.Event;
import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.Fault;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.history.Order;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Carries out planned faults, and undoes them. Two threads may do so at once, if one has only brief faults. */
final class FaultInjector {

    private static final long LONG_OUTAGE_EXTRA = 4_000;
    private static final Duration CLOCK_STEP = Duration.ofMinutes(10);
    private static final List<Job> PAUSED = List.of(Job.PULSE, Job.POLL, Job.REPORT, Job.CHARGE, Job.BILL, Job.BILLING);
    private static final List<Job> STOPPED = List.of(Job.INVOICE, Job.CHARGE, Job.IMPORT, Job.BILLING);

    private final Cluster cluster;
    private final Store store;
    private final Journal journal;
    private final Victims victims;
    private final ReadWriteLock turns = new ReentrantReadWriteLock(true);

    FaultInjector(Cluster cluster, Store store, Journal journal) {
        this.cluster = cluster;
        this.store = store;
        this.journal = journal;
        this.victims = new Victims(cluster, journal);
    }

    void inject(Strike strike) throws IOException, InterruptedException, SQLException {
        boolean alone = strike.fault() == Fault.ALL_DOWN || strike.fault() == Fault.CLOCK_STEP;
        var turn = alone ? turns.writeLock() : turns.readLock();
        turn.lock();
        try {
            // A lease that an earlier fault left behind would last until the clock is put right.
            Thread.sleep(strike.fault() == Fault.CLOCK_STEP ? 2 * Job.LEASE : strike.pause());
            Node node = switch (strike.fault()) {
                case PAUSE -> victims.operator(strike.lane());
                case STOP -> victims.holderOf(STOPPED, strike);
                default -> victims.aim(strike);
            };
            carryOut(strike, node);
            victims.spare(node);
        } finally {
            turn.unlock();
        }
    }

    private void carryOut(Strike strike, Node node) throws IOException, InterruptedException, SQLException {
        Fault fault = strike.fault();
        String victim = fault.strikesAll() ? Event.STORE : node.name;
        journal.add(victim, Kind.FAULT, fault.name());
        switch (fault) {
            case KILL -> kill(node);
            case TERMINATE -> {
                node.terminate();
                cluster.replace(node);
            }
            case FREEZE -> {
                node.signal("STOP");
                Thread.sleep(strike.duration());
                node.signal("CONT");
            }
            case SILENT_LINK -> breakLink(node, node.link::goSilent, strike);
            case LOST_REPLIES -> breakLink(node, node.link::dropReplies, strike);
            case CLOCK_SKEW -> skewClock(node, strike);
            case STRANDED -> strand(node, strike);
            case PAUSE -> pause(node, strike);
            case STOP -> stop(node, strike);
            case ALL_DOWN -> cluster.killAllFor(strike.duration() + LONG_OUTAGE_EXTRA);
            case STEP_DOWN -> store.locks.stepDown();
            case FAILOVER, LOSSY_FAILOVER -> restartStore(true, strike.duration());
            case RESTART -> restartStore(strike.crash(), strike.duration() - Job.LEASE);
            case LONG_OUTAGE -> restartStore(strike.crash(), strike.duration() + LONG_OUTAGE_EXTRA);
            case HELD_WRITES -> store.locks.holdWrites(strike.duration());
            case CLOCK_STEP -> stepStoreClock();
            case WIPE -> {
                store.locks.wipe();
                restartStore(true, strike.duration() - Job.LEASE);
            }
        }
        journal.add(victim, Kind.HEAL, fault.name());
    }

    private void kill(Node node) throws IOException, InterruptedException {
        node.kill();
        cluster.replace(node);
    }

    /** The pause is to outlive the node that took the order, and any node can end it. */
    private void pause(Node node, Strike strike) throws IOException, InterruptedException {
        Job job = PAUSED.get(strike.lane() % PAUSED.size());
        node.order(Order.Action.PAUSE, job);
        if (strike.crash()) {
            kill(node);
        }
        Thread.sleep(strike.duration());
        for (int pick = strike.lane(); !order(pick, Order.Action.RESUME, job); pick++) {
            Thread.sleep(Fault.TIME_IN_FLIGHT);
        }
    }

    /** Neither a failure nor the holder's death may bring the tick back before the retry. */
    private void stop(Node holder, Strike strike) throws IOException, InterruptedException {
        Job job = victims.running(STOPPED).orElse(STOPPED.get(0));
        order(strike.lane(), Order.Action.STOP, job);
        if (strike.crash()) {
            kill(holder);
        }
        Thread.sleep(strike.duration());
        order(strike.lane() + 1, Order.Action.RETRY, job);
    }

    private boolean order(int pick, Order.Action action, Job job) throws IOException, InterruptedException {
        Node node = victims.operator(pick);
        boolean done = node.order(action, job);
        victims.spare(node);
        return done;
    }

    private static void breakLink(Node node, Runnable breakage, Strike strike) throws InterruptedException {
        breakage.run();
        Thread.sleep(strike.duration());
        node.link.heal();
    }

    private void skewClock(Node node, Strike strike) throws IOException, InterruptedException {
        node.skewClock(strike.skew());
        Thread.sleep(strike.duration());
        if (strike.skew() == Strike.A_YEAR) {
            // Spring's cron trigger never steps back, so with its clock put right this node would wait for a year.
            kill(node);
        } else {
            node.skewClock(0);
        }
    }

    /**
     * Lasts until the node has got past them by itself. Then they are cut, as TCP's keep-alive would in the end, which
     * frees the application's own calls.
     */
    private void strand(Node node, Strike strike) throws InterruptedException {
        long since = journal.now() + Fault.TIME_IN_FLIGHT;
        node.link.strandConnections();
        Thread.sleep(strike.duration());
        Pace.within(
                Duration.ofMillis(Fault.TIME_TO_RECONNECT - strike.duration()),
                () -> journal.hasSince(
                        since,
                        event -> event.kind() == Kind.ANSWER && event.node().equals(node.name)));
        node.link.cutConnections();
    }

    /** Putting it right is a jump ahead, which no promise covers, so the store is down for a lease and an interval. */
    private void stepStoreClock() throws IOException, InterruptedException {
        store.clock().setBack(CLOCK_STEP);
        Thread.sleep(Fault.TIME_BEHIND);
        store.locks.stop();
        store.clock().setBack(Duration.ZERO);
        Thread.sleep(Math.max(Job.LEASE, Job.BEAT.interval()));
        store.locks.startAgain();
    }

    /** With the time that a server takes to start, some restarts are shorter than the lease and some longer. */
    private void restartStore(boolean crash, long down) throws InterruptedException {
        if (crash) {
            store.locks.crash();
        } else {
            store.locks.stop();
        }
        Thread.sleep(down);
        store.locks.startAgain();
    }
}
