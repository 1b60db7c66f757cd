package io.exclusiveschedule.redis.support;

import static java.util.Collections.nCopies;
import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.StoreSnapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Converts between a record and the values of its hash, in the order of {@code fields.lua}. An empty one is none. */
final class RecordFormat {

    private static final int FIELDS = 22;
    private static final int LEASE_FIELDS = 9;
    private static final int SCHEDULE_FIELDS = 6;

    private RecordFormat() {}

    static Instant instant(String millis) {
        return Instant.ofEpochMilli(Long.parseLong(millis));
    }

    static String millis(@Nullable Instant time) {
        return time == null ? "" : Long.toString(time.toEpochMilli());
    }

    static String millis(Duration duration) {
        return Long.toString(duration.toMillis());
    }

    /** Joins replies that each have the time, then the values of some records. */
    static StoreSnapshot snapshot(List<List<String>> replies) {
        Map<String, LockRecord> records = new HashMap<>();
        for (List<String> reply : replies) {
            Iterator<String> values = reply.listIterator(1);
            while (values.hasNext()) {
                LockRecord record = requireNonNull(next(values));
                records.put(record.name(), record);
            }
        }
        // By the earliest time, no lease that was held when it was read looks expired.
        return new StoreSnapshot(instant(replies.get(0).get(0)), records);
    }

    /** With an empty text for each field that has no value, and so for all those of no record. */
    static List<String> values(@Nullable LockRecord record) {
        if (record == null) {
            return nCopies(FIELDS, "");
        }
        List<String> values = new ArrayList<>(List.of(record.name(), record.job()));
        LockRecord.LeasePart lease = record.lease();
        values.addAll(
                lease == null
                        ? nCopies(LEASE_FIELDS, "")
                        : List.of(
                                Long.toString(lease.token()),
                                lease.owner(),
                                lease.node(),
                                millis(lease.startedAt()),
                                millis(lease.lockedUntil()),
                                millis(lease.notBefore()),
                                millis(lease.finishedAt()),
                                name(lease.outcome()),
                                millis(lease.succeededAt())));
        LockRecord.SchedulePart schedule = record.schedule();
        values.addAll(
                schedule == null
                        ? nCopies(SCHEDULE_FIELDS, "")
                        : List.of(
                                millis(schedule.tick()),
                                Long.toString(schedule.token()),
                                schedule.node(),
                                millis(schedule.startedAt()),
                                millis(schedule.finishedAt()),
                                Integer.toString(schedule.attempt())));
        values.addAll(List.of(
                record.paused() ? "1" : "",
                record.stopRequested() ? "1" : "",
                millis(record.catchUpAfter()),
                orEmpty(record.state()),
                orEmpty(record.progress())));
        return values;
    }

    static String name(@Nullable Outcome outcome) {
        return outcome == null ? "" : outcome.name();
    }

    static String orEmpty(@Nullable String text) {
        return text == null ? "" : text;
    }

    static @Nullable String orNull(String value) {
        return value.isEmpty() ? null : value;
    }

    /** Takes the values of one record; null if they are those of none. */
    static @Nullable LockRecord next(Iterator<String> values) {
        String name = values.next();
        LockRecord record = new LockRecord(
                name,
                values.next(),
                lease(values),
                schedule(values),
                !values.next().isEmpty(),
                !values.next().isEmpty(),
                optionalTime(values.next()),
                orNull(values.next()),
                orNull(values.next()));
        return name.isEmpty() ? null : record;
    }

    private static LockRecord.@Nullable LeasePart lease(Iterator<String> values) {
        String token = values.next();
        if (token.isEmpty()) {
            skip(values, LEASE_FIELDS - 1);
            return null;
        }
        return new LockRecord.LeasePart(
                Long.parseLong(token),
                values.next(),
                values.next(),
                instant(values.next()),
                instant(values.next()),
                instant(values.next()),
                optionalTime(values.next()),
                optionalOutcome(values.next()),
                optionalTime(values.next()));
    }

    private static LockRecord.@Nullable SchedulePart schedule(Iterator<String> values) {
        String tick = values.next();
        if (tick.isEmpty()) {
            skip(values, SCHEDULE_FIELDS - 1);
            return null;
        }
        return new LockRecord.SchedulePart(
                instant(tick),
                Long.parseLong(values.next()),
                values.next(),
                instant(values.next()),
                optionalTime(values.next()),
                Integer.parseInt(values.next()));
    }

    private static @Nullable Instant optionalTime(String value) {
        return value.isEmpty() ? null : instant(value);
    }

    private static @Nullable Outcome optionalOutcome(String value) {
        return value.isEmpty() ? null : Outcome.valueOf(value);
    }

    private static void skip(Iterator<String> values, int count) {
        for (int i = 0; i < count; i++) {
            values.next();
        }
    }
}
