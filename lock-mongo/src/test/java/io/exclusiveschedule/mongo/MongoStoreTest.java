package io.exclusiveschedule.mongo;

import static io.exclusiveschedule.mongo.Shared.LONG;
import static io.exclusiveschedule.mongo.Shared.SERVER;
import static io.exclusiveschedule.mongo.Shared.acquire;
import static io.exclusiveschedule.mongo.Shared.blank;
import static io.exclusiveschedule.mongo.Shared.newName;
import static io.exclusiveschedule.mongo.Shared.release;
import static io.exclusiveschedule.mongo.Shared.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Updates;
import com.mongodb.event.CommandListener;
import com.mongodb.event.CommandStartedEvent;
import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryFailure;
import io.exclusiveschedule.HistoryKeyCounts;
import io.exclusiveschedule.HistoryLimits;
import io.exclusiveschedule.HistoryQuery;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.Renewal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.bson.BsonDocument;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** What the provider sends and stores. Its client's defaults are all the wrong ones. */
class MongoStoreTest {

    private static final List<BsonDocument> SENT = new CopyOnWriteArrayList<>();
    private static final MongoClient CARELESS = MongoClients.create(MongoClientSettings.builder()
            .applyConnectionString(new ConnectionString(
                    SERVER.uri() + "&w=0&readPreference=secondary&readConcernLevel=available&timeoutMS=0"))
            .addCommandListener(new CommandListener() {
                @Override
                public void commandStarted(CommandStartedEvent event) {
                    SENT.add(event.getCommand().clone());
                }
            })
            .build());

    private final MongoLockProvider provider = Shared.provider(CARELESS.getDatabase("shared"));
    private final MongoCollection<BsonDocument> stored =
            Shared.DATABASE.getCollection("exclusive_lock", BsonDocument.class);
    private final String name = newName();
    private final LockSpec spec = LockSpec.named(name).withLockAtMostFor(LONG);

    @AfterAll
    static void closeClient() {
        CARELESS.close();
    }

    @Test
    void everyCommandAsksForAMajorityOnThePrimaryWithATimeLimit() {
        LockRequest request = request(name);
        SENT.clear();

        acquire(provider, request);
        provider.renew(List.of(request));
        release(provider, request, Outcome.SUCCEEDED);
        provider.replace(record(), record().withPaused(true));
        provider.delete(record());
        provider.asHistory().orElseThrow().latest(List.of(name), 1);

        assertThat(SENT)
                .extracting(BsonDocument::getFirstKey)
                .containsOnly("findAndModify", "update", "aggregate", "delete");
        assertThat(SENT).allSatisfy(command -> {
            String concern = command.containsKey("aggregate") ? "readConcern" : "writeConcern";
            assertThat(command.getDocument(concern).toJson()).contains("majority");
            assertThat(command.toJson()).contains("maxTimeMS").doesNotContain("secondary");
        });
    }

    @Test
    void aGrantARefusalARenewalAndAReleaseAreOneCommandEach() {
        provider.replace(null, blank(name));
        Claim tick = Claim.of(request(spec), null, at(1), 1, "running");
        Claim rivalsTick = Claim.of(request(spec), null, at(1), 1, "running");
        LockRequest direct = request(spec);
        SENT.clear();

        assertThat(provider.claim(List.of(tick))).singleElement().isInstanceOf(Acquisition.Granted.class);
        assertThat(provider.claim(List.of(rivalsTick))).singleElement().isInstanceOf(Acquisition.Outdated.class);
        assertThat(acquire(provider, direct)).isInstanceOf(Acquisition.Refused.class);
        assertThat(provider.renew(List.of(tick.request().withProgress("1/2")))).containsExactly(Renewal.RENEWED);
        assertThat(provider.release(List.of(done(tick.request(), "done")))).containsExactly(true);
        assertThat(acquire(provider, direct))
                .isInstanceOfSatisfying(
                        Acquisition.Granted.class,
                        grant -> assertThat(grant.state()).isEqualTo("done"));

        assertThat(SENT).hasSize(6);
    }

