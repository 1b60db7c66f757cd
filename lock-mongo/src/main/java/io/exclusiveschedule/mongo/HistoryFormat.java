package io.exclusiveschedule.mongo;

import static io.exclusiveschedule.mongo.Bsons.date;
import static io.exclusiveschedule.mongo.Bsons.dateIn;
import static io.exclusiveschedule.mongo.Bsons.dateOrNullIn;
import static io.exclusiveschedule.mongo.Bsons.has;
import static io.exclusiveschedule.mongo.Bsons.text;
import static io.exclusiveschedule.mongo.Bsons.textIn;

import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryFailure;
import io.exclusiveschedule.HistoryKeyCounts;
import io.exclusiveschedule.HistoryLimits;
import io.exclusiveschedule.Outcome;
import java.time.Instant;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonString;

/** A history entry as a document. This is stored data: never rename a field or change its type. */
final class HistoryFormat {

    static final String JOB = "job";
    static final String RUN = "run";
    static final String GROUP = "group";
    static final String OUTCOME = "outcome";
    static final String STACK = "error.stack";
    static final String EXPIRES_AT = "expires_at";

    private HistoryFormat() {}

    static BsonDocument idOf(HistoryEntry entry) {
        return Bsons.withId(entry.id() + ":" + entry.job());
    }

    /** All but the document's id. */
    static BsonDocument write(HistoryEntry entry, HistoryLimits limits) {
        BsonDocument document = new BsonDocument(JOB, text(entry.job()))
                .append(RUN, text(entry.id()))
                .append(GROUP, text(entry.group().name()))
                .append("name", text(entry.name()))
                .append("token", new BsonInt64(entry.token()))
                .append("node", text(entry.node()))
                .append("attempt", new BsonInt32(entry.attempt()))
                .append("started_at", date(entry.startedAt()))
                .append(
                        EXPIRES_AT,
                        date(Instant.ofEpochMilli(entry.token() / 1_000).plus(limits.maxAge())));
        entry.key().ifPresent(key -> document.append("key", text(key)));
        entry.tick().ifPresent(tick -> document.append("tick", date(tick)));
        entry.outcome().ifPresent(outcome -> document.append(OUTCOME, text(outcome.name())));
        entry.finishedAt().ifPresent(end -> document.append("finished_at", date(end)));
        entry.failure()
                .ifPresent(failure -> document.append(
                        "error",
                        new BsonDocument("type", text(failure.type()))
                                .append("message", text(failure.message()))
                                .append("stack", text(failure.stack()))));
        entry.keyCounts()
                .ifPresent(counts -> document.append(
                        "keys",
                        new BsonDocument("total", new BsonInt32(counts.total()))
                                .append("done", new BsonInt32(counts.done()))
                                .append("failed", new BsonInt32(counts.failed()))
                                .append("skipped", new BsonInt32(counts.skipped()))));
        return document;
    }

    static HistoryEntry read(BsonDocument document) {
        HistoryEntry entry = HistoryEntry.started(
                        textIn(document, JOB),
                        textIn(document, "name"),
                        document.getNumber("token").longValue(),
                        textIn(document, "node"),
                        dateIn(document, "started_at"))
                .withAttempt(count(document, "attempt"))
                .withTick(dateOrNullIn(document, "tick"))
                .withKey(Bsons.textOrNullIn(document, "key"))
                .withFailure(has(document, "error") ? failure(document.getDocument("error")) : null)
                .withKeyCounts(has(document, "keys") ? keyCounts(document.getDocument("keys")) : null);
        return has(document, OUTCOME)
                ? entry.withEnd(Outcome.valueOf(textIn(document, OUTCOME)), dateIn(document, "finished_at"))
                : entry;
    }

    private static HistoryFailure failure(BsonDocument error) {
        return HistoryFailure.of(
                textIn(error, "type"),
                textIn(error, "message"),
                error.getString("stack", new BsonString("")).getValue());
    }

    private static HistoryKeyCounts keyCounts(BsonDocument keys) {
        return HistoryKeyCounts.of(
                count(keys, "total"), count(keys, "done"), count(keys, "failed"), count(keys, "skipped"));
    }

    private static int count(BsonDocument document, String field) {
        return document.getNumber(field).intValue();
    }
}
