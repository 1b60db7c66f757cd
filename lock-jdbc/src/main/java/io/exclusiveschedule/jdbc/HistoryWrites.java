package io.exclusiveschedule.jdbc;

import static java.util.Collections.nCopies;

import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryFailure;
import io.exclusiveschedule.HistoryLimits;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts a batch of entries into the history table, with a few statements where the database has an upsert. */
record HistoryWrites(Session session, HistoryLimits limits) {
    private static final int ROWS_PER_STATEMENT = 100;
    private static final String UNTRANSLATABLE_CHARACTER = "22P05";

    private enum Effect {
        ADD,
        REPLACE,
        REMOVE;

        static Effect of(HistoryEntry entry) {
            return !entry.isKept() ? REMOVE : entry.outcome().isPresent() ? REPLACE : ADD;
        }
    }

    void write(List<HistoryEntry> entries) throws SQLException {
        // In the order of the primary key, so that writers and pruners seldom deadlock.
        Map<Effect, List<HistoryEntry>> byEffect = entries.stream()
                .sorted(Comparator.comparing(HistoryEntry::job).thenComparingLong(HistoryEntry::token))
                .collect(Collectors.groupingBy(Effect::of));
        for (Effect effect : Effect.values()) {
            for (List<HistoryEntry> batch : Batches.of(byEffect.getOrDefault(effect, List.of()), ROWS_PER_STATEMENT)) {
                if (effect == Effect.REMOVE) {
                    remove(batch);
                } else {
                    storeInAnyEncoding(batch, effect == Effect.REPLACE);
                }
            }
        }
    }

    private void remove(List<HistoryEntry> batch) throws SQLException {
        session.update(new Sql(
                "DELETE FROM " + session.table() + " WHERE "
                        + String.join(" OR ", nCopies(batch.size(), "(" + isEntry() + ")")),
                batch.stream()
                        .flatMap(entry -> Stream.of(entry.job(), entry.id()))
                        .toList()));
    }

    /** A PostgreSQL database that is not in UTF-8 cannot hold every exception's text. */
    private void storeInAnyEncoding(List<HistoryEntry> batch, boolean replace) throws SQLException {
        try {
            store(batch, replace);
        } catch (SQLException e) {
            if (!UNTRANSLATABLE_CHARACTER.equals(e.getSQLState())) {
                throw e;
            }
            store(batch.stream().map(HistoryWrites::inAscii).toList(), replace);
        }
    }

    private void store(List<HistoryEntry> batch, boolean replace) throws SQLException {
        String ending = session.vendor().onDuplicate(HistoryRows.KEY, replace ? HistoryRows.OF_THE_END : List.of());
        if (!ending.isEmpty()) {
            session.update(insert(batch).between("", ending));
            return;
        }
        for (HistoryEntry entry : batch) {
            if (!session.vendor().insertNew(session, insert(List.of(entry))) && replace) {
                List<@Nullable Object> values = new ArrayList<>(HistoryRows.endOf(entry));
                values.addAll(List.of(entry.job(), entry.id()));
                String assignments = String.join(" = ?, ", HistoryRows.OF_THE_END) + " = ?";
                session.update(
                        new Sql("UPDATE " + session.table() + " SET " + assignments + " WHERE " + isEntry(), values));
            }
        }
    }

    private Sql insert(List<HistoryEntry> batch) {
        List<@Nullable Object> values = new ArrayList<>();
        batch.forEach(entry -> values.addAll(HistoryRows.valuesOf(entry, limits)));
        String row = "(" + session.home().exactText() + ", " + session.home().exactText()
                + ", ?".repeat(values.size() / batch.size() - HistoryRows.KEY.size()) + ")";
        return new Sql(
                "INSERT INTO " + session.table() + " (" + HistoryRows.COLUMNS + ") VALUES "
                        + String.join(", ", nCopies(batch.size(), row)),
                values);
    }

    private String isEntry() {
        return session.home().is("job") + " AND " + session.home().is("id");
    }

    private static HistoryEntry inAscii(HistoryEntry entry) {
        return entry.withFailure(entry.failure()
                .map(failure ->
                        HistoryFailure.of(ascii(failure.type()), ascii(failure.message()), ascii(failure.stack())))
                .orElse(null));
    }

    private static String ascii(String text) {
        return text.replaceAll("\\P{ASCII}", "?");
    }
}