    @Test
    void aThousandKeysAreClaimedRenewedAndReleasedInAFewCommands() {
        List<Claim> claims = IntStream.range(0, 1_000)
                .mapToObj(key -> Claim.of(request(spec.withKey("k" + key)), null, Instant.EPOCH, 1, "running"))
                .toList();
        List<LockRequest> leases = claims.stream().map(Claim::request).toList();
        SENT.clear();

        assertThat(provider.claim(claims)).hasOnlyElementsOfType(Acquisition.Granted.class);
        assertThat(provider.renew(leases)).containsOnly(Renewal.RENEWED);
        assertThat(SENT).hasSize(3);

        stored.updateOne(Bsons.withId(leases.get(1).name()), Updates.set("stop_requested", true));
        release(provider, leases.get(2), Outcome.FORCED);
        List<Renewal> expected = new ArrayList<>(Collections.nCopies(1_000, Renewal.RENEWED));
        expected.set(1, Renewal.STOP_REQUESTED);
        expected.set(2, Renewal.LOST);
        SENT.clear();
        assertThat(provider.renew(leases)).isEqualTo(expected);
        assertThat(SENT).hasSize(3);

        SENT.clear();
        assertThat(provider.release(IntStream.range(3, 1_000)
                        .mapToObj(key -> done(leases.get(key), "done " + key % 3))
                        .toList()))
                .containsOnly(true);
        assertThat(SENT).hasSize(1);
    }

    @Test
    void noPipelineOfTheHistoryHasMoreThanTheFiftyStagesOfAtlassSmallTiers() {
        List<String> jobs = IntStream.range(0, 50).mapToObj(job -> name + job).toList();
        SENT.clear();

        provider.asHistory().orElseThrow().prune(jobs, HistoryLimits.defaults());
        provider.asHistory().orElseThrow().latest(jobs, 1);

        assertThat(SENT)
                .filteredOn(command -> command.containsKey("aggregate"))
                .isNotEmpty()
                .allSatisfy(command -> assertThat(command.getArray("pipeline")).hasSizeLessThanOrEqualTo(50));
    }

    @Test
    void aBatchDoesNotTakeOneLeasesOwnerForAnothers() {
        LockRequest first = request(name);
        LockRequest second = request(newName());
        acquire(provider, first);
        acquire(provider, second);
        List<LockRequest> swapped = List.of(
                LockRequest.of(first.spec(), second.owner(), "node"),
                LockRequest.of(second.spec(), first.owner(), "node"));

        assertThat(provider.renew(swapped)).containsOnly(Renewal.LOST);
        assertThat(provider.release(swapped.stream()
                        .map(lease -> Release.of(lease, Outcome.FAILED))
                        .toList()))
                .containsOnly(false);
    }

    @Test
    void textThatLooksLikeAnExpressionStaysText() {
        LockRequest lease = request(name);

        provider.claim(List.of(Claim.of(lease, null, at(1), 1, "$owner")));
        provider.renew(List.of(lease.withProgress("$token")));
        provider.release(List.of(Release.of(lease, Outcome.FAILED).withState("$owner", "$$NOW")));

        assertThat(record()).extracting(LockRecord::state, LockRecord::progress).containsExactly("$$NOW", "$token");
    }

    @Test
    void aRenewalNeverShortensTheLease() {
        LockRequest request = request(name);
        acquire(provider, request);
        Instant later = record().lease().lockedUntil().plus(LONG);
        stored.updateOne(Bsons.withId(name), Updates.set("locked_until", later));

        assertThat(provider.renew(List.of(request))).containsExactly(Renewal.RENEWED);

        assertThat(record().lease().lockedUntil()).isEqualTo(later);
    }

