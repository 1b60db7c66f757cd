package io.exclusiveschedule.spring.internal.operate;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.internal.keys.KeyRules;
import io.exclusiveschedule.internal.keys.KeyState;
import io.exclusiveschedule.internal.keys.Rounds;
import io.exclusiveschedule.internal.record.Ledger;
import io.exclusiveschedule.internal.record.Orders;
import io.exclusiveschedule.internal.record.Step;
import io.exclusiveschedule.internal.schedule.Attempt;
import io.exclusiveschedule.internal.schedule.ByHand;
import io.exclusiveschedule.internal.schedule.Plan;
import io.exclusiveschedule.internal.schedule.Situation;
import io.exclusiveschedule.internal.status.LockSnapshot;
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

    /** With a tick, it counts as a cron firing for that time. */
    public Start run(Target target, @Nullable Instant tick) {
        KnownJob job = target.job();
        if (job.forEach().isPresent()) {
            return Start.of(start(
                    target,
                    (plan, situation) ->
                            tick == null ? ByHand.allKeys(plan, situation) : ByHand.round(plan, situation, tick)));
        }
        Firing firing = tick == null ? Firing.direct() : Firing.cron(tick);
        return Start.of(runNow.start(target.callable(), Attempt.of(job.store().leases(), firing)));
    }

    /** Another attempt at the latest tick: of the job, of all its keys that have not succeeded, or of one key. */
    public Start retry(Target target) {
        KnownJob job = target.job();
        if (job.hasDynamicName()) {
            throw Refusal.badRequest("\"" + job.name() + "\" has dynamic names, which cannot be retried from here."
                    + " Call its method again, or use forEach");
        }
        return target.isWholeJob() ? Start.ofRetry(start(target, ByHand::retry)) : retryKey(target);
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

    private static <T> T starting(Supplier<T> step) {
        try {
            return step.get();
        } catch (Refusal refusal) {
            throw refusal;
        } catch (RuntimeException failure) {
            throw Refusal.failed("The job was not started: " + failure, failure);
        }
    }
}
