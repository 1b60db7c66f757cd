package io.exclusiveschedule.drills;

import io.exclusiveschedule.drills.history.Fault;
import io.exclusiveschedule.drills.history.Job;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;

/**
 * One planned fault. Times are milliseconds.
 *
 * @param fault what to do
 * @param pause the calm before it
 * @param aim when, and to whom
 * @param lane picks the victim among the nodes that are up if the aim names none, and the job of a pause
 * @param delay from sighting the aim to striking
 * @param duration how long a fault lasts that must be undone; always longer than the lease
 * @param crash whether a store that restarts is killed rather than stopped, or a node is killed after an operator's order
 * @param skew how far a clock jumps
 */
record Strike(Fault fault, long pause, Aim aim, int lane, long delay, long duration, boolean crash, long skew) {

    static final long A_YEAR = 365L * 24 * 60 * 60 * 1_000;

    /** A multiple of every small number of nodes or jobs, so that a lane picks each as often. */
    private static final int LANES = 60;

    private static final Set<Fault> BRIEF =
            Set.of(Fault.FREEZE, Fault.SILENT_LINK, Fault.LOST_REPLIES, Fault.CLOCK_SKEW);

    /** A fault that hits an idle node shows little, so each waits for its moment. */
    enum Aim {
        POLL_HOLDER(Job.POLL),
        LEDGER_HOLDER(Job.LEDGER),
        RECOVERED_HOLDER(Job.INVOICE, Job.REPORT),
        LATER_JOBS_HOLDER(Job.EXPORT, Job.CHARGE, Job.SYNC),
        KEY_HOLDER(Job.BILL, Job.TALLY),
        CHUNK_HOLDER(Job.IMPORT),
        SLOT_HOLDER(Job.SHIP),
        BILLING_HOLDER(Job.BILLING),
        /** The node that has just committed an invoice, before it can release the key. */
        JUST_COMMITTED(Job.BILLING),
        /** Any node, just before one of these jobs fires. */
        NEXT_TICK(Job.INVOICE, Job.CHARGE, Job.IMPORT, Job.SHIP);

        @SuppressWarnings("ImmutableEnumChecker")
        final List<Job> jobs;

        Aim(Job... jobs) {
            this.jobs = List.of(jobs);
        }
    }

    /** Whether it strikes one node, leaves its JVM alive and ends by itself, so that it can go beside other faults. */
    boolean isBrief() {
        return BRIEF.contains(fault) && !(fault == Fault.CLOCK_SKEW && skew == A_YEAR);
    }

    /**
     * Deals the faults in shuffled rounds of one of each kind. Only every third round ends JVMs, and every sixth all at
     * once, because starting them is most of a drill's cost.
     */
    static List<Strike> plan(long seed, int count, Backend backend, Set<Variant> variants) {
        Random random = new Random(seed);
        List<Strike> plan = new ArrayList<>();
        for (int number = 0; plan.size() < count; number++) {
            List<Fault> round = round(number, backend, variants);
            Collections.shuffle(round, random);
            for (Fault fault : round) {
                boolean wipe = random.nextInt(3) == 0 && fault == Fault.RESTART && backend.isLoneRedis();
                Aim aim = Aim.values()[random.nextInt(Aim.values().length)];
                plan.add(new Strike(
                        wipe ? Fault.WIPE : fault,
                        random.nextLong(800),
                        fault == Fault.KILL && number % 6 == 0 ? Aim.JUST_COMMITTED : aim,
                        random.nextInt(LANES),
                        random.nextLong(300),
                        random.nextLong(Job.LEASE + 100, 2 * Job.LEASE),
                        random.nextInt(fault.strikesAll() ? 2 : 8) == 0,
                        random.nextInt(24) == 0 ? A_YEAR : random.nextLong(-3_000, 3_000)));
            }
        }
        return plan.subList(0, count);
    }

    private static List<Fault> round(int number, Backend backend, Set<Variant> variants) {
        List<Fault> round = new ArrayList<>(List.of(Fault.FREEZE, Fault.CLOCK_SKEW, Fault.PAUSE));
        if (backend.failsOver()) {
            // The members of a group tell clients their addresses, so no link can be put between them.
            Fault failover = backend == Backend.REDIS_CLUSTER ? Fault.LOSSY_FAILOVER : Fault.FAILOVER;
            round.addAll(List.of(Fault.STEP_DOWN, Fault.STEP_DOWN, failover));
        } else {
            round.addAll(List.of(
                    Fault.SILENT_LINK,
                    Fault.LOST_REPLIES,
                    Fault.STRANDED,
                    Fault.RESTART,
                    Fault.LONG_OUTAGE,
                    Fault.HELD_WRITES));
        }
        if (variants.contains(Variant.OVERLAP)) {
            round.addAll(round.stream().filter(BRIEF::contains).toList());
        }
        // Beside released nodes, a stop is not promised to hold.
        if (!variants.contains(Variant.MIXED)) {
            round.add(Fault.STOP);
        }
        if (number % 3 == 0) {
            round.addAll(List.of(Fault.KILL, Fault.TERMINATE));
        }
        if (number % 6 == 1) {
            round.add(Fault.ALL_DOWN);
        }
        if (number % 2 == 0 && variants.contains(Variant.CLOCK_STEPS)) {
            round.add(Fault.CLOCK_STEP);
        }
        return round;
    }
}
