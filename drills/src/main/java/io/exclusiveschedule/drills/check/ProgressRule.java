package io.exclusiveschedule.drills.check;

import io.exclusiveschedule.drills.history.Event;
import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.History;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.history.Run;
import io.exclusiveschedule.drills.history.Span;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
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
            List<String> nodes = history.nodesWith(job);
            Stream<Long> starts = history.runs(job).stream().map(Run::start);
            // A follower waits for as long as its leader is behind, and has a rule of its own.
            if (job.leader().isEmpty()) {
                for (Span silence : longSilences(job, history.span(), starts)) {
                    silence.without(conditions.possiblePauses(job))
                            .forEach(unpaused -> judge(job, unpaused, nodes, job + " did not start", findings));
                }
            }
            List<Event> answers = Stream.concat(history.events(Kind.ANSWER), history.events(Kind.READ))
                    .filter(answer -> answer.concerns(job))
                    .toList();
            for (String node : nodes) {
                Span life = Objects.requireNonNull(history.lives().get(node));
                Stream<Long> answered = answers.stream()
                        .filter(answer -> answer.node().equals(node))
                        .map(Event::time);
                for (Span silence : longSilences(job, life, answered)) {
                    judge(job, silence, List.of(node), node + " had no answer for " + job, findings);
                }
            }
        }
        return findings.stream();
    }

    private void judge(Job job, Span silence, Collection<String> nodes, String what, List<Finding> findings) {
        if (timeIn(silence, nodes, conditions::healthy) > limit(job)) {
            boolean unexplained = timeIn(silence, nodes, conditions::unhindered) > limit(job);
            Verdict verdict = unexplained ? Verdict.NO_PROGRESS : Verdict.STARVED;
            findings.add(new Finding(verdict, silence.from(), what + " for " + silence.length() + " ms"));
        }
    }

    private static long timeIn(Span silence, Collection<String> nodes, Function<String, List<Span>> state) {
        return silence.coveredBy(nodes.stream().map(state).flatMap(List::stream).toList());
    }

    private static List<Span> longSilences(Job job, Span whole, Stream<Long> signsOfLife) {
        return whole.without(signsOfLife.map(time -> new Span(time, time)).toList()).stream()
                .filter(silence -> silence.length() > limit(job))
                .toList();
    }

    // A fault at the moment of a firing can cost a cron job that tick, and the next fault the next.
    private static long limit(Job job) {
        return PATIENCE + 3 * job.interval();
    }
}
