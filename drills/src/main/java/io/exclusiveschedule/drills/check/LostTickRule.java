package io.exclusiveschedule.drills.check;

import io.exclusiveschedule.drills.history.Event;
import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.History;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.history.Run;
import io.exclusiveschedule.drills.history.Span;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Promise 6: every tick of a job that opted in is run to its end. That the next tick came, or that Redis lost its
 * data, excuses a tick only if no node had had the time to recover it before.
 */
record LostTickRule(History history, Conditions conditions) {

    /** The promised one and a half leases, and time for the calls. */
    static final long PATIENCE = Job.LEASE * 3 / 2 + 1_500;

    Stream<Finding> findings() {
        return Stream.of(Job.values()).filter(Job::isRecovered).flatMap(this::findings);
    }

    private Stream<Finding> findings(Job job) {
        List<Run> runs = history.runs(job);
        List<Event> changes = recordChanges(job);
        List<Finding> findings = new ArrayList<>();
        // Ticks before the first run belong to the first deployment, which is not caught up.
        long first = runs.stream()
                .mapToLong(Run::tick)
                .filter(tick -> tick >= history.span().from())
                .min()
                .orElse(Long.MAX_VALUE);
        for (long tick = first; tick < history.span().to(); tick += job.interval()) {
            Optional<Verdict> verdict = judge(job, tick, runs, changes);
            if (verdict.isPresent()) {
                findings.add(new Finding(verdict.get(), tick, job + " tick " + tick));
            }
        }
        return findings.stream();
    }

    private Optional<Verdict> judge(Job job, long tick, List<Run> runs, List<Event> changes) {
        List<Run> attempts = runs.stream().filter(run -> run.tick() == tick).toList();
        List<Event> grants =
                changes.stream().filter(seen -> seen.tick() == tick).toList();
        if (attempts.stream().anyMatch(Run::finished)) {
            return Optional.empty();
        }
        if (Stream.concat(attempts.stream().map(Run::attempt), grants.stream().map(Event::value))
                .anyMatch(attempt -> attempt >= OncePerTickRule.MAX_ATTEMPTS)) {
            return Optional.of(Verdict.ATTEMPTS_USED_UP);
        }
        if (attempts.isEmpty() && grants.isEmpty() && earlierRunEndedAfter(tick, runs, changes)) {
            return Optional.of(Verdict.STILL_RUNNING);
        }
        long lastTried = Stream.concat(
                        attempts.stream().map(Run::stop), grants.stream().map(Event::time))
                .reduce(tick, Math::max);
        long superseded =
                runs.stream().filter(run -> run.tick() > tick).map(Run::start).reduce(tick + job.interval(), Math::min);
        long lastRemembered = runs.stream()
                .filter(run -> run.tick() < tick && run.ending() == Run.Ending.RELEASED)
                .map(Run::stop)
                .reduce(history.span().from(), Math::max);
        // An emptied store takes the job for a new one until a run has finished, and an attempt goes with the data.
        long exposedFrom = attempts.isEmpty() ? lastRemembered : attempts.get(0).start() - Job.LEASE;
        Optional<Span> wipe = conditions.wipeDuring(new Span(exposedFrom, superseded));
        long lastChance = wipe.map(Span::from).orElse(superseded);
        if (conditions.longestCalm(new Span(lastTried, lastChance)) >= PATIENCE) {
            return Optional.of(Verdict.LOST_TICK);
        }
        if (wipe.isPresent()) {
            return Optional.of(Verdict.DATA_LOSS);
        }
        return superseded < history.span().to() ? Optional.of(Verdict.SUPERSEDED) : Optional.empty();
    }

    private static boolean earlierRunEndedAfter(long tick, List<Run> runs, List<Event> changes) {
        return runs.stream()
                        .anyMatch(run ->
                                run.tick() < tick && run.stop() >= tick && (run.finished() || run.start() <= tick))
                || changes.stream()
                        .anyMatch(seen ->
                                seen.kind() == Kind.RECORD_FINISHED && seen.tick() < tick && seen.time() >= tick);
    }

    /** The first sighting of each state of the job's record. It shows the grants whose job never started. */
    private List<Event> recordChanges(Job job) {
        Set<List<Object>> known = new HashSet<>();
        return Stream.concat(history.events(Kind.RECORD_OPEN), history.events(Kind.RECORD_FINISHED))
                .filter(seen -> seen.concerns(job))
                .sorted(Comparator.comparingLong(Event::time))
                .filter(seen -> known.add(List.of(seen.kind(), seen.token(), seen.value())))
                .toList();
    }
}
