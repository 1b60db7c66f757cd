package io.exclusiveschedule.mongo;

import static com.mongodb.client.model.Filters.and;
import static com.mongodb.client.model.Filters.eq;
import static com.mongodb.client.model.Filters.in;
import static com.mongodb.client.model.Filters.lt;
import static com.mongodb.client.model.Filters.lte;
import static io.exclusiveschedule.mongo.HistoryFormat.EXPIRES_AT;
import static io.exclusiveschedule.mongo.HistoryFormat.GROUP;
import static io.exclusiveschedule.mongo.HistoryFormat.JOB;
import static io.exclusiveschedule.mongo.HistoryFormat.OUTCOME;
import static io.exclusiveschedule.mongo.HistoryFormat.RUN;
import static io.exclusiveschedule.mongo.HistoryFormat.STACK;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Aggregates;
import com.mongodb.client.model.BulkWriteOptions;
import com.mongodb.client.model.DeleteManyModel;
import com.mongodb.client.model.DeleteOneModel;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.ReplaceOneModel;
import com.mongodb.client.model.ReplaceOptions;
import com.mongodb.client.model.Sorts;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.UpdateOptions;
import com.mongodb.client.model.WriteModel;
import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryEntry.Group;
import io.exclusiveschedule.HistoryLimits;
import io.exclusiveschedule.HistoryQuery;
import io.exclusiveschedule.HistoryStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.bson.BsonDocument;
import org.bson.conversions.Bson;

/** Past runs, one document each. One index holds each group of a job in order, and the server merges the groups. */
final class MongoHistory implements HistoryStore {

    /** Atlas's small tiers allow 50 stages. The first pipeline brings up to five, and each further one is one. */
    private static final int MOST_PER_UNION = 46;

    private static final Bson NEWEST_FIRST = Aggregates.sort(Sorts.descending(RUN));
    private static final Set<Group> ALL = EnumSet.allOf(Group.class);
    private static final Set<Group> WHOLE_RUNS = EnumSet.complementOf(EnumSet.of(Group.KEY));

    private final Database database;
    private final MongoCollection<BsonDocument> collection;
    private final List<Index> indexes;

    MongoHistory(Database database, String name) {
        this.database = database;
        this.collection = database.collection(name);
        this.indexes =
                List.of(new Index(collection, "{job: 1, group: 1, run: -1}"), new Index(collection, "{expires_at: 1}"));
    }

    @Override
    public void write(List<HistoryEntry> entries, HistoryLimits limits) {
        apply(
                "write the history",
                entries.stream().map(entry -> writeOf(entry, limits)).toList());
    }

    private static WriteModel<BsonDocument> writeOf(HistoryEntry entry, HistoryLimits limits) {
        BsonDocument id = HistoryFormat.idOf(entry);
        if (!entry.isKept()) {
            return new DeleteOneModel<>(id);
        }
        BsonDocument document = HistoryFormat.write(entry, limits);
        return entry.outcome().isPresent()
                ? new ReplaceOneModel<>(id, document, new ReplaceOptions().upsert(true))
                : new UpdateOneModel<>(
                        id, new BsonDocument("$setOnInsert", document), new UpdateOptions().upsert(true));
    }

    @Override
    public void prune(Collection<String> jobs, HistoryLimits limits) {
        Instant now = database.call("read the time", database::time);
        String oldest = HistoryEntry.lowestId(limits.oldestToken(now));
        List<WriteModel<BsonDocument>> deletions = new ArrayList<>();
        List<List<Bson>> firstTooMany = new ArrayList<>();
        for (String job : jobs) {
            deletions.add(new DeleteManyModel<>(and(entriesOf(job, ALL), lt(RUN, oldest))));
            for (Group group : ALL) {
                firstTooMany.add(List.of(
                        Aggregates.match(entriesOf(job, Set.of(group))),
                        NEWEST_FIRST,
                        Aggregates.skip(limits.maxCount(group)),
                        Aggregates.limit(1),
                        Aggregates.project(
                                Projections.fields(Projections.include(JOB, GROUP, RUN), Projections.excludeId()))));
            }
        }
        for (BsonDocument first : union(firstTooMany)) {
            deletions.add(new DeleteManyModel<>(
                    and(eq(JOB, first.get(JOB)), eq(GROUP, first.get(GROUP)), lte(RUN, first.get(RUN)))));
        }
        deletions.add(new DeleteManyModel<>(lt(EXPIRES_AT, Bsons.date(now))));
        apply("prune the history", deletions);
    }

    @Override
    public List<HistoryEntry> read(HistoryQuery query) {
        List<String> outcomes = query.outcomes().stream().map(Enum::name).collect(Collectors.toList());
        if (query.unfinished()) {
            outcomes.add(null);
        }
        List<Bson> wanted = new ArrayList<>(List.of(entriesOf(query.job(), ALL), in(OUTCOME, outcomes)));
        query.before().ifPresent(id -> wanted.add(lt(RUN, id)));
        return entries(List.of(List.of(Aggregates.match(and(wanted)), NEWEST_FIRST, Aggregates.limit(query.limit()))));
    }

    @Override
    public Map<String, List<HistoryEntry>> latest(Collection<String> jobs, int limit) {
        List<List<Bson>> perJob = jobs.stream()
                .distinct()
                .map(job -> List.of(
                        Aggregates.match(entriesOf(job, WHOLE_RUNS)),
                        NEWEST_FIRST,
                        Aggregates.limit(limit),
                        Aggregates.unset(STACK)))
                .toList();
        return entries(perJob).stream().collect(Collectors.groupingBy(HistoryEntry::job));
    }

    @Override
    public List<String> checkSetUp() {
        return SetUpCheck.of(collection, () -> {
            // Two jobs make a union.
            latest(List.of(SetUpCheck.TRIAL, SetUpCheck.TRIAL + 2), 1);
            indexes.forEach(Index::ensure);
            return List.of();
        });
    }

    private static Bson entriesOf(String job, Set<Group> groups) {
        return and(eq(JOB, job), in(GROUP, groups.stream().map(Enum::name).toList()));
    }

    private List<HistoryEntry> entries(List<List<Bson>> pipelines) {
        return union(pipelines).stream()
                .map(HistoryFormat::read)
                .sorted(Comparator.comparing(HistoryEntry::id).reversed())
                .toList();
    }

    /** What all the pipelines give, in few commands. */
    private List<BsonDocument> union(List<List<Bson>> pipelines) {
        String name = collection.getNamespace().getCollectionName();
        List<BsonDocument> found = new ArrayList<>();
        for (List<List<Bson>> part : Database.inParts(pipelines, MOST_PER_UNION)) {
            List<Bson> stages = new ArrayList<>(part.get(0));
            part.stream().skip(1).forEach(pipeline -> stages.add(Aggregates.unionWith(name, pipeline)));
            found.addAll(database.callWithBatch(
                    "read the history",
                    part.size(),
                    () -> collection.aggregate(stages).into(new ArrayList<>())));
        }
        return found;
    }

    private void apply(String task, List<WriteModel<BsonDocument>> writes) {
        if (!writes.isEmpty()) {
            database.callWithBatch(
                    task,
                    writes.size(),
                    () -> Database.onceMoreAfterFailover(
                            () -> collection.bulkWrite(writes, new BulkWriteOptions().ordered(false))));
            indexes.forEach(Index::ensure);
        }
    }
}
