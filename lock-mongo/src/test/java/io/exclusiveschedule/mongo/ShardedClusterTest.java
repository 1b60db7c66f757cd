package io.exclusiveschedule.mongo;

import static io.exclusiveschedule.mongo.Shared.acquire;
import static io.exclusiveschedule.mongo.Shared.release;
import static io.exclusiveschedule.mongo.Shared.request;
import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Renewal;
import io.exclusiveschedule.test.server.MongoCluster;
import io.exclusiveschedule.test.server.MongoServer;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShardedClusterTest {

    private static MongoCluster cluster;

    @BeforeAll
    static void startCluster() {
        cluster = MongoCluster.start();
    }

    @AfterAll
    static void stopCluster() {
        cluster.close();
    }

    @Test
    void behindARouterWhoseClockIsRightALeaseRunsItsCourse() {
        try (MongoClient client = clientOf(cluster.router())) {
            MongoLockProvider provider = Shared.provider(client.getDatabase("fresh"));
            LockRequest lease = request("job");

            assertThat(provider.read(List.of("job")).records()).isEmpty();
            assertThat(provider.checkSetUp()).isEmpty();
            assertThat(provider.asHistory().orElseThrow().checkSetUp()).isEmpty();
            assertThat(acquire(provider, lease)).isInstanceOf(Acquisition.Granted.class);
            assertThat(acquire(provider, request("job"))).isInstanceOf(Acquisition.Refused.class);
            assertThat(provider.renew(List.of(lease))).containsExactly(Renewal.RENEWED);
            assertThat(release(provider, lease, Outcome.SUCCEEDED)).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {20, -20})
    void aRouterWhoseClockIsOffStopsStartUpAloneOrAmongOthers(int seconds) {
        try (MongoServer off = cluster.startRouter(Duration.ofSeconds(seconds));
                MongoClient alone = clientOf(off);
                MongoClient both = clientOf(cluster.router(), off)) {
            for (MongoClient client : List.of(alone, both)) {
                assertThat(Shared.provider(client.getDatabase("app")).checkSetUp())
                        .singleElement()
                        .asString()
                        .contains("clock of a mongos router", "app.exclusive_lock", "within 500 ms");
            }
        }
    }

    // However slowly a router answers on a busy machine, the driver is to pick it at times.
    private static MongoClient clientOf(MongoServer... routers) {
        return MongoClients.create(Stream.of(routers)
                .map(router -> router.host() + ":" + router.port())
                .collect(Collectors.joining(",", "mongodb://", "/?localThresholdMS=60000")));
    }
}
