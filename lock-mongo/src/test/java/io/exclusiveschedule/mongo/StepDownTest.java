package io.exclusiveschedule.mongo;

import static io.exclusiveschedule.mongo.Shared.LONG;
import static io.exclusiveschedule.mongo.Shared.PATIENT;
import static io.exclusiveschedule.mongo.Shared.newName;
import static io.exclusiveschedule.mongo.Shared.request;
import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryLimits;
import io.exclusiveschedule.HistoryQuery;
import io.exclusiveschedule.HistoryStore;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The primary steps down during a command, which then gives the answer that it would have given anyway. */
class StepDownTest {

    private static final String BEFORE_THE_WRITE = "{errorCode: 10107}";
    private static final String BEFORE_A_MAJORITY_HAS_IT = "{writeConcernError: {code: 189, errmsg: 'stepped down'}}";
    private static final String CLOSING_THE_CONNECTION = "{closeConnection: true}";

    // No election follows to wake the client, which would wait for its next heartbeat.
    private final MongoClient client = MongoClients.create(Shared.SERVER.uri() + "&heartbeatFrequencyMS=100");
    private final MongoLockProvider provider = Shared.provider(client.getDatabase("shared"));
    private final String name = newName();

    @AfterEach
    void closeClient() {
        client.close();
    }

    @Test
    void aLeaseIsGrantedRenewedAndReleased() {
        provider.enableCatchUp(name);
        LockRequest tick = request(LockSpec.named(name).withLockAtMostFor(LONG), Firing.cron(Instant.now()));

        assertThat(despiteStepDown(() -> provider.tryAcquire(tick))).isInstanceOf(Acquisition.Granted.class);
        assertThat(despiteStepDown(() -> provider.renew(List.of(tick)))).containsExactly(Renewal.RENEWED);
        assertThat(despiteStepDown(() -> provider.release(tick, Outcome.SUCCEEDED)))
                .isTrue();
    }

    @Test
    void aNamesFirstLeaseIsGranted() {
        assertThat(despiteStepDown(() -> provider.tryAcquire(request(name)))).isInstanceOf(Acquisition.Granted.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {BEFORE_THE_WRITE, BEFORE_A_MAJORITY_HAS_IT, CLOSING_THE_CONNECTION})
    void manyLeasesAreRenewedAndReleased(String when) {
        List<LockRequest> leases = List.of(request(name), request(newName()));
        leases.forEach(provider::tryAcquire);

        try (FailPoint stepDown = FailPoint.once("update", when)) {
            assertThat(provider.renew(leases)).containsOnly(Renewal.RENEWED);
        }
        try (FailPoint stepDown = FailPoint.once("update", when)) {
            assertThat(provider.releaseAll(leases, Outcome.SUCCEEDED)).containsOnly(true);
        }
    }

    @Test
    void theFenceIsRaisedAndStillRefusesALowerToken() {
        FenceCollection fence = new FenceCollection(new Database(client.getDatabase("shared"), PATIENT));

        assertThat(despiteStepDown(() -> fence.raise(name, 5))).isTrue();
        assertThat(despiteStepDown(() -> fence.raise(name, 6))).isTrue();
        try (FailPoint stepDown = FailPoint.once("update", BEFORE_A_MAJORITY_HAS_IT)) {
            assertThat(fence.raise(name, 5)).isFalse();
        }
    }

    @Test
    void historyIsWrittenAndPruned() {
        HistoryStore history = provider.asHistory().orElseThrow();
        HistoryEntry longAgo = HistoryEntry.started(name, name, 1, "node", Instant.EPOCH);

        try (FailPoint stepDown = FailPoint.stepDownAfterNextWrite()) {
            history.write(List.of(longAgo), HistoryLimits.defaults());
        }
        assertThat(history.read(HistoryQuery.newest(name, 5))).containsExactly(longAgo);

        try (FailPoint stepDown = FailPoint.once("delete", BEFORE_THE_WRITE)) {
            history.prune(List.of(name), HistoryLimits.defaults());
        }
        assertThat(history.read(HistoryQuery.newest(name, 5))).isEmpty();
    }

    private static <T> T despiteStepDown(Supplier<T> call) {
        try (FailPoint stepDown = FailPoint.stepDownAfterNextWrite()) {
            return call.get();
        }
    }
}
