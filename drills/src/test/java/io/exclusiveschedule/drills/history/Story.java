package io.exclusiveschedule.drills.history;

import io.exclusiveschedule.drills.history.Event.Kind;
import java.util.ArrayList;
import java.util.List;

/** Writes a history by hand. Nodes a and b are up from time 0. */
public final class Story {

    private final List<Event> events = new ArrayList<>();
    private Event start;

    public Story() {
        event(0, "a", Kind.UP, "", 0).event(0, "b", Kind.UP, "", 0);
    }

    public Story event(long time, String node, Kind kind, String subject, long value) {
        return add(Event.of(time, node, kind, subject, value));
    }

    public Story add(Event event) {
        events.add(event);
        return this;
    }

    /** Puts the node on the released jars. */
    public Story onReleasedJars(String node) {
        return event(0, node, Kind.DEPLOYED, Job.EXPORT.name(), 0);
    }

    /** Node b takes an order, and confirms it 10 ms later. */
    public Story order(long time, Order.Action action, Job job) {
        return event(time, "b", Kind.ORDERED, action.of(job), 0).event(time + 10, "b", Kind.OBEYED, action.of(job), 1);
    }

    public Story start(long time, String node, Job job, long token, long tick, int attempt) {
        return start(time, node, new Lock(job, ""), token, tick, attempt);
    }

    public Story start(long time, String node, Lock lock, long token, long tick, int attempt) {
        start = new Event(time, node, Kind.START, lock.toString(), token, tick, attempt);
        return add(start);
    }

    /** Adds to the run that was started last. */
    public Story then(long time, Kind kind) {
        return add(new Event(time, start.node(), kind, start.subject(), start.token(), start.tick(), 0));
    }

    public Story released(long time) {
        return then(time, Kind.FINISH).then(time, Kind.RELEASED);
    }

    public Story failed(long time) {
        return then(time, Kind.THROW).then(time, Kind.FAILURE_RELEASED);
    }

    public Story killed(long time) {
        return fault(time, time, start.node(), Fault.KILL).event(time, start.node(), Kind.DOWN, "", 0);
    }

    public Story fault(long from, long to, String node, Fault fault) {
        return event(from, node, Kind.FAULT, fault.name(), 0).event(to, node, Kind.HEAL, fault.name(), 0);
    }

    public Story until(long time) {
        return event(time, "b", Kind.DOWN, "", 0);
    }

    public History history() {
        return new History(events);
    }
}
