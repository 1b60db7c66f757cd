package io.exclusiveschedule.simulation;

import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.RecordNames;
import io.exclusiveschedule.internal.record.Times;
import io.exclusiveschedule.simulation.Story.Grant;
import io.exclusiveschedule.simulation.Story.Order;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The promises that are broken by doing nothing. Every few seconds it works out which runs could start, from the story
 * alone. One that stays so for too long has been lost.
 */
final class Liveness {

    /** A rest after a few failures, a poll, a busy scheduler, and keys that wait to share a retry. */
    private static final Duration PATIENCE = Duration.ofSeconds(19);

    private final Story story;
    private final Options options;
    private final SimulatedStore store;
    private Map<String, Instant> wantedSince = new HashMap<>();

    Liveness(Story story, SimulatedStore store) {
        this.story = story;
        this.options = story.options;
        this.store = store;
    }

    void look(List<SimulatedNode> nodes) {
        Map<String, Instant> still = new HashMap<>();
        Instant now = story.now();
        for (SimulatedNode node : nodes) {
            if (node.takesPart()
                    && !store.down
                    && !store.fenceDown
                    && store.lastFailure.plusSeconds(12).isBefore(now)) {
                for (String job : node.jobs.keySet()) {
                    wanted(node, job).forEach(wish -> {
                        String key = wish + " on " + node.leases.node();
                        Instant since = wantedSince.getOrDefault(key, now);
                        boolean patient = since.plus(PATIENCE).isAfter(now);
                        story.require(patient, wish.substring(0, wish.indexOf(':')), key);
                        still.put(key, patient ? since : now.plus(Duration.ofDays(1)));
                    });
                }
            }
        }
        wantedSince = still;
    }

    private Stream<String> wanted(SimulatedNode node, String job) {
        LockRecord record = store.record(job);
        List<Grant> attempts = story.attempts(job);
        Grant last = attempts.isEmpty() ? null : attempts.get(attempts.size() - 1);
        List<String> wishes = new ArrayList<>();
        if (record.obstacle(story.now()).isEmpty()) {
            wishes.add(
                    job.equals(Options.FOLLOWER)
                            ? following(last)
                            : options.isCron() ? owedTick(node, last) : interval(node, last));
            wishes.add(last == null ? null : again(options.specOf(job), attempts, options.isKeyed(job)));
        }
        boolean keysAreFree = story.grants.stream()
                .noneMatch(grant -> RecordNames.isReserved(grant.lock)
                        && grant.spec.job().equals(job)
                        && (grant.isAtWork() || (grant.outcome == null && !grant.hasCrashed(story.now()))));
        if (options.isKeyed(job) && last != null && !record.paused() && keysAreFree) {
            options.keysAt(last.tick)
                    .forEach(key -> wishes.add(key(options.specOf(job).withKey(key), last)));
        }
        return wishes.stream().filter(Objects::nonNull);
    }

    private String owedTick(SimulatedNode node, Grant last) {
        LockSpec spec = options.spec();
        Instant tick = options.tickAt(story.now());
        if (spec.everyTick() && options.keys() == 0) {
            return everyTick(
                    spec,
                    tick,
                    last == null || options.tickAt(last.at.plus(Safety.SLACK)).isBefore(tick));
        }
        boolean answers = spec.catchUpWithin().isPresent()
                ? tick.isAfter(Story.START.plus(Safety.SLACK))
                        && tick.plus(spec.catchUpWithin().get()).isAfter(story.now())
                : node.conditionSince.plus(Safety.SLACK).isBefore(tick);
        boolean served = last != null && !last.tick.isBefore(tick);
        boolean skipped = spec.everyTick() ? !isOwed(story, spec, tick) : wasSkipped(tick);
        // Nodes that saw a tick claimed do not look again, so one that is given back is left to the node that had it.
        boolean leftToAnother = story.grants.stream()
                .filter(grant -> grant.lock.equals(Options.JOB) && tick.equals(grant.tick))
                .reduce((earlier, later) -> later)
                .filter(grant -> !grant.node.equals(node.leases.node()))
                .isPresent();
        return answers && !served && !skipped && !leftToAnother ? "an owed tick runs: " + tick : null;
    }

    private boolean wasSkipped(Instant tick) {
        Instant from = tick.minus(Safety.SLACK);
        Instant until = tick.plus(Safety.SLACK);
        return story.wasPaused(Options.JOB, from, until)
                || story.grants.stream()
                        .filter(grant -> grant.lock.equals(Options.JOB) && grant.outcome != null && !grant.backfill)
                        .filter(grant -> grant.at.isBefore(until) && grant.outcome != Outcome.NOT_STARTED)
                        .anyMatch(grant ->
                                grant.at.plus(grant.spec.lockAtLeastFor()).isAfter(from)
                                        || (isOrdinary(grant)
                                                && grant.outcome.finishesTick()
                                                && grant.releasedAt.isAfter(from)));
    }

