package io.exclusiveschedule.mongo;

import static io.exclusiveschedule.mongo.Bsons.ID;
import static io.exclusiveschedule.mongo.Bsons.dateIn;
import static io.exclusiveschedule.mongo.Bsons.withId;

import com.mongodb.bulk.BulkWriteResult;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.DeleteOptions;
import com.mongodb.client.model.Facet;
import com.mongodb.client.model.Field;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.FindOneAndUpdateOptions;
import com.mongodb.client.model.ReturnDocument;
import com.mongodb.client.model.Sorts;
import com.mongodb.client.model.UpdateOptions;
import com.mongodb.client.model.WriteModel;
import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.HistoryStore;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.RecordPage;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.StoreSnapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonValue;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the locks in a MongoDB collection, which it creates.
 *
 * <p>It goes by the server's clock, writes to a majority and reads from the primary, whatever the client's defaults.
 * It never joins the caller's transaction. The client stays the application's to close.
 */
public final class MongoLockProvider implements LockProvider {

    static final String DEFAULT_COLLECTION = "exclusive_lock";

    /** So many records stay well below the 16 MB of one reply. */
    private static final int MOST_PER_READ = 1_000;

    // Spares the server a race between this index and the one on the job, for every write that names both.
    private static final BsonDocument BY_ID = new BsonDocument(ID, new BsonInt32(1));

    /** Gives one record the shape that {@link #select} gives many. */
    private static final BsonDocument AS_SELECTED = BsonDocument.parse("{records: ['$$ROOT'], now: '$$NOW'}");

    private final Database database;
    private final MongoCollection<BsonDocument> collection;
    private final Index byJob;
    private final MongoHistory history;

    /** A provider with the {@linkplain #builder builder's} defaults. */
    public MongoLockProvider(MongoDatabase database) {
        this(builder(database));
    }

    private MongoLockProvider(Builder builder) {
        String name = builder.collection;
        database = new Database(builder.database, builder.timeLimit);
        collection = database.collection(name);
        byJob = new Index(collection, "{job: 1, _id: 1}");
        history = new MongoHistory(database, name.equals(DEFAULT_COLLECTION) ? "exclusive_history" : name + "_history");
    }

    /** Starts a provider on this database, which must not be bound to a session. */
    public static Builder builder(MongoDatabase database) {
        return new Builder(database);
    }

    @Override
    public StoreSnapshot read(Collection<String> names) {
        Map<String, LockRecord> records = new HashMap<>();
        Instant first = null;
        for (List<String> part : Database.inParts(List.copyOf(names), MOST_PER_READ)) {
            StoreSnapshot found = snapshot(select(part.size(), Aggregates.match(Filters.in(ID, part))));
            records.putAll(found.records());
            // By the time of the first part, no lease looks expired before it is.
            first = first == null ? found.time() : first;
        }
        return new StoreSnapshot(first == null ? database.call("read the time", database::time) : first, records);
    }

