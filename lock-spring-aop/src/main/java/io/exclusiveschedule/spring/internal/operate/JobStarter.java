package io.exclusiveschedule.spring.internal.operate;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.internal.keys.KeyRules;
import io.exclusiveschedule.internal.keys.KeyState;
import io.exclusiveschedule.internal.keys.Rounds;
import io.exclusiveschedule.internal.record.Fact;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Orders;
import io.exclusiveschedule.internal.record.Step;
import io.exclusiveschedule.internal.record.Timetable;
import io.exclusiveschedule.internal.schedule.Attempt;
import io.exclusiveschedule.internal.schedule.ByHand;
import io.exclusiveschedule.internal.schedule.Plan;
import io.exclusiveschedule.internal.schedule.Situation;
import io.exclusiveschedule.internal.status.LockSnapshot;
import io.exclusiveschedule.spring.internal.declare.JobDeclaration;
import io.exclusiveschedule.spring.internal.trigger.KnownJob;
import io.exclusiveschedule.spring.internal.trigger.RunningJob;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The operations that start a job on this node. */
public final class JobStarter {

    private final RunNow runNow;

    JobStarter(RunNow runNow) {
        this.runNow = runNow;
    }

    /** With a tick, it counts as a cron firing for that time. Without one, it invents none. */
    public Start run(Target target, @Nullable Instant tick) {
        KnownJob job = target.job();
        RunningJob host = target.callable();
        if (tick != null && isServed(target, tick)) {
            return Start.of(Optional.of(SkipReason.TICK_SERVED));
        }
        // A firing for a later tick would pass over the older ones that are owed.
        if (job.spec().everyTick()) {
            return unlessServed(start(target, ByHand::retry));
        }
        if (job.forEach().isEmpty()) {
            Firing firing = tick == null ? Firing.direct() : Firing.cron(tick);
            return Start.of(runNow.start(host, Attempt.of(job.store().leases(), firing)));
        }
        if (tick != null) {
            return Start.of(start(target, (plan, situation) -> ByHand.round(plan, situation, tick)));
        }
        return hasAllReceipts(target) ? Start.nothingToDo() : unlessServed(start(target, ByHand::allKeys));
    }

    private static Start unlessServed(Optional<SkipReason> skipped) {
        return skipped.equals(Optional.of(SkipReason.TICK_SERVED)) ? Start.nothingToDo() : Start.of(skipped);
    }

    /**
     * Refuses a tick that no firing could have, or that is too old for one.
     *
     * @return true if the job has {@code everyTick} and has started this tick. For any other, the claim finds that out
     */
    private static boolean isServed(Target target, Instant tick) {
        Plan plan = target.plan();
        Timetable timetable = plan.timetable();
        if (!timetable.isEmpty() && !timetable.gives(tick)) {
            throw Refusal.badRequest("tick = " + tick + " is no time of " + plan.schedules()
                    + ". Use one that is, like " + timetable.firstAfter(tick) + ", or backfill a range");
        }
        LockSnapshot lock = target.read();
        Instant latest = lock.ledger().tick();
        if (latest != null && tick.isBefore(latest)) {
            throw Refusal.badRequest("tick = " + tick + " is older than " + latest + ", which has started. Use backfill"
                    + (timetable.isEmpty() ? ", on a node where the job has a cron expression" : ""));
        }
        return plan.spec().everyTick() && lock.ledger().hasServed(tick);
    }

    /** Whether each key commits once, and has done so for the tick that a round would repeat. */
    private static boolean hasAllReceipts(Target target) {
        Plan plan = target.plan();
        if (!target.job().declarations().allMatch(JobDeclaration::isExactlyOnce)) {
            return false;
        }
        LockSnapshot round = target.read();
        return ByHand.allKeys(plan, Situation.of(round.ledger(), round.now())) instanceof Step.Start start
                && start.tick().equals(round.ledger().tick())
                && target.ledgersOf(target.keys().keys())
                        .noneMatch(key -> key.state().time(Fact.SUCCEEDED).isBefore(start.tick()));
    }

    /** Another attempt at the latest tick: of the job, of all its keys that have not succeeded, or of one key. */
    public Start retry(Target target) {
        KnownJob job = target.job();
        if (job.hasDynamicName() && job.entries().isEmpty()) {
            throw Refusal.badRequest("\"" + job.name() + "\" has dynamic names, which cannot be retried from here."
                    + " Call its method again, or use forEach");
        }
        return target.key() == null ? Start.ofRetry(start(target, ByHand::retry)) : retryKey(target);
    }

    /** The order goes on record first, so it is carried out even if this node dies at once. */
    private Start retryKey(Target target) {
        KnownJob job = target.job();
        String key = requireNonNull(target.key());
        target.requireListed();
        Ledger round = Target.whole(job).read().ledger();
        LockSnapshot lock = target.read();
        KeyRules rules = new KeyRules(job.spec(), job.plan().timetable(), round);
        // A tick that ran whole, before the job had keys, has no key to repeat.
        if (!round.isRound()
                || rules.standing(key, lock.ledger(), null, lock.now()).state() == KeyState.DONE) {
            return Start.ofRetry(Optional.of(SkipReason.TICK_SERVED));
        }
        if (round.record().paused()) {
            return Start.of(Optional.of(SkipReason.PAUSED));
        }
        SkipReason obstacle = lock.record().obstacle(lock.now()).orElse(null);
        if (obstacle != null) {
            return Start.ofKey(key, obstacle);
        }
        // Asked ahead of the round, so that a retry which is refused leaves no key due.
        if (!starting(() -> job.declarations().allMatch(method -> method.conditionHolds(new Object[0])))) {
            return Start.of(Optional.of(SkipReason.CONDITION));
        }
        target.apply((ledger, now) -> Orders.askKey(ledger, round, now));
        target.records().apply(job.name(), job.name(), Orders::askRound);
        return start(target, ByHand::askedKeys).isEmpty() ? Start.ofKey(key, null) : Start.queued(key);
    }

    private Optional<SkipReason> start(Target target, BiFunction<Plan, Situation, Step> choice) {
        RunningJob host = target.callable();
        Attempt attempt = host.dispatcher().byHand(choice);
        Rounds rounds = host.rounds();
        return rounds == null ? runNow.start(host, attempt) : starting(() -> rounds.lead(attempt));
    }

    static <T> T starting(Supplier<T> step) {
        try {
            return step.get();
        } catch (Refusal refusal) {
            throw refusal;
        } catch (RuntimeException failure) {
            throw Refusal.failed("The job was not started: " + failure, failure);
        }
    }
}
