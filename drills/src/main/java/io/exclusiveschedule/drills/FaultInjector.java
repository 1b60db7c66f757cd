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
import java.util.Optional;

/** Carries out one planned fault at a time, and undoes it. */
record FaultInjector(Cluster cluster, Store store, Journal journal) {

    private static final long BEFORE_TICK = 400;
    private static final long LONG_OUTAGE_EXTRA = 4_000;
    private static final Duration CLOCK_STEP = Duration.ofMinutes(10);
    private static final Duration LONGEST_AIMING = Duration.ofSeconds(6);
    private static final List<Job> PAUSED = List.of(Job.PULSE, Job.POLL, Job.REPORT, Job.CHARGE, Job.BILL, Job.BILLING);
    private static final List<Job> STOPPED = List.of(Job.INVOICE, Job.CHARGE, Job.IMPORT, Job.BILLING);

    void inject(Strike strike) throws IOException, InterruptedException, SQLException {
        // A lease that an earlier fault left behind would last until the clock is put right.
        Thread.sleep(strike.fault() == Fault.CLOCK_STEP ? 2 * Job.LEASE : strike.pause());
        Fault fault = strike.fault();
        Node node = switch (fault) {
            case PAUSE -> cluster.current(strike.lane());
            case STOP -> aimAtHolder(STOPPED, strike);
            default -> aim(strike);
        };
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

    private Node aim(Strike strike) throws InterruptedException {
        cluster.awaitUp(2);
        List<Job> jobs = strike.aim().jobs;
        if (strike.aim() == Strike.Aim.JUST_COMMITTED) {
            return named(journal.next(LONGEST_AIMING, event -> event.kind() == Kind.COMMITTED).map(Event::node), strike);
        }
        if (strike.aim() == Strike.Aim.NEXT_TICK) {
            long soonest = journal.now() + BEFORE_TICK;
            long tick = jobs.stream().mapToLong(job -> job.tickAfter(soonest)).min().orElseThrow();
            Thread.sleep(tick - soonest + strike.delay());
            return named(Optional.empty(), strike);
        }
        Node holder = aimAtHolder(jobs, strike);
        Thread.sleep(strike.delay());
        return holder;
    }

    private Node aimAtHolder(List<Job> jobs, Strike strike) throws InterruptedException {
        Pace.within(LONGEST_AIMING, () -> running(jobs).isPresent());
        return named(running(jobs).flatMap(journal::holderOf), strike);
    }

    private Node named(Optional<String> name, Strike strike) throws InterruptedException {
        List<Node> up = cluster.awaitUp(1);
        return up.stream()
                .filter(node -> name.equals(Optional.of(node.name)))
                .findAny()
                .orElse(up.get(strike.lane() % up.size()));
    }

    private Optional<Job> running(List<Job> jobs) {
        return jobs.stream().filter(job -> journal.holderOf(job).isPresent()).findFirst();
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
        for (int pick = strike.lane() + 1; !cluster.current(pick).order(Order.Action.RESUME, job); pick++) {
            Thread.sleep(Fault.TIME_IN_FLIGHT);
        }
    }

    /** Neither a failure nor the holder's death may bring the tick back before the retry. */
    private void stop(Node holder, Strike strike) throws IOException, InterruptedException {
        Job job = running(STOPPED).orElse(STOPPED.get(0));
        cluster.current(strike.lane()).order(Order.Action.STOP, job);
        if (strike.crash()) {
            kill(holder);
        }
        Thread.sleep(strike.duration());
        cluster.current(strike.lane() + 1).order(Order.Action.RETRY, job);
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
                                event -> event.kind() == Kind.ANSWER
                                        && event.node().equals(node.name)));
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
