package io.exclusiveschedule.drills.check;

import io.exclusiveschedule.drills.history.Event;
import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.History;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.history.Run;
import io.exclusiveschedule.drills.history.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Promises 3 and 7: every job keeps running, and every node gets back to the store without a restart. Only healthy
 * time counts. Failing store calls are no excuse here, since a client that never heals would look the same.
 */
record ProgressRule(History history, Conditions conditions) {

    private static final long PATIENCE = 15_000;

    Stream<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        for (Job job : Job.values()) {
            Stream<Long> starts = history.runs(job).stream().map(Run::start);
            longSilences(job, history.span(), starts, conditions.anyHealthy())
                    .forEach(silence -> findings.add(finding(silence, job + " did not start")));
            List<Event> answers = history.events(Kind.ANSWER)
                    .filter(answer -> answer.concerns(job))
                    .toList();
            history.lives().forEach((node, life) -> {
                Stream<Long> answered = answers.stream()
                        .filter(answer -> answer.node().equals(node))
                        .map(Event::time);
                longSilences(job, life, answered, conditions.healthy(node))
                        .forEach(silence -> findings.add(finding(silence, node + " had no answer for " + job)));
            });
        }
        return findings.stream();
    }

    private static Stream<Span> longSilences(Job job, Span whole, Stream<Long> signsOfLife, List<Span> healthy) {
        // A fault at the moment of a firing can cost a cron job that tick, and the next fault the next.
        long limit = PATIENCE + 3 * job.interval();
        return whole.without(signsOfLife.map(time -> new Span(time, time)).toList()).stream()
                .filter(silence -> silence.length() > limit && silence.coveredBy(healthy) > limit);
    }

    private static Finding finding(Span silence, String what) {
        return new Finding(Verdict.NO_PROGRESS, silence.from(), what + " for " + silence.length() + " ms");
    }
}
