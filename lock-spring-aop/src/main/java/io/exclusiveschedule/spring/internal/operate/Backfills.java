package io.exclusiveschedule.spring.internal.operate;

import static java.util.stream.Collectors.toMap;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.StoreSnapshot;
import io.exclusiveschedule.internal.keys.Backfill;
import io.exclusiveschedule.internal.keys.KeyList;
import io.exclusiveschedule.internal.record.Due;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Orders;
import io.exclusiveschedule.internal.record.Times;
import io.exclusiveschedule.internal.record.Timetable;
import io.exclusiveschedule.internal.schedule.Dispatcher;
import io.exclusiveschedule.internal.schedule.Plan;
import io.exclusiveschedule.internal.schedule.Planner;
import io.exclusiveschedule.internal.schedule.Situation;
import io.exclusiveschedule.internal.status.LockSnapshot;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.runtime.Tick;
import io.exclusiveschedule.spring.internal.trigger.KnownJob;
import io.exclusiveschedule.spring.internal.trigger.RunningJob;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Checks a wish to run past ticks, and starts it on this node. */
public final class Backfills {

    private static final int MOST_TICKS = 10_000;

    private Backfills() {}

    /**
     * Starts nothing unless all of it can be started.
     *
     * @param keys none for all. For a job of {@code scheduleAll}, that of one entry
     * @param preview whether only to check and count
     */
    public static TickRuns start(Target wanted, Instant from, Instant to, List<String> keys, boolean preview) {
        KnownJob job = wanted.job();
        if (job.entries().isPresent() && wanted.isWholeJob() && keys.size() == 1) {
            return start(wanted.part(job.entries().get().lockOf(keys.get(0)), null), from, to, List.of(), preview);
        }
        RunningJob host = wanted.callable();
        Dispatcher dispatcher = host.dispatcher();
        Plan plan = dispatcher.plan();
        LockSnapshot own = wanted.read();
        List<Instant> ticks = ticksOf(plan, from, to, own.now());
        List<KeyList.Key> listed = keys.isEmpty() && job.forEach().isEmpty() ? List.of() : wanted.listed(keys);
        Backfill.Work work = new Backfill.Work(
                ticks,
                own.now(),
                listed,
                host.rounds(),
                attempt -> host.asTask(() -> {
                    host.deliver(Tick.of(attempt));
                    return null;
                }));
        refuseObstacles(wanted, own, work);
        refuseOwed(wanted, plan, own, work);

        // A request that is sent twice must not do the work twice, whichever nodes it reaches.
        if (preview
                ? !going(job, List.of(wanted.lock())).isEmpty()
                : !Backfill.start(dispatcher, job.store().leases(), work, slotOf(job, wanted.lock()))) {
            throw Refusal.conflict("A backfill of \"" + wanted.lock() + "\" is going on. Wait for it, or end it with"
                    + " stop. If its node has died, it ends within lockAtMostFor");
        }
        return new TickRuns(work.runs(), ticks.size(), ticks.get(0), ticks.get(ticks.size() - 1));
    }

    /** Returns false if none is going on. A key or a dynamic name has none of its own. */
    static boolean stop(Target target) {
        LockSpec slot = slotOf(target.job(), target.lock());
        return (target.isWholeJob() || target.job().entries().isPresent())
                && target.records().apply(slot.name(), slot.job(), Orders::stop).foundItHeld();
    }

    /** The slots of the backfills that are going on, by the lock of their job or entry. */
    static Map<String, LockSnapshot> going(KnownJob job, List<String> locks) {
        Map<String, String> slots = locks.stream()
                .distinct()
                .collect(toMap(lock -> lock, lock -> slotOf(job, lock).name()));
        StoreSnapshot read = job.store().provider().read(slots.values());
        Map<String, LockSnapshot> held = new HashMap<>();
        slots.forEach((lock, slot) -> held.put(lock, LockSnapshot.in(read, job.spec(), slot)));
        held.values().removeIf(slot -> !slot.isHeld());
        return held;
    }

