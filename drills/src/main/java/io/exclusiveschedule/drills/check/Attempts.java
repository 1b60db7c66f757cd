package io.exclusiveschedule.drills.check;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.exclusiveschedule.drills.history.Event;
import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.History;
import io.exclusiveschedule.drills.history.Lock;
import io.exclusiveschedule.drills.history.Run;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * All that is known of one lock's attempts at one tick.
 *
 * @param runs those whose body began
 * @param sightings what the store showed of them, which includes the grants whose body never began
 */
record Attempts(List<Run> runs, List<Event> sightings) {

    /** A tick that has lost this many holders gets no further attempt. */
    static final int MOST_CRASHES = 3;

    static Attempts at(long tick, Lock lock, History history) {
        return new Attempts(
                history.runs(lock).stream().filter(run -> run.tick() == tick).toList(),
                history.sightings(lock).stream()
                        .filter(seen -> seen.tick() == tick)
                        .toList());
    }

    /** Without what was heard of earlier. */
    Attempts since(long time) {
        return new Attempts(
                runs.stream().filter(run -> run.start() >= time).toList(),
                sightings.stream().filter(seen -> seen.time() >= time).toList());
    }

    /** A grant that was given back shows again with a lower attempt, and does not count. */
    long used() {
        Stream<Long> kept = sightings.stream().collect(toMap(Event::token, Event::value, Math::min)).values().stream();
        return Stream.concat(runs.stream().map(Run::attempt), kept).reduce(0L, Math::max);
    }

    /** The numbers of the attempts that the store is known to have as ended, rather than cut off. */
    Set<Long> ended() {
        return Stream.concat(
                        runs.stream().filter(Run::isReleased).map(Run::attempt),
                        sightings.stream()
                                .filter(seen -> seen.kind() == Kind.RECORD_FINISHED)
                                .map(Event::value))
                .collect(toSet());
    }

    /** When anything was heard of them. */
    Stream<Long> times() {
        return Stream.concat(
                runs.stream().flatMap(run -> Stream.of(run.start(), run.stop())),
                sightings.stream().map(Event::time));
    }
}
