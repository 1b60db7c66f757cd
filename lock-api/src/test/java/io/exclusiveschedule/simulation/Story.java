package io.exclusiveschedule.simulation;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What happened in one history, as seen from outside the product. Times are milliseconds from the start. */
final class Story {

    static final long LEASE = 3_000;
    static final long NEVER = Long.MAX_VALUE / 4;

    final Firing.Kind kind;
    final long interval;
    final boolean rerun;
    final boolean catchUp;
    final List<Long> delays;
    final List<Execution> runs = new ArrayList<>();
    final List<Deployment> deployments = new ArrayList<>();
    final List<Span> disturbances = new ArrayList<>();
    final List<Long> lostReplies = new ArrayList<>();

    /** When the store heard that a run had finished. After an outage that is later than its end. */
    final List<Long> finishes = new ArrayList<>();

    long end;

    Story(Firing.Kind kind, long interval, boolean rerun, boolean catchUp, List<Long> delays) {
        this.kind = kind;
        this.interval = interval;
        this.rerun = rerun;
        this.catchUp = catchUp;
        this.delays = delays;
    }

    LockSpec spec() {
        LockSpec spec = LockSpec.named("job")
                .withLockAtMostFor(ofMillis(LEASE))
                .withRerunAbandoned(rerun)
                .withRetryAfter(delays.stream().map(Duration::ofMillis).toArray(Duration[]::new));
        return catchUp ? spec.withCatchUpWithin(ofSeconds(30)) : spec;
    }

    @Override
    public String toString() {
        return kind + " " + interval + " rerun=" + rerun + " catchUp=" + catchUp + " delays=" + delays + "\n"
                + Stream.of(runs, deployments, disturbances, lostReplies)
                        .flatMap(List::stream)
                        .map(Object::toString)
                        .collect(Collectors.joining("\n"));
    }

    /** One call of the job's body. A direct call has the tick -1. */
    static final class Execution {
        Deployment by;
        long tick;
        int attempt;
        long start;
        long end = NEVER;
        boolean threw;

        /** Whether the store recorded that it finished, at the first try. */
        boolean recorded;

        /** Whether its node died before it ended. */
        boolean killed;

        @Override
        public String toString() {
            return "run of tick " + tick + " #" + attempt + " on " + by.node + " " + start + ".." + end
                    + (threw ? " threw" : "") + (recorded ? "" : " unrecorded") + (killed ? " killed" : "");
        }
    }

    /** One schedule on one node, from its registration until it is cancelled or the node is gone. */
    static final class Deployment {
        int node;
        long phase;
        long from;
        long until = NEVER;

        boolean covers(long first, long last) {
            return from <= first && until >= last;
        }

        @Override
        public String toString() {
            return "node " + node + " has phase " + phase + " " + from + ".." + until;
        }
    }

    /** A time in which lateness is excused. Nothing excuses a run too many. */
    record Span(Cause cause, long from, long until) {}

    enum Cause {
        DEAD_HOLDER,
        LOST_REPLY,
        SILENCE,
        BUSY_SCHEDULER
    }
}
