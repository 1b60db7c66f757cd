package io.exclusiveschedule.mongo;

import static io.exclusiveschedule.mongo.Shared.LONG;
import static io.exclusiveschedule.mongo.Shared.PATIENT;
import static io.exclusiveschedule.mongo.Shared.SERVER;
import static io.exclusiveschedule.mongo.Shared.acquire;
import static io.exclusiveschedule.mongo.Shared.blank;
import static io.exclusiveschedule.mongo.Shared.newName;
import static io.exclusiveschedule.mongo.Shared.release;
import static io.exclusiveschedule.mongo.Shared.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.mongodb.client.ClientSession;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.model.Updates;
import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.HistoryQuery;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.test.server.FaultyLink;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.bson.Document;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The client waits for ever by itself, so any call that returns was ended by the provider's time limit. */
@Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StoreFaultsTest {

    private final String name = newName();
    private final FaultyLink link = FaultyLink.to(SERVER.host(), SERVER.port());
    private final MongoClient client = MongoClients.create(SERVER.uriThrough(link)
            + "&serverSelectionTimeoutMS=3600000&connectTimeoutMS=0&waitQueueTimeoutMS=3600000&appName=" + name);
    private final MongoLockProvider provider = MongoLockProvider.builder(client.getDatabase("shared"))
            .timeLimit(Duration.ofMillis(300))
            .build();
    private final MongoLockProvider other = Shared.provider(Shared.DATABASE);

    @AfterEach
    void disconnect() {
        link.close();
        client.close();
    }

    @Test
    void onASilentLinkEveryCallFailsAndAfterwardsTheNodeHeals() {
        LockRequest held = request(name);
        awaitGrant(held);

        link.goSilent();

        assertStoreFailure(() -> acquire(provider, request(name)));
        assertStoreFailure(() -> provider.renew(List.of(held)));
        assertStoreFailure(() -> release(provider, held, Outcome.SUCCEEDED));
        assertStoreFailure(() -> provider.replace(null, blank(name)));
        assertStoreFailure(() -> provider.page(name, "", null, 5));
        assertStoreFailure(() -> provider.asHistory().orElseThrow().read(HistoryQuery.newest(name, 1)));
        assertThat(provider.checkSetUp()).isEmpty();
        link.heal();
        awaitGrant(request(newName()));
    }

    @Test
    void aBatchTooLargeForTheSocketsBufferFailsToo() {
        awaitGrant(request(name));
        LockSpec spec = LockSpec.named(name).withLockAtMostFor(LONG);
        List<LockRequest> large = IntStream.range(0, 6_000)
                .mapToObj(i -> request(spec.withDynamicName(i + "\uD83D\uDE00".repeat(190))))
                .toList();

        link.goSilent();

        assertStoreFailure(() -> provider.renew(large));
    }

    @Test
    void connectionsThatWentSilentAreReplaced() {
        awaitGrant(request(name));

        link.strandConnections();

        awaitGrant(request(newName()));
    }

    @Test
    void aGrantWhoseReplyWasLostIsAFailureAndCanBeUndone() {
        awaitGrant(request(newName()));
        LockRequest request = request(name);
        await().atMost(PATIENT).until(() -> {
            link.heal();
            awaitGrant(request(newName()));
            link.dropReplies();
            assertStoreFailure(() -> acquire(provider, request));
            return other.read(List.of(name)).records().containsKey(name);
        });

        assertThat(release(other, request, Outcome.NOT_STARTED)).isTrue();
        assertThat(acquire(other, request(name))).isInstanceOf(Acquisition.Granted.class);
    }

    @Test
    void aCommandThatWaitsInTheServerEndsThereAndDoesNotRunLate() {
        other.replace(null, blank(name));
        awaitGrant(request(newName()));
        try (ClientSession blocker = Shared.CLIENT.startSession()) {
            blocker.startTransaction();
            Shared.DATABASE.getCollection("exclusive_lock").updateOne(blocker, Bsons.withId(name), Updates.set("x", 1));

            assertStoreFailure(() -> acquire(provider, request(name)));

            Document waiting = new Document("currentOp", 1).append("command.query._id", name);
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> SERVER.command(waiting)
                            .getList("inprog", Document.class)
                            .isEmpty());
        }

        assertThat(other.read(List.of(name)).records().get(name).lease()).isNull();
    }

    @Test
    void aClosedClientIsAStoreFailure() {
        client.close();

        assertStoreFailure(() -> acquire(provider, request(name)));
    }

    // On a busy machine even a healthy call can pass so short a time limit.
    private void awaitGrant(LockRequest request) {
        await().atMost(PATIENT)
                .pollDelay(Duration.ZERO)
                .ignoreException(LockStoreException.class)
                .until(() -> acquire(provider, request) instanceof Acquisition.Granted);
    }

    private static void assertStoreFailure(ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(LockStoreException.class).hasMessageContaining("MongoDB database shared");
    }
}
