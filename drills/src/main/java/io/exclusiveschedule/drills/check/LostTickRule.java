package io.exclusiveschedule.drills.check;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.drills.history.Event;
import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.History;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.history.Lock;
import io.exclusiveschedule.drills.history.Order;
import io.exclusiveschedule.drills.history.Run;
import io.exclusiveschedule.drills.history.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Promises 2 and 6: a tick that is owed starts, for each of its keys, and gets all of its attempts. A newer tick excuses a
 * first attempt or a retry only if no node had had the time for it, and never excuses a rerun.
 */
final class LostTickRule {

    /** A lease, the half of one in which its end is noticed, and time for the calls. */
    static final long PATIENCE = Job.LEASE * 3 / 2 + 1_500;

    private final History history;
    private final Conditions conditions;
    private final Lock lock;
    private final Job job;
    private final List<Run> runs;
    private final List<Event> rounds;
    private final List<Span> pauses;
    private final Set<Long> handedOver;

    private LostTickRule(History history, Conditions conditions, Lock lock) {
        this.history = history;
        this.conditions = conditions;
        this.lock = lock;
        job = lock.job();
        runs = history.runs(lock);
        rounds = lock.isKey() ? history.sightings(new Lock(job, "")) : List.of();
        pauses = conditions.possiblePauses(job);
        handedOver = history.events(Kind.HANDED_OVER)
                .filter(event -> event.subject().equals(lock.toString()))
                .map(Event::token)
                .collect(Collectors.toSet());
    }

    /**
     * The ticks of {@link Job#PULSE} replace each other too soon to tell, billing is judged by its table, and an entry owes
     * nothing once it is deleted.
     */
    static Stream<Finding> findings(History history, Conditions conditions) {
        return Lock.all().stream()
                .filter(lock -> lock.job().isCron() && !history.isMixed(lock.job()))
                .filter(lock -> lock.job() != Job.PULSE && lock.job() != Job.BILLING && !lock.equals(Lock.FICKLE))
                .flatMap(lock -> new LostTickRule(history, conditions, lock).findings());
    }