    @Override
    public RecordPage page(String job, String namePrefix, @Nullable String cursor, int limit) {
        Bson wanted = Filters.and(
                Filters.eq("job", job),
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
        pipeline.add(Aggregates.set(new Field<>("now", "$$NOW")));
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

    @Override
    public boolean replace(@Nullable LockRecord expected, LockRecord replacement) {
        BsonDocument document = RecordFormat.write(replacement);
        return database.call("write a lock record", () -> {
            if (expected == null) {
                BsonDocument ifAbsent = new BsonDocument("$setOnInsert", document);
                UpdateOptions upsert = new UpdateOptions().upsert(true);
                return collection
                                .updateOne(withId(replacement.name()), ifAbsent, upsert)
                                .getUpsertedId()
                        != null;
            }
            BsonDocument knownFields = new BsonDocument("$set", document);
            UpdateOptions byId = new UpdateOptions().hint(BY_ID);
            return collection
                            .updateOne(RecordFormat.write(expected), knownFields, byId)
                            .getMatchedCount()
                    == 1;
        });
    }

    @Override
    public boolean delete(LockRecord expected) {
        DeleteOptions byId = new DeleteOptions().hint(BY_ID);
        return database.call(
                "delete a lock record",
                () -> collection.deleteOne(RecordFormat.write(expected), byId).getDeletedCount() == 1);
    }

    @Override
    public List<Acquisition> claim(List<Claim> claims) {
        StoreSnapshot after = claims.size() == 1 ? applyOne(claims.get(0)) : applyAll(claims);
        return claims.stream()
                .map(claim -> Acquisition.of(
                        claim, after.records().get(claim.request().name()), after.time()))
                .toList();
    }

    private StoreSnapshot applyOne(Claim claim) {
        String name = claim.request().name();
        FindOneAndUpdateOptions options = new FindOneAndUpdateOptions()
                .upsert(Pipelines.mayCreate(claim))
                .returnDocument(ReturnDocument.AFTER)
                .projection(AS_SELECTED);
        BsonDocument reply = database.call(
                "take the lock", () -> collection.findOneAndUpdate(withId(name), Pipelines.grant(claim), options));
        // A command that the driver sent again is answered from the log of the first, without the projection.
        return reply != null && reply.containsKey("now") ? snapshot(reply) : read(List.of(name));
    }

    private StoreSnapshot applyAll(List<Claim> claims) {
        updateAll(
                "take the locks",
                claims.size(),
                claims.stream().map(Pipelines::grantInBatch).toList());
        return readOf(claims.stream().map(Claim::request).toList());
    }

    @Override
    public List<Renewal> renew(List<LockRequest> leases) {
        if (leases.isEmpty() || updateAll("renew the leases", leases.size(), Pipelines.renew(leases, false))) {
            return Collections.nCopies(leases.size(), Renewal.RENEWED);
        }
        // The server only counts, so it takes a read to tell which are lost, and which were asked to stop.
        updateAll("renew the leases", leases.size(), Pipelines.renew(leases, true));
        StoreSnapshot after = readOf(leases);
        return leases.stream()
                .map(lease -> {
                    LockRecord record = recordOf(lease, after);
                    Renewal held = record.stopRequested() ? Renewal.STOP_REQUESTED : Renewal.RENEWED;
                    return record.isHeldBy(lease.owner(), after.time()) ? held : Renewal.LOST;
                })
                .toList();
    }

    @Override
    public List<Boolean> release(List<Release> releases) {
        if (updateAll("release the lock", releases.size(), Pipelines.release(releases))) {
            return Collections.nCopies(releases.size(), true);
        }
        StoreSnapshot after = readOf(releases.stream().map(Release::request).toList());
        return releases.stream()
                .map(release -> release.isShownBy(recordOf(release.request(), after)))
                .toList();
    }

    /** Returns whether the updates matched so many records between them. */
    private boolean updateAll(String task, int expected, List<? extends WriteModel<BsonDocument>> updates) {
        BulkWriteResult result = database.callWithBatch(
                task, expected, () -> Database.onceMoreAfterFailover(() -> collection.bulkWrite(updates)));
        return result.getMatchedCount() == expected;
    }

    private StoreSnapshot readOf(List<LockRequest> requests) {
        return read(requests.stream().map(LockRequest::name).toList());
    }

    private static LockRecord recordOf(LockRequest request, StoreSnapshot snapshot) {
        return snapshot.records()
                .getOrDefault(
                        request.name(),
                        LockRecord.blank(request.name(), request.spec().job()));
    }

    @Override
    public Optional<HistoryStore> asHistory() {
        return Optional.of(history);
    }

    @Override
    public List<String> checkSetUp() {
        return SetUpCheck.of(collection, () -> {
            read(List.of(SetUpCheck.TRIAL + " read"));
            byJob.ensure();
            return database.isSharded() ? RouterClocks.check(database, collection) : List.of();
        });
    }

    @Override
    public String toString() {
        return "mongo (" + collection.getNamespace() + ")";
    }

    /** The settings of a {@link MongoLockProvider}. */
    public static final class Builder {

        private final MongoDatabase database;
        private String collection = DEFAULT_COLLECTION;
        private Duration timeLimit = Database.DEFAULT_TIME_LIMIT;

        private Builder(MongoDatabase database) {
            this.database = database;
        }

        /** The collection of the records, by default {@code exclusive_lock}. History goes into {@code exclusive_history}, or for any other name into that name with {@code _history}. */
        public Builder collection(String collection) {
            this.collection = Database.checkedCollection("collection", collection);
            return this;
        }

        /** How long one command may take, with the waits for a primary and a connection: 100 ms to 1 hour, by default 5 s. */
        public Builder timeLimit(Duration timeLimit) {
            this.timeLimit = Database.checkedTimeLimit("timeLimit", timeLimit);
            return this;
        }

        /** Does not touch the server. */
        public MongoLockProvider build() {
            return new MongoLockProvider(this);
        }
    }
}
