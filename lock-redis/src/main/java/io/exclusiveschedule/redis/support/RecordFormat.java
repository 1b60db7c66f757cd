package io.exclusiveschedule.redis.support;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.Outcome;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one record from the values of its hash, in the order of {@link #FIELDS}. */
final class RecordFormat {

    static final List<String> FIELDS = List.of(
            "name",
            "job",
            "token",
            "owner",
            "node",
            "started_at",
            "locked_until",
            "not_before",
            "finished_at",
            "outcome",
            "succeeded_at",
            "tick",
            "tick_token",
            "tick_node",
            "tick_started_at",
            "tick_finished_at",
            "attempt",
            "paused",
            "stop_requested",
            "catch_up_after");

    private final List<String> values;

    RecordFormat(List<String> values) {
        this.values = values;
    }

    static Instant instant(String millis) {
        return Instant.ofEpochMilli(Long.parseLong(millis));
    }

    LockRecord toRecord() {
        return new LockRecord(
                text("name"),
                text("job"),
                has("token") ? lease() : null,
                has("tick") ? schedule() : null,
                has("paused"),
                has("stop_requested"),
                optionalTime("catch_up_after"));
    }

    private LockRecord.LeasePart lease() {
        return new LockRecord.LeasePart(
                Long.parseLong(text("token")),
                text("owner"),
                text("node"),
                instant(text("started_at")),
                instant(text("locked_until")),
                instant(text("not_before")),
                optionalTime("finished_at"),
                has("outcome") ? Outcome.valueOf(text("outcome")) : null,
                optionalTime("succeeded_at"));
    }

    private LockRecord.SchedulePart schedule() {
        return new LockRecord.SchedulePart(
                instant(text("tick")),
                Long.parseLong(text("tick_token")),
                text("tick_node"),
                instant(text("tick_started_at")),
                optionalTime("tick_finished_at"),
                Integer.parseInt(text("attempt")));
    }

    private @Nullable Instant optionalTime(String field) {
        return has(field) ? instant(text(field)) : null;
    }

    private boolean has(String field) {
        return !text(field).isEmpty();
    }

    private String text(String field) {
        return values.get(FIELDS.indexOf(field));
    }
}
