package io.exclusiveschedule.simulation;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.internal.record.Times;
import io.exclusiveschedule.simulation.Story.Grant;
import io.exclusiveschedule.simulation.Story.Order;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What a job with receipts has committed by the end of a history, held to "exactly once, with no gaps". */
final class Audit {

    /** The outcomes of a round that has come to all its keys. */
    private static final Set<Outcome> WALKED =
            EnumSet.of(Outcome.SUCCEEDED, Outcome.FAILED, Outcome.TIMED_OUT, Outcome.STOPPED);

    private final Story story;
    private final Options options;
    private final LockSpec spec;
    private final List<Grant> commits;

    private Audit(Story story, LockSpec spec) {
        this.story = story;
        this.options = story.options;
        this.spec = spec;
        this.commits = story.grants.stream()
                .filter(grant -> grant.lock.equals(spec.name()) && grant.tick != null && grant.committedAt != null)
                .toList();
    }

    /** All ticks up to the given one have had time to run. */
    static void check(Story story, Instant last) {
        LockSpec job = story.options.spec();
        Stream<LockSpec> locks = story.options.keys() == 0
                ? Stream.of(job)
                : story.options.allKeys().stream().map(job::withKey);
        locks.map(lock -> new Audit(story, lock)).forEach(audit -> {
            audit.nothingTwice();
            audit.nothingMissing(last);
        });
    }

    private void nothingTwice() {
        for (int i = 1; i < commits.size(); i++) {
            Grant before = commits.get(i - 1);
            Grant run = commits.get(i);
            story.require(run.tick.isAfter(before.tick), "a tick commits once, and in order", run, before);
            Instant start = run.window.start().orElse(Instant.EPOCH);
            story.require(!start.isBefore(before.window.end()), "windows never overlap", run, run.window);
            story.require(
                    !spec.everyTick() || start.equals(before.window.end()) || wasSkipped(start),
                    "windows leave no gap",
                    run,
                    run.window);
        }
    }

    private void nothingMissing(Instant last) {
        for (Instant tick = last; tick.isAfter(Story.START); tick = tick.minus(options.period())) {
            Instant owed = tick;
            Grant next = commits.stream()
                    .filter(grant -> !grant.tick.isBefore(owed))
                    .findFirst()
                    .orElse(null);
            Instant until = next == null ? story.now() : next.committedAt;
            boolean excused = (!spec.everyTick() && !tick.equals(last))
                    || wasSkipped(tick)
                    || wasLeftOut(tick, until)
                    || passedForNew(until)
                    || wasLostWithoutReceipt(tick);
            story.require(excused || (next != null && next.tick.equals(tick)), "every tick commits", spec.name(), tick);
        }
    }

    private boolean wasSkipped(Instant tick) {
        return Stream.concat(story.orders(Order.Kind.SKIP, spec.name()), story.orders(Order.Kind.SKIP, spec.job()))
                .anyMatch(skip -> !skip.tick().isBefore(tick));
    }

    /** A key that no ended round has listed for a tick does not owe it, nor one whose record alone said so. */
    private boolean wasLeftOut(Instant tick, Instant until) {
        List<Grant> rounds = story.attempts(spec.job()).stream()
                .filter(round -> spec.key().isPresent() && !round.tick.isBefore(tick) && round.at.isBefore(until))
                .toList();
        boolean lost = losses(spec.name()).anyMatch(until::isAfter);
        for (Grant round : rounds) {
            if (!options.keysAt(round.tick).contains(spec.key().orElseThrow())) {
                return true;
            }
            if (!lost && WALKED.contains(round.outcome)) {
                return false;
            }
        }
        return false;
    }

    /** The stated limit: a key lost alone after its job's record was, of whose backlog the last round knew nothing. */
    private boolean passedForNew(Instant until) {
        Instant anew = losses(spec.job()).filter(until::isAfter).reduce(Instant.EPOCH, Times::later);
        return anew.isAfter(Instant.EPOCH)
                && losses(spec.name()).anyMatch(alone -> alone.isAfter(anew) && alone.isBefore(until))
                && story.attempts(spec.job()).stream()
                        .filter(round -> WALKED.contains(round.outcome))
                        .map(round -> round.releasedAt)
                        .anyMatch(end -> end.isAfter(anew) && end.isBefore(until) && !hasWorkedSinceItsLoss(end));
    }

    private boolean hasWorkedSinceItsLoss(Instant time) {
        Instant loss = losses(spec.name()).filter(time::isAfter).reduce(Instant.EPOCH, Times::later);
        return story.attempts(spec.name()).stream().anyMatch(run -> run.at.isAfter(loss) && run.at.isBefore(time));
    }

    /** Then ticks are owed from when a node next works on the job. */
    private boolean wasLostWithoutReceipt(Instant tick) {
        return Stream.concat(losses(spec.name()), losses(spec.job()))
                .filter(loss -> commits.isEmpty() || commits.get(0).committedAt.isAfter(loss))
                .anyMatch(loss -> story.attempts(spec.job()).stream()
                        .noneMatch(grant -> grant.at.isAfter(loss) && grant.at.isBefore(tick.minus(Safety.SLACK))));
    }

    private Stream<Instant> losses(String lock) {
        return story.losses.stream().filter(loss -> loss.lock().equals(lock)).map(Story.Loss::at);
    }
}
