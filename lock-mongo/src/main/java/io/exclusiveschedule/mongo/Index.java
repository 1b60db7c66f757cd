package io.exclusiveschedule.mongo;

import com.mongodb.MongoException;
import com.mongodb.client.MongoCollection;
import org.bson.BsonDocument;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An index that only speeds reads up, so nothing fails for want of it. */
final class Index {

    private static final Logger log = LoggerFactory.getLogger(Index.class);

    private final MongoCollection<BsonDocument> collection;
    private final BsonDocument keys;
    private volatile boolean settled;

    Index(MongoCollection<BsonDocument> collection, String keys) {
        this.collection = collection;
        this.keys = BsonDocument.parse(keys);
    }

    /** Creates the index, and its collection, unless that was done or denied before. Call it once the server answers. */
    void ensure() {
        if (settled) {
            return;
        }
        try {
            collection.createIndex(keys);
            settled = true;
        } catch (MongoException e) {
            // A build that outlasts the time limit goes on in the server, so only a lost command is worth repeating.
            settled = e.getCode() > 0 && !Failures.isFailover(e);
            log.warn(
                    "Could not create the index {} on {}. Unless it exists, create it, or reads may be slow: {}",
                    keys.toJson(),
                    collection.getNamespace(),
                    e.getMessage());
        }
    }
}
