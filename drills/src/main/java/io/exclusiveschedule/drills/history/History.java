package io.exclusiveschedule.drills.history;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;

import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.Run.Ending;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A drill's events, gathered into runs, faults and the lives of nodes. */
public final class History {

    /**
     * One use of a fault.
     *
     * @param fault what was done
     * @param node to whom
     * @param span from just before it began until just after it was undone
     */
    public record Outage(Fault fault, String node, Span span) {}

    private record RunId(String node, String job, long token) {
        RunId(Event event) {
            this(event.node(), event.subject(), event.token());
        }
    }

    private final Map<Kind, List<Event>> byKind;
    private final Span span;
    private final Map<String, Span> lives = new LinkedHashMap<>();
    private final List<Outage> outages = new ArrayList<>();
    private final List<Run> runs;
    private final Map<Lock, List<Run>> runsByLock;
    private final List<Order> orders;
    private final Set<String> releasedNodes;
    private final Map<String, List<Event>> sightings;

    /** The events may come in any order, and a node must have come up. */
    public History(List<Event> unordered) {
        List<Event> events =
                unordered.stream().sorted(comparingLong(Event::time)).toList();
        byKind = events.stream().collect(groupingBy(Event::kind));
        long begin = Stream.concat(events(Kind.UP), events(Kind.START))
                .mapToLong(Event::time)
                .min()
                .orElseThrow();
        span = new Span(begin, events.get(events.size() - 1).time());
        events(Kind.UP).forEach(up -> lives.put(up.node(), new Span(up.time(), next(Kind.DOWN, up))));
        for (Event fault : events(Kind.FAULT).toList()) {
            Span lasted = new Span(fault.time(), next(Kind.HEAL, fault));
            outages.add(new Outage(Fault.valueOf(fault.subject()), fault.node(), lasted));
        }
        runs = gatherRuns();
        runsByLock = runs.stream().collect(groupingBy(Run::lock));
        orders = events(Kind.ORDERED).map(this::orderOf).toList();
        releasedNodes = Set.copyOf(events(Kind.DEPLOYED).map(Event::node).toList());
        Set<List<Object>> known = new HashSet<>();
        sightings = events.stream()
                .filter(seen -> seen.kind() == Kind.RECORD_OPEN || seen.kind() == Kind.RECORD_FINISHED)
                .filter(seen -> known.add(List.of(seen.subject(), seen.kind(), seen.token(), seen.value())))
                .collect(groupingBy(Event::subject));
    }

    private Order orderOf(Event asked) {
        return events(Kind.OBEYED)
                .filter(answer ->
                        answer.node().equals(asked.node()) && answer.subject().equals(asked.subject()))
                .filter(answer -> answer.time() >= asked.time())
                .findFirst()
                .map(answer -> Order.of(asked, answer.time(), answer.value() == 1))
                .orElseGet(() -> Order.of(asked, next(Kind.DOWN, asked), false));
    }

    private long next(Kind kind, Event after) {
        return events(kind)
                .filter(event -> event.node().equals(after.node()) && event.time() >= after.time())
                .mapToLong(Event::time)
                .findFirst()
                .orElse(span.to());
    }

    private List<Run> gatherRuns() {
        Map<RunId, Event> stops = new HashMap<>();
        Stream.of(Kind.FINISH, Kind.THROW, Kind.INTERRUPTED)
                .flatMap(this::events)
                .forEach(stop -> stops.put(new RunId(stop), stop));
        Set<RunId> released = Set.copyOf(events(Kind.RELEASED).map(RunId::new).toList());
        Set<RunId> failed =
                Set.copyOf(events(Kind.FAILURE_RELEASED).map(RunId::new).toList());
        return events(Kind.START)
                .map(start -> {
                    Event stop = stops.get(new RunId(start));
                    Ending ending;
                    if (stop == null) {
                        ending = Ending.CUT_OFF;
                    } else if (stop.kind() == Kind.INTERRUPTED) {
                        ending = Ending.INTERRUPTED;
                    } else if (stop.kind() == Kind.THROW) {
                        ending = failed.contains(new RunId(start)) ? Ending.FAILED : Ending.THREW;
                    } else {
                        ending = released.contains(new RunId(start)) ? Ending.RELEASED : Ending.FINISHED;
                    }
                    Span ran = new Span(start.time(), stop == null ? deathOf(start) : stop.time());
                    Lock lock = Lock.parse(start.subject());
                    return new Run(lock, start.node(), start.token(), start.tick(), start.value(), ran, ending);
                })
                .toList();
    }

    // DOWN is written just before the kill, so a run may yet start after it.
    private long deathOf(Event start) {
        return events(Kind.DOWN)
                .filter(down -> down.node().equals(start.node()))
                .mapToLong(down -> Math.max(down.time(), start.time()))
                .findFirst()
                .orElse(span.to());
    }

    /** From the first node's start to the last event. */
    public Span span() {
        return span;
    }

    /** The events of one kind, in the order of time. */
    public Stream<Event> events(Kind kind) {
        return byKind.getOrDefault(kind, List.of()).stream();
    }

    /** When each node was up. */
    public Map<String, Span> lives() {
        return lives;
    }

    /** The nodes that came up with this job. */
    public List<String> nodesWith(Job job) {
        return lives.keySet().stream()
                .filter(node -> job.isOnEveryNode() || !runsReleasedJars(node))
                .toList();
    }

    /** Otherwise the node runs today's. */
    public boolean runsReleasedJars(String node) {
        return releasedNodes.contains(node);
    }

    /** Whether any node ran the released jars. */
    public boolean hasReleasedNodes() {
        return !releasedNodes.isEmpty();
    }

    /** Whether such nodes had the job too, so that only the promises for an upgrade apply to it. */
    public boolean isMixed(Job job) {
        return job.isOnEveryNode() && hasReleasedNodes();
    }

    /** The orders of one kind for a job, in the order of time. */
    public List<Order> orders(Order.Action action, Job job) {
        return orders.stream()
                .filter(order -> order.action() == action && order.job() == job)
                .toList();
    }

    /** The first sighting of each state of a lock's record. It also shows the grants whose job never started. */
    public List<Event> sightings(Lock lock) {
        return sightings.getOrDefault(lock.toString(), List.of());
    }

    /** In the order of time. */
    public List<Outage> outages() {
        return outages;
    }

    /** When that node, or the store, suffered that fault. */
    public List<Span> outages(String node, Fault fault) {
        return outages.stream()
                .filter(outage -> outage.fault() == fault && outage.node().equals(node))
                .map(Outage::span)
                .toList();
    }

    /** The stretches that a node's events of a kind with a duration cover. */
    public List<Span> spans(String node, Kind kind) {
        return events(kind)
                .filter(event -> event.node().equals(node))
                .map(event -> new Span(event.time() - event.value(), event.time()))
                .toList();
    }

    /** In the order of their starts. */
    public List<Run> runs() {
        return runs;
    }

    /** One lock's runs, in the order of their starts. */
    public List<Run> runs(Lock lock) {
        return runsByLock.getOrDefault(lock, List.of());
    }

    /** One job's runs, those of all its keys included, in the order of their starts. */
    public List<Run> runs(Job job) {
        return runs.stream().filter(run -> run.job() == job).toList();
    }
}
