package io.exclusiveschedule.mongo;

import com.mongodb.ReadConcern;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Sorts;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.UpdateOptions;
import com.mongodb.client.model.Updates;
import io.exclusiveschedule.Receipt;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.bson.BsonDocument;
import org.bson.conversions.Bson;
import org.springframework.data.mongodb.MongoTransactionManager;

/**
 * The highest token that has started under each name, and its receipt. A checkpoint has a name of its own. This adds
 * the commands that belong to no transaction.
 */
final class FenceCollection extends MongoGuard {

    private static final int PAGE_SIZE = 1_000;

    private final MongoCollection<BsonDocument> collection;

    FenceCollection(List<MongoTransactionManager> managers, String databaseName, Duration timeLimit) {
        super(managers, databaseName, timeLimit);
        collection = database.collection(NAME);
    }

    @Override
    public List<String> checkSetUp() {
        return SetUpCheck.of(collection, () -> {
            documentsOf(SetUpCheck.TRIAL);
            return database.hello().containsKey("setName") || database.isSharded()
                    ? List.of()
                    : List.of("MongoDB is a standalone server, which has no transactions to fence: start it with"
                            + " --replSet and run rs.initiate(), since one member is enough, or remove fenced = true");
        });
    }

    /** An equal token changes nothing, so it cannot conflict with the rightful holder's transaction. */
    @Override
    public Optional<Receipt> raise(String name, long token) {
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

    @Override
    protected long committedToken(String name) {
        return highestToken(documentsOf(name));
    }

    // The run's own last chunk may not have reached a majority yet.
    @Override
    public Optional<String> readCheckpoint(Slot slot) {
        Bson ofWork = Filters.and(idOf(slot.entry(), 0), Filters.eq(WORK, slot.work()));
        return database.call(
                        "read a checkpoint",
                        () -> Optional.ofNullable(collection
                                .withReadConcern(ReadConcern.LOCAL)
                                .find(ofWork)
                                .first()))
                .map(found -> Bsons.textIn(found, CHECKPOINT));
    }

    @Override
    public void sweep(long belowToken, Function<String, List<String>> unwanted) {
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
        return documents.stream().mapToLong(MongoGuard::tokenIn).max().orElse(0);
    }

    private static Receipt receiptIn(BsonDocument document) {
        return Bsons.has(document, TICK)
                ? new Receipt(Bsons.dateIn(document, TICK), Bsons.dateIn(document, WINDOW_END))
                : Receipt.NONE;
    }
}
