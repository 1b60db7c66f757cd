package io.exclusiveschedule.jdbc;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.CommitGuard;
import io.exclusiveschedule.Fence;
import io.exclusiveschedule.Receipt;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.support.SQLExceptionSubclassTranslator;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Follows the transactions of one {@code DataSource}, and sends the fence's statements on their connections. A
 * savepoint's work is checked with the transaction around it.
 *
 * <p>Nothing here may throw a {@code TransactionException}, after which Spring commits all the same. That rules out
 * {@code JdbcTemplate}, which throws one when the transaction is past its timeout.
 */
final class JdbcGuard extends CommitGuard implements TransactionExecutionListener {

    private final DataSource dataSource;
    private final FenceTable table;

    JdbcGuard(DataSource dataSource, FenceTable table) {
        this.dataSource = dataSource;
        this.table = table;
    }

    // A manager whose synchronization is switched off binds the connection and does nothing else.
    boolean isInTransaction() {
        return TransactionSynchronizationManager.isActualTransactionActive()
                || (!TransactionSynchronizationManager.isSynchronizationActive() && hasConnection());
    }

    @Override
    public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
        if (failure == null && !transaction.isNested()) {
            began(transaction, transaction.isReadOnly(), transaction::isCompleted);
        }
    }

    @Override
    public void beforeCommit(TransactionExecution transaction) {
        if (!isGuarding() || transaction.isNested()) {
            return;
        }
        if (!transaction.isReadOnly() || (hasConnection() && mayHaveWritten())) {
            check(transaction, transaction.isReadOnly());
        }
    }

    @Override
    public void beforeRollback(TransactionExecution transaction) {
        ending(transaction);
    }

    private boolean mayHaveWritten() {
        return onConnection("Checking a read-only transaction", table::mayHaveWritten);
    }

    @Override
    protected long hold(String name, long token, int depth) {
        requireConnection(name, token);
        return onConnection("Checking the fence of \"" + name + "\"", connection -> table.lock(connection, name));
    }

    @Override
    protected boolean writeReceipt(String name, long token, Receipt receipt, int depth) {
        requireConnection(name, token);
        return onConnection(
                "Writing the receipt of \"" + name + "\"",
                connection -> table.writeReceipt(connection, name, token, receipt));
    }

    @Override
    protected boolean writeCheckpoint(Fence.Slot slot, long token, String text) {
        return isInTransaction()
                && hasConnection()
                && onConnection(
                        "Writing a checkpoint", connection -> table.writeCheckpoint(connection, slot, token, text));
    }

    @Override
    protected long committedToken(String name) {
        return table.read(name);
    }

    @Override
    protected RuntimeException refusal(String name, long token, String why) {
        return new FencedOutException(name, token, why);
    }

    private boolean hasConnection() {
        return TransactionSynchronizationManager.getResource(dataSource) instanceof ConnectionHolder;
    }

    private void requireConnection(String name, long token) {
        if (!hasConnection()) {
            throw refusal(name, token, "its manager does not expose the JDBC connection");
        }
    }

    private <T> T onConnection(String task, Session.Reader<Connection, T> statement) {
        ConnectionHolder holder =
                (ConnectionHolder) requireNonNull(TransactionSynchronizationManager.getResource(dataSource));
        try {
            return statement.read(holder.getConnection());
        } catch (SQLException failure) {
            RuntimeException translated = new SQLExceptionSubclassTranslator().translate(task, null, failure);
            throw translated != null ? translated : new UncategorizedSQLException(task, null, failure);
        }
    }
}