    /** A job has one backfill at a time, whichever keys or names that is for. Each entry has its own. */
    private static LockSpec slotOf(KnownJob job, String lock) {
        return LockSpec.named(job.name())
                .withLockAtMostFor(job.spec().lockAtMostFor())
                .withReservedName("backfill", job.entries().isPresent() ? lock : job.name());
    }

    private static List<Instant> ticksOf(Plan plan, Instant from, Instant to, Instant now) {
        Timetable timetable = plan.timetable();
        if (timetable.isEmpty()) {
            throw Refusal.badRequest("\"" + plan.spec().name() + "\" has no cron expression on this node, so it has no"
                    + " past ticks. Use run, or ask a node that has its schedule");
        }
        if (from.isAfter(to)) {
            throw Refusal.badRequest("from = " + from + " is after to = " + to + ". Swap them");
        }
        Parameters.refuseFutureTicks("to", to, timetable, now);
        Instant before = Times.later(Instant.EPOCH, from).minusNanos(1).truncatedTo(ChronoUnit.MILLIS);
        List<Instant> ticks =
                timetable.between(before, to).limit(MOST_TICKS + 1).toList();
        if (ticks.isEmpty()) {
            throw Refusal.badRequest(
                    plan.schedules() + " has no tick from " + from + " to " + to + ". Widen the range");
        }
        if (ticks.size() > MOST_TICKS) {
            throw Refusal.badRequest("From " + from + " to " + to + " there are over " + MOST_TICKS
                    + " ticks. Go up to " + ticks.get(MOST_TICKS - 1) + " first");
        }
        return ticks;
    }

    private static void refuseObstacles(Target target, LockSnapshot own, Backfill.Work work) {
        KnownJob job = target.job();
        if (work.runs() == 0) {
            throw Refusal.conflict("The list of \"" + job.name() + "\" has no keys just now. Add them first");
        }
        if (job.store().leases().isShuttingDown()) {
            throw Refusal.tryAgain("This node is shutting down. Ask another");
        }
        Stream<Ledger> locks = Stream.concat(
                Stream.of(own.ledger(), Target.whole(job).read().ledger()), target.ledgersOf(work.keys()));
        locks.filter(lock -> lock.record().paused()).findFirst().ifPresent(paused -> {
            throw Refusal.conflict(Refusal.quoted(paused.record().name().strip()) + " is paused. Resume it first");
        });
        if (!JobStarter.starting(() -> job.declarations()
                .filter(JobDeclaration::isScheduled)
                .allMatch(method -> method.conditionHolds(new Object[0])))) {
            throw Refusal.conflict("The condition of \"" + job.name() + "\" is false on this node. Ask another");
        }
    }

    /** The schedule would run such a tick as well, since a backfill leaves no receipt. */
    private static void refuseOwed(Target target, Plan plan, LockSnapshot own, Backfill.Work work) {
        List<Instant> ticks = work.ticks();
        Stream<Instant> owed;
        if (plan.spec().everyTick()) {
            Instant last = ticks.get(ticks.size() - 1);
            owed = Skips.oldestOwed(target, own, work.keys())
                    .filter(oldest -> !oldest.isAfter(last))
                    .map(oldest -> Times.later(oldest, ticks.get(0)));
        } else {
            Ledger ledger = own.ledger();
            Instant running = own.isHeld() && ledger.leaseOfTick() != null ? ledger.tick() : null;
            owed = Stream.concat(
                            Stream.ofNullable(running),
                            Planner.upcoming(plan, Situation.of(ledger, own.now())).map(Due::tick).stream())
                    .filter(ticks::contains);
        }
        owed.min(Comparator.naturalOrder()).ifPresent(tick -> {
            throw Refusal.badRequest("The tick " + tick + " of \"" + target.lock() + "\" is owed, so the schedule runs"
                    + " it. Use run or retry for it, or end the backfill before it");
        });
    }
}
