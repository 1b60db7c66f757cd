package io.exclusiveschedule.spring.internal.operate;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.internal.record.Orders;
import io.exclusiveschedule.internal.record.Records;
import io.exclusiveschedule.internal.record.Timetable;
import io.exclusiveschedule.spring.internal.observe.JobWatch;
import io.exclusiveschedule.spring.internal.observe.WatchedJob;
import io.exclusiveschedule.spring.internal.runtime.Store;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The operations that write a record: of a job, or of one of its keys or dynamic names. They act on the whole cluster. */
public final class JobControl {

    private static final int LONGEST_CALLER = 200;

    private final KnownJobs jobs;
    private final JobWatch watch;

    public JobControl(KnownJobs jobs, JobWatch watch) {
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
        holdOtherLocks(target, true);
    }

    public void resume(Target target) {
        requireKnown(target);
        Timetable timetable = target.job().store().scheduler().timetableOf(target.spec());
        target.apply((ledger, now) -> Orders.resume(ledger, now, timetable));
        holdOtherLocks(target, false);
    }

    /** Returns false if nobody holds the lock. */
    boolean stop(Target target) {
        requireOneLock(target);
        Records.Change change = target.apply(Orders::stop);
        return change.before().record().isHeld(change.at());
    }

    /** Returns false if nobody holds the lock. */
    boolean release(Target target) {
        requireOneLock(target);
        Store store = target.job().store();
        boolean held = target.job().ask(() -> store.leases().forceRelease(target.spec()));
        store.scheduler().recordChanged(target.spec());
        return held;
    }

    /** Returns false if there was nothing to clear. For a whole job, its silenced keys and names are reset too. */
    public boolean reset(Target target) {
        KnownJob job = target.job();
        requireKnown(target);
        boolean hasParts =
                target.isWholeJob() && (job.hasDynamicName() || job.forEach().isPresent());
        Records.Rule rule = mayLowerTicks(target) ? Orders::reset : Orders::endWait;
        Records.Change change = target.apply(rule);
        boolean cleared = change.happened() | (hasParts && resetParts(job, rule));
        if (target.isWholeJob()) {
            watch.of(job.store(), job.spec()).seen(change.after(), change.at());
        }
        return cleared;
    }

    // A key whose tick fell below that of its round would run in that round again.
    private static boolean mayLowerTicks(Target target) {
        if (target.job().forEach().isEmpty()) {
            return true;
        }
        LockRecord round = target.isWholeJob() ? target.read().records().get(target.lock()) : null;
        LockRecord.SchedulePart last = round == null ? null : round.schedule();
        return last != null && last.finishedAt() != null;
    }

    private boolean resetParts(KnownJob job, Records.Rule rule) {
        WatchedJob watched = watch.of(job.store(), job.spec());
        String prefix = job.hasDynamicName() ? NameTemplate.prefix(job.name()) : RecordNames.keyPrefix(job.name());
        Records records = job.store().leases().records();
        AtomicBoolean cleared = new AtomicBoolean();
        return job.ask(() -> {
            records.visit(job.name(), prefix, (record, now) -> {
                if (watched.silenceIn(record, now).isPresent()
                        && records.apply(record.name(), job.name(), rule).happened()) {
                    cleared.set(true);
                }
                return true;
            });
            return cleared.get();
        });
    }

    // Other nodes hear within seconds. This one must not let a call through once it has answered.
    private static void holdOtherLocks(Target target, boolean paused) {
        if (target.isWholeJob()) {
            target.job().store().leases().pauses().set(target.lock(), paused);
        }
    }

    private void requirePossibleName(Target target) {
        String template = target.job().name();
        if (jobs.has(target.lock())) {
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
        requireKnown(target);
    }

    private static void requireKnown(Target target) {
        if (target.isWholeJob() || target.hasRecord()) {
            return;
        }
        if (target.key() == null) {
            throw target.noRecord();
        }
        target.requireListed();
    }
}
