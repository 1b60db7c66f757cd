package io.exclusiveschedule.mongo;

import static io.exclusiveschedule.mongo.Bsons.array;
import static io.exclusiveschedule.mongo.Bsons.literal;
import static io.exclusiveschedule.mongo.Bsons.op;
import static io.exclusiveschedule.mongo.Bsons.text;

import com.mongodb.client.model.UpdateManyModel;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.UpdateOptions;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Release;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonNull;
import org.bson.BsonValue;

/**
 * {@link Claim#applyTo}, {@link LockRequest#renew} and {@link Release#applyTo} as updates that the server works out by its
 * own clock. Each may be applied twice. In an expression, an absent field compares as less than any other value.
 */
final class Pipelines {

    private static final BsonValue NOW = text("$$NOW");

    /**
     * It decides in the update and not in a filter, so that a refusal returns the document too. An upsert starts from the
     * id alone; anything else without a job is some other program's document. The server's clock has only milliseconds.
     */
    private static final String GRANT = """
            {$let: {
              vars: {token: {$max: [{$add: ['$token', 1]}, {$multiply: [{$toLong: '$$NOW'}, 1000]}]}},
              in: {$cond: [
                {$and: [
                  {$or: ['$job', {$eq: ['$$ROOT', {_id: '$_id'}]}]},
                  {$ne: ['$paused', true]},
                  {$or: ['$outcome', {$lte: ['$locked_until', '$$NOW']}]},
                  {$or: [{$lte: ['$not_before', '$$NOW']}, {$eq: ['$not_before', '$started_at']}]},
                  %s]},
                {$mergeObjects: ['$$ROOT', {
                  job: {$ifNull: ['$job', '$$claim.job']}, token: '$$token', owner: '$$claim.owner', node: '$$claim.node',
                  started_at: '$$NOW', finished_at: null, outcome: null, paused: false, stop_requested: false,
                  locked_until: {$add: ['$$NOW', '$$claim.atMost']}, not_before: {$add: ['$$NOW', '$$claim.atLeast']}
                  %s}]},
                '$$ROOT']}}}""";

    private static final BsonDocument DIRECT_GRANT = BsonDocument.parse(GRANT.formatted("true", ""));

    private static final BsonDocument TICK_GRANT = BsonDocument.parse(GRANT.formatted("""
            {$eq: [[{$ifNull: ['$token', 0]}, '$outcome', '$state'], '$$claim.expected']}""", """
            , tick: '$$claim.tick', tick_token: '$$token', tick_node: '$$claim.node', tick_started_at: '$$NOW',
            tick_finished_at: null, attempt: '$$claim.attempt', state: '$$claim.state'"""));

    private Pipelines() {}

    static List<BsonDocument> grant(Claim claim) {
        LockRequest request = claim.request();
        BsonDocument values = new BsonDocument("job", text(request.spec().job()))
                .append("owner", text(request.owner()))
                .append("node", text(request.node()))
                .append("atMost", new BsonInt64(request.spec().lockAtMostFor().toMillis()))
                .append("atLeast", new BsonInt64(request.spec().lockAtLeastFor().toMillis()));
        if (!claim.isDirect()) {
            BsonValue token = new BsonInt64(claim.expectedToken());
            values.append("expected", array(token, Bsons.nameOf(claim.expectedOutcome()), text(claim.expectedState())))
                    .append("tick", Bsons.date(claim.tick()))
                    .append("attempt", new BsonInt32(claim.attempt()))
                    .append("state", text(claim.state()));
        }
        BsonDocument let = new BsonDocument("vars", new BsonDocument("claim", literal(values)))
                .append("in", claim.isDirect() ? DIRECT_GRANT : TICK_GRANT);
        return List.of(new BsonDocument("$replaceWith", new BsonDocument("$let", let)));
    }

    static UpdateOneModel<BsonDocument> grantInBatch(Claim claim) {
        return new UpdateOneModel<>(
                Bsons.withId(claim.request().name()), grant(claim), new UpdateOptions().upsert(mayCreate(claim)));
    }

    /** Whether the claim is granted where there is no record. Any other must leave none. */
    static boolean mayCreate(Claim claim) {
        return claim.isDirect() || (claim.expectedToken() == 0 && claim.expectedState() == null);
    }

