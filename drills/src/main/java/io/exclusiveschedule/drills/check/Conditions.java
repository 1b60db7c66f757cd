package io.exclusiveschedule.drills.check;

import io.exclusiveschedule.drills.history.Event;
import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.Fault;
import io.exclusiveschedule.drills.history.History;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.history.Order;
import io.exclusiveschedule.drills.history.Run;
import io.exclusiveschedule.drills.history.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What the faults and the machine's load allowed a node to do. */
final class Conditions {

    /** The time after a fault in which a store's client may still be reconnecting. */
    private static final long RECONNECT = 500;

    /** How long a JVM that wakes from a pause may take to interrupt a job. */
    private static final long REACTION = 500;

    /** Shorter stalls do not keep a node from its work. */
    private static final long LONG_STALL = 300;

    /** When even a thread that only sleeps wakes late, those with work to do are crawling. */
    private static final long AROUND_A_STALL = 1_000;

    /** A holder is to be told this long before its lease ends in the store. */
    private static final long NOTICE = Job.LEASE / 10;

    private final History history;
    private final Map<String, List<Span>> starved = new HashMap<>();
    private final Map<String, List<Span>> healthy = new HashMap<>();
    private final Map<String, List<Span>> served = new HashMap<>();

    Conditions(History history) {
        this.history = history;
        history.lives().forEach((node, life) -> {
            Stream<Span> faults = history.outages().stream()
                    .filter(outage ->
                            outage.node().equals(node) || outage.node().equals(Event.STORE))
                    .map(outage -> new Span(outage.span().from(), outage.span().to() + RECONNECT));
            Stream<Span> stalls =
                    history.spans(node, Kind.STALL).stream().filter(stall -> stall.length() >= LONG_STALL);
            List<Span> calm = life.without(Stream.concat(faults, stalls).toList());
            healthy.put(node, calm);
            List<Span> troubles = history.spans(node, Kind.TROUBLE);
            served.put(
                    node,
                    calm.stream()
                            .flatMap(span -> span.without(troubles).stream())
                            .toList());
        });
    }

    /** When the node was up, with no fault on it or the store. */
    List<Span> healthy(String node) {
        return healthy.getOrDefault(node, List.of());
    }

    /** The part of that time in which the node was not short of a processor. */
    List<Span> unhindered(String node) {
        List<Span> starved = starved(node);
        return healthy(node).stream()
                .flatMap(span -> span.without(starved).stream())
                .toList();
    }

    /** Whether the node was short of a processor for most of the span. */
    boolean wasStarved(String node, Span span) {
        return span.coveredBy(starved(node)) > span.length() / 2;
    }

    private List<Span> starved(String node) {
        return starved.computeIfAbsent(
                node,
                unknown -> history.spans(node, Kind.STALL).stream()
                        .map(stall -> new Span(stall.from() - AROUND_A_STALL, stall.to() + AROUND_A_STALL))
                        .toList());
    }

    /** Whether nothing but the end or the start of a JVM befell the job's nodes, and one of them was there throughout. */
    boolean wasUndisturbed(Job job, Span span) {
        Stream<Span> faults = history.outages().stream()
                .filter(outage -> outage.fault() != Fault.KILL && outage.fault() != Fault.TERMINATE)
                .map(outage -> new Span(outage.span().from(), outage.span().to() + RECONNECT));
        Stream<Span> hitches = history.nodesWith(job).stream()
                .flatMap(node -> Stream.concat(starved(node).stream(), history.spans(node, Kind.TROUBLE).stream()));
        return longestCalm(history.nodesWith(job), span) >= span.length()
                && Stream.concat(faults, hitches).noneMatch(span::touches);
    }

    /** The longest unbroken part of the span in which one of these nodes was healthy and had prompt answers from the store. */
    long longestCalm(List<String> nodes, Span span) {
        return nodes.stream()
                .flatMap(node -> served.getOrDefault(node, List.of()).stream())
                .mapToLong(calm -> calm.intersection(span).length())
                .max()
                .orElse(0);
    }

    /** When an operator may have had the job paused: from the question until a resume was confirmed. */
    List<Span> possiblePauses(Job job) {
        return history.orders(Order.Action.PAUSE, job).stream()
                .map(pause -> new Span(
                        pause.span().from(),
                        history.orders(Order.Action.RESUME, job).stream()
                                .filter(resume -> resume.confirmed()
                                        && resume.span().from() >= pause.span().from())
                                .map(resume -> resume.span().to())
                                .reduce(history.span().to(), Math::min)))
                .toList();
    }

    /** The limit that applies, if any, to a run that was still going when another took its place. */
    Optional<Verdict> whyStillRunning(Run stale, long replaced) {
        if (wipeDuring(new Span(stale.start() - Job.LEASE, replaced))
                .filter(wipe -> stale.stop() <= wipe.to() + Job.LEASE)
                .isPresent()) {
            return Optional.of(Verdict.DATA_LOSS);
        }
        return stale.start() >= replaced
                ? whyLate(stale.node(), replaced, stale.stop())
                : pauseThatExplains(stale.node(), new Span(replaced - NOTICE, stale.stop()), stale.stop() - replaced)
                        .or(() -> Optional.of(Verdict.STALLED_HOLDER).filter(limit -> hadJustWoken(stale)));
    }

    /** A lease that ran out in a long stall may get its successor only after the stall, while its holder is reacting. */
    private boolean hadJustWoken(Run stale) {
        return history.spans(stale.node(), Kind.STALL).stream()
                .filter(stall -> stall.length() >= LONG_STALL)
                .anyMatch(stall -> new Span(stall.to(), stall.to() + REACTION).contains(stale.stop()));
    }

    /** The same for a run that began after its successor. It was granted a lease or more before that, and held up since. */
    Optional<Verdict> whyLate(String node, long replaced, long time) {
        return pauseThatExplains(node, new Span(replaced - Job.LEASE, time), time - replaced);
    }

    /** The limit that applies if pauses of the node's JVM within the span account for its being that late. */
    private Optional<Verdict> pauseThatExplains(String node, Span span, long lateness) {
        List<Span> freezes = history.outages(node, Fault.FREEZE);
        long paused = span.coveredBy(Stream.concat(freezes.stream(), history.spans(node, Kind.STALL).stream())
                .toList());
        if (paused <= 0 || lateness > paused + REACTION) {
            return Optional.empty();
        }
        return Optional.of(span.coveredBy(freezes) > 0 ? Verdict.FROZEN_HOLDER : Verdict.STALLED_HOLDER);
    }

    /** The first loss of the store's data within the span. */
    Optional<Span> wipeDuring(Span span) {
        return wipes().filter(span::touches).findFirst();
    }

    /** When the last loss of the store's data before that time ended, or 0. */
    long lastWipeBefore(long time) {
        return wipes().mapToLong(Span::to).filter(end -> end <= time).max().orElse(0);
    }

    private Stream<Span> wipes() {
        return history.outages().stream()
                .filter(outage -> outage.fault().losesData())
                .map(History.Outage::span);
    }
}
