package io.exclusiveschedule.simulation;

import io.exclusiveschedule.Firing;
import java.util.ArrayList;
import java.util.List;

/** Holds a story against the manual's promises. It uses none of the product's code, and never sees a record. */
final class Checker {

    /** The most that a node's clock is off. */
    static final long SKEW = 150;

    /** Timer jitter and round trips. */
    private static final long JITTER = 50;

    private static final long PROMPTLY = 1_000;

    private final Story story;
    private final List<Story.Execution> scheduled;
    private final List<String> broken = new ArrayList<>();

    private Checker(Story story) {
        this.story = story;
        this.scheduled = story.runs.stream().filter(run -> run.tick >= 0).toList();
    }

    static List<String> brokenPromises(Story story) {
        Checker checker = new Checker(story);
        checker.check();
        return checker.broken;
    }

    private void check() {
        for (int i = 1; i < story.runs.size(); i++) {
            require(story.runs.get(i - 1).end <= story.runs.get(i).start, "one at a time", story.runs.get(i));
        }
        for (int i = 0; i < scheduled.size(); i++) {
            Story.Execution run = scheduled.get(i);
            Story.Execution next = i + 1 < scheduled.size() ? scheduled.get(i + 1) : null;
            checkDeployed(run);
            if (next != null) {
                checkOrder(run, next);
            }
            checkWhatFollows(run, next == null ? story.end : next.start, next);
        }
        if (story.kind == Firing.Kind.CRON) {
            checkNoTickIsLost();
        }
    }

    private void checkDeployed(Story.Execution run) {
        require(run.start <= run.by.until + JITTER, "a cancelled schedule fires nothing", run);
        if (story.kind != Firing.Kind.CRON || run.attempt > 1) {
            return;
        }
        require(
                story.deployments.stream().anyMatch(deployed -> wasInForce(deployed, run.tick)),
                "only a tick of a schedule that was deployed",
                run);
    }

    // A schedule stays deployed, with or without a node, until another is registered and its own last node has gone.
    private boolean wasInForce(Story.Deployment deployed, long tick) {
        long replaced = story.deployments.stream()
                .filter(other -> other.phase != deployed.phase && other.from > deployed.from)
                .filter(other -> !isDisturbed(other.from, other.from + JITTER) && other.until > other.from + JITTER)
                .mapToLong(other -> other.from)
                .min()
                .orElse(Story.NEVER);
        boolean firstOnRecord = isDisturbed(0, deployed.from + JITTER)
                && story.deployments.stream()
                        .filter(other -> other.phase != deployed.phase && other.from < deployed.from)
                        .allMatch(other -> isDisturbed(other.from, other.from + JITTER));
        return Math.floorMod(tick - deployed.phase, story.interval) == 0
                && (tick >= deployed.from - SKEW - JITTER || firstOnRecord)
                && tick <= replaced + SKEW + JITTER;
    }

    private void checkOrder(Story.Execution run, Story.Execution next) {
        require(next.tick >= run.tick, "ticks never go back", next);
        if (next.tick == run.tick) {
            require(next.attempt > run.attempt, "once per tick, with rising attempts", next);
            require(next.attempt <= 3 + story.delays.size(), "attempts are limited", next);
            if (run.recorded) {
                boolean retried = run.threw && run.attempt <= story.delays.size();
                require(retried, "a finished tick does not run again", next);
                require(!retried || next.start >= run.end + delayAfter(run), "a retry waits for its delay", next);
                require(
                        directRunsBetween(run, next.start) == 0 || lostReplyBetween(run.end, next.start),
                        "a direct run ends the retries",
                        next);
            } else {
                require(story.rerun || run.threw, "no rerun without rerunAbandoned", next);
            }
            return;
        }
        boolean mustRerun = story.rerun && run.killed && run.attempt < 3 + story.delays.size();
        require(!mustRerun || lostReplyBetween(run.end, next.start), "an abandoned tick is rerun first", next);
        if (story.kind != Firing.Kind.CRON && !lostReplyBetween(run.end, next.start)) {
            boolean directRunHidTheEnd = !run.recorded && directRunsBetween(run, next.start) > 0;
            require(
                    directRunHidTheEnd || next.start >= intervalEnd(run) - JITTER,
                    "never less than the interval",
                    next);
        }
    }

