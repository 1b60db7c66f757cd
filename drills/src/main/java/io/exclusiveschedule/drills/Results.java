package io.exclusiveschedule.drills;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What drills counted, summed for each backend, as a table in Markdown. */
final class Results {

    private Results() {}

    static String table(List<Report> reports) {
        Map<Backend, List<Report>> columns =
                reports.stream().collect(groupingBy(report -> report.drill.backend(), TreeMap::new, toList()));
        StringBuilder table =
                new StringBuilder(row("", columns.keySet().stream().map(Options::spelling)));
        table.append("|---|").append("--:|".repeat(columns.size())).append('\n');
        for (String what :
                reports.isEmpty() ? Set.<String>of() : reports.get(0).counts.keySet()) {
            List<Long> sums = columns.values().stream()
                    .map(same -> same.stream()
                            .mapToLong(report -> report.counts.getOrDefault(what, 0L))
                            .sum())
                    .toList();
            if (Report.ALWAYS_SHOWN.contains(what) || sums.stream().anyMatch(sum -> sum > 0)) {
                table.append(row(what, sums.stream().map(sum -> String.format(Locale.ROOT, "%,d", sum))));
            }
        }
        return table.toString();
    }

    private static String row(String what, Stream<String> cells) {
        return cells.collect(joining(" | ", "| " + what + " | ", " |\n"));
    }
}
