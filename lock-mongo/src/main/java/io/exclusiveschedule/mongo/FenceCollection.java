package io.exclusiveschedule.mongo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.mongodb.bulk.BulkWriteResult;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.FindOneAndUpdateOptions;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.UpdateOptions;
import com.mongodb.client.model.Updates;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.bson.BsonDocument;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/**
 * The highest token that has started under each name.
 *
 * <p>A transaction reads from a snapshot, so it sees a raised fence only as a conflict, and only if it writes the
 * fence's document. It would conflict in the same way with an inner {@code REQUIRES_NEW} transaction of its own job. So
 * a name has one document for each depth of nesting, and all are raised together.
 */
final class FenceCollection {

    /** What a name without a document reads as. Real tokens are higher. */
    static final long NO_TOKEN = 0;

    static final int DEPTHS = 4;

    private static final String NAME = "exclusive_fence";
    private static final String TOKEN = "token";

    private final Database database;
    private final MongoCollection<BsonDocument> collection;

    FenceCollection(Database database) {
        this.database = database;
        this.collection = database.collection(NAME);
    }

    String databaseName() {
        return database.name();
    }

    List<String> checkSetUp() {
        return SetUpCheck.of(collection, () -> {
            read(SetUpCheck.TRIAL);
            return database.hello().containsKey("setName") || database.isSharded()
                    ? List.of()
                    : List.of("MongoDB is a standalone server, which has no transactions to fence: start it with"
                            + " --replSet and run rs.initiate(), since one member is enough, or remove fenced = true");
        });
    }

    /** An equal token changes nothing, so it cannot conflict with the rightful holder's transaction. */
    boolean raise(String name, long token) {
        List<UpdateOneModel<BsonDocument>> raises = IntStream.range(0, DEPTHS)
                .mapToObj(depth -> new UpdateOneModel<BsonDocument>(
                        idOf(name, depth), Updates.max(TOKEN, token), new UpdateOptions().upsert(true)))
                .toList();
        BulkWriteResult result = database.call("raise the fence", () -> collection.bulkWrite(raises));
        return result.getModifiedCount() + result.getUpserts().size() == DEPTHS || read(name) == token;
    }

    /** The highest committed token, read outside any transaction. */
    long read(String name) {
        Bson all = Filters.or(IntStream.range(0, DEPTHS)
                .<Bson>mapToObj(depth -> idOf(name, depth))
                .toList());
        return database.call("read the fence", () -> collection.find(all).into(new ArrayList<>())).stream()
                .mapToLong(FenceCollection::tokenIn)
                .max()
                .orElse(NO_TOKEN);
    }

    /**
     * The token, which then cannot be raised until the transaction ends.
     *
     * @param inTransaction this database, bound to the transaction's session
     * @param depth how many transactions are suspended around this one
     */
    long hold(MongoDatabase inTransaction, String name, int depth) {
        // The driver allows no time limit of its own within a transaction, so only the server keeps this one.
        FindOneAndUpdateOptions limited =
                new FindOneAndUpdateOptions().maxTime(database.timeLimit().toMillis(), MILLISECONDS);
        return tokenIn(inTransaction
                .getCollection(NAME, BsonDocument.class)
                .findOneAndUpdate(idOf(name, Math.min(depth, DEPTHS - 1)), Updates.inc("commits", 1L), limited));
    }

    private static BsonDocument idOf(String name, int depth) {
        return Bsons.withId(depth + ":" + name);
    }

    private static long tokenIn(@Nullable BsonDocument document) {
        return document == null ? NO_TOKEN : document.getNumber(TOKEN).longValue();
    }
}
