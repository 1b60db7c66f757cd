package io.exclusiveschedule.mongo;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.mongodb.MongoException;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.FindOneAndUpdateOptions;
import com.mongodb.client.model.ReturnDocument;
import com.mongodb.client.model.Updates;
import io.exclusiveschedule.CommitGuard;
import io.exclusiveschedule.Receipt;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.bson.conversions.Bson;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.MongoDatabaseUtils;
import org.springframework.data.mongodb.MongoTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Follows the transactions of one database, and sends the fence's commands in their sessions.
 *
 * <p>A transaction reads from a snapshot, so it sees a raised fence only as a conflict, and only if it writes the
 * fence's document. It would conflict in the same way with an inner {@code REQUIRES_NEW} transaction of its own job. So
 * a name has one document for each depth of nesting, and all are raised together.
 */
abstract class MongoGuard extends CommitGuard implements TransactionExecutionListener {

    static final int DEPTHS = 4;
    static final String NAME = "exclusive_fence";
    static final String TOKEN = "token";
    static final String TICK = "tick";
    static final String WINDOW_END = "window_end";
    static final String WORK = "work";
    static final String CHECKPOINT = "checkpoint";

    final Database database;

    private final List<MongoTransactionManager> managers;
    private final MongoDatabaseFactory factory;

    /** The managers are all on one factory, whose own database is meant if the name is empty. */
    MongoGuard(List<MongoTransactionManager> managers, String name, Duration timeLimit) {
        super(FencedOutException::new);
        this.managers = managers;
        factory = managers.get(0).getResourceFactory();
        database =
                new Database(name.isEmpty() ? factory.getMongoDatabase() : factory.getMongoDatabase(name), timeLimit);
    }

    // The listener methods are final, so on a proxy they would not reach the manager.
    static Optional<MongoTransactionManager> managerIn(Object bean) {
        Object target = AopProxyUtils.getSingletonTarget(bean);
        if (target != null) {
            return managerIn(target);
        }
        return bean instanceof MongoTransactionManager manager ? Optional.of(manager) : Optional.empty();
    }

    @Override
    public boolean covers(Object transactionManager) {
        return managerIn(transactionManager).filter(managers::contains).isPresent();
    }

    @Override
    protected void listen() {
        for (MongoTransactionManager manager : managers) {
            synchronized (manager) {
                if (!manager.getTransactionExecutionListeners().contains(this)) {
                    // A new list, because other threads may be going through the old one.
                    var all = new ArrayList<>(manager.getTransactionExecutionListeners());
                    all.add(this);
                    manager.setTransactionExecutionListeners(all);
                }
            }
        }
    }

    @Override
    protected boolean isInTransaction() {
        return TransactionSynchronizationManager.isActualTransactionActive();
    }

    @Override
    public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
        if (failure == null) {
            began(transaction, transaction.isReadOnly(), transaction::isCompleted);
        }
    }

    // MongoDB lets a read-only transaction write, and keeps it on the primary.
    @Override
    public void beforeCommit(TransactionExecution transaction) {
        check(transaction, false);
    }

    @Override
    public void beforeRollback(TransactionExecution transaction) {
        ending(transaction);
    }

    @Override
    protected long hold(String name, long token, int depth) {
        return tokenIn(update(idOf(name, depth), Updates.inc("commits", 1L), false));
    }

    @Override
    protected boolean writeReceipt(String name, long token, Receipt receipt, int depth) {
        BsonValue tick = Bsons.date(receipt.tick());
        BsonValue windowEnd = Bsons.date(receipt.windowEnd());
        Bson isNew = Filters.nor(Filters.and(Filters.gte(TICK, tick), Filters.gte(WINDOW_END, windowEnd)));
        Bson write = Updates.combine(Updates.set(TICK, tick), Updates.set(WINDOW_END, windowEnd));
        return update(Filters.and(idOf(name, depth), Filters.eq(TOKEN, token), isNew), write, false) != null;
    }

    @Override
    protected boolean writeCheckpoint(Slot slot, long token, String text) {
        Bson write = Updates.combine(
                Updates.set(TOKEN, token), Updates.set(WORK, slot.work()), Updates.set(CHECKPOINT, text));
        return MongoDatabaseUtils.isTransactionActive(factory) && update(idOf(slot.entry(), 0), write, true) != null;
    }

    static BsonDocument idOf(String name, int depth) {
        return Bsons.withId(Math.min(depth, DEPTHS - 1) + ":" + name);
    }

    /** 0 for a name without a document. Real tokens are higher. */
    static long tokenIn(@Nullable BsonDocument document) {
        return document == null ? 0 : document.getNumber(TOKEN).longValue();
    }

    /** Throws a failure as Spring Data would. In a transaction the driver allows no time limit, so the server keeps it. */
    private @Nullable BsonDocument update(Bson filter, Bson update, boolean upsert) {
        FindOneAndUpdateOptions options = new FindOneAndUpdateOptions()
                .maxTime(database.timeLimit().toMillis(), MILLISECONDS)
                .upsert(upsert)
                .returnDocument(ReturnDocument.AFTER);
        try {
            return MongoDatabaseUtils.getDatabase(database.name(), factory)
                    .getCollection(NAME, BsonDocument.class)
                    .findOneAndUpdate(filter, update, options);
        } catch (MongoException failure) {
            throw requireNonNullElse(factory.getExceptionTranslator().translateExceptionIfPossible(failure), failure);
        }
    }
}
