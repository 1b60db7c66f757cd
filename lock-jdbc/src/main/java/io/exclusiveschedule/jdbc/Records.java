package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.StoreSnapshot;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads records, and makes the changes that operators ask for. */
record Records(RecordRules rules) {

    static final String COLUMNS = "name, job, token, owner, node, started_at, locked_until, not_before, finished_at,"
            + " outcome, succeeded_at, tick, tick_token, tick_node, tick_started_at, tick_finished_at, attempt, paused,"
            + " stop_requested, catch_up_after";

    StoreSnapshot read(Session session, Collection<String> names) throws SQLException {
        Map<String, LockRecord> found = new HashMap<>();
        Instant time = null;
        for (List<String> batch : Batches.of(List.copyOf(names), rules.dialect())) {
            List<String> padded = Batches.padded(batch);
            Instant read = select(session, rules.nameIn(padded), padded, 0, found);
            // The earliest: by a later time, a lease of the first batch that has been renewed since would look expired.
            time = time != null ? time : read;
        }
        return new StoreSnapshot(time != null ? time : select(session, "1 = 0", List.of(), 0, found), found);
    }

    StoreSnapshot list(Session session, String job, int limit) throws SQLException {
        if (limit == 0) {
            return read(session, List.of());
        }
        Map<String, LockRecord> found = new HashMap<>();
        return new StoreSnapshot(
                select(session, "job = " + rules.dialect().asName("?"), List.of(job), limit, found), found);
    }

    void create(Session session, String name, String job) throws SQLException {
        rules.table().insertIfAbsent(session, rules.dialect(), List.of("name", "job"), List.of(name, job));
    }

    private void createIfAbsent(Session session, String name, String job) throws SQLException {
        if (read(session, List.of(name)).records().isEmpty()) {
            create(session, name, job);
        }
    }

    boolean enableCatchUp(Session session, String job) throws SQLException {
        createIfAbsent(session, job, job);
        return update(session, job, "catch_up_after = " + rules.now(), "catch_up_after IS NULL");
    }

    boolean pause(Session session, String name, String job) throws SQLException {
        createIfAbsent(session, name, job);
        return update(session, name, "paused = 1", "paused = 0");
    }

    boolean resume(Session session, String name) throws SQLException {
        return update(session, name, "paused = 0, catch_up_after = " + rules.now(), "paused = 1");
    }

    boolean requestStop(Session session, String name) throws SQLException {
        if (update(session, name, "stop_requested = 1", rules.held())) {
            return true;
        }
        // With useAffectedRows, asking a second time counts no row.
        StoreSnapshot snapshot = read(session, List.of(name));
        LockRecord record = snapshot.records().get(name);
        return record != null && record.isHeld(snapshot.time()) && record.stopRequested();
    }

    boolean forceRelease(Session session, String name) throws SQLException {
        return session.update(Sql.of(rules.release(Outcome.FORCED, rules.held()), name)) > 0;
    }

    private boolean update(Session session, String name, String assignments, String condition) throws SQLException {
        String sql = "UPDATE " + rules.table().name() + " SET " + assignments + " WHERE " + rules.nameIs("?") + " AND "
                + condition;
        return session.update(Sql.of(sql, name)) > 0;
    }

    /** Adds the matching records, all of them if the limit is 0, and returns the store's time. */
    private Instant select(
            Session session, String condition, List<String> values, int limit, Map<String, LockRecord> found)
            throws SQLException {
        String sql = "SELECT store_time, " + COLUMNS + " FROM " + rules.clock() + " LEFT JOIN "
                + rules.table().name() + " ON " + condition;
        return session.query(new Sql(sql, values), limit, rows -> {
            long time = 0;
            while (rows.next()) {
                time = rows.getLong("store_time");
                String name = rows.getString("name");
                if (name != null) {
                    found.put(name, record(name, rows));
                }
            }
            return Instant.ofEpochMilli(time);
        });
    }

    private static LockRecord record(String name, ResultSet row) throws SQLException {
        return new LockRecord(
                name,
                row.getString("job"),
                row.getLong("token") == 0 ? null : lease(row),
                optionalTime(row, "tick") == null ? null : schedule(row),
                row.getInt("paused") == 1,
                row.getInt("stop_requested") == 1,
                optionalTime(row, "catch_up_after"));
    }

    private static LockRecord.LeasePart lease(ResultSet row) throws SQLException {
        String outcome = row.getString("outcome");
        return new LockRecord.LeasePart(
                row.getLong("token"),
                row.getString("owner"),
                row.getString("node"),
                time(row, "started_at"),
                time(row, "locked_until"),
                time(row, "not_before"),
                optionalTime(row, "finished_at"),
                outcome == null ? null : Outcome.valueOf(outcome),
                optionalTime(row, "succeeded_at"));
    }

    private static LockRecord.SchedulePart schedule(ResultSet row) throws SQLException {
        return new LockRecord.SchedulePart(
                time(row, "tick"),
                row.getLong("tick_token"),
                row.getString("tick_node"),
                time(row, "tick_started_at"),
                optionalTime(row, "tick_finished_at"),
                row.getInt("attempt"));
    }

    private static Instant time(ResultSet row, String column) throws SQLException {
        return Instant.ofEpochMilli(row.getLong(column));
    }

    private static @Nullable Instant optionalTime(ResultSet row, String column) throws SQLException {
        Instant time = time(row, column);
        return row.wasNull() ? null : time;
    }
}