    private boolean isOrdinary(Grant grant) {
        return grant.tick == null
                ? grant.outcome != Outcome.FORCED
                : (options.keys() == 0
                        && story.attempts(grant.lock).stream()
                                .noneMatch(other -> other.tick.equals(grant.tick) && other.token < grant.token));
    }

    /** The oldest tick that is owed, unless it has had its try at the latest one. */
    private String everyTick(LockSpec spec, Instant latest, boolean mayTryAgain) {
        List<Grant> attempts = story.attempts(spec.name());
        for (Instant tick = options.tickAt(Story.START); !tick.isAfter(latest); tick = tick.plus(options.period())) {
            Instant owed = tick;
            List<Grant> tries =
                    attempts.stream().filter(grant -> grant.tick.equals(owed)).toList();
            if (tries.stream().anyMatch(grant -> grant.outcome == Outcome.SUCCEEDED)) {
                continue;
            }
            if (isOwed(story, spec, tick)) {
                Grant last = attempts.isEmpty() ? null : attempts.get(attempts.size() - 1);
                boolean heldUp =
                        last != null && last.outcome != Outcome.SUCCEEDED && !wasGivenUp(story, spec, last.tick);
                return !heldUp || mayTryAgain
                        ? "every tick runs: " + spec.name() + " " + tick + " after " + attempts.size()
                        : null;
            }
        }
        return null;
    }

    /** Whether this tick is surely owed under everyTick, unless it has succeeded. */
    static boolean isOwed(Story story, LockSpec spec, Instant tick) {
        // A key is surely owed a tick if the first round for it or a later one listed the key.
        boolean listed = spec.key().isEmpty()
                || story.attempts(spec.job()).stream()
                        .filter(round -> !round.tick.isBefore(tick))
                        .limit(1)
                        .anyMatch(round -> story.options
                                .keysAt(round.tick)
                                .contains(spec.key().get()));
        return listed && tick.isAfter(Story.START.plus(Safety.SLACK)) && !wasGivenUp(story, spec, tick);
    }

    // The report of a tick that grew too old is lost with the reply to its note, so its age counts too.
    static boolean wasGivenUp(Story story, LockSpec spec, Instant tick) {
        boolean old = tick.plus(spec.catchUpWithin().orElseThrow())
                .minus(Safety.SLACK)
                .isBefore(story.now());
        return old || story.wasSkipped(spec, tick);
    }

    private String interval(SimulatedNode node, Grant last) {
        Instant from = last == null
                ? Story.START
                : options.kind() == Firing.Kind.FIXED_RATE
                        ? last.at
                        : requireNonNullElse(last.releasedAt, last.lockedUntil);
        // A node that found the lock taken or paused, or its condition false, looks again within one interval.
        Instant blocked = Stream.concat(
                        story.orders(Order.Kind.RESUME, Options.JOB).map(Order::at),
                        story.grants.stream()
                                .filter(grant -> grant.lock.equals(Options.JOB))
                                .map(grant -> grant.lockedUntil))
                .reduce(node.conditionSince, Times::later);
        return Times.later(from, blocked).plus(options.period()).isBefore(story.now())
                ? "an interval job runs: " + last
                : null;
    }

    private String following(Grant last) {
        Instant tick = story.attempts(Options.JOB).stream()
                .filter(grant -> grant.outcome == Outcome.SUCCEEDED)
                .map(grant -> grant.tick)
                .max(Comparator.naturalOrder())
                .orElse(null);
        return tick != null && (last == null || last.tick.isBefore(tick)) ? "a follower runs: " + tick : null;
    }

    private String again(LockSpec spec, List<Grant> attempts, boolean round) {
        Grant last = attempts.get(attempts.size() - 1);
        List<Grant> same =
                attempts.stream().filter(grant -> grant.tick.equals(last.tick)).toList();
        if (story.orders(Order.Kind.STOP, last.lock)
                        .anyMatch(stop -> stop.tick().equals(last.tick)
                                && (round || !stop.at().isBefore(last.at)))
                || (spec.everyTick() && wasGivenUp(story, spec, last.tick))
                // The grant of a newer tick ends the attempts, even if it is given back.
                || givenBack(last.lock).anyMatch(grant -> grant.tick.isAfter(last.tick))) {
            return null;
        }
        if (last.hasCrashed(story.now()) || last.outcome == Outcome.SHUT_DOWN) {
            return round || mayRerun(spec, same, story.now())
                    ? "an abandoned tick runs again: " + last + " " + same.size()
                    : null;
        }
        long failures = same.stream().filter(Grant::hasFailed).count();
        boolean due = !round
                && last.hasFailed()
                && failures <= spec.retryAfter().size()
                && last.releasedAt
                        .plus(spec.retryAfter().get((int) failures - 1))
                        .isBefore(story.now());
        return due ? "a failed tick is retried: " + last + " " + same.size() : null;
    }

