package io.exclusiveschedule.jdbc;

import static java.util.Objects.requireNonNull;

import io.exclusiveschedule.CommitGuard;
import io.exclusiveschedule.Receipt;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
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
abstract class JdbcGuard extends CommitGuard implements TransactionExecutionListener {

    final Database database;

    private final List<FencedManager> managers;
    private final DataSource dataSource;

    /** The managers are all on the database's {@code DataSource}. */
    JdbcGuard(List<FencedManager> managers, Database database) {
        super(FencedOutException::new);
        this.managers = managers;
        this.dataSource = managers.get(0).dataSource();
        this.database = database;
    }

    @Override
    public boolean covers(Object transactionManager) {
        return managers.get(0)
                .sibling(transactionManager)
                .filter(managers::contains)
                .isPresent();
    }

    @Override
    protected void listen() {
        managers.forEach(manager -> manager.listenWith(this));
    }

    // A manager whose synchronization is switched off binds the connection and does nothing else.
    @Override
    protected boolean isInTransaction() {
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
        boolean readOnly = transaction.isReadOnly();
        Vendor vendor = database.home().vendor();
        if (!readOnly
                || (hasConnection() && onConnection("Checking a read-only transaction", vendor::mayHaveWritten))) {
            check(transaction, readOnly);
        }
    }

    @Override
    public void beforeRollback(TransactionExecution transaction) {
        ending(transaction);
    }

    @Override
    protected long hold(String name, long token, int depth) {
        if (!hasConnection()) {
            throw refusal(name, token, "its manager does not expose the JDBC connection");
        }
        Home home = database.home();
        String select = "SELECT token FROM " + home.table() + " WHERE " + home.is("name") + " "
                + home.vendor().shareLock();
        return send("Checking the fence of \"" + name + "\"", Sql.of(select, name), statement -> {
            ResultSet row = statement.getResultSet();
            return row.next() ? row.getLong(1) : 0;
        });
    }

    @Override
    protected boolean writeReceipt(String name, long token, Receipt receipt, int depth) {
        Home home = database.home();
        long tick = receipt.tick().toEpochMilli();
        long end = receipt.windowEnd().toEpochMilli();
        String update = "UPDATE " + home.table() + " SET tick = ?, window_end = ? WHERE " + home.is("name")
                + " AND token = ? AND (tick IS NULL OR tick < ? OR window_end < ?)";
        return hasConnection() && changes(Sql.of(update, tick, end, name, token, tick, end));
    }

    /** In one statement where that exists: on MySQL, updates of missing rows would deadlock each other's inserts. */
    @Override
    protected boolean writeCheckpoint(Slot slot, long token, String text) {
        if (!isInTransaction() || !hasConnection()) {
            return false;
        }
        Home home = database.home();
        String orUpdate = home.vendor().onDuplicate(List.of("name"), List.of("token", "tick", "checkpoint"));
        String update = "UPDATE " + home.table() + " SET token = ?, tick = ?, checkpoint = ? WHERE " + home.is("name");
        String insert = "INSERT INTO " + home.table() + " (token, tick, checkpoint, name) VALUES (?, ?, ?, "
                + home.exactText() + ")" + orUpdate;
        List<?> values = List.of(token, slot.work(), text, slot.entry());
        if (!orUpdate.isEmpty() || !changes(new Sql(update, values))) {
            changes(new Sql(insert, values));
        }
        return true;
    }

    private boolean changes(Sql sql) {
        return send("Writing to the fence", sql, Statement::getUpdateCount) > 0;
    }

    private <T> T send(String task, Sql sql, Session.Reader<Statement, T> reader) {
        Home home = database.home();
        return onConnection(
                task, connection -> home.vendor().inTransaction(connection, home, sql, database.timeLimit(), reader));
    }

    private boolean hasConnection() {
        return TransactionSynchronizationManager.getResource(dataSource) instanceof ConnectionHolder;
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
