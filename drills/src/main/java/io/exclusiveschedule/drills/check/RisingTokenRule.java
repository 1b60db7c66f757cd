package io.exclusiveschedule.drills.check;

import io.exclusiveschedule.drills.history.Event;
import io.exclusiveschedule.drills.history.Fault;
import io.exclusiveschedule.drills.history.History;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.history.Lock;
import io.exclusiveschedule.drills.history.Run;
import io.exclusiveschedule.drills.history.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Promise 5: each run's token is higher than all before it, also after the store has lost its data. */
record RisingTokenRule(History history, Conditions conditions) {

    Stream<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        for (Lock lock : Lock.all()) {
            Run highest = null;
            for (Run run : history.runs(lock)) {
                if (highest == null || run.token() > highest.token()) {
                    highest = run;
                } else {
                    findings.add(new Finding(verdict(highest, run), run.start(), highest + " then " + run));
                }
            }
        }
        return findings.stream();
    }

    // A JVM that is paused between its grant and the job's first statement starts late, with its old token.
    private Verdict verdict(Run highest, Run late) {
        Span between = new Span(highest.start(), late.start());
        if (late.token() == highest.token()) {
            return Verdict.FALLING_TOKEN;
        }
        // An empty store has only its clock to make a token of.
        if (conditions.wipeDuring(between).isPresent()
                && history.outages(Event.STORE, Fault.CLOCK_STEP).stream()
                        .anyMatch(step -> between.contains(step.from()))) {
            return Verdict.DATA_LOSS;
        }
        // A method whose transaction has to wait for the database starts late too.
        boolean waited =
                late.job() == Job.BILLING && between.coveredBy(conditions.healthy(late.node())) < between.length();
        return conditions
                .whyLate(late.node(), highest.start(), late.start())
                .orElse(waited ? Verdict.FENCED_OVERLAP : Verdict.FALLING_TOKEN);
    }
}
