package io.exclusiveschedule.spring.internal.operate;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Orders;
import io.exclusiveschedule.internal.record.Records;
import io.exclusiveschedule.internal.record.Timetable;
import io.exclusiveschedule.internal.schedule.Plan;
import io.exclusiveschedule.internal.status.LockSnapshot;
import io.exclusiveschedule.internal.status.Parts;
import io.exclusiveschedule.internal.status.Silence;
import io.exclusiveschedule.spring.internal.observe.JobWatch;
import io.exclusiveschedule.spring.internal.runtime.Store;
import io.exclusiveschedule.spring.internal.trigger.GivenEntries;
import io.exclusiveschedule.spring.internal.trigger.KnownJob;
import io.exclusiveschedule.spring.internal.trigger.KnownJobs;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The operations that write a record: of a job, or of one of its keys or dynamic names. They act on the whole cluster. */
public final class JobControl {

    private static final int LONGEST_CALLER = 200;

    private final KnownJobs jobs;
    private final JobWatch watch;

    JobControl(KnownJobs jobs, JobWatch watch) {
        this.jobs = jobs;
        this.watch = watch;
    }

    /** A name that has never run can be paused ahead of its first run, if the job could have it. */
    public void pause(Target target, @Nullable String by) {
        if (target.key() != null) {
            target.requireListed();
        } else if (!target.isWholeJob() && !target.hasRecord()) {
            requirePossibleName(target);
        }
        String caller = by == null || by.isBlank() ? null : Refusal.shortened(by.strip(), LONGEST_CALLER);
        target.apply((ledger, now) -> Orders.pause(ledger, now, caller));
        pauseChanged(target, true);
    }

    public void resume(Target target) {
        target.requireKnown();
        if (target.isWholeJob()) {
            target.job().entries().ifPresent(entries -> skipPausedTicks(target, entries));
        }
        Timetable timetable = target.job().store().scheduler().timetableOf(target.spec());
        target.apply((ledger, now) -> Orders.resume(ledger, now, timetable));
        pauseChanged(target, false);
    }

    /** The entries' own records know nothing of the job's pause, so they would catch up on it. */
    private static void skipPausedTicks(Target job, GivenEntries entries) {
        LockSnapshot own = job.read();
        if (!own.record().paused()) {
            return;
        }
        Instant before = own.ledger().state().time(Fact.PAUSED_AT).minusMillis(1);
        entries.all().map(entry -> entry.dispatcher().plan()).forEach(plan -> {
            Instant tick = plan.timetable().latestBetween(before, own.now());
            if (tick != null) {
                job.part(plan.spec().name(), null)
                        .apply((ledger, now) -> ledger.with(ledger.state().withAtLeast(Fact.SETTLED, tick)));
            }
        });
    }

    /** Also ends a backfill. Returns false if there was nothing to stop. */
    boolean stop(Target target) {
        target.requireKnown();
        boolean backfill = Backfills.stop(target);
        if (!backfill) {
            requireOneLock(target);
        }
        return target.apply(Orders::stop).foundItHeld() || backfill;
    }

    /** Returns false if nobody holds the lock. */
    boolean release(Target target) {
        target.requireKnown();
        requireOneLock(target);
        Store store = target.job().store();
        boolean held = store.leases().forceRelease(target.spec());
        store.scheduler().recordChanged(target.spec());
        return held;
    }

    /** Returns false if there was nothing to clear. For a whole job, its silenced keys and names are reset too. */
    public boolean reset(Target target) {
        KnownJob job = target.job();
        target.requireKnown();
        boolean hasParts =
                target.isWholeJob() && (job.hasDynamicName() || job.forEach().isPresent());
        Records.Rule rule = mayLowerTicks(target) ? Orders::reset : Orders::endWait;
        boolean cleared = target.apply(rule).happened();
        if (hasParts && resetParts(target, rule)) {
            cleared = true;
        }
        // So that the log says at once that the job is no longer held back.
        watch.read(job);
        return cleared;
    }

    // A key whose tick fell below that of its round would run in that round again.
    private static boolean mayLowerTicks(Target target) {
        if (target.job().forEach().isEmpty()) {
            return true;
        }
        LockRecord.SchedulePart last =
                target.isWholeJob() ? target.read().record().schedule() : null;
        return last != null && last.finishedAt() != null;
    }

    private static boolean resetParts(Target target, Records.Rule rule) {
        Plan plan = target.job().plan();
        AtomicBoolean cleared = new AtomicBoolean();
        target.records().visit(target.lock(), Parts.prefixOf(plan), (record, now) -> {
            if (Silence.in(record, now, plan.spec().lockAtLeastFor()).isPresent()
                    && target.records()
                            .apply(record.name(), target.lock(), rule)
                            .happened()) {
                cleared.set(true);
            }
            return true;
        });
        return cleared.get();
    }

    private void pauseChanged(Target target, boolean paused) {
        KnownJob job = target.job();
        if (target.isWholeJob()) {
            // Other nodes hear within seconds. This one must not let a call through once it has answered.
            job.store().leases().pauses().set(target.lock(), paused);
        } else {
            watch.watchlistOf(job).update(job.spec(), List.of(target.lock()));
        }
    }

    private void requirePossibleName(Target target) {
        String template = target.job().name();
        if (target.job().entries().isPresent()) {
            target.callable();
        }
        if (!jobs.named(target.lock()).isEmpty()) {
            throw Refusal.badRequest("\"" + target.lock() + "\" is a job of its own. Set job to that");
        }
        if (!NameTemplate.canGive(template, target.lock())) {
            throw Refusal.badRequest("\"" + template + "\" never gives the name \"" + target.lock()
                    + "\". Set name to the whole name of the lock, with the text around each #{...}");
        }
    }

    private static void requireOneLock(Target target) {
        if (target.isWholeJob() && target.job().hasDynamicName()) {
            throw Refusal.badRequest("\"" + target.lock() + "\" has a lock for each of its names. Set name to one");
        }
    }
}
