package io.exclusiveschedule.mongo;

import static io.exclusiveschedule.mongo.Shared.PATIENT;
import static io.exclusiveschedule.mongo.Shared.acquire;
import static io.exclusiveschedule.mongo.Shared.blank;
import static io.exclusiveschedule.mongo.Shared.newName;
import static io.exclusiveschedule.mongo.Shared.release;
import static io.exclusiveschedule.mongo.Shared.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.ExclusiveRunner;
import io.exclusiveschedule.Firing;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.LockStoreException;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Run;
import io.exclusiveschedule.SkipReason;
import io.exclusiveschedule.test.server.MongoReplicaSet;
import io.exclusiveschedule.test.server.MongoServer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.bson.Document;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** A replica set of three, which the last test leaves with two. The client would be content with one copy. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FailoverTest {

    private static MongoReplicaSet set;
    private static MongoClient client;
    private static MongoDatabase database;

    @BeforeAll
    static void startReplicaSet() {
        set = MongoReplicaSet.start();
        client = MongoClients.create(set.uri() + "&w=1&readPreference=secondaryPreferred");
        database = client.getDatabase("failover");
        assertThat(Shared.provider(database).checkSetUp()).isEmpty();
    }

    @AfterAll
    static void stopReplicaSet() {
        client.close();
        set.close();
    }

    @Test
    @Order(1)
    void whatOnlyThePrimaryHasIsNoAnswer() {
        MongoLockProvider patient = Shared.provider(database);
        MongoLockProvider hasty = MongoLockProvider.builder(database)
                .timeLimit(Duration.ofMillis(400))
                .build();
        LockRequest held = request(newName());
        LockRequest wanted = request(newName());
        acquire(patient, held);

        stopReplication("alwaysOn");
        try {
            // A secondary that was already waiting for the next write still takes that one.
            await().atMost(PATIENT)
                    .untilAsserted(() -> assertThatThrownBy(() -> hasty.renew(List.of(held)))
                            .isInstanceOf(LockStoreException.class));
            assertThatThrownBy(() -> acquire(hasty, wanted)).isInstanceOf(LockStoreException.class);
            // Now the primary has this grant, and would only have to repeat it.
            assertThatThrownBy(() -> acquire(hasty, wanted)).isInstanceOf(LockStoreException.class);
            assertThatThrownBy(() -> release(hasty, held, Outcome.SUCCEEDED)).isInstanceOf(LockStoreException.class);
            assertThatThrownBy(() -> release(hasty, held, Outcome.SUCCEEDED)).isInstanceOf(LockStoreException.class);
            assertThatThrownBy(() -> hasty.replace(null, blank(newName()))).isInstanceOf(LockStoreException.class);
            assertThat(patient.read(List.of(wanted.name())).records()).isEmpty();
        } finally {
            stopReplication("off");
        }
    }

    private static void stopReplication(String mode) {
        set.members()
                .forEach(member ->
                        member.command(new Document("configureFailPoint", "stopReplProducer").append("mode", mode)));
    }

    @Test
    @Order(2)
    void leasesAreKeptThroughAStepDownAndThenTheKillOfThePrimary() {
        MongoLockProvider rival = Shared.provider(database);
        LockSpec spec = LockSpec.named(newName()).withLockAtMostFor(Duration.ofSeconds(20));
        try (ExclusiveRunner runner =
                ExclusiveRunner.builder(new MongoLockProvider(database)).build()) {
            List<Run> runs = IntStream.range(0, 20)
                    .mapToObj(i -> runner.start(spec.withDynamicName(spec.job() + i), Firing.direct())
                            .value()
                            .orElseThrow())
                    .toList();

            MongoServer first = set.primary();
            assertThat(set.stepDown()).isNotSameAs(first);
            assertRenewedAndStillExclusive(runs, spec, rival);

            set.primary().kill();
            set.primary();
            assertRenewedAndStillExclusive(runs, spec, rival);

            assertThat(runs).extracting(run -> run.finish(null)).containsOnly(Outcome.SUCCEEDED);
            assertThat(acquire(rival, request(runs.get(0).lease().name())))
                    .isInstanceOfSatisfying(
                            Acquisition.Granted.class,
                            grant -> assertThat(grant.token())
                                    .isGreaterThan(runs.get(0).lease().token()));
        }
    }

    private static void assertRenewedAndStillExclusive(List<Run> runs, LockSpec spec, MongoLockProvider rival) {
        List<String> names = runs.stream().map(run -> run.lease().name()).toList();
        Instant onNewPrimary = rival.read(List.of()).time().plus(spec.lockAtMostFor());
        await().atMost(PATIENT)
                .until(() -> rival.read(names).records().values().stream()
                        .allMatch(record -> record.lease().lockedUntil().isAfter(onNewPrimary)));
        assertThat(runs).allMatch(run -> run.lease().isHeld());
        assertThat(names)
                .extracting(name -> acquire(rival, request(name)))
                .containsOnly(new Acquisition.Refused(SkipReason.HELD));
    }
}
