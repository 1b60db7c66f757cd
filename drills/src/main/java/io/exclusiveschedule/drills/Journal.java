package io.exclusiveschedule.drills;

import io.exclusiveschedule.drills.history.Event;
import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.history.Lock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Collects the events of all nodes while a drill runs, so that faults can be aimed at whoever holds a lock. */
final class Journal {

    /** What turns the monotonic clock, which all processes of a machine share, into epoch nanoseconds. */
    final long clockOffset = System.currentTimeMillis() * 1_000_000 - System.nanoTime();

    /** No event reaches the journal later than this, unless its node was frozen. */
    private static final long LATEST_ARRIVAL = 10_000;

    private final List<Event> events = new ArrayList<>();
    private final Map<String, Event> running = new HashMap<>();

    long now() {
        return (System.nanoTime() + clockOffset) / 1_000_000;
    }

    void add(String node, Kind kind, String subject) {
        add(Event.of(now(), node, kind, subject, 0));
    }

    synchronized void add(Event event) {
        events.add(event);
        notifyAll();
        switch (event.kind()) {
            case START -> running.put(event.subject(), event);
            case FINISH, THROW, INTERRUPTED ->
                running.values()
                        .removeIf(start -> start.subject().equals(event.subject()) && start.token() == event.token());
            case DOWN -> running.values().removeIf(start -> start.node().equals(event.node()));
            default -> {}
        }
    }

    synchronized Optional<String> holderOf(Job job) {
        return running.values().stream()
                .filter(start -> Lock.parse(start.subject()).job() == job)
                .map(Event::node)
                .findFirst();
    }

    synchronized boolean hasSince(long time, Predicate<Event> wanted) {
        for (int i = events.size() - 1; i >= 0 && events.get(i).time() >= time - LATEST_ARRIVAL; i--) {
            if (events.get(i).time() >= time && wanted.test(events.get(i))) {
                return true;
            }
        }
        return false;
    }

    /** Waits for the next such event, and returns as soon as it comes. */
    synchronized Optional<Event> next(Duration limit, Predicate<Event> wanted) throws InterruptedException {
        long until = now() + limit.toMillis();
        for (int seen = events.size(); now() < until; wait(Math.max(1, until - now()))) {
            Optional<Event> found =
                    events.subList(seen, events.size()).stream().filter(wanted).findFirst();
            if (found.isPresent()) {
                return found;
            }
            seen = events.size();
        }
        return Optional.empty();
    }

    synchronized List<Event> events() {
        return List.copyOf(events);
    }
}
