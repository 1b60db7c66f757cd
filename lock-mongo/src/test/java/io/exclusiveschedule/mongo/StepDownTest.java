package io.exclusiveschedule.mongo;

import static io.exclusiveschedule.mongo.Shared.acquire;
import static io.exclusiveschedule.mongo.Shared.blank;
import static io.exclusiveschedule.mongo.Shared.newName;
import static io.exclusiveschedule.mongo.Shared.release;
import static io.exclusiveschedule.mongo.Shared.request;
import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.Fence;
import io.exclusiveschedule.HistoryEntry;
import io.exclusiveschedule.HistoryLimits;
import io.exclusiveschedule.HistoryQuery;
import io.exclusiveschedule.HistoryStore;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.Renewal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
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

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void ticksAreGrantedWithOrWithoutARecord(int batch) {
        List<String> names = Stream.generate(Shared::newName).limit(batch).toList();

        for (int tick = 1; tick <= 2; tick++) {
            Instant time = Instant.ofEpochSecond(tick);
            Map<String, LockRecord> seen = provider.read(names).records();
            List<Claim> claims = names.stream()
                    .map(lock -> Claim.of(request(lock), seen.get(lock), time, 1, "running"))
                    .toList();

            assertThat(despiteStepDown(() -> provider.claim(claims))).hasOnlyElementsOfType(Acquisition.Granted.class);

            claims.forEach(claim -> release(provider, claim.request(), Outcome.SUCCEEDED));
        }
    }

    @Test
    void aDirectCallIsGranted() {
        assertThat(despiteStepDown(() -> acquire(provider, request(name)))).isInstanceOf(Acquisition.Granted.class);
    }

    @Test
    void aConditionalWriteSaysThatItApplied() {
        LockRecord paused = blank(name).withPaused(true);

        assertThat(despiteStepDown(() -> provider.replace(null, blank(name)))).isTrue();
        assertThat(despiteStepDown(() -> provider.replace(blank(name), paused))).isTrue();
        assertThat(despiteStepDown(() -> provider.delete(paused))).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {BEFORE_THE_WRITE, BEFORE_A_MAJORITY_HAS_IT, CLOSING_THE_CONNECTION})
    void leasesAreRenewedAndReleased(String when) {
        List<LockRequest> leases = List.of(request(name), request(newName()));
        leases.forEach(lease -> acquire(provider, lease));
        List<Release> releases = leases.stream()
                .map(lease -> Release.of(lease, Outcome.SUCCEEDED).withState(null, "done"))
                .toList();

        try (FailPoint stepDown = FailPoint.once("update", when)) {
            assertThat(provider.renew(leases)).containsOnly(Renewal.RENEWED);
        }
        try (FailPoint stepDown = FailPoint.once("update", when)) {
            assertThat(provider.release(releases)).containsOnly(true);
        }
    }

    @Test
    void theFenceIsRaisedAndStillRefusesALowerToken() {
        Fence fence = Shared.fence(client, "shared");

        assertThat(despiteStepDown(() -> fence.raise(name, 5))).isPresent();
        assertThat(despiteStepDown(() -> fence.raise(name, 6))).isPresent();
        try (FailPoint stepDown = FailPoint.once("update", BEFORE_A_MAJORITY_HAS_IT)) {
            assertThat(fence.raise(name, 5)).isEmpty();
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
