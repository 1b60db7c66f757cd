package io.exclusiveschedule.mongo;

import static io.exclusiveschedule.mongo.Bsons.op;
import static io.exclusiveschedule.mongo.Bsons.text;

import com.mongodb.MongoException;
import com.mongodb.MongoNamespace;
import com.mongodb.MongoSecurityException;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.model.FindOneAndUpdateOptions;
import com.mongodb.client.model.ReturnDocument;
import com.mongodb.client.model.Updates;
import io.exclusiveschedule.LockStoreException;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.bson.BsonDocument;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tries a collection out at start-up, which also creates it. */
final class SetUpCheck {

    /** The name of no lock and no job, since no user's name begins with a blank. */
    static final String TRIAL = " trial";

    static final FindOneAndUpdateOptions UPSERT_AND_READ =
            new FindOneAndUpdateOptions().upsert(true).returnDocument(ReturnDocument.AFTER);

    private static final Logger log = LoggerFactory.getLogger(SetUpCheck.class);

    private SetUpCheck() {}

    /**
     * Writes and deletes a document, and then makes the further checks.
     *
     * @param ownChecks sends the further commands that the collection's user needs, and returns what it finds wrong
     * @return what can never work, with its cure; nothing if the server is merely out of reach
     */
    static List<String> of(MongoCollection<BsonDocument> collection, Supplier<List<String>> ownChecks) {
        MongoNamespace place = collection.getNamespace();
        try {
            boolean exact = comparesNamesExactly(collection);
            collection.updateOne(Bsons.withId(TRIAL), Updates.currentDate("at"));
            collection.deleteOne(Bsons.withId(TRIAL));
            return exact
                    ? ownChecks.get()
                    : List.of("The collection " + place + " has a default collation, so it may take two names for one:"
                            + " create it without, or name another collection or database");
        } catch (MongoException | LockStoreException e) {
            Throwable failure = e instanceof LockStoreException ? e.getCause() : e;
            if (failure instanceof MongoException answer && Failures.isRefusal(answer)) {
                return List.of(explain(answer, place) + ". " + answer.getMessage());
            }
            log.warn("Starting without having checked {}, since MongoDB is out of reach: {}", place, e.getMessage());
            return List.of();
        }
    }

    /** Capitals come before all small letters in bytes, and in no language. */
    private static boolean comparesNamesExactly(MongoCollection<BsonDocument> collection) {
        BsonDocument compare = new BsonDocument("$set", new BsonDocument("exact", op("$lt", text("B"), text("a"))));
        BsonDocument trial = collection.findOneAndUpdate(Bsons.withId(TRIAL), List.of(compare), UPSERT_AND_READ);
        return Objects.requireNonNull(trial).getBoolean("exact").getValue();
    }

    private static String explain(MongoException refusal, MongoNamespace place) {
        if (refusal instanceof MongoSecurityException) {
            return "MongoDB refused the login for " + place
                    + ": correct the user, the password and authSource in the client's settings";
        }
        return switch (Failures.codeOf(refusal)) {
            // Unauthorized, and the same on Atlas
            case 13, 8000 ->
                "MongoDB denies access to " + place + ": log in as a user who has the role readWrite on "
                        + place.getDatabaseName() + ", or find, insert, update and remove on that collection";
            // InvalidNamespace, DocumentValidationFailure, CommandNotSupportedOnView, DatabaseDifferCase
            case 73, 121, 166, 13297 ->
                "MongoDB cannot keep documents of this library in " + place
                        + ": use a plain collection without a validator, and check how both names are spelt";
            default ->
                "MongoDB refuses a command that this library needs on " + place
                        + ": use a plain collection on MongoDB itself, 4.4 or later, or choose another backend";
        };
    }
}
