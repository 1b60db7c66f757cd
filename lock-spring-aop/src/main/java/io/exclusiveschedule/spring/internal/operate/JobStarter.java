package io.exclusiveschedule.spring.internal.operate;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.StoreSnapshot;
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
import io.exclusiveschedule.spring.internal.trigger.GivenSchedules;
import io.exclusiveschedule.spring.internal.trigger.RunningJob;
import io.exclusiveschedule.spring.internal.trigger.RunningJobs;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The operations that start a job on this node, or that end its schedule here. */
public final class JobStarter {

    private final RunningJobs running;
    private final GivenSchedules given;
    private final RunNow runNow;

    public JobStarter(RunningJobs running, GivenSchedules given, RunNow runNow) {
        this.running = running;
        this.given = given;
        this.runNow = runNow;
    }

    /** With a tick, it counts as a cron firing for that time. */
    public Start run(KnownJob job, @Nullable Instant tick) {
        requireNotCancelled(job);
        if (job.forEach().isPresent()) {
            return Start.of(start(
                    job,
                    (plan, situation) ->
                            tick == null ? ByHand.allKeys(plan, situation) : ByHand.round(plan, situation, tick)));
        }
        Firing firing = tick == null ? Firing.direct() : Firing.cron(tick);
        return Start.of(runNow.start(job, Attempt.of(job.store().leases(), firing)));
    }

    /** Another attempt at the latest tick: of the job, of all its keys that have not succeeded, or of one key. */
    public Start retry(Target target) {
        KnownJob job = target.job();
        requireNotCancelled(job);
        if (job.hasDynamicName()) {
            throw Refusal.badRequest("\"" + job.name() + "\" has dynamic names, which cannot be retried from here."
                    + " Call its method again, or use forEach");
        }
        return target.isWholeJob() ? Start.ofRetry(start(job, ByHand::retry)) : retryKey(target);
    }

    /** A given schedule that has since been replaced is cancelled already, and its successor stays. */
    public void cancel(KnownJob job) {
        Optional.ofNullable(job.schedule()).ifPresent(given::cancel);
        job.methods().forEach(method -> running.of(method.job()).forEach(RunningJob::cancel));
    }

    /** The order goes on record first, so it is carried out even if this node dies at once. */
    private Start retryKey(Target target) {
        KnownJob job = target.job();
        target.requireListed();
        StoreSnapshot snapshot = job.read(List.of(job.name(), target.lock()));
        Ledger round = job.ledgerIn(snapshot, job.name());
        Optional<SkipReason> obstacle = obstacleToKey(target, round, snapshot);
        if (obstacle.isPresent()) {
            return Start.ofRetry(obstacle);
        }
        // Asked ahead of the round, so that a retry which is refused leaves no key due.
        if (!starting(() -> job.callableMethod().job().conditionHolds(new Object[0]))) {
            return Start.of(Optional.of(SkipReason.CONDITION));
        }
        target.apply((key, now) -> Orders.askKey(key, round, now));
        job.ask(() -> job.store().leases().records().apply(job.name(), job.name(), Orders::askRound));
        Optional<SkipReason> skipped = start(job, ByHand::askedKeys);
        return skipped.isEmpty() ? Start.of(skipped) : new Start(null, "It is queued, and the job's round will run it");
    }

    private static Optional<SkipReason> obstacleToKey(Target target, Ledger round, StoreSnapshot snapshot) {
        KnownJob job = target.job();
        Ledger key = job.ledgerIn(snapshot, target.lock());
        KeyRules rules = new KeyRules(job.spec(), job.store().scheduler().timetableOf(job.spec()), round);
        // A tick that ran whole, before the job had keys, has no key to repeat.
        if (!round.isRound()
                || rules.standing(requireNonNull(target.key()), key, null, snapshot.time())
                                .state()
                        == KeyState.DONE) {
            return Optional.of(SkipReason.TICK_SERVED);
        }
        return round.record().paused()
                ? Optional.of(SkipReason.PAUSED)
                : key.record().obstacle(snapshot.time());
    }

    private Optional<SkipReason> start(KnownJob job, BiFunction<Plan, Situation, Step> choice) {
        RunningJob scheduled = job.given();
        RunningJob target = scheduled != null
                ? scheduled
                : running.forOperator(
                        job.callableMethod().job(), job.callableMethod().bean());
        Attempt attempt = target.dispatcher().byHand(choice);
        Rounds rounds = target.rounds();
        return rounds == null ? runNow.start(job, attempt) : starting(() -> rounds.lead(attempt));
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

    private static void requireNotCancelled(KnownJob job) {
        if (job.given() != null && !job.given().isLive()) {
            throw Refusal.notFound("\"" + job.name() + "\" has been cancelled on this node. Schedule it again first");
        }
    }
}