    private Stream<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        // Ticks before the first run belong to the first deployment, which is not caught up.
        long first = history.runs(job).stream()
                .mapToLong(Run::tick)
                .filter(tick -> tick >= history.span().from())
                .min()
                .orElse(Long.MAX_VALUE);
        for (long tick = first; tick < history.span().to(); tick += job.interval()) {
            Optional<Verdict> verdict = judge(tick, Attempts.at(tick, lock, history));
            if (verdict.isPresent()) {
                findings.add(new Finding(verdict.get(), tick, lock + " tick " + tick));
            }
        }
        return findings.stream();
    }

    private Optional<Verdict> judge(long tick, Attempts attempts) {
        long used = attempts.used();
        int failures = attempts.ended().size();
        if (attempts.runs().stream().anyMatch(Run::finished)
                || failures > job.retryDelays().size()
                || (used == 0 ? isNotOwed(tick) : mayBeStopped(attempts))) {
            return Optional.empty();
        }
        boolean abandoned = used > 0 && !attempts.ended().contains(used);
        if (!job.isRerun() && abandoned) {
            return Optional.of(Verdict.NOT_RERUN);
        }
        long handOvers = attempts.sightings().stream()
                .map(Event::token)
                .distinct()
                .filter(handedOver::contains)
                .count();
        if (abandoned && used - failures - handOvers >= Attempts.MOST_CRASHES) {
            return Optional.of(Verdict.ATTEMPTS_USED_UP);
        }
        if (used == 0 && fellInAFirstAttempt(tick)) {
            return Optional.of(Verdict.STILL_RUNNING);
        }
        long replaced = firstGrantAfter(tick);
        long lastChance = abandoned ? replaced : Math.min(replaced, tick + job.interval());
        Optional<Span> wipe = conditions.wipeDuring(new Span(exposedFrom(tick, attempts), lastChance));
        Span waiting = new Span(lastTried(tick, attempts), wipe.map(Span::from).orElse(lastChance));
        if (longestChance(tick, used > 0, waiting) >= PATIENCE + timeToWaitForAThread()) {
            return Optional.of(Verdict.LOST_TICK);
        }
        if (wipe.isPresent()) {
            return Optional.of(Verdict.DATA_LOSS);
        }
        return lastChance >= history.span().to()
                ? Optional.empty()
                : Optional.of(abandoned ? Verdict.LOST_TICK : Verdict.SUPERSEDED);
    }

    /** Which ticks a follower owes is for {@link FollowerRule} to say. */
    private boolean isNotOwed(long tick) {
        return job.leader().isPresent()
                || pauses.stream().anyMatch(pause -> pause.contains(tick))
                || nodesThatOwe(tick, false).isEmpty();
    }

    private boolean mayBeStopped(Attempts attempts) {
        LongSummaryStatistics times = attempts.times().mapToLong(time -> time).summaryStatistics();
        Span held = new Span(times.getMin() - Job.LEASE, times.getMax() + Job.LEASE);
        return history.orders(Order.Action.STOP, job).stream().anyMatch(stop -> held.touches(stop.span()));
    }

    private boolean fellInAFirstAttempt(long tick) {
        Stream<Long> ended = Stream.concat(
                runs.stream()
                        .filter(run -> run.tick() < tick && run.attempt() == 1 && run.isReleased())
                        .map(Run::stop),
                history.sightings(lock).stream()
                        .filter(seen -> seen.kind() == Kind.RECORD_FINISHED && seen.tick() < tick && seen.value() == 1)
                        .map(Event::time));
        // A tick waits for a round, but an entry has none.
        return (!lock.isKey() || job == Job.REMIND) && ended.anyMatch(time -> time >= tick);
    }

    private long firstGrantAfter(long tick) {
        return Stream.concat(
                        runs.stream().filter(run -> run.tick() > tick).map(Run::start),
                        history.sightings(lock).stream()
                                .filter(seen -> seen.tick() > tick)
                                .map(Event::time))
                .reduce(history.span().to(), Math::min);
    }

    /** An emptied store takes the job for a new one until a run has finished, and an attempt goes with the data. */
    private long exposedFrom(long tick, Attempts attempts) {
        return attempts.times()
                .min(Long::compare)
                .map(first -> first - Job.LEASE)
                .orElseGet(() -> runs.stream()
                        .filter(run -> run.tick() < tick && run.isReleased())
                        .map(Run::stop)
                        .reduce(history.span().from(), Math::max));
    }

    /** Until then the tick was being worked on, or had to wait for an older one. */
    private long lastTried(long tick, Attempts attempts) {
        Stream<Long> older = runs.stream().filter(run -> run.tick() < tick).map(Run::stop);
        Stream<Long> granted = Stream.concat(rounds.stream(), history.sightings(lock).stream())
                .filter(seen -> seen.tick() <= tick && seen.kind() == Kind.RECORD_OPEN)
                .map(Event::time);
        return Stream.of(attempts.times(), older, granted)
                .flatMap(times -> times)
                .reduce(tick, Math::max);
    }

    private long longestChance(long tick, boolean started, Span waiting) {
        List<String> nodes = nodesThatOwe(tick, started);
        return waiting.without(pauses).stream()
                .mapToLong(part -> conditions.longestCalm(nodes, part))
                .max()
                .orElse(0);
    }

    private List<String> nodesThatOwe(long tick, boolean started) {
        return history.nodesWith(job).stream()
                .filter(node -> started
                        || job.catchesUp()
                        || requireNonNull(history.lives().get(node)).contains(tick))
                .toList();
    }

    /** One node may have all of a job's keys to run. */
    private long timeToWaitForAThread() {
        return job.keys().size() * Job.KEY_WORK / Job.PARALLELISM;
    }
}
