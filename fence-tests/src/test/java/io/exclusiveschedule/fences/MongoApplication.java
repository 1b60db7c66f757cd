package io.exclusiveschedule.fences;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import io.exclusiveschedule.test.server.MongoServer;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.bson.Document;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.MongoTransactionManager;
import org.springframework.data.mongodb.core.MongoTemplate;
import org.springframework.data.mongodb.core.SimpleMongoClientDatabaseFactory;
import org.springframework.data.mongodb.core.query.Query;

/** A replica set of one member. As in a test slice, {@code @AutoConfigureTestSchedule} has to bring the fence. */
@Configuration(proxyBeanMethods = false)
class MongoApplication {

    @Bean
    MongoClient client() {
        return MongoClients.create(MongoServer.shared().uri());
    }

    @Bean
    MongoDatabaseFactory factory(MongoClient client) {
        return new SimpleMongoClientDatabaseFactory(client, "books-" + UUID.randomUUID());
    }

    @Bean
    @SuppressWarnings("serial")
    MongoTransactionManager transactionManager(MongoDatabaseFactory factory, Script script) {
        return new MongoTransactionManager(factory) {
            @Override
            protected void doCommit(MongoTransactionObject transaction) throws Exception {
                super.doCommit(transaction);
                script.committed();
            }
        };
    }

    @Bean
    Books books(MongoDatabaseFactory factory) {
        MongoTemplate mongo = new MongoTemplate(factory);
        mongo.createCollection("books");
        return new MongoBooks(mongo);
    }

    private record MongoBooks(MongoTemplate mongo) implements Books {

        @Override
        public void add(String entry) {
            mongo.insert(new Document("entry", entry), "books");
        }

        @Override
        public List<String> entries() {
            return all("books", "entry").sorted().toList();
        }

        @Override
        public void clear() {
            mongo.remove(new Query(), "books");
        }

        @Override
        public List<String> fenceNames() {
            return all("exclusive_fence", "_id")
                    .map(id -> id.substring(id.indexOf(':') + 1))
                    .distinct()
                    .toList();
        }

        private Stream<String> all(String collection, String field) {
            return mongo.findAll(Document.class, collection).stream().map(document -> document.getString(field));
        }
    }
}
