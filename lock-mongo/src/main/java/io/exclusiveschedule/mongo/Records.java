package io.exclusiveschedule.mongo;

import static io.exclusiveschedule.mongo.Bsons.ID;
import static io.exclusiveschedule.mongo.Bsons.NOW;
import static io.exclusiveschedule.mongo.Bsons.dateIn;
import static io.exclusiveschedule.mongo.Bsons.stored;
import static io.exclusiveschedule.mongo.Bsons.withId;

import com.mongodb.ErrorCategory;
import com.mongodb.MongoBulkWriteException;
import com.mongodb.bulk.BulkWriteResult;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.BulkWriteOptions;
import com.mongodb.client.model.DeleteOptions;
import com.mongodb.client.model.Facet;
import com.mongodb.client.model.Field;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.FindOneAndUpdateOptions;
import com.mongodb.client.model.InsertOneModel;
import com.mongodb.client.model.ReturnDocument;
import com.mongodb.client.model.Sorts;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.UpdateOptions;
import com.mongodb.client.model.WriteModel;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.RecordPage;
import io.exclusiveschedule.StoreSnapshot;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonValue;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/** The commands on the collection of records. None of them decides anything. */
final class Records {

    /** So many records stay well below the 16 MB of one reply. */
    private static final int MOST_PER_READ = 1_000;

    // Spares the server a race between this index and the one on the job, for every write that names both.
    private static final BsonDocument BY_ID = new BsonDocument(ID, new BsonInt32(1));

    private final Database database;
    private final MongoCollection<BsonDocument> collection;
    private final Index byJob;

    Records(Database database, String name) {
        this.database = database;
        this.collection = database.collection(name);
        this.byJob = new Index(collection, "{job: 1, _id: 1}");
    }

    /** Reads in parts if need be, and then gives the time of the first: no lease looks expired before it is. */
    StoreSnapshot read(Collection<String> names) {
        if (names.size() <= MOST_PER_READ) {
            return readPart(List.copyOf(names));
        }
        List<StoreSnapshot> parts = Database.inParts(List.copyOf(names), MOST_PER_READ).stream()
                .map(this::readPart)
                .toList();
        Map<String, LockRecord> records = new HashMap<>();
        parts.forEach(part -> records.putAll(part.records()));
        return new StoreSnapshot(parts.get(0).time(), records);
    }

    private StoreSnapshot readPart(List<String> names) {
        return snapshot(select(names.size(), Aggregates.match(Filters.in(ID, names))));
    }

    RecordPage page(String job, String namePrefix, @Nullable String cursor, int limit) {
        Bson wanted = Filters.and(
                Filters.eq(RecordFormat.JOB, job),
                Filters.ne(ID, job),
                Filters.gte(ID, namePrefix),
                Filters.gt(ID, cursor == null ? "" : cursor));
        BsonDocument reply =
                select(1, Aggregates.match(wanted), Aggregates.sort(Sorts.ascending(ID)), Aggregates.limit(limit));
        byJob.ensure();
        // Names with the prefix stand together, so the first one without it ends the last page.
        List<BsonValue> found = reply.getArray("records");
        found.removeIf(record -> !Bsons.textIn(record.asDocument(), ID).startsWith(namePrefix));
        return RecordPage.of(
                snapshot(reply),
                found.size() < limit ? null : Bsons.textIn(found.get(limit - 1).asDocument(), ID));
    }

    /** One document with the selected records, even if there are none, and the server's time. */
    private BsonDocument select(int names, Bson... selection) {
        List<Bson> pipeline = new ArrayList<>(List.of(selection));
        pipeline.add(Aggregates.facet(new Facet("records", Aggregates.match(new BsonDocument()))));
        pipeline.add(Aggregates.set(new Field<>("now", NOW)));
        return database.callWithBatch("read the lock records", names, () -> {
            BsonDocument reply = collection.aggregate(pipeline).first();
            // A sharded cluster runs no pipeline in a database that does not exist yet.
            return reply != null ? reply : Bsons.op("records").append("now", Bsons.date(database.time()));
        });
    }

    private static StoreSnapshot snapshot(BsonDocument reply) {
        Map<String, LockRecord> records = new HashMap<>();
        for (BsonValue document : reply.getArray("records")) {
            LockRecord record = RecordFormat.read(document.asDocument());
            records.put(record.name(), record);
        }
        return new StoreSnapshot(dateIn(reply, "now"), records);
    }

    /** A write that applies only if the stored record is as expected; null expects none. */
    static WriteModel<BsonDocument> replacement(@Nullable LockRecord expected, LockRecord record) {
        BsonDocument document = RecordFormat.write(record);
        return expected == null
                ? new InsertOneModel<>(document)
                : new UpdateOneModel<>(
                        RecordFormat.write(expected),
                        new BsonDocument("$set", document),
                        new UpdateOptions().hint(BY_ID));
    }

    /** Returns whether all the replacements applied. The server does not say which ones did. */
    boolean replaceAll(List<WriteModel<BsonDocument>> replacements) {
        return database.callWithBatch("write the lock records", replacements.size(), () -> {
            try {
                BulkWriteResult result = collection.bulkWrite(replacements, new BulkWriteOptions().ordered(false));
                return result.getInsertedCount() + result.getMatchedCount() == replacements.size();
            } catch (MongoBulkWriteException e) {
                if (e.getWriteConcernError() == null
                        && e.getWriteErrors().stream()
                                .allMatch(error -> error.getCategory() == ErrorCategory.DUPLICATE_KEY)) {
                    return false;
                }
                throw e;
            }
        });
    }

    boolean delete(LockRecord expected) {
        DeleteOptions byId = new DeleteOptions().hint(BY_ID);
        return database.call(
                "delete a lock record",
                () -> collection.deleteOne(RecordFormat.write(expected), byId).getDeletedCount() == 1);
    }

    /** Updates one record, and returns it as it then is with the update's time; empty if the reply does not tell. */
    Optional<StoreSnapshot> updateAndRead(String name, List<BsonDocument> update, boolean create) {
        FindOneAndUpdateOptions options = new FindOneAndUpdateOptions()
                .upsert(create)
                .returnDocument(ReturnDocument.AFTER)
                .projection(Bsons.op("records", stored("$ROOT")).append("now", NOW));
        return database.call(
                        "take the lock",
                        () -> Optional.ofNullable(collection.findOneAndUpdate(withId(name), update, options)))
                // A command that the driver sent again is answered from the log of the first, without the projection.
                .filter(reply -> reply.containsKey("now"))
                .map(Records::snapshot);
    }

    /** Returns whether the filter matched as many records as expected. */
    boolean updateAll(String task, int expected, BsonDocument filter, List<BsonDocument> update) {
        return database.callWithBatch(
                task,
                expected,
                () -> (expected == 1
                                        ? collection.updateOne(filter, update)
                                        : Database.onceMoreAfterFailover(() -> collection.updateMany(filter, update)))
                                .getMatchedCount()
                        == expected);
    }

    List<String> checkSetUp() {
        return SetUpCheck.of(collection, () -> {
            read(List.of());
            byJob.ensure();
            return database.isSharded() ? RouterClocks.check(database, collection) : List.of();
        });
    }

    @Override
    public String toString() {
        return collection.getNamespace().getFullName();
    }
}