    static List<UpdateManyModel<BsonDocument>> renew(List<LockRequest> leases, boolean evenIfAskedToStop) {
        return alike(leases, lease -> Arrays.asList(lease.spec().lockAtMostFor(), lease.progress())).stream()
                .map(group -> renewAlike(group, evenIfAskedToStop))
                .toList();
    }

    private static UpdateManyModel<BsonDocument> renewAlike(List<LockRequest> leases, boolean evenIfAskedToStop) {
        LockRequest any = leases.get(0);
        BsonDocument filter = unreleased(leases).append("$expr", op("$gt", text("$locked_until"), NOW));
        if (!evenIfAskedToStop) {
            filter.append("stop_requested", BsonBoolean.FALSE);
        }
        BsonValue end = op("$add", NOW, new BsonInt64(any.spec().lockAtMostFor().toMillis()));
        BsonDocument fields = new BsonDocument("locked_until", op("$max", text("$locked_until"), end));
        if (any.progress() != null) {
            fields.append("progress", literal(text(any.progress())));
        }
        return new UpdateManyModel<>(filter, List.of(new BsonDocument("$set", fields)));
    }

    static List<UpdateManyModel<BsonDocument>> release(List<Release> releases) {
        return alike(releases, it -> Arrays.asList(it.outcome(), it.changesState(), it.expectedState(), it.state()))
                .stream()
                .map(Pipelines::releaseAlike)
                .toList();
    }

    private static UpdateManyModel<BsonDocument> releaseAlike(List<Release> releases) {
        Release any = releases.get(0);
        Outcome outcome = any.outcome();
        BsonDocument filter = unreleased(releases.stream().map(Release::request).toList());
        BsonDocument fields = new BsonDocument("locked_until", op("$min", text("$locked_until"), NOW))
                .append("finished_at", NOW)
                .append("outcome", Bsons.nameOf(outcome));
        setIfRunOfTick(fields, "tick_finished_at", outcome.finishesTick() ? NOW : BsonNull.VALUE);
        if (outcome == Outcome.SUCCEEDED) {
            fields.append("succeeded_at", NOW);
        }
        if (outcome == Outcome.NOT_STARTED) {
            fields.append("not_before", text("$started_at"));
            setIfRunOfTick(fields, "attempt", op("$subtract", text("$attempt"), new BsonInt32(1)));
        }
        if (any.changesState()) {
            filter.append("state", text(any.expectedState()));
            fields.append("state", literal(text(any.state())));
        }
        return new UpdateManyModel<>(filter, List.of(new BsonDocument("$set", fields)));
    }

    private static void setIfRunOfTick(BsonDocument fields, String field, BsonValue value) {
        fields.append(field, op("$cond", op("$eq", text("$tick_token"), text("$token")), value, text("$" + field)));
    }

    /** Matches the records in which these leases are the latest and have not been released. */
    private static BsonDocument unreleased(List<LockRequest> leases) {
        if (leases.size() == 1) {
            // Every run ends with this, and the server plans it faster without an expression.
            LockRequest lease = leases.get(0);
            return Bsons.withId(lease.name())
                    .append("owner", text(lease.owner()))
                    .append("outcome", BsonNull.VALUE);
        }
        BsonArray names = new BsonArray();
        BsonArray withOwners = new BsonArray();
        for (LockRequest lease : leases) {
            names.add(text(lease.name()));
            withOwners.add(array(text(lease.name()), text(lease.owner())));
        }
        // Unlike $in, this looks a constant array up by hash.
        BsonValue index = op("$indexOfArray", literal(withOwners), array(text("$_id"), text("$owner")));
        return op("$and", new BsonDocument("$expr", op("$gte", index, new BsonInt32(0))))
                .append(Bsons.ID, new BsonDocument("$in", names))
                .append("outcome", BsonNull.VALUE);
    }

    /** A batch mostly asks the same for each record, and the server does one update of many faster than many of one. */
    private static <T> Collection<List<T>> alike(List<T> batch, Function<T, List<?>> whatIsAsked) {
        return batch.stream().collect(Collectors.groupingBy(whatIsAsked)).values();
    }
}
