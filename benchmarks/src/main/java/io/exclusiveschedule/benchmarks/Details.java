package io.exclusiveschedule.benchmarks;

import java.util.List;
import java.util.Map;

/** Every contender's figures, with their error and allocation. */
final class Details {

    private Details() {}

    static String of(Report report) {
        Tables tables = new Tables();
        report.ranked().forEach((heading, byStore) -> timings(tables, report, heading, byStore));
        tables.add(
                "Threads and heap while holding leases",
                2,
                List.of("Store", "Backend", "Threads at a tenth", "Threads at all", "Not returned", "Heap left each"),
                report.holds().stream()
                        .map(hold -> List.of(
                                hold.store().title,
                                hold.contender().title,
                                Figures.count(hold.threadsAtTenth()),
                                Figures.count(hold.threads()),
                                Figures.count(hold.unreleased()),
                                Figures.heap(hold, hold.bytesLeftEach())))
                        .toList());
        return tables.toString();
    }

    private static void timings(Tables tables, Report report, String heading, Map<Store, List<Timing>> byStore) {
        tables.add(
                heading,
                2,
                List.of(
                        "Store",
                        "Fastest first",
                        "Time",
                        "Rate / ShedLock's",
                        "Time / bare lock's",
                        "Won",
                        "Allocated"),
                byStore.values().stream()
                        .flatMap(List::stream)
                        .map(timing -> row(report, timing))
                        .toList());
    }

    private static List<String> row(Report report, Timing timing) {
        Double won = timing.wonShare();
        return List.of(
                timing.store().title,
                timing.contender().title,
                Figures.time(timing),
                report.rateAgainstShedLock(timing).map(Figures::ratio).orElse(""),
                report.timeAgainstBareLock(timing).map(Figures::ratio).orElse(""),
                won == null ? "" : Math.round(100 * won) + "%",
                Figures.bytes(timing.bytes()));
    }
}
