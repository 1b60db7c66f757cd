package io.exclusiveschedule.simulation;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.Lease;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.Window;
import io.exclusiveschedule.internal.record.Times;
import io.exclusiveschedule.simulation.Story.Grant;
import io.exclusiveschedule.simulation.Story.Order;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The promises that a run can break by starting. Each is checked as its work begins. */
final class Safety {

    /** Clocks differ by less than this, and nodes hear of a round's orders within it. */
    static final Duration SLACK = Duration.ofMillis(1_200);

    private final Story story;
    private final Options options;
    private final Grant run;
    private final LockSpec spec;
    private final Instant now;
    private final List<Grant> before;

    private Safety(Story story, Grant run) {
        this.story = story;
        this.options = story.options;
        this.run = run;
        this.spec = run.spec;
        this.now = story.now();
        this.before = story.grants.stream()
                .filter(grant -> grant.lock.equals(run.lock) && grant.token < run.token)
                .filter(grant -> grant.outcome != Outcome.NOT_STARTED)
                .toList();
    }

    static void check(Story story, Grant run, Lease lease) {
        Safety safety = new Safety(story, run);
        safety.exclusion();
        if (!run.backfill) {
            safety.window(lease);
        }
        if (run.tick != null) {
            safety.story.require(lease.tick().equals(Optional.of(run.tick)), "a run knows its tick", run);
            safety.tick();
        }
    }

    private void exclusion() {
        for (Grant earlier : before) {
            story.require(!earlier.isAtWork() || earlier.outcome == Outcome.FORCED, "one at a time", run, earlier);
            story.require(
                    !earlier.at.plus(earlier.spec.lockAtLeastFor()).isAfter(run.at),
                    "lockAtLeastFor holds",
                    run,
                    earlier);
        }
        story.require(!isInPause(run.lock, run.at, Duration.ofMillis(1)), "a pause holds", run);
        if (run.tick != null && spec.key().isPresent()) {
            story.require(!isInPause(spec.job(), run.at, SLACK), "a job's pause holds for its keys", run);
            long running = story.grants.stream()
                    .filter(grant -> grant.isAtWork()
                            && grant.tick != null
                            && grant.spec.job().equals(spec.job()))
                    .count();
            int limit = spec.job().equals(Options.JOB) ? options.clusterParallelism() : 0;
            story.require(limit == 0 || running < limit, "clusterParallelism holds", run);
        }
    }

    private boolean isInPause(String lock, Instant time, Duration slack) {
        return story.orders(Order.Kind.PAUSE, lock)
                .anyMatch(pause -> pause.at().plus(slack).isBefore(time)
                        && story.resumeOf(pause).minus(slack).isAfter(time));
    }

    private void window(Lease lease) {
        Instant end = run.tick == null ? run.at : run.tick;
        Instant covered = before.stream()
                .filter(grant -> grant.outcome == Outcome.SUCCEEDED && !grant.backfill)
                .filter(grant -> grant.tick != null || !spec.everyTick())
                .map(grant -> grant.window.end())
                .max(Comparator.naturalOrder())
                .orElse(null);
        Instant start = lease.window().start().orElse(null);
        if (spec.everyTick() && run.tick != null && start != null && Liveness.wasGivenUp(story, spec, start)) {
            covered = Times.later(start, covered);
        }
        Window expected = Window.of(run.tick == null && spec.everyTick() ? end : covered, end);
        story.require(lease.window().equals(expected), "windows join up", run, lease.window(), expected);
    }

    private void tick() {
        List<Grant> ticks = before.stream().filter(grant -> grant.tick != null).toList();
        List<Grant> same =
                ticks.stream().filter(grant -> grant.tick.equals(run.tick)).toList();
        story.require(ticks.stream().noneMatch(grant -> grant.tick.isAfter(run.tick)), "ticks run in order", run);
        story.require(run.tick.isBefore(now.plus(SLACK)), "no tick runs early", run);
        story.require(!options.isCron() || options.tickAt(run.tick).equals(run.tick), "no tick is invented", run);
        if (!same.isEmpty()) {
            furtherAttempt(same);
        } else if (spec.job().equals(Options.FOLLOWER)) {
            String leader =
                    spec.key().map(key -> RecordNames.ofKey(Options.JOB, key)).orElse(null);
            story.require(
                    story.grants.stream()
                                    .filter(grant -> leader == null
                                            ? grant.spec.job().equals(Options.JOB)
                                            : grant.lock.equals(leader))
                                    .anyMatch(grant -> grant.outcome == Outcome.SUCCEEDED
                                            && grant.tick != null
                                            && !grant.tick.isBefore(run.tick))
                            || (leader == null && options.keys() > 0),
                    "a follower waits for its leader",
                    run);
        } else if (spec.everyTick()) {
            oldestFirst(ticks);
        } else if (spec.key().isPresent()) {
            story.require(!isStopped(Instant.EPOCH), "a stop holds for keys that were waiting", run);
        } else if (!run.byHand) {
            firstAttempt(ticks);
        }
    }

