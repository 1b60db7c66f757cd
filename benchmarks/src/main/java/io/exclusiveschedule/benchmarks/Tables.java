package io.exclusiveschedule.benchmarks;

import java.util.List;
import java.util.stream.Stream;

/** Markdown tables whose columns also line up in a terminal. */
final class Tables {

    private final StringBuilder text = new StringBuilder();

    @Override
    public String toString() {
        return text.toString();
    }

    /** Leaves out columns with nothing in them. */
    void add(String heading, int textColumns, List<String> header, List<List<String>> rows) {
        if (rows.isEmpty()) {
            return;
        }
        List<StringBuilder> lines = Stream.generate(() -> new StringBuilder("|"))
                .limit(rows.size() + 2L)
                .toList();
        for (int column = 0; column < header.size(); column++) {
            int at = column;
            List<String> cells = rows.stream().map(row -> row.get(at)).toList();
            if (cells.stream().allMatch(String::isEmpty)) {
                continue;
            }
            int width = cells.stream()
                    .mapToInt(String::length)
                    .reduce(header.get(column).length(), Math::max);
            boolean left = column < textColumns;
            String format = " %" + (left ? "-" : "") + width + "s |";
            lines.get(0).append(format.formatted(header.get(column)));
            lines.get(1).append("-".repeat(width + 1)).append(left ? "-|" : ":|");
            for (int row = 0; row < cells.size(); row++) {
                lines.get(row + 2).append(format.formatted(cells.get(row)));
            }
        }
        text.append("\n### ").append(heading).append("\n\n");
        lines.forEach(line -> text.append(line).append('\n'));
    }
}
