package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryLimits;
import io.exclusiveschedule.HistoryQuery;
import io.exclusiveschedule.HistoryStore;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** The history in a table beside the locks'. It has threads of its own, so a slow one takes none from the locks. */
final class HistoryTable implements HistoryStore {
    private static final int JOBS_PER_STATEMENT = 100;

    private final String table;
    private final Database database;

    HistoryTable(DataSource dataSource, Table locks, Settings settings) {
        table = nameBeside(locks.name());
        database = new Database(
                dataSource, new Table("history", table, HistoryRows.COLUMNS, HistoryRows.COLUMNS), settings);
    }

    /** Applications that keep their locks apart keep their histories apart. The schema and any quotes stay. */
    static String nameBeside(String lockTable) {
        return lockTable
                .replaceFirst("(?i)(?<=^|[.\"`])(exclusive)_lock(?=[\"`]?$)", "$1")
                .replaceFirst("([\"`]?)$", "_history$1");
    }

    void beforeFirstContact(Runnable action) {
        database.beforeFirstContact(action);
    }

    @Override
    public void write(List<HistoryEntry> entries, HistoryLimits limits) {
        database.call("write the history", session -> {
            new HistoryWrites(session, limits).write(entries);
            return true;
        });
    }

    @Override
    public void prune(Collection<String> jobs, HistoryLimits limits) {
        database.call("prune the history", session -> {
            new HistoryPruner(session, limits).prune(List.copyOf(jobs));
            return true;
        });
    }

    @Override
    public List<HistoryEntry> read(HistoryQuery query) {
        String outcomes = Stream.concat(
                        query.outcomes().stream().sorted().map(outcome -> "outcome = '" + outcome.name() + "'"),
                        Stream.of(query.unfinished() ? "outcome IS NULL" : "1 = 0"))
                .collect(Collectors.joining(" OR "));
        return database.callInTurn("read the history", session -> {
            String select = "SELECT " + HistoryRows.COLUMNS + " FROM " + session.table() + " WHERE "
                    + session.home().is("job") + " AND id < " + session.home().exactText() + " AND (" + outcomes
                    + ") ORDER BY id DESC";
            return session.list(
                    Sql.of(select, query.job(), query.before().orElse(HistoryEntry.lowestId(Long.MAX_VALUE))),
                    query.limit(),
                    row -> HistoryRows.entryIn(row, true));
        });
    }

    @Override
    public Map<String, List<HistoryEntry>> latest(Collection<String> jobs, int limit) {
        return database.callInTurn("read the history", session -> {
            String ofOneJob = "SELECT * FROM (SELECT " + HistoryRows.WITHOUT_STACK + " FROM " + session.table()
                    + " WHERE " + session.home().is("job") + " AND run_key IS NULL ORDER BY id DESC"
                    + session.vendor().firstRowsOfSubquery(limit)
                    + ") latest";
            List<HistoryEntry> found = new ArrayList<>();
            for (List<String> batch : Batches.of(jobs.stream().distinct().toList(), JOBS_PER_STATEMENT)) {
                String select = String.join(" UNION ALL ", Collections.nCopies(batch.size(), ofOneJob));
                found.addAll(session.list(new Sql(select, batch), 0, row -> HistoryRows.entryIn(row, false)));
            }
            found.sort(Comparator.comparingLong(HistoryEntry::token)
                    .thenComparing(HistoryEntry::id)
                    .reversed());
            return found.stream().collect(Collectors.groupingBy(HistoryEntry::job));
        });
    }

    @Override
    public List<String> checkSetUp() {
        return database.checkSetUp(session -> {
            try {
                session.update(Sql.of("DELETE FROM " + session.table() + " WHERE 1 = 0"));
                return List.of();
            } catch (SQLException e) {
                if (!SqlStates.isDenied(e)) {
                    throw e;
                }
                return List.of("The history table " + table + " cannot be pruned (" + e.getMessage()
                        + "): grant DELETE on it");
            }
        });
    }
}
