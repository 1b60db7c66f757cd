package io.exclusiveschedule.drills;

import static java.util.Objects.requireNonNull;

import com.mongodb.MongoCommandException;
import io.exclusiveschedule.test.server.FaultyLink;
import io.exclusiveschedule.test.server.MongoReplicaSet;
import io.exclusiveschedule.test.server.MongoServer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A MongoDB replica set of three members. */
final class MongoSetLockStore implements LockStore {

    private final MongoReplicaSet set = MongoReplicaSet.start();
    private @Nullable MongoServer killed;

    @Override
    public FaultyLink newLink() {
        MongoServer first = set.members().get(0);
        return FaultyLink.to(first.host(), first.port());
    }

    @Override
    public List<String> propertiesFor(FaultyLink link) {
        return List.of("drill.mongo-uri=" + set.uri().replace("://", "://127.0.0.1:" + link.port() + ","));
    }

    @Override
    public void stepDown() throws InterruptedException {
        Pace.await("a member that can take over", () -> {
            try {
                set.stepDown();
                return true;
            } catch (MongoCommandException noneIsElectableYet) {
                return false;
            }
        });
    }

    @Override
    public void crash() {
        killed = set.primary();
        killed.kill();
    }

    @Override
    public void startAgain() {
        set.primary();
        requireNonNull(killed).startAgain();
    }

    @Override
    public void close() {
        set.close();
    }
}
