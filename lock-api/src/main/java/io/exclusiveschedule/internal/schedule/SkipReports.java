package io.exclusiveschedule.internal.schedule;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.internal.lease.ActiveLease;
import io.exclusiveschedule.internal.lease.Leases;
import io.exclusiveschedule.internal.record.Schedule;

/** Reports the firings of one job that led to no run on this node. */
record SkipReports(Leases leases, JobPlans plans, JobState state) {

    /** Reports the firing that is waiting, if there is one. */
    void answer(SkipReason reason) {
        Machine.Fired firing = state.apply(Machine::answered).firing();
        if (!leases.provider().recordsEveryTick()) {
            // A node that keeps no record may have run it meanwhile.
            state.apply(Machine::withoutTick);
        }
        if (!firing.unanswered()) {
            return;
        }
        if (plans.hasCronFired() || reason == SkipReason.STORE_FAILURE) {
            leases.skipped(plans.spec, reason);
        } else {
            skipUnlessRunHere(reason);
        }
    }

    /** Answers an interval's firing, and returns true, if a run or the interval's own wake-up makes it needless. */
    boolean answerIfNeedless(Schedule interval) {
        ActiveLease lease = state.running;
        boolean runsHere = lease != null && lease.isHeld();
        // This node's own run has cost a period. A fixed delay never falls due in a run.
        if (runsHere
                && interval.kind() == Firing.Kind.FIXED_RATE
                && requireNonNull(lease).age().compareTo(interval.interval()) > 0) {
            leases.skipped(plans.spec, SkipReason.HELD);
            return true;
        }
        if (runsHere
                || state.machine()
                        .wakesWithin(interval.interval(), leases.workers().nanoTime())) {
            skipUnlessRunHere(SkipReason.TICK_SERVED);
            return true;
        }
        return false;
    }

    // The scheduler's timer and the interval's own wake-up are out of step, which on the node that runs is no skip.
    private void skipUnlessRunHere(SkipReason reason) {
        Known known = state.machine().known();
        LockRecord record = known == null ? null : known.ledger().record();
        LockRecord.SchedulePart last = record == null ? null : record.schedule();
        SkipReason why =
                record == null ? reason : record.obstacle(state.storeTime()).orElse(reason);
        boolean runsHere = last != null
                && last.node().equals(leases.node())
                && (why == SkipReason.TICK_SERVED || state.isRunning());
        if (!runsHere) {
            leases.skipped(plans.spec, why);
        }
    }
}
