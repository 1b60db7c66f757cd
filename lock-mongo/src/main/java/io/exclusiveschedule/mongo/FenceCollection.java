package io.exclusiveschedule.mongo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.mongodb.ReadConcern;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.FindOneAndUpdateOptions;
import com.mongodb.client.model.ReturnDocument;
import com.mongodb.client.model.Sorts;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.UpdateOptions;
import com.mongodb.client.model.Updates;
import io.exclusiveschedule.Fence;
import io.exclusiveschedule.Receipt;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/**
 * The highest token that has started under each name, and its receipt. A checkpoint has a name of its own.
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
    private static final String TICK = "tick";
    private static final String WINDOW_END = "windowEnd";
    private static final String CHECKPOINT = "checkpoint";
    private static final int PAGE_SIZE = 1_000;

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
    Optional<Receipt> raise(String name, long token) {
        List<UpdateOneModel<BsonDocument>> raises = IntStream.range(0, DEPTHS)
                .mapToObj(depth -> new UpdateOneModel<BsonDocument>(
                        idOf(name, depth), Updates.max(TOKEN, token), new UpdateOptions().upsert(true)))
                .toList();
        database.call("raise the fence", () -> collection.bulkWrite(raises));
        List<BsonDocument> all = documentsOf(name);
        return highestToken(all) == token
                ? all.stream().map(FenceCollection::receiptIn).reduce(Receipt::and)
                : Optional.empty();
    }

    /** The highest committed token, read outside any transaction. */
    long read(String name) {
        return highestToken(documentsOf(name));
    }

    /**
     * The token, which then cannot be raised until the transaction ends.
     *
     * @param inTransaction this database, bound to the transaction's session
     */
    long hold(MongoDatabase inTransaction, String name, int depth) {
        return tokenIn(update(inTransaction, idOf(name, depth), Updates.inc("commits", 1L), false));
    }

    boolean writeReceipt(MongoDatabase inTransaction, String name, long token, Receipt receipt, int depth) {
        BsonValue tick = Bsons.date(receipt.tick());
        BsonValue windowEnd = Bsons.date(receipt.windowEnd());
        Bson isNew = Filters.nor(Filters.and(Filters.gte(TICK, tick), Filters.gte(WINDOW_END, windowEnd)));
        Bson write = Updates.combine(Updates.set(TICK, tick), Updates.set(WINDOW_END, windowEnd));
        return update(inTransaction, Filters.and(idOf(name, depth), Filters.eq(TOKEN, token), isNew), write, false)
                != null;
    }

    boolean writeCheckpoint(MongoDatabase inTransaction, Fence.Slot slot, long token, String text) {
        Bson write = Updates.combine(
                Updates.set(TOKEN, token), Updates.set("work", slot.work()), Updates.set(CHECKPOINT, text));
        return update(inTransaction, idOf(slot.entry(), 0), write, true) != null;
    }

    // The run's own last chunk may not have reached a majority yet.
    Optional<String> readCheckpoint(Fence.Slot slot) {
        Bson ofWork = Filters.and(idOf(slot.entry(), 0), Filters.eq("work", slot.work()));
        return database.call(
                        "read a checkpoint",
                        () -> Optional.ofNullable(collection
                                .withReadConcern(ReadConcern.LOCAL)
                                .find(ofWork)
                                .first()))
                .map(found -> Bsons.textIn(found, CHECKPOINT));
    }

    void sweep(long belowToken, Function<String, List<String>> unwanted) {
        Bson idle = Filters.lt(TOKEN, belowToken);
        List<String> ids = List.of("0:");
        while (!ids.isEmpty()) {
            Bson next = Filters.and(idle, Filters.gt(Bsons.ID, ids.get(ids.size() - 1)), Filters.lt(Bsons.ID, "1:"));
            ids = database.call(
                    "list the fence",
                    () -> collection
                            .find(next)
                            .sort(Sorts.ascending(Bsons.ID))
                            .limit(PAGE_SIZE)
                            .map(document -> Bsons.textIn(document, Bsons.ID))
                            .into(new ArrayList<>()));
            ids.stream()
                    .flatMap(id -> unwanted.apply(id.substring("0:".length())).stream())
                    .forEach(name -> database.call(
                            "sweep the fence", () -> collection.deleteMany(Filters.and(idle, allOf(name)))));
        }
    }

    // The driver allows no time limit of its own within a transaction, so only the server keeps this one.
    private @Nullable BsonDocument update(MongoDatabase inTransaction, Bson filter, Bson update, boolean upsert) {
        FindOneAndUpdateOptions options = new FindOneAndUpdateOptions()
                .maxTime(database.timeLimit().toMillis(), MILLISECONDS)
                .upsert(upsert)
                .returnDocument(ReturnDocument.AFTER);
        return inTransaction.getCollection(NAME, BsonDocument.class).findOneAndUpdate(filter, update, options);
    }

    private List<BsonDocument> documentsOf(String name) {
        return database.call(
                "read the fence", () -> collection.find(allOf(name)).into(new ArrayList<>()));
    }

    private static Bson allOf(String name) {
        return Filters.or(IntStream.range(0, DEPTHS)
                .<Bson>mapToObj(depth -> idOf(name, depth))
                .toList());
    }

    private static long highestToken(List<BsonDocument> documents) {
        return documents.stream().mapToLong(FenceCollection::tokenIn).max().orElse(NO_TOKEN);
    }

    private static Receipt receiptIn(BsonDocument document) {
        return Bsons.has(document, TICK)
                ? new Receipt(Bsons.dateIn(document, TICK), Bsons.dateIn(document, WINDOW_END))
                : Receipt.NONE;
    }

    private static BsonDocument idOf(String name, int depth) {
        return Bsons.withId(Math.min(depth, DEPTHS - 1) + ":" + name);
    }

    private static long tokenIn(@Nullable BsonDocument document) {
        return document == null ? NO_TOKEN : document.getNumber(TOKEN).longValue();
    }
}
