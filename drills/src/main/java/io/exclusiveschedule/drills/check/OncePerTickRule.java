package io.exclusiveschedule.drills.check;

import io.exclusiveschedule.drills.history.History;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.history.Run;
import io.exclusiveschedule.drills.history.Span;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Promise 2: a cron tick runs once, unless it is an abandoned one that was opted in, and a delay is kept. */
record OncePerTickRule(History history, Conditions conditions) {

    static final int MAX_ATTEMPTS = 3;

    /** The store's clock and the history's each count whole milliseconds. */
    private static final long ROUNDING = 2;

    /** Allows for a clock that is behind, a freeze and a busy machine. */
    private static final long LATEST_FIRING = 10_000;

    Stream<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        for (Job job : Job.values()) {
            // A fixedDelay run is compared with the one before it, whatever their ticks.
            Map<Long, Run> latest = new HashMap<>();
            for (Run run : history.runs(job).stream()
                    .sorted(Comparator.comparingLong(Run::token))
                    .toList()) {
                Run earlier = latest.put(job.isCron() ? run.tick() : 0, run);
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
        boolean released = earlier.ending() == Run.Ending.RELEASED;
        if (!job.isCron() && !(released && later.start() + ROUNDING < earlier.stop() + job.interval())) {
            return Optional.empty();
        }
        if (job.isRecovered() && !released && later.attempt() > earlier.attempt() && later.attempt() <= MAX_ATTEMPTS) {
            return earlier.finished() ? Optional.of(Verdict.RELEASE_LOST) : Optional.empty();
        }
        boolean wiped = conditions
                .wipeDuring(new Span(earlier.start() - Job.LEASE, later.start()))
                .isPresent();
        // An empty store cannot refuse a firing that is due, but no node has cause to go back to an old tick.
        boolean recent = later.start() - later.tick() <= job.interval() + LATEST_FIRING;
        return Optional.of(wiped && recent ? Verdict.DATA_LOSS : Verdict.TICK_TWICE);
    }
}
