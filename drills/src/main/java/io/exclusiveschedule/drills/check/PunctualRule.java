package io.exclusiveschedule.drills.check;

import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.History;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.history.Run;
import io.exclusiveschedule.drills.history.Span;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Promise 2: a period is no more than a second over, also while nodes come and go, unless something held it back. */
record PunctualRule(History history, Conditions conditions) {

    private static final long MOST_OVER = 1_000;

    Stream<Finding> findings() {
        return Stream.of(Job.values())
                .filter(job -> job.isFixedRate() && !history.isMixed(job))
                .map(history::runs)
                .flatMap(this::findings);
    }

    private Stream<Finding> findings(List<Run> runs) {
        return IntStream.range(1, runs.size())
                .filter(i -> isLateWithoutCause(runs.get(i - 1), runs.get(i)))
                .mapToObj(i -> new Finding(
                        Verdict.LATE_INTERVAL, runs.get(i).start(), runs.get(i - 1) + " then " + runs.get(i)));
    }

    private boolean isLateWithoutCause(Run earlier, Run later) {
        Span wait = new Span(earlier.start(), later.start());
        return wait.length() > later.job().interval() + MOST_OVER
                && earlier.isReleased()
                && conditions.wasUndisturbed(later.job(), wait)
                && !hasGrantBetween(earlier, later);
    }

    /** Its node may have died before the job's first statement. */
    private boolean hasGrantBetween(Run earlier, Run later) {
        return history.events(Kind.RECORD_OPEN)
                .anyMatch(seen ->
                        seen.concerns(later.job()) && seen.token() > earlier.token() && seen.token() < later.token());
    }
}
