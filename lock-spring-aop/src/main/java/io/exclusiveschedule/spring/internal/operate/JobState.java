package io.exclusiveschedule.spring.internal.operate;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.record.Due;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.schedule.Planner;
import io.exclusiveschedule.internal.schedule.Situation;
import io.exclusiveschedule.spring.internal.observe.JobWatch;
import io.exclusiveschedule.spring.internal.observe.Silence;
import io.exclusiveschedule.spring.internal.observe.WatchedJob;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * How a job stands at one moment of its store's time.
 *
 * @param next by this node's schedules
 * @param overdue zero for a job with dynamic names, which has no single last success
 */
public record JobState(
        Ledger ledger,
        Instant storeTime,
        boolean scheduled,
        Optional<Due> next,
        Duration overdue,
        Optional<Silence> silence) {

    public static JobState read(KnownJob job, JobWatch watch) {
        return of(job, watch, job.read(List.of(job.name())));
    }

    static JobState of(KnownJob job, JobWatch watch, StoreSnapshot snapshot) {
        Instant now = snapshot.time();
        Ledger ledger = job.ledgerIn(snapshot, job.name());
        WatchedJob watched = watch.of(job.store(), job.spec());
        watched.seen(ledger, now);
        Optional<Due> next = job.dispatchers().stream()
                .filter(running -> !running.schedules().isEmpty())
                .flatMap(running -> Planner.upcoming(running.plan(), Situation.of(ledger, now)).stream())
                .min(Comparator.comparing(Due::at));
        return new JobState(
                ledger,
                now,
                !job.schedules().isEmpty(),
                next,
                job.hasDynamicName() ? Duration.ZERO : watched.overdue(),
                watched.silenceIn(ledger.record(), now));
    }

    /** Blank if the job has never run. */
    public LockRecord record() {
        return ledger.record();
    }

    /** Empty while the run goes on. A holder that died wrote no outcome, and counts as lost. */
    public static Optional<Outcome> outcomeOf(LockRecord record, Instant now) {
        return Optional.ofNullable(record.lease())
                .filter(lease -> !record.isHeld(now))
                .map(lease -> Objects.requireNonNullElse(lease.outcome(), Outcome.LOST));
    }
}
