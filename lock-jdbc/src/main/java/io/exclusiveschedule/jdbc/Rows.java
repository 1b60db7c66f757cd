package io.exclusiveschedule.jdbc;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.Outcome;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A record as a row of the lock table, in both directions. */
final class Rows {
    static final String IDENTITY = "name, job";
    static final String COLUMNS_OF_FORMAT_1 = IDENTITY + ", token, owner, node, started_at, locked_until, not_before,"
            + " finished_at, outcome, succeeded_at, tick, tick_token, tick_node, tick_started_at, tick_finished_at,"
            + " attempt, paused, stop_requested, catch_up_after";
    static final String COLUMNS = COLUMNS_OF_FORMAT_1 + ", state, progress";

    /** The columns whose values need {@link Vendor#asName}. */
    static final Set<String> EXACT_TEXTS = Set.of("name", "job", "state", "progress");

    // To find a column by its name, a driver first builds such a map for each result.
    private static final Map<String, Integer> POSITIONS = new HashMap<>();

    static {
        for (String column : ("store_time, " + COLUMNS).split(", ", -1)) {
            POSITIONS.put(column, POSITIONS.size() + 1);
        }
    }

    private Rows() {}

    static String isHeld(Vendor vendor) {
        return "outcome IS NULL AND locked_until > " + vendor.epochMillis();
    }

    /** Equality under which two nulls are equal. Not every database has {@code IS NOT DISTINCT FROM}. */
    static String same(String column, String value) {
        return "(" + column + " = " + value + " OR (" + column + " IS NULL AND " + value + " IS NULL))";
    }

    /** The value of every column. A part that the record lacks has the columns' defaults. */
    static Map<String, @Nullable Object> columns(LockRecord record) {
        LockRecord.LeasePart lease = record.lease();
        LockRecord.SchedulePart schedule = record.schedule();
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        row.put("name", record.name());
        row.put("job", record.job());
        row.put("token", lease == null ? 0 : lease.token());
        row.put("owner", lease == null ? null : lease.owner());
        row.put("node", lease == null ? null : lease.node());
        row.put("started_at", lease == null ? 0 : lease.startedAt().toEpochMilli());
        row.put("locked_until", lease == null ? 0 : lease.lockedUntil().toEpochMilli());
        row.put("not_before", lease == null ? 0 : lease.notBefore().toEpochMilli());
        row.put("finished_at", lease == null ? null : millis(lease.finishedAt()));
        row.put("outcome", lease == null ? null : Objects.toString(lease.outcome(), null));
        row.put("succeeded_at", lease == null ? null : millis(lease.succeededAt()));
        row.put("tick", schedule == null ? null : millis(schedule.tick()));
        row.put("tick_token", schedule == null ? null : schedule.token());
        row.put("tick_node", schedule == null ? null : schedule.node());
        row.put("tick_started_at", schedule == null ? null : millis(schedule.startedAt()));
        row.put("tick_finished_at", schedule == null ? null : millis(schedule.finishedAt()));
        row.put("attempt", schedule == null ? 0 : schedule.attempt());
        row.put("paused", record.paused() ? 1 : 0);
        row.put("stop_requested", record.stopRequested() ? 1 : 0);
        row.put("catch_up_after", millis(record.catchUpAfter()));
        row.put("state", record.state());
        row.put("progress", record.progress());
        return row;
    }

    private static @Nullable Long millis(@Nullable Instant time) {
        return time == null ? null : time.toEpochMilli();
    }

    /** Where a column is in a row that has the store's time and then {@link #COLUMNS}. */
    static int at(String column) {
        return Objects.requireNonNull(POSITIONS.get(column));
    }

    static LockRecord record(String name, ResultSet row) throws SQLException {
        return new LockRecord(
                name,
                row.getString(at("job")),
                row.getLong(at("token")) == 0 ? null : lease(row),
                optionalTime(row, at("tick")) == null ? null : schedule(row),
                row.getInt(at("paused")) == 1,
                row.getInt(at("stop_requested")) == 1,
                optionalTime(row, at("catch_up_after")),
                row.getString(at("state")),
                row.getString(at("progress")));
    }

    private static LockRecord.LeasePart lease(ResultSet row) throws SQLException {
        String outcome = row.getString(at("outcome"));
        return new LockRecord.LeasePart(
                row.getLong(at("token")),
                row.getString(at("owner")),
                row.getString(at("node")),
                time(row, at("started_at")),
                time(row, at("locked_until")),
                time(row, at("not_before")),
                optionalTime(row, at("finished_at")),
                outcome == null ? null : Outcome.valueOf(outcome),
                optionalTime(row, at("succeeded_at")));
    }

    private static LockRecord.SchedulePart schedule(ResultSet row) throws SQLException {
        return new LockRecord.SchedulePart(
                time(row, at("tick")),
                row.getLong(at("tick_token")),
                row.getString(at("tick_node")),
                time(row, at("tick_started_at")),
                optionalTime(row, at("tick_finished_at")),
                row.getInt(at("attempt")));
    }

    static Instant time(ResultSet row, int column) throws SQLException {
        return Instant.ofEpochMilli(row.getLong(column));
    }

    static @Nullable Instant optionalTime(ResultSet row, int column) throws SQLException {
        Instant time = time(row, column);
        return row.wasNull() ? null : time;
    }
}
