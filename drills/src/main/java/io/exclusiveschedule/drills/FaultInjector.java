package io.exclusiveschedule.drills;

import io.exclusiveschedule.drills.history.Event;
import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.Fault;
import io.exclusiveschedule.drills.history.Job;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Carries out one planned fault at a time, and undoes it. */
record FaultInjector(Cluster cluster, Store store, Journal journal) {

    private static final long BEFORE_TICK = 400;

    void inject(Strike strike) throws IOException, InterruptedException {
        Thread.sleep(strike.pause());
        Node node = aim(strike);
        Thread.sleep(strike.delay());
        Fault fault = strike.fault();
        String victim = fault == Fault.RESTART || fault == Fault.WIPE ? Event.STORE : node.name;
        journal.add(victim, Kind.FAULT, fault.name());
        switch (fault) {
            case KILL -> {
                node.kill();
                cluster.replace(node);
            }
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
            case RESTART -> restartStore(strike.crash() ? store::crash : store::stop, strike);
            case WIPE -> restartStore(store::wipeAndCrash, strike);
        }
        journal.add(victim, Kind.HEAL, fault.name());
    }

    private Node aim(Strike strike) throws InterruptedException {
        cluster.awaitUp(2);
        List<Job> jobs = strike.aim().jobs;
        if (strike.aim() == Strike.Aim.NEXT_TICK) {
            long soonest = journal.now() + BEFORE_TICK;
            Thread.sleep(
                    jobs.stream().mapToLong(job -> job.tickAfter(soonest)).min().orElseThrow() - soonest);
        } else {
            Pace.within(Duration.ofSeconds(6), () -> holder(jobs).isPresent());
        }
        List<Node> up = cluster.awaitUp(1);
        Optional<String> holder = holder(jobs);
        return up.stream()
                .filter(node -> holder.equals(Optional.of(node.name)))
                .findAny()
                .orElse(up.get(strike.lane() % up.size()));
    }

    private Optional<String> holder(List<Job> jobs) {
        return jobs.stream().flatMap(job -> journal.holderOf(job).stream()).findFirst();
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
            node.kill();
            cluster.replace(node);
        } else {
            node.skewClock(0);
        }
    }

    /** With the time that a server takes to start, some outages are shorter than the lease and some longer. */
    private void restartStore(Runnable ending, Strike strike) throws InterruptedException {
        ending.run();
        Thread.sleep(strike.duration() - Job.LEASE);
        store.startAgain();
    }
}
