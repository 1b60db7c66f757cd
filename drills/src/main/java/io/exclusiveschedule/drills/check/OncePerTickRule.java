package io.exclusiveschedule.drills.check;

import io.exclusiveschedule.drills.history.Fault;
import io.exclusiveschedule.drills.history.History;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.history.Lock;
import io.exclusiveschedule.drills.history.Order;
import io.exclusiveschedule.drills.history.Run;
import io.exclusiveschedule.drills.history.Span;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Promises 2 and 6: a cron tick runs once for each key, unless a rerun or a retry is due. An interval is never cut short.
 * Beside released nodes, only a tick that is recorded as succeeded must not run again.
 */
record OncePerTickRule(History history, Conditions conditions) {

    /** The store's clock and the history's each count whole milliseconds. */
    private static final long ROUNDING = 2;

    /** Allows for a clock that is behind, a freeze and a busy machine. */
    private static final long LATEST_FIRING = 10_000;

    Stream<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        // Billing is judged by its table.
        for (Lock lock :
                Lock.all().stream().filter(lock -> lock.job() != Job.BILLING).toList()) {
            // An interval run is compared with the one before it, whatever their ticks.
            Map<Long, Run> latest = new HashMap<>();
            for (Run run : history.runs(lock).stream()
                    .sorted(Comparator.comparingLong(Run::token))
                    .toList()) {
                Run earlier = latest.put(lock.job().isCron() ? run.tick() : 0, run);
                if (earlier != null) {
                    judge(earlier, run)
                            .ifPresent(verdict ->
                                    findings.add(new Finding(verdict, run.start(), earlier + " then " + run)));
                }
            }
        }
        return findings.stream();
    }

    private Optional<Verdict> judge(Run earlier, Run later) {
        Job job = later.job();
        if (!job.isCron()) {
            return keepsTheInterval(earlier, later) ? Optional.empty() : twice(earlier, later);
        }
        if (earlier.ending() == Run.Ending.RELEASED) {
            return twice(earlier, later);
        }
        if (history.isMixed(job) || isOperatorsRetry(later)) {
            return Optional.empty();
        }
        if (later.attempt() <= earlier.attempt() || !job.isRerun()) {
            return twice(earlier, later);
        }
        // A store that has lost its data numbers a tick's attempts from 1 again.
        Attempts attempts =
                Attempts.at(later.tick(), later.lock(), history).since(conditions.lastWipeBefore(earlier.start()));
        Set<Long> ended = attempts.ended();
        if (!ended.contains(later.attempt() - 1) && followsAbandonedRetry(earlier, later, attempts)) {
            return Optional.empty();
        }
        if (!ended.contains(earlier.attempt())) {
            long crashes = attempts.runs().stream()
                    .filter(run ->
                            run.token() < later.token() && !ended.contains(run.attempt()) && !mayBeHandedOver(run))
                    .count();
            return crashes >= Attempts.MOST_CRASHES
                    ? twice(earlier, later)
                    : Optional.of(Verdict.RELEASE_LOST).filter(limit -> earlier.finished());
        }
        // An attempt that an operator stopped has ended too, but uses up no delay.
        int failures = (int) attempts.runs().stream()
                .filter(Run::threw)
                .map(Run::attempt)
                .filter(attempt -> attempt <= earlier.attempt() && ended.contains(attempt))
                .distinct()
                .count();
        if (!earlier.threw() || failures > job.retryDelays().size()) {
            return twice(earlier, later);
        }
        return Optional.of(Verdict.EARLY_RETRY)
                .filter(early -> later.start() + ROUNDING
                        < earlier.stop() + job.retryDelays().get(failures - 1));
    }

    private Optional<Verdict> twice(Run earlier, Run later) {
        Optional<Span> wipe = conditions.wipeDuring(new Span(earlier.start() - Job.LEASE, later.start()));
        // An empty store cannot refuse a firing that is due, but no node has cause to go back to an old tick.
        boolean recent = wipe.isPresent()
                && claimedAfter(wipe.get(), later) - later.tick() <= later.job().interval() + LATEST_FIRING;
        return Optional.of(recent ? Verdict.DATA_LOSS : Verdict.TICK_TWICE);
    }

    /** A key's tick is claimed with its round, which is finished however much later. A token is the time of its grant. */
    private long claimedAfter(Span wipe, Run run) {
        return history.sightings(new Lock(run.job(), "")).stream()
                .filter(round -> run.lock().isKey() && round.tick() == run.tick())
                .map(round -> round.token() / 1_000)
                .filter(granted -> granted >= wipe.from())
                .reduce(run.start(), Math::min);
    }

    /** Whether it began on a node that an operator had just asked for a retry. */
    private boolean isOperatorsRetry(Run run) {
        return history.orders(Order.Action.RETRY, run.job()).stream()
                .anyMatch(retry -> retry.node().equals(run.node())
                        && new Span(retry.span().from(), retry.span().to() + Job.LEASE).contains(run.start()));
    }

    /** Whether an operator's retry was granted between the two, whose body never began. A token is the time of its grant. */
    private boolean followsAbandonedRetry(Run earlier, Run later, Attempts attempts) {
        return attempts.sightings().stream()
                .filter(seen -> seen.value() == later.attempt() - 1 && seen.value() > earlier.attempt())
                .anyMatch(seen -> history.orders(Order.Action.RETRY, later.job()).stream()
                        .anyMatch(retry -> retry.span().contains(seen.token() / 1_000)));
    }

    private boolean mayBeHandedOver(Run run) {
        return history.outages(run.node(), Fault.TERMINATE).stream().anyMatch(run.span()::touches);
    }

    // A period counts from the tick, since a JVM may be held up between its grant and the job's first statement.
    private static boolean keepsTheInterval(Run earlier, Run later) {
        Job job = later.job();
        return job.isFixedRate()
                ? later.start() + ROUNDING >= earlier.tick() + job.interval()
                : !earlier.isReleased() || later.start() + ROUNDING >= earlier.stop() + job.interval();
    }
}