    @Test
    void theRecordsFormatIsFrozenAndKeepsFieldsThatItDoesNotKnow() {
        BsonDocument document = BsonDocument.parse("""
                {_id: "%s", job: "billing", token: NumberLong(7), owner: "o", node: "n",
                 started_at: {$date: 1}, locked_until: {$date: 2}, not_before: {$date: 3}, finished_at: {$date: 4},
                 outcome: "FAILED", succeeded_at: {$date: 5}, tick: {$date: 6}, tick_token: NumberLong(6),
                 tick_node: "m", tick_started_at: {$date: 7}, tick_finished_at: {$date: 8}, attempt: 2,
                 paused: true, stop_requested: false, catch_up_after: {$date: 9}, state: "s", progress: "p"}""".formatted(name));
        LockRecord record = new LockRecord(
                name,
                "billing",
                new LockRecord.LeasePart(7, "o", "n", at(1), at(2), at(3), at(4), Outcome.FAILED, at(5)),
                new LockRecord.SchedulePart(at(6), 6, "m", at(7), at(8), 2),
                true,
                false,
                at(9),
                "s",
                "p");

        provider.replace(null, record);
        assertThat(stored.find(Bsons.withId(name)).first()).isEqualTo(document);
        assertThat(record()).isEqualTo(record);

        stored.updateOne(Bsons.withId(name), Updates.set("from_a_later_version", 1));
        provider.replace(record, record.withPaused(false));
        LockRequest request = request(name);
        assertThat(acquire(provider, request)).isInstanceOf(Acquisition.Granted.class);
        release(provider, request, Outcome.SUCCEEDED);
        assertThat(stored.find(Bsons.withId(name)).first()).containsKey("from_a_later_version");
    }

    @Test
    void theHistorysFormatIsFrozen() {
        HistoryEntry entry = HistoryEntry.started(name, "lock", 5_000, "n", at(1))
                .withKey("acme")
                .withTick(at(2))
                .withEnd(Outcome.FAILED, at(3))
                .withFailure(HistoryFailure.of("T", "m", "s"))
                .withKeyCounts(HistoryKeyCounts.of(4, 3, 1, 0));
        MongoLockProvider own = MongoLockProvider.builder(Shared.DATABASE)
                .collection("own")
                .timeLimit(Shared.PATIENT)
                .build();

        own.asHistory()
                .orElseThrow()
                .write(List.of(entry), HistoryLimits.defaults().withMaxAge(Duration.ofSeconds(1)));

        assertThat(Shared.DATABASE
                        .getCollection("own_history", BsonDocument.class)
                        .find())
                .containsExactly(BsonDocument.parse("""
                        {_id: "%1$s:%2$s", job: "%2$s", run: "%1$s", group: "KEY", name: "lock", token: NumberLong(5000),
                         node: "n", attempt: 1, started_at: {$date: 1}, expires_at: {$date: 1005}, key: "acme",
                         tick: {$date: 2}, outcome: "FAILED", finished_at: {$date: 3},
                         error: {type: "T", message: "m", stack: "s"},
                         keys: {total: 4, done: 3, failed: 1, skipped: 0}}""".formatted(entry.id(), name)));
        assertThat(provider.asHistory().orElseThrow().read(HistoryQuery.newest(name, 1)))
                .isEmpty();
    }

    @Test
    void aForeignDocumentIsNamedAndLeftAlone() {
        BsonDocument shedLocks = BsonDocument.parse("{_id: '" + name + "', lockUntil: {$date: 1}, lockedBy: 'old'}");
        stored.insertOne(shedLocks);

        assertThatThrownBy(() -> acquire(provider, request(name)))
                .isInstanceOf(LockStoreException.class)
                .hasMessageContainingAll(name, "is no lock record", "collection of their own");

        assertThat(stored.find(Bsons.withId(name)).first()).isEqualTo(shedLocks);
    }

    private static Release done(LockRequest lease, String state) {
        return Release.of(lease, Outcome.SUCCEEDED).withState("running", state);
    }

    private LockRecord record() {
        return provider.read(List.of(name)).records().get(name);
    }

    private static Instant at(long millis) {
        return Instant.ofEpochMilli(millis);
    }
}
