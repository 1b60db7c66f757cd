package io.exclusiveschedule.drills.check;

import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.Fault;
import io.exclusiveschedule.drills.history.History;
import io.exclusiveschedule.drills.history.History.Outage;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.history.Span;
import java.util.stream.Stream;

/**
 * Promise 7 under the two faults that would never end by themselves, so that work must go on while they last: stranded
 * connections, and a store whose clock has stepped back.
 */
record CarryOnRule(History history, Conditions conditions) {

    Stream<Finding> findings() {
        return history.outages().stream().flatMap(outage -> switch (outage.fault()) {
            case STRANDED -> reconnects(outage);
            case CLOCK_STEP -> Stream.of(Job.PULSE, Job.POLL, Job.BEAT).flatMap(job -> keepsRunning(job, outage));
            default -> Stream.empty();
        });
    }

    private Stream<Finding> reconnects(Outage outage) {
        String node = outage.node();
        Span allowed = watched(outage, Fault.TIME_TO_RECONNECT);
        boolean answered = history.events(Kind.ANSWER)
                .anyMatch(answer -> answer.node().equals(node) && allowed.contains(answer.time()));
        if (answered || outage.span().to() < allowed.to()) {
            return Stream.empty();
        }
        return finding(conditions.wasStarved(node, allowed), allowed, node + " kept to its stranded connections");
    }

    private Stream<Finding> keepsRunning(Job job, Outage outage) {
        Span stepped = watched(outage, Fault.TIME_BEHIND);
        if (history.nodesWith(job).isEmpty()
                || history.runs(job).stream().anyMatch(run -> stepped.contains(run.start()))) {
            return Stream.empty();
        }
        boolean starved = history.nodesWith(job).stream().anyMatch(node -> conditions.wasStarved(node, stepped));
        return finding(starved, stepped, job + " did not start while the store's clock was behind");
    }

    private static Span watched(Outage outage, long length) {
        return new Span(
                outage.span().from() + Fault.TIME_IN_FLIGHT, outage.span().from() + length);
    }

    private static Stream<Finding> finding(boolean starved, Span span, String evidence) {
        return Stream.of(new Finding(starved ? Verdict.STARVED : Verdict.NO_PROGRESS, span.from(), evidence));
    }
}