    private void checkWhatFollows(Story.Execution run, long nextStart, Story.Execution next) {
        if (!run.recorded) {
            return;
        }
        if (run.threw && run.attempt <= story.delays.size() && directRunsBetween(run, nextStart) == 0) {
            requireBy(
                    run.end + delayAfter(run), Story.LEASE / 3 + PROMPTLY, run, nextStart, "a failed tick is retried");
        }
        if (story.kind != Firing.Kind.CRON) {
            // The holder goes on by itself. If it has left, another node may need an interval to notice.
            long due = Math.max(intervalEnd(run), run.end);
            boolean handedOver = due - run.end < story.interval
                    && story.kind == Firing.Kind.FIXED_RATE
                    && run.end > intervalEnd(run) - JITTER
                    && run.by.until < due + PROMPTLY;
            requireBy(
                    due,
                    PROMPTLY + (handedOver ? story.interval : 0),
                    run,
                    nextStart,
                    "at most a second over the interval");
            return;
        }
        long latest = run.end - Math.floorMod(run.end - run.by.phase, story.interval);
        if (run.attempt > 1
                && latest > run.start
                && latest > run.tick
                && run.by.covers(run.start, run.end + PROMPTLY)) {
            requireBy(run.end, PROMPTLY, run, nextStart, "a tick that fell in a rerun or retry runs when that ends");
            require(
                    next == null
                            || next.tick >= latest
                            || isDisturbed(run.start, next.start)
                            || next.start > run.end + PROMPTLY
                            || next.by != run.by,
                    "yesterday's retry never costs today's run",
                    run);
        }
        if (story.catchUp && run.attempt > 1 && latest > run.tick && wasMissed(latest, run)) {
            long limit = run.end + Story.LEASE / 3 + PROMPTLY;
            require(
                    nextStart <= limit || !isReadyAfter(run, limit),
                    "a missed tick is caught up after the rerun before it",
                    run);
        }
    }

    /** Whether the tick came before this run, in no other run, and to the only schedule that was ever deployed. */
    private boolean wasMissed(long tick, Story.Execution run) {
        return tick <= run.start
                && story.deployments.stream().allMatch(deployed -> deployed.phase == run.by.phase)
                && story.runs.stream()
                        .noneMatch(other -> other != run && other.start <= run.start && other.end >= tick - JITTER)
                && story.finishes.stream().noneMatch(time -> time >= tick && time <= run.start)
                && !lostReplyBetween(run.tick - SKEW, run.start);
    }

    // The run has shown that its node reaches the store, whatever outage came before.
    private boolean isReadyAfter(Story.Execution run, long limit) {
        long hadTheJobUntil = run.start;
        for (Story.Deployment deployed : story.deployments) {
            if (deployed.node == run.by.node && deployed.from <= hadTheJobUntil) {
                hadTheJobUntil = Math.max(hadTheJobUntil, deployed.until);
            }
        }
        return hadTheJobUntil >= limit
                && directRunsBetween(run, limit) == 0
                && story.disturbances.stream()
                        .filter(span -> span.from() >= run.start || span.cause() == Story.Cause.BUSY_SCHEDULER)
                        .noneMatch(span -> span.from() <= limit && span.until() >= run.start);
    }

    private void checkNoTickIsLost() {
        for (Story.Deployment deployed : story.deployments) {
            for (long tick = deployed.phase; tick < story.end - PROMPTLY; tick += story.interval) {
                long time = tick;
                boolean free = story.runs.stream()
                        .noneMatch(run -> run.tick != time
                                && run.start <= time + SKEW + JITTER
                                && run.end >= time - SKEW - JITTER);
                if (free
                        && deployed.covers(tick - SKEW - JITTER, tick + SKEW + JITTER)
                        && !isDisturbed(tick - SKEW - JITTER, tick + SKEW + JITTER)) {
                    require(
                            scheduled.stream().anyMatch(run -> run.tick >= time && run.start <= time + SKEW + JITTER),
                            "no tick is lost",
                            tick);
                }
            }
        }
    }

    /** The next run must start by then, if a node had the job and nothing was in the way. */
    private void requireBy(long due, long grace, Story.Execution run, long nextStart, String promise) {
        long limit = due + grace;
        boolean possible = story.deployments.stream().anyMatch(deployed -> deployed.covers(due, limit))
                && !isDisturbed(due - JITTER, limit)
                && story.runs.stream()
                        .noneMatch(other -> other.tick < 0 && other.start <= limit && other.end >= run.end);
        require(!possible || nextStart <= limit, promise, run);
    }

    private long intervalEnd(Story.Execution run) {
        return (story.kind == Firing.Kind.FIXED_RATE ? run.start : run.end) + story.interval;
    }

    private long delayAfter(Story.Execution run) {
        return story.delays.get(run.attempt - 1);
    }

    private long directRunsBetween(Story.Execution run, long until) {
        return story.runs.stream()
                .filter(other -> other.tick < 0 && other.start >= run.end && other.start <= until)
                .count();
    }

    // A grant whose reply was lost is an attempt that no job ever saw.
    private boolean lostReplyBetween(long from, long until) {
        return story.lostReplies.stream().anyMatch(time -> time >= from && time <= until);
    }

    private boolean isDisturbed(long from, long until) {
        return story.disturbances.stream().anyMatch(span -> span.from() <= until && span.until() >= from);
    }

    private void require(boolean kept, String promise, Object where) {
        if (!kept) {
            broken.add(promise + ": " + where);
        }
    }
}
