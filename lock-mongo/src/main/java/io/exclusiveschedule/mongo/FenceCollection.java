package io.exclusiveschedule.mongo;

import static io.exclusiveschedule.mongo.FenceFormat.TOKEN;
import static io.exclusiveschedule.mongo.FenceFormat.idOf;

import com.mongodb.ReadConcern;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Sorts;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.UpdateOptions;
import com.mongodb.client.model.Updates;
import io.exclusiveschedule.Fence;
import io.exclusiveschedule.Receipt;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.bson.BsonDocument;
import org.bson.conversions.Bson;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.MongoTransactionManager;

/** The fence of one database. These commands have no session; those within transactions are {@link MongoGuard}'s. */
final class FenceCollection implements Fence {

    private static final int PAGE_SIZE = 1_000;

    private final Database database;
    private final MongoCollection<BsonDocument> collection;
    private final MongoGuard guard;

    /**
     * @param managers all on one factory
     * @param databaseName empty for the factory's own
     */
    FenceCollection(List<MongoTransactionManager> managers, String databaseName, Duration timeLimit) {
        MongoDatabaseFactory factory = managers.get(0).getResourceFactory();
        database = new Database(
                databaseName.isEmpty() ? factory.getMongoDatabase() : factory.getMongoDatabase(databaseName), timeLimit);
        collection = database.collection(FenceFormat.NAME);
        guard = new MongoGuard(managers, database, name -> FenceFormat.highestToken(documentsOf(name)));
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
        List<UpdateOneModel<BsonDocument>> raises = IntStream.range(0, FenceFormat.DEPTHS)
                .mapToObj(depth -> new UpdateOneModel<BsonDocument>(
                        idOf(name, depth), Updates.max(TOKEN, token), new UpdateOptions().upsert(true)))
                .toList();
        database.call("raise the fence", () -> collection.bulkWrite(raises));
        List<BsonDocument> all = documentsOf(name);
        return FenceFormat.highestToken(all) == token
                ? all.stream().map(FenceFormat::receiptIn).reduce(Receipt::and)
                : Optional.empty();
    }

    @Override
    public boolean covers(Object transactionManager) {
        return guard.covers(transactionManager);
    }

    @Override
    public void checkCaller(String name) {
        guard.checkCaller(name);
    }

    @Override
    public Scope guard(String name, long token, Runnable superseded) {
        return guard.listening().guard(name, token, superseded);
    }

    // The run's own last chunk may not have reached a majority yet.
    @Override
    public Optional<String> readCheckpoint(Fence.Slot slot) {
        Bson ofWork = Filters.and(idOf(slot.entry(), 0), Filters.eq(FenceFormat.WORK, slot.work()));
        return database.call(
                        "read a checkpoint",
                        () -> Optional.ofNullable(collection
                                .withReadConcern(ReadConcern.LOCAL)
                                .find(ofWork)
                                .first()))
                .map(found -> Bsons.textIn(found, FenceFormat.CHECKPOINT));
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
                            "sweep the fence", () -> collection.deleteMany(Filters.and(idle, FenceFormat.allOf(name)))));
        }
    }

    private List<BsonDocument> documentsOf(String name) {
        return database.call(
                "read the fence", () -> collection.find(FenceFormat.allOf(name)).into(new ArrayList<>()));
    }
}