    private Stream<Grant> givenBack(String lock) {
        return story.grants.stream()
                .filter(grant -> grant.lock.equals(lock) && grant.tick != null && grant.outcome == Outcome.NOT_STARTED);
    }

    static boolean mayRerun(LockSpec spec, List<Grant> same, Instant now) {
        return (spec.rerunAbandoned() || spec.everyTick() || !spec.retryAfter().isEmpty())
                && same.stream().filter(grant -> grant.hasCrashed(now)).count() < 3;
    }

    private String key(LockSpec key, Grant round) {
        List<Grant> attempts = story.attempts(key.name());
        Grant last = attempts.isEmpty() ? null : attempts.get(attempts.size() - 1);
        Instant opened = story.attempts(key.job()).stream()
                .filter(grant -> grant.tick.equals(round.tick))
                .findFirst()
                .orElseThrow()
                .at;
        Instant since = last == null ? opened : Times.later(opened, last.at);
        // A key that is paused or within lockAtLeastFor when its round comes to it is passed over.
        boolean passedOver = story.wasPaused(key.name(), opened, story.now())
                || story.grants.stream()
                        .anyMatch(grant -> grant.lock.equals(key.name())
                                && !grant.spec.lockAtLeastFor().isZero()
                                && grant.at.plus(grant.spec.lockAtLeastFor()).isAfter(opened)
                                && (!round.tick.equals(grant.tick)
                                        || store.record(key.name()).notBefore().isAfter(story.now())));
        Instant stopped = Stream.concat(
                        story.orders(Order.Kind.STOP, key.job()), story.orders(Order.Kind.STOP, key.name()))
                .filter(stop -> !stop.at().isBefore(opened))
                .map(Order::at)
                .reduce(Instant.EPOCH, Times::later);
        boolean done = last != null && last.tick.equals(round.tick) && last.outcome == Outcome.SUCCEEDED;
        if (passedOver || done || (key.everyTick() && everyTick(key, round.tick, true) == null)) {
            return null;
        }
        if (key.job().equals(Options.FOLLOWER) && !hasLeaderSucceeded(key, round.tick)) {
            return null;
        }
        if (Stream.concat(story.orders(Order.Kind.RETRY, key.name()), story.orders(Order.Kind.RETRY, key.job()))
                .anyMatch(order -> order.tick().equals(round.tick)
                        && order.at().truncatedTo(ChronoUnit.MILLIS).isAfter(Times.later(since, stopped)))) {
            return "an operator's retry is carried out: " + key.name() + " " + attempts.size();
        }
        if (stopped.isAfter(Instant.EPOCH)) {
            return null;
        }
        if (key.everyTick()) {
            String retry = last == null ? null : again(key, attempts, false);
            return retry != null ? retry : everyTick(key, round.tick, last == null || last.at.isBefore(opened));
        }
        if (last == null || last.tick.isBefore(round.tick)) {
            return "every key runs: " + key.name() + " " + round;
        }
        return outlasted(key, round) ? null : again(key, attempts, false);
    }

    /** A key that is held as its round makes way for the next tick goes on with that tick, even if no node lives to run it. */
    private boolean outlasted(LockSpec key, Grant round) {
        return round.outcome == Outcome.TIMED_OUT
                && story.grants.stream()
                        .anyMatch(grant -> grant.lock.equals(key.name())
                                && !grant.at.isAfter(round.releasedAt)
                                && requireNonNullElse(grant.releasedAt, grant.lockedUntil)
                                        .isAfter(round.releasedAt));
    }

    private boolean hasLeaderSucceeded(LockSpec key, Instant tick) {
        List<Grant> rounds = story.attempts(Options.JOB);
        Grant round = rounds.get(rounds.size() - 1);
        boolean hasEnded =
                round.tick.equals(tick) && (round.outcome == Outcome.SUCCEEDED || round.outcome == Outcome.FAILED);
        return hasEnded
                && story.attempts(RecordNames.ofKey(Options.JOB, key.key().orElseThrow())).stream()
                        .anyMatch(grant -> grant.tick.equals(tick)
                                && grant.outcome == Outcome.SUCCEEDED
                                && grant.releasedAt.isBefore(round.releasedAt));
    }
}