    private void firstAttempt(List<Grant> ticks) {
        if (!options.isCron()) {
            if (!ticks.isEmpty()) {
                Grant last = ticks.get(ticks.size() - 1);
                Instant from = options.kind() == Firing.Kind.FIXED_DELAY
                                && last.workEnded != null
                                && last.outcome != Outcome.FORCED
                                && !isEndForgotten(last)
                        ? last.workEnded
                        : last.at;
                story.require(from.plus(options.period()).minusMillis(40).isBefore(now), "the interval is kept", run);
            }
            return;
        }
        story.require(!isInPause(run.lock, run.tick, SLACK), "a tick in a pause is skipped", run);
        story.require(run.tick.plus(options.period()).plus(SLACK).isAfter(run.at), "only the latest tick runs", run);
        boolean waited = ticks.stream().anyMatch(grant -> grant.byHand || isFurther(grant, ticks));
        story.require(
                waited
                        || run.tick
                                .plus(spec.catchUpWithin().orElse(Duration.ofHours(1)))
                                .plusSeconds(4)
                                .isAfter(run.at),
                "no tick starts too late",
                run);
        for (Grant earlier : before) {
            boolean ended = earlier.outcome != null && earlier.outcome.finishesTick() && earlier.workEnded != null;
            boolean ordinary = ended
                    && (earlier.tick != null || earlier.outcome != Outcome.FORCED)
                    && !earlier.backfill
                    && !earlier.byHand
                    && !isFurther(earlier, ticks);
            Instant end = ordinary ? Times.earlier(earlier.workEnded, earlier.releasedAt) : Instant.EPOCH;
            story.require(
                    !earlier.at.plus(SLACK).isBefore(run.tick)
                            || !run.tick.plus(SLACK).isBefore(end),
                    "a tick in an ordinary run is skipped",
                    run,
                    earlier);
        }
    }

    /** Only its lease says when a run that was cut off ended, and a direct call replaces that. */
    private boolean isEndForgotten(Grant run) {
        return (run.outcome == null || !run.outcome.finishesTick())
                && story.grants.stream()
                        .anyMatch(call -> call.tick == null && call.lock.equals(run.lock) && call.token > run.token);
    }

    private static boolean isFurther(Grant attempt, List<Grant> ticks) {
        return ticks.stream().anyMatch(grant -> grant.tick.equals(attempt.tick) && grant.token < attempt.token);
    }

    private void furtherAttempt(List<Grant> same) {
        Grant last = same.get(same.size() - 1);
        if (run.byHand) {
            story.require(last.outcome != Outcome.SUCCEEDED, "a tick that succeeded is not retried", run);
            return;
        }
        if (last.outcome == Outcome.SUCCEEDED) {
            boolean newSuccesses =
                    spec.job().equals(Options.FOLLOWER) && spec.key().isEmpty() && options.keys() > 0;
            story.require(
                    newSuccesses || isOrdered(Order.Kind.REPEAT, spec.job(), last.at),
                    "a tick that succeeded does not run again",
                    run);
            return;
        }
        boolean followsMore = spec.job().equals(Options.FOLLOWER) && spec.key().isEmpty() && options.keys() > 0;
        boolean laterTick = spec.everyTick()
                && options.tickAt(now.plus(SLACK))
                        .isAfter(spec.key().isPresent() ? run.tick : options.tickAt(last.at.minus(SLACK)));
        if (followsMore
                || laterTick
                || isOrdered(Order.Kind.RETRY, run.lock, last.at)
                || isOrdered(Order.Kind.RETRY, spec.job(), last.at)
                || isOrdered(Order.Kind.REPEAT, spec.job(), last.at)) {
            return;
        }
        story.require(!isStopped(last.at), "a stop holds", run);
        long failures = same.stream().filter(Grant::hasFailed).count();
        boolean allowed = last.hasFailed()
                ? failures <= spec.retryAfter().size()
                        && !last.releasedAt
                                .plus(spec.retryAfter().get((int) failures - 1))
                                .minusMillis(20)
                                .isAfter(now)
                : (last.outcome == null || !last.outcome.finishesTick()) && Liveness.mayRerun(spec, same, now);
        story.require(allowed, "a tick runs again only for a reason", run);
    }

    private boolean isOrdered(Order.Kind kind, String lock, Instant after) {
        return spec.key().isPresent()
                && story.orders(kind, lock).anyMatch(order -> !order.at().isBefore(after));
    }

    /** Whether a stop of this tick since that time stands, on the lock itself or on its round. */
    private boolean isStopped(Instant since) {
        return Stream.concat(story.orders(Order.Kind.STOP, run.lock), story.orders(Order.Kind.STOP, spec.job()))
                .filter(stop -> stop.tick().equals(run.tick) && !stop.at().isBefore(since))
                .filter(stop ->
                        stop.lock().equals(run.lock) || stop.at().plus(SLACK).isBefore(run.at))
                .anyMatch(stop -> !isOrdered(Order.Kind.RETRY, run.lock, stop.at())
                        && !isOrdered(Order.Kind.RETRY, spec.job(), stop.at())
                        && !isOrdered(Order.Kind.REPEAT, spec.job(), stop.at()));
    }

    private void oldestFirst(List<Grant> ticks) {
        Instant previous = run.tick.minus(options.period());
        story.require(run.tick.plus(SLACK).isAfter(Story.START), "nothing is owed from before everyTick", run);
        story.require(
                !Liveness.isOwed(story, spec, previous)
                        || ticks.stream()
                                .anyMatch(grant -> grant.tick.equals(previous) && grant.outcome == Outcome.SUCCEEDED),
                "every tick runs, oldest first",
                run);
        spec.key().ifPresent(key -> {
            // A round that has ended without a key, which had never been listed, shows that it is newer than that.
            List<Grant> rounds = story.attempts(spec.job());
            boolean leftOut = rounds.stream()
                    .filter(round -> !round.tick.isBefore(run.tick) && round.outcome == Outcome.SUCCEEDED)
                    .anyMatch(round -> rounds.stream()
                            .noneMatch(earlier -> !earlier.tick.isAfter(round.tick)
                                    && options.keysAt(earlier.tick).contains(key)));
            story.require(!leftOut, "a new key owes nothing from before it was listed", run);
        });
    }
}
