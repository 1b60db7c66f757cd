package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryFailure;
import io.exclusiveschedule.HistoryKeyCounts;
import io.exclusiveschedule.HistoryLimits;
import io.exclusiveschedule.Outcome;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An entry as a row of the history table, and back. */
final class HistoryRows {
    static final List<String> KEY = List.of("job", "id");

    /** What the end of a run sets. */
    static final List<String> OF_THE_END = List.of(
            "kind",
            "finished_at",
            "outcome",
            "keys_total",
            "keys_done",
            "keys_failed",
            "keys_skipped",
            "error_type",
            "error_message",
            "error_stack");

    private static final List<String> OF_THE_START =
            List.of("expires_at", "name", "run_key", "token", "node", "tick", "attempt", "started_at");

    static final String COLUMNS = String.join(
            ", ", Stream.of(KEY, OF_THE_START, OF_THE_END).flatMap(List::stream).toList());
    static final String WITHOUT_STACK = COLUMNS.replace(", error_stack", "");

    private HistoryRows() {}

    /** In the order of {@link #COLUMNS}. */
    static List<@Nullable Object> valuesOf(HistoryEntry entry, HistoryLimits limits) {
        List<@Nullable Object> values = new ArrayList<>(Arrays.asList(
                entry.job(),
                entry.id(),
                entry.token() / 1_000 + limits.maxAge().toMillis(),
                entry.name(),
                entry.key().orElse(null),
                entry.token(),
                entry.node(),
                entry.tick().map(Instant::toEpochMilli).orElse(null),
                entry.attempt(),
                entry.startedAt().toEpochMilli()));
        values.addAll(endOf(entry));
        return values;
    }

    /** In the order of {@link #OF_THE_END}. */
    static List<@Nullable Object> endOf(HistoryEntry entry) {
        Optional<HistoryKeyCounts> keys = entry.keyCounts();
        return Arrays.asList(
                entry.group().name(),
                entry.finishedAt().map(Instant::toEpochMilli).orElse(null),
                entry.outcome().map(Outcome::name).orElse(null),
                keys.map(HistoryKeyCounts::total).orElse(null),
                keys.map(HistoryKeyCounts::done).orElse(null),
                keys.map(HistoryKeyCounts::failed).orElse(null),
                keys.map(HistoryKeyCounts::skipped).orElse(null),
                entry.failure().map(HistoryFailure::type).orElse(null),
                entry.failure().map(HistoryFailure::message).orElse(null),
                entry.failure().map(HistoryFailure::stack).orElse(null));
    }

    static HistoryEntry entryIn(ResultSet row, boolean withStack) throws SQLException {
        HistoryEntry entry = HistoryEntry.started(
                        row.getString("job"),
                        row.getString("name"),
                        row.getLong("token"),
                        row.getString("node"),
                        Rows.time(row, row.findColumn("started_at")))
                .withKey(row.getString("run_key"))
                .withTick(Rows.optionalTime(row, row.findColumn("tick")))
                .withAttempt(row.getInt("attempt"));
        if (row.getString("outcome") != null) {
            entry = entry.withEnd(
                    Outcome.valueOf(row.getString("outcome")), Rows.time(row, row.findColumn("finished_at")));
        }
        if (row.getObject("keys_total") != null) {
            entry = entry.withKeyCounts(HistoryKeyCounts.of(
                    row.getInt("keys_total"),
                    row.getInt("keys_done"),
                    row.getInt("keys_failed"),
                    row.getInt("keys_skipped")));
        }
        if (row.getString("error_type") != null) {
            entry = entry.withFailure(HistoryFailure.of(
                    text(row, "error_type"), text(row, "error_message"), withStack ? text(row, "error_stack") : ""));
        }
        return entry;
    }

    private static String text(ResultSet row, String column) throws SQLException {
        return Objects.toString(row.getString(column), "");
    }
}
