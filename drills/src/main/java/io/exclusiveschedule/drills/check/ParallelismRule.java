package io.exclusiveschedule.drills.check;

import io.exclusiveschedule.drills.history.History;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.history.Run;
import io.exclusiveschedule.drills.history.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** {@code clusterParallelism} limits the keys that run at once as surely as a lease excludes, and has its limits. */
record ParallelismRule(History history, Conditions conditions) {

    Stream<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        List<Run> running = new ArrayList<>();
        for (Run run : history.runs(Job.SHIP)) {
            running.removeIf(other -> other.stop() <= run.start());
            running.add(run);
            if (running.size() > Job.CLUSTER_PARALLELISM) {
                findings.add(new Finding(verdict(running, run.start()), run.start(), running.toString()));
            }
        }
        return findings.stream();
    }

    private Verdict verdict(List<Run> running, long time) {
        List<Verdict> excuses = running.stream()
                .flatMap(run -> conditions.whyStillRunning(run, time).stream()
                        // A run that was released never lost its place, unless the store forgot that.
                        .filter(limit -> limit == Verdict.DATA_LOSS || !run.isReleased()))
                .toList();
        if (running.size() - excuses.size() <= Job.CLUSTER_PARALLELISM) {
            return excuses.get(0);
        }
        // A node keeps a slot from one key to the next, and hears of its loss only at a renewal.
        return conditions.wipeDuring(new Span(time - Job.LEASE, time)).isPresent()
                ? Verdict.DATA_LOSS
                : Verdict.TOO_PARALLEL;
    }
}
