package io.exclusiveschedule.drills.check;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.exclusiveschedule.drills.history.Event;
import io.exclusiveschedule.drills.history.Event.Kind;
import io.exclusiveschedule.drills.history.History;
import io.exclusiveschedule.drills.history.Job;
import io.exclusiveschedule.drills.history.Run;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Checkpoints, judged by the table: a tick's chunks are the first so many, each once, and all of them if a run finished.
 * No fault excuses a breach.
 */
record ChunkRule(History history) {

    Stream<Finding> findings() {
        Map<Long, List<Long>> written =
                history.events(Kind.CHUNK).collect(groupingBy(Event::tick, mapping(Event::value, toList())));
        Set<Long> finished = history.runs(Job.IMPORT).stream()
                .filter(Run::finished)
                .map(Run::tick)
                .collect(toSet());
        return Stream.concat(written.keySet().stream(), finished.stream())
                .distinct()
                .flatMap(tick -> {
                    List<Long> chunks = written.getOrDefault(tick, List.of()).stream()
                            .sorted()
                            .toList();
                    List<Long> expected = LongStream.range(0, finished.contains(tick) ? Job.CHUNKS : chunks.size())
                            .boxed()
                            .toList();
                    return chunks.equals(expected)
                            ? Stream.empty()
                            : Stream.of(new Finding(
                                    Verdict.WRONG_CHUNKS, tick, "Tick " + tick + " has the chunks " + chunks));
                });
    }
}
