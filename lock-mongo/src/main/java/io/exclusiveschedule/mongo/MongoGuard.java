package io.exclusiveschedule.mongo;

import static io.exclusiveschedule.mongo.FenceFormat.CHECKPOINT;
import static io.exclusiveschedule.mongo.FenceFormat.TICK;
import static io.exclusiveschedule.mongo.FenceFormat.TOKEN;
import static io.exclusiveschedule.mongo.FenceFormat.WINDOW_END;
import static io.exclusiveschedule.mongo.FenceFormat.WORK;
import static io.exclusiveschedule.mongo.FenceFormat.idOf;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.mongodb.MongoException;
import com.mongodb.client.model.Filters;
import com.mongodb.client.model.FindOneAndUpdateOptions;
import com.mongodb.client.model.ReturnDocument;
import com.mongodb.client.model.Updates;
import io.exclusiveschedule.CommitGuard;
import io.exclusiveschedule.Fence;
import io.exclusiveschedule.Receipt;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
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

/** Follows the transactions of one database, and sends the fence's commands in their sessions. */
final class MongoGuard extends CommitGuard implements TransactionExecutionListener {

    private final List<MongoTransactionManager> managers;
    private final MongoDatabaseFactory factory;
    private final Database database;

    MongoGuard(List<MongoTransactionManager> managers, Database database, ToLongFunction<String> committedToken) {
        super(committedToken, FencedOutException::new);
        this.managers = managers;
        this.factory = managers.get(0).getResourceFactory();
        this.database = database;
    }

    // The listener methods are final, so on a proxy they would not reach the manager.
    static Optional<MongoTransactionManager> managerIn(Object bean) {
        Object target = AopProxyUtils.getSingletonTarget(bean);
        if (target != null) {
            return managerIn(target);
        }
        return bean instanceof MongoTransactionManager manager ? Optional.of(manager) : Optional.empty();
    }

    boolean covers(Object transactionManager) {
        return managerIn(transactionManager).filter(managers::contains).isPresent();
    }

    /** Before every run, in case something has replaced a manager's listeners since. */
    MongoGuard listening() {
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
        return this;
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
        return FenceFormat.tokenIn(update(idOf(name, depth), Updates.inc("commits", 1L), false));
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
    protected boolean writeCheckpoint(Fence.Slot slot, long token, String text) {
        Bson write = Updates.combine(
                Updates.set(TOKEN, token), Updates.set(WORK, slot.work()), Updates.set(CHECKPOINT, text));
        return MongoDatabaseUtils.isTransactionActive(factory) && update(idOf(slot.entry(), 0), write, true) != null;
    }

    /** Throws a failure as Spring Data would. In a transaction the driver allows no time limit, so the server keeps it. */
    private @Nullable BsonDocument update(Bson filter, Bson update, boolean upsert) {
        FindOneAndUpdateOptions options = new FindOneAndUpdateOptions()
                .maxTime(database.timeLimit().toMillis(), MILLISECONDS)
                .upsert(upsert)
                .returnDocument(ReturnDocument.AFTER);
        try {
            return MongoDatabaseUtils.getDatabase(database.name(), factory)
                    .getCollection(FenceFormat.NAME, BsonDocument.class)
                    .findOneAndUpdate(filter, update, options);
        } catch (MongoException failure) {
            throw requireNonNullElse(factory.getExceptionTranslator().translateExceptionIfPossible(failure), failure);
        }
    }
}
