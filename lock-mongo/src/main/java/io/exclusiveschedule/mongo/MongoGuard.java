package io.exclusiveschedule.mongo;

import static java.util.Objects.requireNonNullElse;

import com.mongodb.MongoException;
import com.mongodb.client.MongoDatabase;
import io.exclusiveschedule.CommitGuard;
import io.exclusiveschedule.Fence;
import io.exclusiveschedule.Receipt;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.MongoDatabaseUtils;
import org.springframework.data.mongodb.MongoTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;

/** Follows the transactions of one database, and sends the fence's commands in their sessions. */
final class MongoGuard extends CommitGuard implements TransactionExecutionListener {

    private final MongoDatabaseFactory factory;
    private final FenceCollection fence;

    MongoGuard(MongoDatabaseFactory factory, FenceCollection fence) {
        this.factory = factory;
        this.fence = fence;
    }

    FenceCollection fence() {
        return fence;
    }

    /** Joins the manager's listeners, in a new list because other threads may be going through the old one. */
    void listenTo(MongoTransactionManager manager) {
        synchronized (manager) {
            if (!manager.getTransactionExecutionListeners().contains(this)) {
                List<TransactionExecutionListener> all = new ArrayList<>(manager.getTransactionExecutionListeners());
                all.add(this);
                manager.setTransactionExecutionListeners(all);
            }
        }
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
        return inTransaction(database -> fence.hold(database, name, depth));
    }

    @Override
    protected boolean writeReceipt(String name, long token, Receipt receipt, int depth) {
        return inTransaction(database -> fence.writeReceipt(database, name, token, receipt, depth));
    }

    @Override
    protected boolean writeCheckpoint(Fence.Slot slot, long token, String text) {
        return MongoDatabaseUtils.isTransactionActive(factory)
                && inTransaction(database -> fence.writeCheckpoint(database, slot, token, text));
    }

    @Override
    protected long committedToken(String name) {
        return fence.read(name);
    }

    @Override
    protected RuntimeException refusal(String name, long token, String why) {
        return new FencedOutException(name, token, why);
    }

    /** Throws a failure as Spring Data would. */
    private <T> T inTransaction(Function<MongoDatabase, T> command) {
        try {
            return command.apply(MongoDatabaseUtils.getDatabase(fence.databaseName(), factory));
        } catch (MongoException failure) {
            throw requireNonNullElse(factory.getExceptionTranslator().translateExceptionIfPossible(failure), failure);
        }
    }
}
