package io.exclusiveschedule.mongo;

import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.Updates;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.bson.BsonDocument;

/**
 * In a sharded cluster a command's time is that of whichever router it goes through, so their clocks must agree. Each is
 * compared with the shard's, which is the same for nodes that know different routers.
 */
final class RouterClocks {

    /** Two routers then differ by a second at most, which is the margin of a lease of ten. */
    private static final long MOST_MILLIS_OFF = 500;

    /** The driver picks a router at random for each command. So many all but surely reach each of a handful. */
    private static final int READINGS = 40;

    private RouterClocks() {}

    static List<String> check(Database database, MongoCollection<BsonDocument> collection) {
        Offset shard = Offset.of(() -> shardsTime(collection));
        collection.deleteOne(Bsons.withId(SetUpCheck.TRIAL));
        for (int i = 0; i < READINGS; i++) {
            long millisOff = Offset.of(database::time).leastDistanceTo(shard);
            if (millisOff > MOST_MILLIS_OFF) {
                return List.of("The clock of a mongos router is at least " + millisOff
                        + " ms off that of the shard with "
                        + collection.getNamespace() + ", so it could end a lease whose job still runs: keep the"
                        + " cluster's clocks within " + MOST_MILLIS_OFF + " ms, or keep the locks on a replica set");
            }
        }
        return List.of();
    }

    // Unlike $$NOW, $currentDate is worked out where the document is.
    private static Instant shardsTime(MongoCollection<BsonDocument> collection) {
        BsonDocument trial = collection.findOneAndUpdate(
                Bsons.withId(SetUpCheck.TRIAL), Updates.currentDate("at"), SetUpCheck.UPSERT_AND_READ);
        return Bsons.dateIn(Objects.requireNonNull(trial), "at");
    }

    /** How far a clock is from this JVM's monotonic one. It was read at some time during the round trip. */
    private record Offset(long least, long most) {

        static Offset of(Supplier<Instant> clock) {
            long sent = TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
            long time = clock.get().toEpochMilli();
            return new Offset(time - TimeUnit.NANOSECONDS.toMillis(System.nanoTime()), time - sent);
        }

        long leastDistanceTo(Offset other) {
            return Math.max(least - other.most, other.least - most);
        }
    }
}
