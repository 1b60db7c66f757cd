package io.exclusiveschedule.mongo;

import static io.exclusiveschedule.mongo.Bsons.ID;
import static io.exclusiveschedule.mongo.Bsons.date;
import static io.exclusiveschedule.mongo.Bsons.dateIn;
import static io.exclusiveschedule.mongo.Bsons.dateOrNullIn;
import static io.exclusiveschedule.mongo.Bsons.has;
import static io.exclusiveschedule.mongo.Bsons.text;
import static io.exclusiveschedule.mongo.Bsons.textIn;
import static io.exclusiveschedule.mongo.Bsons.textOrNullIn;

import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import java.util.List;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonInvalidOperationException;
import org.bson.BsonNull;

/**
 * A record as a flat document. This is stored data: never rename a field or change its type. A field without a value is
 * null or absent, and fields that are not named here are left as they are.
 */
final class RecordFormat {

    private static final List<String> LEASE = List.of(
            "token",
            "owner",
            "node",
            "started_at",
            "locked_until",
            "not_before",
            "finished_at",
            "outcome",
            "succeeded_at");
    private static final List<String> SCHEDULE =
            List.of("tick", "tick_token", "tick_node", "tick_started_at", "tick_finished_at", "attempt");

    private RecordFormat() {}

    /** Every field, so that the same document serves as the filter that matches only this record. */
    static BsonDocument write(LockRecord record) {
        BsonDocument document = Bsons.withId(record.name()).append("job", text(record.job()));
        LockRecord.LeasePart lease = record.lease();
        if (lease == null) {
            LEASE.forEach(field -> document.append(field, BsonNull.VALUE));
        } else {
            document.append("token", new BsonInt64(lease.token()))
                    .append("owner", text(lease.owner()))
                    .append("node", text(lease.node()))
                    .append("started_at", date(lease.startedAt()))
                    .append("locked_until", date(lease.lockedUntil()))
                    .append("not_before", date(lease.notBefore()))
                    .append("finished_at", date(lease.finishedAt()))
                    .append("outcome", Bsons.nameOf(lease.outcome()))
                    .append("succeeded_at", date(lease.succeededAt()));
        }
        LockRecord.SchedulePart schedule = record.schedule();
        if (schedule == null) {
            SCHEDULE.forEach(field -> document.append(field, BsonNull.VALUE));
        } else {
            document.append("tick", date(schedule.tick()))
                    .append("tick_token", new BsonInt64(schedule.token()))
                    .append("tick_node", text(schedule.node()))
                    .append("tick_started_at", date(schedule.startedAt()))
                    .append("tick_finished_at", date(schedule.finishedAt()))
                    .append("attempt", new BsonInt32(schedule.attempt()));
        }
        return document.append("paused", BsonBoolean.valueOf(record.paused()))
                .append("stop_requested", BsonBoolean.valueOf(record.stopRequested()))
                .append("catch_up_after", date(record.catchUpAfter()))
                .append("state", text(record.state()))
                .append("progress", text(record.progress()));
    }

    static LockRecord read(BsonDocument document) {
        try {
            return new LockRecord(
                    textIn(document, ID),
                    textIn(document, "job"),
                    has(document, "token") ? lease(document) : null,
                    has(document, "tick") ? schedule(document) : null,
                    document.getBoolean("paused").getValue(),
                    document.getBoolean("stop_requested").getValue(),
                    dateOrNullIn(document, "catch_up_after"),
                    textOrNullIn(document, "state"),
                    textOrNullIn(document, "progress"));
        } catch (BsonInvalidOperationException | IllegalArgumentException e) {
            throw new LockStoreException(
                    "The document " + new BsonDocument(ID, document.get(ID)).toJson() + " is no lock record ("
                            + e.getMessage() + "): delete it, or give the locks a collection of their own",
                    e);
        }
    }

    private static LockRecord.LeasePart lease(BsonDocument document) {
        return new LockRecord.LeasePart(
                document.getNumber("token").longValue(),
                textIn(document, "owner"),
                textIn(document, "node"),
                dateIn(document, "started_at"),
                dateIn(document, "locked_until"),
                dateIn(document, "not_before"),
                dateOrNullIn(document, "finished_at"),
                has(document, "outcome") ? Outcome.valueOf(textIn(document, "outcome")) : null,
                dateOrNullIn(document, "succeeded_at"));
    }

    private static LockRecord.SchedulePart schedule(BsonDocument document) {
        return new LockRecord.SchedulePart(
                dateIn(document, "tick"),
                document.getNumber("tick_token").longValue(),
                textIn(document, "tick_node"),
                dateIn(document, "tick_started_at"),
                dateOrNullIn(document, "tick_finished_at"),
                document.getNumber("attempt").intValue());
    }
}
