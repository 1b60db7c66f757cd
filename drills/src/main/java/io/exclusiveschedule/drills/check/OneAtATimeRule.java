package io.exclusiveschedule.drills.check;

import io.exclusiveschedule.drills.history.History;
import io.exclusiveschedule.drills.history.Lock;
import io.exclusiveschedule.drills.history.Run;
import io.exclusiveschedule.drills.history.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Promises 1, 3 and 4: a job has stopped before its next run starts anywhere. */
record OneAtATimeRule(History history, Conditions conditions) {

    Stream<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        for (Lock lock : Lock.all()) {
            List<Run> running = new ArrayList<>();
            for (Run run : history.runs(lock)) {
                running.removeIf(other -> other.stop() <= run.start());
                running.forEach(
                        other -> findings.add(other.token() <= run.token() ? judge(other, run) : judge(run, other)));
                running.add(run);
            }
        }
        return findings.stream();
    }

    private Finding judge(Run stale, Run successor) {
        Span both = stale.span().intersection(successor.span());
        return new Finding(
                verdict(stale, successor), both.from(), both.length() + " ms, " + stale + " and " + successor);
    }

    private Verdict verdict(Run stale, Run successor) {
        return stale.job().isFenced()
                ? Verdict.FENCED_OVERLAP
                : conditions.whyStillRunning(stale, successor.start()).orElse(Verdict.OVERLAP);
    }
}
