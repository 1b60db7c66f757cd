package io.exclusiveschedule.mongo;

import com.mongodb.client.model.Filters;
import io.exclusiveschedule.Receipt;
import java.util.List;
import java.util.stream.IntStream;
import org.bson.BsonDocument;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/**
 * The highest token that has started under each name, and its receipt. A checkpoint has a name of its own.
 *
 * <p>A transaction reads from a snapshot, so it sees a raised fence only as a conflict, and only if it writes the
 * fence's document. It would conflict in the same way with an inner {@code REQUIRES_NEW} transaction of its own job. So
 * a name has one document for each depth of nesting, and all are raised together.
 */
final class FenceFormat {

    static final int DEPTHS = 4;
    static final String NAME = "exclusive_fence";
    static final String TOKEN = "token";
    static final String TICK = "tick";
    static final String WINDOW_END = "window_end";
    static final String WORK = "work";
    static final String CHECKPOINT = "checkpoint";

    private FenceFormat() {}

    static Bson allOf(String name) {
        return Filters.or(IntStream.range(0, DEPTHS)
                .<Bson>mapToObj(depth -> idOf(name, depth))
                .toList());
    }

    static long highestToken(List<BsonDocument> documents) {
        return documents.stream().mapToLong(FenceFormat::tokenIn).max().orElse(0);
    }

    static Receipt receiptIn(BsonDocument document) {
        return Bsons.has(document, TICK)
                ? new Receipt(Bsons.dateIn(document, TICK), Bsons.dateIn(document, WINDOW_END))
                : Receipt.NONE;
    }

    static BsonDocument idOf(String name, int depth) {
        return Bsons.withId(Math.min(depth, DEPTHS - 1) + ":" + name);
    }

    /** 0 for a name without a document. Real tokens are higher. */
    static long tokenIn(@Nullable BsonDocument document) {
        return document == null ? 0 : document.getNumber(TOKEN).longValue();
    }
}
