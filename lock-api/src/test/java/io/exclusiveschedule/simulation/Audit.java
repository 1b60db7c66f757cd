package io.exclusiveschedule.simulation;

import static java.util.Objects.requireNonNullElse;

import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.internal.record.Times;
import io.exclusiveschedule.simulation.Story.Grant;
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
            audit.nothingUnowed();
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
                    !spec.everyTick() || start.equals(before.window.end()) || story.wasSkipped(spec, start),
                    "windows leave no gap",
                    run,
                    run.window);
        }
    }

    /** A key that was up to date does not run a tick that left it out, unless its record has been lost unnoticed. */
    private void nothingUnowed() {
        for (int i = 1; i < commits.size() && spec.everyTick() && spec.key().isPresent(); i++) {
            Grant before = commits.get(i - 1);
            Grant run = commits.get(i);
            Instant upToDate = requireNonNullElse(before.releasedAt, before.committedAt);
            Instant jobLost = latestLoss(spec.job(), run.committedAt);
            Instant keyLost = latestLoss(spec.name(), run.committedAt);
            boolean leftOut = story.attempts(spec.job()).stream()
                    .filter(round -> round.tick.isAfter(before.tick))
                    .takeWhile(round -> !lists(round) && round.at.isAfter(upToDate))
                    .filter(round -> WALKED.contains(round.outcome) && round.tick.isAfter(noticed(jobLost)))
                    .anyMatch(round -> !round.tick.isBefore(run.tick));
            boolean lostAlone = keyLost.isAfter(before.at) && keyLost.isAfter(jobLost);
            boolean lostWithJob = keyLost.isAfter(before.at) && !lostAlone;
            story.require(
                    !leftOut
                            || lostAlone
                            || (lostWithJob ? before.at.isAfter(jobLost) : before.outcome != Outcome.SUCCEEDED),
                    "a key does not run a tick that left it out",
                    run);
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
                    || story.wasSkipped(spec, tick)
                    || wasLeftOut(tick, until)
                    || (next != null && (passedForNew(tick, until) || wasLostWithoutReceipt(tick)));
            story.require(excused || (next != null && next.tick.equals(tick)), "every tick commits", spec.name(), tick);
        }
    }

    /** A key that no ended round has listed for a tick does not owe it, nor one whose record alone said so. */
    private boolean wasLeftOut(Instant tick, Instant until) {
        List<Grant> rounds = story.attempts(spec.job()).stream()
                .filter(round -> spec.key().isPresent() && !round.tick.isBefore(tick) && round.at.isBefore(until))
                .toList();
        boolean lost = latestLoss(spec.name(), until).isAfter(committedBefore(tick));
        for (Grant round : rounds) {
            if (!lists(round)) {
                return true;
            }
            if (!lost && WALKED.contains(round.outcome)) {
                return false;
            }
        }
        return false;
    }

    /** The stated limit: a key lost alone after its job's record was, of whose backlog the last round knew nothing. */
    private boolean passedForNew(Instant tick, Instant until) {
        Instant anew = latestLoss(spec.job(), until);
        return anew.isAfter(Instant.EPOCH)
                && commits.stream().noneMatch(run -> run.tick.isAfter(noticed(anew)) && run.tick.isBefore(tick))
                && latestLoss(spec.name(), until).isAfter(anew)
                && story.attempts(spec.job()).stream()
                        .filter(round -> WALKED.contains(round.outcome))
                        .map(round -> round.releasedAt)
                        .anyMatch(end -> end.isAfter(anew) && end.isBefore(until) && !hasWorkedSinceItsLoss(end));
    }

    private boolean hasWorkedSinceItsLoss(Instant time) {
        Instant loss = latestLoss(spec.name(), time);
        return story.attempts(spec.name()).stream().anyMatch(run -> run.at.isAfter(loss) && run.at.isBefore(time));
    }

    /** Then ticks are owed from when a node next works on the job. */
    private boolean wasLostWithoutReceipt(Instant tick) {
        return Stream.concat(losses(spec.name()), losses(spec.job()))
                .filter(loss -> commits.get(0).committedAt.isAfter(loss))
                .anyMatch(loss -> !noticed(loss).isBefore(tick.minus(Safety.SLACK)));
    }

    /** By when the job had a record again. */
    private Instant noticed(Instant loss) {
        return story.attempts(spec.job()).stream()
                .map(grant -> grant.at)
                .filter(loss::isBefore)
                .findFirst()
                .orElse(Instant.MAX);
    }

    private boolean lists(Grant round) {
        return options.keysAt(round.tick).contains(spec.key().orElseThrow());
    }

    private Instant committedBefore(Instant tick) {
        return commits.stream()
                .filter(run -> run.tick.isBefore(tick))
                .map(run -> run.at)
                .reduce(Instant.EPOCH, Times::later);
    }

    private Instant latestLoss(String lock, Instant before) {
        return losses(lock).filter(before::isAfter).reduce(Instant.EPOCH, Times::later);
    }

    private Stream<Instant> losses(String lock) {
        return story.losses.stream().filter(loss -> loss.lock().equals(lock)).map(Story.Loss::at);
    }
}
