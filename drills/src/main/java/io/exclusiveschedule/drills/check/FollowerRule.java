package io.exclusiveschedule.drills.check;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.exclusiveschedule.drills.history.Event;
import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.History;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.history.Lock;
import io.exclusiveschedule.drills.history.Run;
import io.exclusiveschedule.drills.history.Span;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A follower runs only for a tick that its leader has finished, key by key, and does run once that is recorded. */
record FollowerRule(History history, Conditions conditions) {

    Stream<Finding> findings() {
        return Lock.all().stream()
                .flatMap(follower -> follower.job().leader().stream()
                        .map(job -> new Lock(job, follower.key()))
                        .flatMap(leader -> Stream.concat(unled(follower, leader), notFollowed(follower, leader))));
    }

    private Stream<Finding> unled(Lock follower, Lock leader) {
        // Billing has succeeded only if it committed, and then even a late interrupt changes nothing.
        Set<Long> billed = history.events(Kind.BILLED).map(Event::token).collect(toSet());
        Map<Long, Long> finishedAt = history.runs(leader).stream()
                .filter(run -> leader.job() == Job.BILLING ? billed.contains(run.token()) : run.finished())
                .collect(toMap(Run::tick, Run::stop, Math::min));
        return history.runs(follower).stream()
                .filter(run -> run.start() < finishedAt.getOrDefault(run.tick(), Long.MAX_VALUE))
                .map(run -> new Finding(Verdict.UNLED, run.start(), run.toString()));
    }

    private Stream<Finding> notFollowed(Lock follower, Lock leader) {
        // A round of the leader must end first, and an older tick of the follower.
        List<Span> busy = Stream.of(leader.job(), follower.job())
                .flatMap(job -> Stream.of(
                        history.runs(job).stream().map(Run::span),
                        conditions.possiblePauses(job).stream(),
                        openSpans(job)))
                .flatMap(spans -> spans)
                .toList();
        List<String> nodes = history.nodesWith(follower.job());
        return history.runs(leader).stream()
                .filter(run -> run.ending() == Run.Ending.RELEASED && !isBehind(run))
                .filter(run -> {
                    Span waiting = new Span(run.stop(), followedAt(follower, run.tick()));
                    return conditions.wipeDuring(waiting).isEmpty()
                            && waiting.without(busy).stream()
                                    .anyMatch(idle -> conditions.longestCalm(nodes, idle) >= LostTickRule.PATIENCE);
                })
                .map(run -> new Finding(Verdict.NOT_FOLLOWED, run.stop(), follower + " after " + run));
    }

    /** From each sighting of the job's own record until the next, if it showed a run or round that had not ended. */
    private Stream<Span> openSpans(Job job) {
        List<Event> seen = history.sightings(new Lock(job, ""));
        return IntStream.range(0, seen.size()).mapToObj(i -> {
            boolean open = seen.get(i).kind() == Kind.RECORD_OPEN && i + 1 < seen.size();
            return new Span(seen.get(i).time(), seen.get(open ? i + 1 : i).time());
        });
    }

    /** A key that works off a backlog is followed once it has reached its round's tick. */
    private boolean isBehind(Run run) {
        return run.lock().isKey()
                && history.sightings(new Lock(run.job(), "")).stream()
                        .anyMatch(round -> round.tick() > run.tick() && round.time() <= run.stop());
    }

    /** Of several ticks only the newest is followed. */
    private long followedAt(Lock follower, long tick) {
        return history.runs(follower).stream()
                .filter(run -> run.tick() >= tick)
                .map(Run::start)
                .reduce(history.span().to(), Math::min);
    }
}
