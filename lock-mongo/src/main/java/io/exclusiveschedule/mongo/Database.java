package io.exclusiveschedule.mongo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.mongodb.MongoClientSettings;
import com.mongodb.MongoException;
import com.mongodb.ReadConcern;
import com.mongodb.ReadPreference;
import com.mongodb.WriteConcern;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import io.exclusiveschedule.LockStoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.bson.BsonDocument;
import org.bson.BsonInt32;

/**
 * The application's database on the library's terms, whatever the client's defaults: majority writes, majority reads
 * from the primary, a time limit on each command, and no session, so no part in the caller's transaction.
 */
final class Database {

    static final Duration DEFAULT_TIME_LIMIT = Duration.ofSeconds(5);

    /** So many documents fit into any socket's send buffer. */
    private static final int SMALL_BATCH = 8;

    private final MongoDatabase database;
    private final Duration timeLimit;

    Database(MongoDatabase database, Duration timeLimit) {
        this.database = database.withCodecRegistry(MongoClientSettings.getDefaultCodecRegistry())
                .withWriteConcern(WriteConcern.MAJORITY)
                .withReadConcern(ReadConcern.MAJORITY)
                .withReadPreference(ReadPreference.primary())
                .withTimeout(timeLimit.toMillis(), MILLISECONDS);
        this.timeLimit = timeLimit;
    }

    static Duration checkedTimeLimit(String setting, Duration limit) {
        if (limit.compareTo(Duration.ofMillis(100)) < 0 || limit.compareTo(Duration.ofHours(1)) > 0) {
            throw new IllegalArgumentException(
                    setting + " is " + limit + ": use 100 ms to 1 hour, with a unit, such as 5s");
        }
        return limit;
    }

    static String checkedCollection(String setting, String written) {
        String name = written.strip();
        if (!name.matches("(?!system\\.)[^$.\\p{Cntrl}][^$\\p{Cntrl}]{0,99}")) {
            throw new IllegalArgumentException(setting + " is \"" + written + "\": use 1 to 100 characters without $,"
                    + " which do not begin with a dot or with \"system.\"");
        }
        return name;
    }

    String name() {
        return database.getName();
    }

    MongoCollection<BsonDocument> collection(String name) {
        return database.getCollection(name, BsonDocument.class);
    }

    /** What the primary says of itself. */
    BsonDocument hello() {
        return database.runCommand(new BsonDocument("hello", new BsonInt32(1)), BsonDocument.class);
    }

    /** Whether the client talks to the routers of a sharded cluster. Only they say "msg". */
    boolean isSharded() {
        return hello().containsKey("msg");
    }

    Instant time() {
        return Bsons.dateIn(hello(), "localTime");
    }

    Duration timeLimit() {
        return timeLimit;
    }

    static <T> List<List<T>> inParts(List<T> all, int most) {
        return IntStream.iterate(0, from -> from < all.size(), from -> from + most)
                .mapToObj(from -> all.subList(from, Math.min(all.size(), from + most)))
                .toList();
    }

    <T> T call(String task, Supplier<T> command) {
        try {
            return command.get();
        } catch (MongoException | IllegalStateException e) {
            // The second is what a closed client throws.
            throw failure(task, e);
        }
    }

    /**
     * The driver's time limit does not cover sending, which blocks once a silent link has filled the socket's buffer.
     * So a large batch is sent from a thread of its own. Only a connection that was open before the silence can hold
     * such a thread, which bounds their number by the client's pool.
     */
    <T> T callWithBatch(String task, int documents, Supplier<T> command) {
        if (documents <= SMALL_BATCH) {
            return call(task, command);
        }
        FutureTask<T> sending = new FutureTask<>(command::get);
        Thread sender = new Thread(null, sending, "exclusive-schedule-mongo-batch", 0, false);
        sender.setDaemon(true);
        sender.start();
        try {
            return sending.get(timeLimit.toMillis(), MILLISECONDS);
        } catch (ExecutionException e) {
            throw failure(task, e.getCause() == null ? e : e.getCause());
        } catch (TimeoutException e) {
            throw failure(task, new TimeoutException("no answer within " + timeLimit.toMillis() + " ms"));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure(task, e);
        }
    }

    /**
     * For a write to many documents that may be applied twice. After a failover the driver sends only reads, and writes
     * to single documents, again by itself.
     */
    static <T> T onceMoreAfterFailover(Supplier<T> write) {
        try {
            return write.get();
        } catch (MongoException e) {
            if (Failures.isFailover(e)) {
                return write.get();
            }
            throw e;
        }
    }

    private LockStoreException failure(String task, Throwable cause) {
        return new LockStoreException(
                "Could not " + task + " in the MongoDB database " + name() + ": " + cause.getMessage(), cause);
    }
}
