package io.exclusiveschedule.mongo;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import io.exclusiveschedule.Acquisition;
import io.exclusiveschedule.Claim;
import io.exclusiveschedule.LockProvider;
import io.exclusiveschedule.LockRecord;
import io.exclusiveschedule.LockRequest;
import io.exclusiveschedule.LockSpec;
import io.exclusiveschedule.Outcome;
import io.exclusiveschedule.Release;
import io.exclusiveschedule.test.server.MongoServer;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.springframework.data.mongodb.MongoTransactionManager;
import org.springframework.data.mongodb.core.SimpleMongoClientDatabaseFactory;

/** The server and client that the tests share, and their requests. */
final class Shared {

    static final Duration LONG = Duration.ofHours(1);

    /** Beyond what a busy machine needs. */
    static final Duration PATIENT = Duration.ofSeconds(60);

    static final MongoServer SERVER = MongoServer.shared();
    static final MongoClient CLIENT = MongoClients.create(SERVER.uri());
    static final MongoDatabase DATABASE = CLIENT.getDatabase("shared");

    private Shared() {}

    static MongoLockProvider provider(MongoDatabase database) {
        return MongoLockProvider.builder(database).timeLimit(PATIENT).build();
    }

    static MongoFence fence(MongoClient client, String database) {
        return new MongoFence(
                PATIENT, new MongoTransactionManager(new SimpleMongoClientDatabaseFactory(client, database)));
    }

    static String newName() {
        return "job-" + UUID.randomUUID();
    }

    static LockRequest request(String name) {
        return request(LockSpec.named(name).withLockAtMostFor(LONG));
    }

    static LockRequest request(LockSpec spec) {
        return LockRequest.of(spec, UUID.randomUUID().toString(), "$node");
    }

    static Acquisition acquire(LockProvider provider, LockRequest request) {
        return provider.claim(List.of(Claim.direct(request))).get(0);
    }

    static boolean release(LockProvider provider, LockRequest request, Outcome outcome) {
        return provider.release(List.of(Release.of(request, outcome))).get(0);
    }

    static LockRecord blank(String name) {
        return LockRecord.blank(name, name);
    }
}
